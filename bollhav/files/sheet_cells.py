"""A block of a sheet's cells as a table of the target's column types. One column may mix text, numbers and dates."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, time
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from bollhav.errors import DataError
from bollhav.files.cells import CellReader
from bollhav.files.layout import FileLayout
from bollhav.files.workbook import NoValue, ZeroPadded
from bollhav.values.canonical import TEXT
from bollhav.values.objects import convert_objects
from bollhav.values.types import Kind, LiveColumn
from bollhav.values.unfit import Refused, Unfit, describe_unfit, map_values, refuse_nulls

_DATES_AND_TIMES = (Kind.DATE, Kind.TIME, Kind.TIMESTAMP, Kind.TIMESTAMPTZ)
_SIXTEEN_DIGITS = 10**15
_ROUNDED = "Excel keeps 15 digits of a number, so it may be rounded; format the column as text and fill it again"


class SheetCellReader:
    """Reads text cells as those of a delimited file are read, and the others as the objects that they are."""

    def __init__(self, layout: FileLayout, columns: Sequence[LiveColumn]) -> None:
        self._columns = columns
        # Where a cell is not text its text is NULL, so NOT NULL is checked once the two kinds are merged.
        nullable = [replace(column, nullable=True) for column in columns]
        self._texts = CellReader(layout, nullable, point_is_usual=False)

    def read(self, block: Sequence[Sequence[Any]], place_of: Callable[[int], str]) -> pa.Table:
        """`block` has the values of each column. `place_of` names a row of it."""
        texts = [pa.array([cell if isinstance(cell, str) else None for cell in cells], TEXT) for cells in block]
        from_texts = self._texts.read(texts, place_of).columns
        arrays = []
        for column, cells, from_text in zip(self._columns, block, from_texts, strict=True):
            try:
                arrays.append(_merge(from_text.combine_chunks(), _read_other_cells(column, cells)))
                refuse_nulls(column, arrays[-1])
            except Unfit as unfit:
                raise DataError(describe_unfit(column, place_of(unfit.index), cells, unfit)) from None
        return pa.Table.from_arrays(arrays, [column.name for column in self._columns])


def _read_other_cells(column: LiveColumn, cells: Sequence[Any]) -> pa.Array:
    """Converts the cells that are not text, and leaves NULL for those that are."""
    others = [None if isinstance(cell, str) else cell for cell in cells]
    target = column.type
    if target.kind is Kind.TIMESTAMPTZ:  # a workbook has no zones, and the model's is applied later
        target = replace(target, kind=Kind.TIMESTAMP, keeps_offset=False)
    return convert_objects(map_values(partial(_as_object, target.kind), others), target, UTC)


def _as_object(kind: Kind, cell: Any) -> Any:
    if type(cell) in (int, float):
        return _as_number(kind, cell)
    if isinstance(cell, datetime) and cell.time() == time.min:  # a workbook does not tell a date from its midnight
        return cell.date()
    if isinstance(cell, ZeroPadded):
        number = _as_number(kind, cell.number)
        return str(cell) if kind is Kind.TEXT else number
    if isinstance(cell, NoValue):
        raise Refused(cell.reason)
    return cell


def _as_number(kind: Kind, number: float) -> float:
    if kind is Kind.FLOAT:
        return number
    if kind in _DATES_AND_TIMES:
        raise Refused("that is a plain number; give the cell a date or time format")
    if abs(number) >= _SIXTEEN_DIGITS:
        raise Refused(_ROUNDED)
    return int(number) if number == int(number) else number  # a workbook does not tell 7 from 7.0


def _merge(from_text: pa.Array, from_others: pa.Array) -> pa.Array:
    """Takes each row from the array that has a value for it."""
    if from_text.null_count == len(from_text):
        return from_others
    if from_others.null_count == len(from_others):
        return from_text
    if from_text.type != from_others.type:  # dates, of which some may have a zone; ISO text holds them all
        from_text, from_others = from_text.cast(TEXT), from_others.cast(TEXT)
    rows = np.arange(len(from_text))
    is_text = from_text.is_valid().to_numpy(zero_copy_only=False)
    return pa.concat_arrays([from_text, from_others]).take(np.where(is_text, rows, rows + len(rows)))
