"""JSON objects as rows: a key is a column."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from bollhav.files.cells import CellReader
from bollhav.files.layout import BLOCK_ROWS, FileLayout, find_column, numbered_place, positions_of
from bollhav.values.canonical import TEXT
from bollhav.values.literals import is_missing, json_text
from bollhav.values.types import Kind, LiveColumn

DECODER = json.JSONDecoder(parse_float=Decimal)
_READ_FROM_TEXT = (Kind.INTEGER, Kind.FLOAT, Kind.DECIMAL, Kind.DATE, Kind.TIME, Kind.TIMESTAMP, Kind.TIMESTAMPTZ)


def read_objects(
    layout: FileLayout, columns: Sequence[LiveColumn], objects: Iterator[tuple[int, dict[str, Any]]], unit: str
) -> Iterator[pa.Table]:
    """Reads numbered objects in blocks. `unit` is what the numbers count, "line" or "row"."""
    cells = CellReader(layout, columns)
    keys: dict[str, None] = {}
    has_rows = False
    for numbers, rows in _blocks(objects):
        has_rows = True
        place_of = partial(numbered_place, unit, numbers)
        keys.update(dict.fromkeys(chain.from_iterable(rows)))
        others = [key for key in keys if all(key != column.name for column in columns)]
        values = [_as_cells(column, _values(column.name, others, rows, place_of)) for column in columns]
        yield cells.read(values, place_of)
    for column in columns:
        if has_rows and not positions_of(column.name, list(keys)):
            find_column(column.name, list(keys), "the file")


def _blocks(objects: Iterator[tuple[int, dict[str, Any]]]) -> Iterator[tuple[list[int], list[dict[str, Any]]]]:
    """Yields the numbers and the objects of each block apart. A list of pairs would keep the garbage collector busy."""
    while True:
        numbers, rows = [], []
        for number, row in islice(objects, BLOCK_ROWS):
            numbers.append(number)
            rows.append(row)
        if not rows:
            return
        yield numbers, rows


def _values(name: str, other_keys: list[str], rows: list[dict[str, Any]], place_of: Callable[[int], str]) -> list[Any]:
    spellings = [other_keys[position] for position in positions_of(name, other_keys)]
    if not spellings:
        return [row.get(name) for row in rows]
    values = []
    for index, row in enumerate(rows):
        found = [name] if name in row else [key for key in spellings if key in row]
        if len(found) > 1:
            find_column(name, found, place_of(index))
        values.append(row[found[0]] if found else None)
    return values


def _as_cells(column: LiveColumn, values: list[Any]) -> Any:
    if column.type.kind is Kind.JSON:  # here a string is a JSON string, not JSON text
        return [json_text(value) if isinstance(value, str) else value for value in values]
    if column.type.kind is not Kind.FLOAT and float in set(map(type, values)):  # NaN, from Python's json module
        values = [None if is_missing(value) else value for value in values]
    if column.type.kind in _READ_FROM_TEXT and set(map(type, values)) <= {str, type(None)}:
        with suppress(UnicodeError):
            return pa.array(values, TEXT)
    return values
