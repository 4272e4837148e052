"""JSON, arrays of text, and the types that the server parses from text."""

from datetime import tzinfo
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bollhav.values.canonical import TEXT, arrow_type
from bollhav.values.decimals import to_decimal
from bollhav.values.literals import is_missing, json_text, literal, parse_text_array
from bollhav.values.types import Kind, ValueType
from bollhav.values.unfit import Refused, attempt, map_values, refuse

_CENTS = ValueType("MONEY", Kind.DECIMAL, precision=19, scale=2)
_TEXT_OR_NULL = (pa.string(), TEXT, pa.string_view(), pa.null())


def from_objects(values: list[Any], target: ValueType, tz: tzinfo) -> pa.Array:
    """Objects of one type other than str, for a JSON, TEXT_ARRAY or OTHER column."""
    if target.kind is Kind.JSON:
        values = map_values(json_text, values)
    elif target.kind is Kind.OTHER:
        values = map_values(lambda value: literal(value, target.sql, tz), values)
    elif not _are_lists_of_text(values):
        values = map_values(_list_of_text, values)
    array = attempt(lambda part: pa.array(part, arrow_type(target)), values, "it is not valid Unicode")
    return to_literal(array, target, tz) if target.kind is Kind.OTHER else array


def _are_lists_of_text(values: list[Any]) -> bool:
    if not set(map(type, values)) <= {list, type(None)}:
        return False
    return set(map(type, chain.from_iterable(filter(None, values)))) <= {str, type(None)}


def _list_of_text(value: Any) -> list[str | None]:
    if not isinstance(value, list | tuple | np.ndarray):
        raise Refused("give a list of text")
    items = [None if is_missing(item) else item for item in value]
    if not all(item is None or isinstance(item, str) for item in items):
        raise Refused("every item must be text")
    return items


def _objects(array: pa.Array) -> list[Any]:
    reason = "Python cannot hold it, or a key is repeated"
    return list(attempt(_to_pylist, array, reason))


def _to_pylist(array: pa.Array) -> Any:
    try:
        return array.to_pylist(maps_as_pydicts="strict")
    except KeyError as error:
        raise ValueError from error


def to_json(array: pa.Array, target: ValueType, tz: tzinfo) -> pa.Array:
    return from_objects(_objects(array), target, tz)


def to_text_array(array: pa.Array, target: ValueType, tz: tzinfo) -> pa.Array:
    kind = array.type
    if kind == TEXT:
        return from_objects(map_values(parse_text_array, array.to_pylist()), target, tz)
    if isinstance(kind, pa.ListType | pa.LargeListType) and kind.value_type in _TEXT_OR_NULL:
        return array.cast(arrow_type(target))
    return from_objects(_objects(array), target, tz)


def to_literal(array: pa.Array, target: ValueType, tz: tzinfo) -> pa.Array:
    if target.sql == "MONEY":  # the server would round it to cents without a word
        if array.type != TEXT:
            return to_decimal(array, _CENTS, tz).cast(TEXT)
        refuse(pc.match_substring_regex(array, r"\.\d\d0*[1-9]\d*\D*$"), "it has more than two decimals")
    return array if array.type == TEXT else from_objects(_objects(array), target, tz)
