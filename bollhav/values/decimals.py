"""DECIMAL and NUMERIC."""

import re
from contextlib import suppress
from datetime import tzinfo
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bollhav.values.buffers import to_numpy, with_nulls_of
from bollhav.values.canonical import TEXT, arrow_type
from bollhav.values.types import Kind, ValueType
from bollhav.values.unfit import Refused, convert_either, map_values, refuse, wrong_type

OUT_OF_RANGE = "it is out of range"
LOST_DIGITS = "a float this large may have lost digits already; keep the column as integers, decimals or text"
_TOO_FINE = "it has more decimals than the column; round it first"
_NUMBER = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d{1,6})?|inf|infinity)|nan", re.ASCII | re.IGNORECASE)


def parse_decimal(text: str) -> Decimal:
    """Stricter than `Decimal(text)`, which also takes underscores, spaces and the digits of other scripts."""
    if not _NUMBER.fullmatch(text):
        raise Refused("")
    return Decimal(text)


def from_decimals(values: list[Any], target: ValueType, keep_nan: bool) -> pa.Array:
    """Decimal objects as text, which holds every one of them."""
    text = pa.array(list(map(str, values)), TEXT)
    missing = pc.is_in(text, pa.array(["None"] if keep_nan else ["None", "NaN"], TEXT))
    if missing.true_count:
        text = pc.if_else(missing, None, text)
    return without_exponents(text) if target.kind is Kind.TEXT else text


def without_exponents(numbers: pa.Array) -> pa.Array:
    """Python and Arrow both spell a small decimal as 1E-7."""
    return _from_text(numbers.cast(TEXT), ValueType("NUMERIC", Kind.DECIMAL))


def to_decimal(array: pa.Array, target: ValueType, tz: tzinfo) -> pa.Array:
    source, canonical = array.type, arrow_type(target)
    if source == canonical != TEXT:
        return array
    if pa.types.is_floating(source):
        floats = to_numpy(array, f"f{source.byte_width}")
        refuse(np.isfinite(floats) & (np.abs(floats) >= 2.0 ** (np.finfo(floats.dtype).nmant + 1)), LOST_DIGITS)
    if source == pa.float64() and target.precision is not None:
        return _from_doubles(array, target)
    if canonical != TEXT and (wide := _widened(source, canonical.scale)):
        with suppress(pa.ArrowInvalid):  # the way through text finds the value and says why
            return array.cast(wide).cast(canonical)
    if source == TEXT or pa.types.is_decimal(source) or pa.types.is_integer(source) or pa.types.is_floating(source):
        return _from_text(array.cast(TEXT), target)
    raise wrong_type(array)


def _widened(source: pa.DataType, scale: int) -> pa.DataType | None:
    """A decimal type of this scale that the source's whole digits cannot overflow, which Arrow may not notice."""
    if pa.types.is_integer(source):
        return pa.decimal128(38, scale) if scale <= 18 else None
    if pa.types.is_decimal128(source) and source.scale >= 0 and source.precision - source.scale + scale <= 38:
        return pa.decimal128(38, scale)
    return None


def _from_text(text: pa.Array, target: ValueType) -> pa.Array:
    canonical, scale = arrow_type(target), target.scale or 0
    if target.precision is None:
        plain = r"^-?[0-9]+(\.[0-9]+)?$"
    elif 0 <= scale <= target.precision:
        whole = f"[0-9]{{1,{target.precision - scale}}}" if scale < target.precision else "0"
        plain = rf"^-?{whole}(\.[0-9]{{1,{scale}}})?$" if scale else f"^-?{whole}$"
    else:
        plain = "^0$"
    return convert_either(
        text,
        pc.match_substring_regex(text, plain),
        lambda part: part.cast(canonical),
        partial(_one_by_one, lambda value: _fit(parse_decimal(value), target), canonical),
    )


def _one_by_one(to_text: Any, canonical: pa.DataType, array: pa.Array) -> pa.Array:
    return pa.array(map_values(to_text, array.to_pylist()), TEXT).cast(canonical)


def _decimals_in(number: Decimal) -> int:
    """The place of the last digit that is not zero: 2 for 0.250, and -2 for 300."""
    _, digits, exponent = number.as_tuple()
    return -int(exponent) - (len(digits) - len(bytes(digits).rstrip(b"\0")))


def _fit(number: Decimal, target: ValueType) -> str:
    if target.precision is None:
        return f"{number:f}"
    if not number.is_finite():
        raise Refused("it is not a finite number")
    if not number:
        return "0"
    scale = target.scale or 0
    if number.adjusted() >= target.precision - scale:
        raise Refused(OUT_OF_RANGE)
    if _decimals_in(number) > scale:
        raise Refused(_TOO_FINE)
    return f"{number:.{max(scale, 0)}f}"


def _fit_double(target: ValueType, value: float) -> str:
    """A float's shortest spelling where that fits, else its first 15 digits: the rest is the noise of arithmetic."""
    number, rounded = Decimal(repr(value)), Decimal(f"{value:.15g}")
    if number.is_finite() and _decimals_in(number) > (target.scale or 0) and abs(value) < 1e14:
        number = rounded
    return _fit(number, target)


def _from_doubles(array: pa.Array, target: ValueType) -> pa.Array:
    canonical = arrow_type(target)
    careful = partial(_one_by_one, partial(_fit_double, target), canonical)
    if canonical == TEXT or canonical.scale > 22:  # 1e22 is the last power of ten that a float holds exactly
        return careful(array)
    factor = 10.0**canonical.scale

    def quick(part: pa.Array) -> pa.Array:
        halves = np.empty((len(part), 2), np.int64)
        halves[:, 0] = units if part is array else np.rint(to_numpy(part, np.float64) * factor)
        np.right_shift(halves[:, 0], 63, out=halves[:, 1])
        return with_nulls_of(part, canonical, halves)

    with np.errstate(all="ignore"):
        floats = to_numpy(array, np.float64)
        units = np.rint(floats * factor)
        exact = units / factor == floats
        if not exact.all():
            exact = np.abs(units / factor - floats) <= np.abs(floats) * 3e-16  # well within the 15th digit
        plain = exact & (np.abs(units) < 10.0 ** min(canonical.precision, 14))
    return convert_either(array, plain, quick, careful)
