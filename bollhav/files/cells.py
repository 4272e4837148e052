"""A block of a file's cells as a table of the target's column types."""

from collections.abc import Callable, Sequence
from datetime import UTC
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from bollhav.errors import DataError
from bollhav.files.date_cells import DateCells
from bollhav.files.layout import FileLayout
from bollhav.files.number_cells import NumberCells
from bollhav.values.arrays import convert_array
from bollhav.values.canonical import TEXT
from bollhav.values.objects import convert_objects
from bollhav.values.types import Kind, LiveColumn
from bollhav.values.unfit import Unfit, describe_unfit, refuse_nulls

_NUMBERS = (Kind.INTEGER, Kind.FLOAT, Kind.DECIMAL)
_MOMENTS = (Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ)


class CellReader:
    """Reads the blocks of one file in order, and remembers what they have shown of its spelling."""

    def __init__(self, layout: FileLayout, columns: Sequence[LiveColumn], *, point_is_usual: bool = True) -> None:
        self._columns = columns
        self._numbers = NumberCells(layout.decimal, point_is_usual=point_is_usual)
        self._dates = DateCells(layout.dateformat)

    def read(self, block: Sequence[Any], place_of: Callable[[int], str]) -> pa.Table:
        """`block` has an Arrow array or a list of objects for each column. `place_of` names a row of it."""
        tidied = [_tidy(column, cells) for column, cells in zip(self._columns, block, strict=True)]
        for column, cells in zip(self._columns, tidied, strict=True):
            if column.type.kind in _NUMBERS and _is_text(cells):
                self._numbers.learn(column, cells)
        arrays = []
        for column, cells in zip(self._columns, tidied, strict=True):
            try:
                arrays.append(self._typed(column, cells))
                refuse_nulls(column, arrays[-1])
            except Unfit as unfit:
                raise DataError(describe_unfit(column, place_of(unfit.index), cells, unfit)) from None
        return pa.Table.from_arrays(arrays, [column.name for column in self._columns])

    def _typed(self, column: LiveColumn, cells: Any) -> Any:
        kind = column.type.kind
        if isinstance(cells, list):
            return convert_objects(cells, column.type, UTC)
        if _is_text(cells) and cells.null_count < len(cells):
            if kind in _NUMBERS:
                cells = self._numbers.respell(column, cells)
            elif kind in (*_MOMENTS, Kind.TIME):
                cells = self._dates.read(column, cells)
        return cells if kind in _MOMENTS else convert_array(cells, column.type, UTC)  # those need the model's zone


def _is_text(cells: Any) -> bool:
    return isinstance(cells, pa.Array) and cells.type == TEXT


def _tidy(column: LiveColumn, cells: Any) -> Any:
    """Text is kept as it is. Around a number, a date and the like spaces mean nothing, and an empty cell is NULL."""
    if column.type.kind is Kind.TEXT or not isinstance(cells, pa.Array) or cells.type not in (pa.string(), TEXT):
        return cells
    cells = cells.cast(TEXT)
    if column.type.kind not in (Kind.JSON, Kind.OTHER):
        cells = pc.utf8_trim_whitespace(cells)
    blank = pc.equal(pc.binary_length(cells), 0)
    return pc.if_else(blank, None, cells) if blank.true_count else cells
