"""A SourceFile's rows, typed by the target's columns."""

import codecs
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa

from bollhav.definition.sources import SourceFile
from bollhav.errors import DataError, DefinitionError
from bollhav.files.compressed import unpacked
from bollhav.files.delimited import read_delimited
from bollhav.files.excel import read_excel
from bollhav.files.json_array import is_json_array, read_json_array
from bollhav.files.json_lines import read_json_lines
from bollhav.files.layout import FileLayout
from bollhav.files.parquet import read_parquet
from bollhav.values.types import LiveColumn

_WORKBOOKS = (".xlsx", ".xlsm")
_OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")
_OTHER_ARCHIVES = (".tar", ".tgz", ".7z", ".rar")


def read_source(path: Path, file: SourceFile, columns: Sequence[LiveColumn], size: int) -> Iterator[pa.Table]:
    """Returns the frames of one of a source's files, read with that source's options."""
    names = ("encoding", "separator", "remove_top_rows", "dateformat", "decimal", "sheet")
    return read_file(path, columns, size=size, **{name: getattr(file, name) for name in names})


def read_file(
    path: Path,
    columns: Sequence[LiveColumn],
    *,
    encoding: str | None,
    separator: str | None,
    remove_top_rows: int,
    dateformat: str | None,
    decimal: str | None,
    size: int,
    sheet: str | None = None,
) -> Iterator[pa.Table]:
    """Frames of up to `size` rows for `conform`, which applies the model's zone. The suffix names the format."""
    _check_options(path, separator, dateformat, decimal)
    codec = _codec(path, encoding)
    try:
        with unpacked(path) as plain:
            if sheet is not None and plain.suffix.lower() not in _WORKBOOKS:
                raise DefinitionError(f"{path}: sheet={sheet!r} is only for an .xlsx or .xlsm workbook")
            layout = FileLayout(plain, codec, separator, remove_top_rows, dateformat, decimal, sheet)
            for block in _read_blocks(layout, columns):
                for start in range(0, block.num_rows, size):
                    yield block.slice(start, size)
    except UnicodeError as error:
        mend = "give SourceFile the file's encoding, such as encoding='cp1252' or 'utf-16'"
        near = (
            f" near {error.object[max(error.start - 20, 0) : error.end + 20]!r}"
            if isinstance(error, UnicodeDecodeError)
            else ""
        )
        raise DataError(f"{path}: the text is not {encoding or 'UTF-8'}{near}; {mend}") from None
    except (DataError, OSError, pa.ArrowException) as error:
        raise DataError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def _read_blocks(layout: FileLayout, columns: Sequence[LiveColumn]) -> Iterator[pa.Table]:
    suffix = layout.path.suffix.lower()
    if suffix in _OTHER_SPREADSHEETS:
        raise DataError(f"{suffix} files are not read; save it as .xlsx or CSV")
    if suffix in _OTHER_ARCHIVES:
        raise DataError(f"{suffix} archives are not read; unpack it, or compress the one file as .gz or .zip")
    if suffix in _WORKBOOKS:
        return read_excel(layout, columns)
    if suffix in (".parquet", ".pq"):
        return read_parquet(layout, columns)
    if suffix == ".json" and is_json_array(layout):
        return read_json_array(layout, columns)
    if suffix in (".json", ".jsonl", ".ndjson"):
        return read_json_lines(layout, columns)
    return read_delimited(layout, columns)


def _codec(path: Path, encoding: str | None) -> str:
    try:
        name = codecs.lookup(encoding or "utf-8").name
    except LookupError:
        raise DefinitionError(f"{path}: encoding={encoding!r} is not the name of an encoding") from None
    return "utf-8-sig" if name == "utf-8" else name


def _check_options(path: Path, separator: str | None, dateformat: str | None, decimal: str | None) -> None:
    if separator is not None and (len(separator.encode()) != 1 or separator in '"\r\n\0'):
        raise DefinitionError(f"{path}: separator={separator!r} must be one ASCII character, such as ';'")
    if dateformat is not None and ("%" not in dateformat or "%Z" in dateformat):
        raise DefinitionError(
            f"{path}: dateformat={dateformat!r} must be in strptime's codes, as '%d/%m/%Y', without %Z"
        )
    if decimal not in (None, ".", ","):
        raise DefinitionError(f"{path}: decimal={decimal!r} must be '.' or ','")
