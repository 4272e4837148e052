"""The rows of one sheet of an Excel workbook, as openpyxl streams them.

Faster libraries read a formula that has no saved result as an empty cell, and do not tell a cell's format.
"""

import re
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from bollhav.errors import DataError
from bollhav.files.layout import list_names, positions_of

_CONTROL_CHARACTER = re.compile(r"_x(00[01][0-9A-Fa-f])_")  # how a workbook spells, say, a carriage return
_ASKS_FOR_CALCULATION = re.compile(rb'fullCalcOnLoad="(1|true)"')


@dataclass(frozen=True, slots=True)
class NoValue:
    """A cell that is neither empty nor a value. It is an error only in a column that is read."""

    shown: str
    reason: str

    def __str__(self) -> str:
        return self.shown


@dataclass(frozen=True, slots=True)
class ZeroPadded:
    """A whole number that its format shows with leading zeros, as 00000 does for a postcode."""

    number: int
    digits: int

    def __str__(self) -> str:
        return f"{self.number:0{self.digits}}"


def sheet_rows(path: Path, sheet: str | None) -> Iterator[tuple[int, list[Any]]]:
    """Yields the number and the values of each row. A row may stop at its last value."""
    try:
        with ExitStack() as open_files:
            workbook = _open(path, open_files, formula_results=False)
            worksheet = _choose_sheet(workbook, sheet)
            results = _FormulaResults(path, worksheet.title, open_files)
            for number, cells in enumerate(_cell_rows(worksheet), 1):
                yield number, [results.of(cell) if cell.data_type == "f" else _value(cell) for cell in cells]
    except (DataError, ImportError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:  # openpyxl lets through whatever the zip, the XML or its own parsing raises
        raise DataError(
            f"the file is empty, cut short, damaged, locked by a password or not an .xlsx workbook ({error})"
        ) from None


def _open(path: Path, open_files: ExitStack, *, formula_results: bool) -> Any:
    from openpyxl import load_workbook

    file = open_files.enter_context(path.open("rb"))
    workbook = load_workbook(file, read_only=True, data_only=formula_results, keep_links=False)
    return open_files.enter_context(closing(workbook))


def _choose_sheet(workbook: Any, wanted: str | None) -> Any:
    sheets = workbook.worksheets
    if wanted is not None:
        titles = [sheet.title for sheet in sheets]
        positions = positions_of(wanted, titles)
        if len(positions) != 1:
            raise DataError(f"the workbook has no sheet {wanted!r} (it has {list_names(titles)})")
        return sheets[positions[0]]
    filled = [sheet for sheet in sheets if _has_values(sheet)]
    if not filled:
        raise DataError("the workbook has no header: it is empty")
    if len(filled) > 1:
        raise DataError(
            f"the workbook has {len(filled)} sheets with values ({list_names([sheet.title for sheet in filled])}); "
            f"give SourceFile the one to read, such as sheet={filled[0].title!r}"
        )
    return filled[0]


def _has_values(worksheet: Any) -> bool:
    return any(cell.value not in (None, "") for cells in _cell_rows(worksheet) for cell in cells)


def _cell_rows(worksheet: Any) -> Iterator[Any]:
    worksheet.reset_dimensions()  # some programs save a wrong size, at which openpyxl would stop
    yield from worksheet.iter_rows()


def _value(cell: Any) -> Any:
    value = cell.value
    if cell.data_type == "e":
        return NoValue(str(value), "that is an Excel error; mend the cell, or empty it for NULL")
    if isinstance(value, str):
        if "_x00" in value:
            return _CONTROL_CHARACTER.sub(lambda escape: chr(int(escape[1], 16)), value)
        return value or None
    if type(value) is int and cell.number_format.startswith("00") and not cell.number_format.strip("0"):
        return ZeroPadded(value, len(cell.number_format))
    return value


class _FormulaResults:
    """The saved results of a sheet's formulas, which must be asked for in the order of the rows.

    openpyxl gives either formulas or their results, so the first formula starts a second reading of the sheet.
    """

    def __init__(self, path: Path, title: str, open_files: ExitStack) -> None:
        self._path = path
        self._title = title
        self._open_files = open_files
        self._rows: Iterator[Any] | None = None
        self._row: Any = ()
        self._row_number = 0
        self._is_uncalculated = False

    def of(self, formula: Any) -> Any:
        if self._rows is None:
            self._rows = _cell_rows(_open(self._path, self._open_files, formula_results=True)[self._title])
            self._is_uncalculated = _asks_for_calculation(self._path)
        while self._row_number < formula.row:
            self._row = next(self._rows)
            self._row_number += 1
        result = self._row[formula.column - 1]
        is_missing = result.value is None and result.data_type != "str"  # "str" marks a result of ""
        is_placeholder = self._is_uncalculated and not result.value  # XlsxWriter saves 0 for every formula
        if is_missing or is_placeholder:
            text = getattr(formula.value, "text", formula.value)  # an array formula is an object
            return NoValue(str(text), "the formula has no saved result; open the workbook in Excel and save it")
        return _value(result)


def _asks_for_calculation(path: Path) -> bool:
    """Whether the workbook says that its formulas are still to be calculated. openpyxl says so of every workbook."""
    with ZipFile(path) as archive:
        return bool(_ASKS_FOR_CALCULATION.search(archive.read("xl/workbook.xml")))
