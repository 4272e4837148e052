"""A SourceFile's rows, typed by the target's columns."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa

from bollhav.backend.file_formats.delimited import read_delimited
from bollhav.backend.file_formats.json_lines import read_json_lines
from bollhav.backend.file_formats.layout import FileLayout
from bollhav.backend.file_formats.parquet import read_parquet
from bollhav.backend.value_types import LiveColumn
from bollhav.errors import DataError

_READERS = {
    ".parquet": read_parquet,
    ".pq": read_parquet,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".json": read_json_lines,
}
_NOT_READ = (".xlsx", ".xlsm", ".xls", ".ods", ".zip", ".gz", ".bz2", ".xz", ".zst")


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
) -> Iterator[pa.Table]:
    """Frames of up to `size` rows for `conform`, which applies the model's zone. The suffix names the format."""
    suffix = path.suffix.lower()
    if suffix in _NOT_READ:
        raise DataError(f"{path}: {suffix} files are not read; save it as CSV, JSON Lines or Parquet")
    layout = FileLayout(path, encoding or "utf-8-sig", separator, remove_top_rows, dateformat, decimal)
    try:
        for block in _READERS.get(suffix, read_delimited)(layout, columns):
            for start in range(0, block.num_rows, size):
                yield block.slice(start, size)
    except UnicodeError as error:
        mend = "give SourceFile the file's encoding, such as encoding='cp1252' or 'utf-16'"
        raise DataError(f"{path}: the text is not {layout.encoding} ({error}); {mend}") from None
    except (DataError, OSError, pa.ArrowException) as error:
        raise DataError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
