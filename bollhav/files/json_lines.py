"""JSON Lines files. Arrow's own reader would round long numbers and merge the keys of nested objects."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from bollhav.errors import DataError
from bollhav.files.cells import CellReader
from bollhav.files.layout import BLOCK_ROWS, FileLayout, find_column, positions_of
from bollhav.values.canonical import TEXT
from bollhav.values.literals import is_missing, json_text
from bollhav.values.types import Kind, LiveColumn

_decode = json.JSONDecoder(parse_float=Decimal).decode
_ONE_PER_LINE = "JSON Lines has one whole object on each line"
_READ_FROM_TEXT = (Kind.INTEGER, Kind.FLOAT, Kind.DECIMAL, Kind.DATE, Kind.TIME, Kind.TIMESTAMP, Kind.TIMESTAMPTZ)


def read_json_lines(layout: FileLayout, columns: Sequence[LiveColumn]) -> Iterator[pa.Table]:
    cells = CellReader(layout, columns)
    keys: dict[str, None] = {}
    has_rows = False
    with layout.open_text() as file:
        lines = (line for line in islice(enumerate(file, 1), layout.remove_top_rows, None) if not line[1].isspace())
        while block := list(islice(lines, BLOCK_ROWS)):
            numbers, rows, has_rows = [number for number, _ in block], [_parse(*line) for line in block], True
            keys.update(dict.fromkeys(chain.from_iterable(rows)))
            others = [key for key in keys if all(key != column.name for column in columns)]
            values = [_as_cells(column, _values(column.name, others, rows, numbers)) for column in columns]
            yield cells.read(values, partial(_line, numbers))
    if not has_rows:
        raise DataError("the file has no lines: it is empty, as after a transfer that broke off")
    for column in columns:
        if not positions_of(column.name, list(keys)):
            find_column(column.name, list(keys), "the file")


def _line(numbers: list[int], index: int) -> str:
    return f"line {numbers[index]}"


def _parse(number: int, line: str) -> dict[str, Any]:
    try:
        row = _decode(line)
    except (ValueError, RecursionError) as error:
        raise DataError(f"line {number} is not JSON ({getattr(error, 'msg', error)}); {_ONE_PER_LINE}") from None
    if not isinstance(row, dict):
        raise DataError(f"line {number} holds {line.strip()[:40]!r}; {_ONE_PER_LINE}")
    return row


def _values(name: str, other_keys: list[str], rows: list[dict[str, Any]], numbers: list[int]) -> list[Any]:
    spellings = [other_keys[position] for position in positions_of(name, other_keys)]
    if not spellings:
        return [row.get(name) for row in rows]
    values = []
    for number, row in zip(numbers, rows, strict=True):
        found = [name] if name in row else [key for key in spellings if key in row]
        if len(found) > 1:
            find_column(name, found, f"line {number}")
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
