"""JSON Lines files. Arrow's own reader would round long numbers and merge the keys of nested objects."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import pyarrow as pa

from bollhav.errors import DataError
from bollhav.files.json_objects import DECODER, read_objects
from bollhav.files.layout import FileLayout
from bollhav.values.types import LiveColumn

_ONE_PER_LINE = "JSON Lines has one whole object on each line, and a .json file may also be one array of objects"


def read_json_lines(layout: FileLayout, columns: Sequence[LiveColumn]) -> Iterator[pa.Table]:
    return read_objects(layout, columns, _numbered_objects(layout), "line")


def _numbered_objects(layout: FileLayout) -> Iterator[tuple[int, dict[str, Any]]]:
    has_rows = False
    with layout.open_text() as file:
        for number, line in islice(enumerate(file, 1), layout.remove_top_rows, None):
            if not line.isspace():
                has_rows = True
                yield number, _parse(number, line)
    if not has_rows:
        raise DataError("the file has no lines: it is empty, as after a transfer that broke off")


def _parse(number: int, line: str) -> dict[str, Any]:
    try:
        row = DECODER.decode(line)
    except (ValueError, RecursionError) as error:
        raise DataError(f"line {number} is not JSON ({getattr(error, 'msg', error)}); {_ONE_PER_LINE}") from None
    if not isinstance(row, dict):
        raise DataError(f"line {number} holds {line.strip()[:40]!r}; {_ONE_PER_LINE}")
    return row
