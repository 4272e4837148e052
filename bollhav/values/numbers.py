"""Booleans, integers and floats."""

import re
from datetime import tzinfo
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bollhav.values.buffers import to_numpy
from bollhav.values.canonical import TEXT, arrow_type
from bollhav.values.decimals import LOST_DIGITS, OUT_OF_RANGE, parse_decimal
from bollhav.values.types import ValueType
from bollhav.values.unfit import Refused, cast, convert_either, map_values, refuse, taken_from, wrong_type

_TRUE = ["true", "t", "yes", "y", "1"]
_FALSE = ["false", "f", "no", "n", "0"]
_WHOLE = re.compile(r"[+-]?\d+(\.0*)?")
_NOT_WHOLE = "it is not a whole number"
_ROUNDED = "the whole number would be rounded"


def to_boolean(array: pa.Array, target: ValueType, tz: tzinfo) -> pa.Array:
    if array.type == TEXT:
        words = pc.ascii_lower(array)
        is_true, is_false = (pc.is_in(words, pa.array(spellings, TEXT)) for spellings in (_TRUE, _FALSE))
        truth = pc.if_else(pc.or_(is_true, is_false), is_true, None)
        refuse(pc.and_(truth.is_null(), array.is_valid()), "use true/false, t/f, yes/no, y/n or 1/0")
        return truth
    if pa.types.is_integer(array.type) or pa.types.is_floating(array.type):
        truth = array.cast(pa.bool_())
        refuse(pc.not_equal(truth.cast(array.type), array), "only 0 and 1 stand for false and true")
        return truth
    raise wrong_type(array)


def to_integer(array: pa.Array, target: ValueType, tz: tzinfo) -> pa.Array:
    if pa.types.is_floating(array.type):
        floats = to_numpy(array, f"f{array.type.byte_width}")
        refuse(floats != np.trunc(floats), _NOT_WHOLE)
        refuse(np.abs(floats) >= 2.0 ** (np.finfo(floats.dtype).nmant + 1), LOST_DIGITS)
    elif array.type == TEXT or pa.types.is_decimal(array.type):
        text = array.cast(TEXT)
        array = convert_either(
            text,
            pc.match_substring_regex(text, r"^-?[0-9]{1,18}$"),
            lambda plain: plain.cast(pa.int64()),
            lambda rest: pa.array(map_values(_parse_integer, rest.to_pylist()), pa.int64()),
        )
    elif not (pa.types.is_integer(array.type) or pa.types.is_boolean(array.type)):
        raise wrong_type(array)
    return cast(array, arrow_type(target), OUT_OF_RANGE)


def _parse_integer(text: str) -> int:
    number = parse_decimal(text)
    if not number.is_finite() or number != number.to_integral_value():
        raise Refused(_NOT_WHOLE)
    if not -(2**63) <= number < 2**63:
        raise Refused(OUT_OF_RANGE)
    return int(number)


def to_float(array: pa.Array, target: ValueType, tz: tzinfo) -> pa.Array:
    canonical = arrow_type(target)
    if pa.types.is_floating(array.type):
        floats = array.cast(canonical)
        if canonical.byte_width < array.type.byte_width:
            wide, narrow = to_numpy(array, np.float64), to_numpy(floats, np.float32)
            refuse(np.isfinite(wide) & (wide != 0) & (np.isinf(narrow) | (narrow == 0)), OUT_OF_RANGE)
        return floats
    if pa.types.is_integer(array.type):
        floats = array.cast(canonical, safe=False)
    elif array.type == TEXT or pa.types.is_decimal(array.type):
        array = array.cast(TEXT)
        floats = cast(array, canonical)
    else:
        raise wrong_type(array)
    _check_extremes(array, floats)
    return floats


def _check_extremes(source: pa.Array, floats: pa.Array) -> None:
    """Looks again at the results that may hide an overflow, an underflow or a rounded whole number."""
    values = to_numpy(floats, f"f{floats.type.byte_width}")
    doubtful = np.abs(values) >= 2.0 ** (np.finfo(values.dtype).nmant + 1)
    if source.type == TEXT and not values.all():
        nonzero = pc.match_substring_regex(source, "^[^eE]*[1-9]").fill_null(False).to_numpy(zero_copy_only=False)
        refuse(nonzero & (values == 0), OUT_OF_RANGE)
    if doubtful.any():
        at = np.flatnonzero(doubtful)
        with taken_from(at):
            map_values(
                _check_large, list(zip(source.take(at).cast(TEXT).to_pylist(), values[at].tolist(), strict=True))
            )


def _check_large(pair: tuple[str, float]) -> None:
    text, result = pair
    number = parse_decimal(text)
    if number.is_finite() and np.isinf(result):
        raise Refused(OUT_OF_RANGE)
    if _WHOLE.fullmatch(text) and number != Decimal(result):
        raise Refused(_ROUNDED)
