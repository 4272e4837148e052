"""Excel workbooks: finding a sheet's header, and reading the rows below it."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from bollhav.errors import DataError
from bollhav.files.layout import BLOCK_ROWS, HEADER_WITHIN_ROWS, FileLayout, find_column, fold, numbered_place
from bollhav.files.sheet_cells import SheetCellReader
from bollhav.files.workbook import sheet_rows
from bollhav.values.types import LiveColumn

_Row = tuple[int, list[Any]]  # its number in the sheet, and its values


def read_excel(layout: FileLayout, columns: Sequence[LiveColumn]) -> Iterator[pa.Table]:
    rows = _filled_rows(layout)
    top_rows = list(islice(rows, HEADER_WITHIN_ROWS))
    if not top_rows:
        below = " below remove_top_rows" if layout.remove_top_rows else ""
        raise DataError(f"the sheet has no header: it is empty{below}")
    header_index = _find_header(top_rows, columns)
    header_number, header = top_rows[header_index]
    names = _as_names(header)
    positions = [find_column(column.name, names, f"the header in row {header_number}") for column in columns]

    cells = SheetCellReader(layout, columns)
    data_rows = _pick_columns(chain(top_rows[header_index + 1 :], rows), header, positions)
    while block := list(islice(data_rows, BLOCK_ROWS)):
        numbers, *picked = zip(*block, strict=True)
        yield cells.read(picked, partial(numbered_place, "row", numbers))


def _filled_rows(layout: FileLayout) -> Iterator[_Row]:
    for number, values in islice(sheet_rows(layout.path, layout.sheet), layout.remove_top_rows, None):
        if any(value is not None and str(value).strip() for value in values):
            yield number, values


def _as_names(values: list[Any]) -> list[str]:
    return ["" if value is None else str(value) for value in values]


def _find_header(rows: list[_Row], columns: Sequence[LiveColumn]) -> int:
    """Returns the index of the first row that has most of the columns' names."""
    wanted = {fold(column.name) for column in columns}
    found = [len(wanted.intersection(map(fold, _as_names(values)))) for _, values in rows]
    return found.index(max(found))


def _pick_columns(rows: Iterator[_Row], header: list[Any], positions: list[int]) -> Iterator[tuple[Any, ...]]:
    """Yields each row's number followed by its values at `positions`.

    The garbage collector stops watching a flat tuple. A block of lists would make reading much slower.
    """
    has_several_names = sum(name is not None for name in header) > 1  # else a value may equal the one name
    for number, values in rows:
        values.extend([None] * (len(header) - len(values)))
        if has_several_names and values[: len(header)] == header:
            raise DataError(f"row {number} repeats the header; remove it")
        yield number, *[values[position] for position in positions]
