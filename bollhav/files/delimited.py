"""CSV and its kin. Arrow reads the rows; the stricter, slower csv module finds the header and any faulty line."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import islice
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from bollhav.errors import DataError
from bollhav.files.cells import CellReader
from bollhav.files.layout import BLOCK_ROWS, HEADER_WITHIN_ROWS, FileLayout, find_column, fold
from bollhav.values.canonical import TEXT
from bollhav.values.types import LiveColumn

_SEPARATORS = ",;\t|"
_BLOCK_BYTES = 4 * 2**20  # also the longest row that is sure to be read


class _Header(NamedTuple):
    separator: str
    line: int
    names: list[str]

    @property
    def is_spaced(self) -> bool:
        """Whether a space follows each separator, as in a file that was typed."""
        return len(self.names) > 1 and all(name.startswith(" ") for name in self.names[1:])


def read_delimited(layout: FileLayout, columns: Sequence[LiveColumn]) -> Iterator[pa.Table]:
    csv.field_size_limit(max(csv.field_size_limit(), _BLOCK_BYTES))
    header = _find_header(layout, columns)
    positions = [find_column(column.name, header.names, f"the header on line {header.line}") for column in columns]
    cells, rows_before = CellReader(layout, columns, point_is_usual=header.separator == ","), 0
    for batch in filter(len, (_spaced_batches if header.is_spaced else _batches)(layout, header)):
        place_of = partial(_line_of, layout, header, rows_before)
        if (repeat := _find_repeated_header(batch, header)) >= 0:
            raise DataError(f"{place_of(repeat)} repeats the header; remove it")
        yield cells.read([batch.column(position) for position in positions], place_of)
        rows_before += batch.num_rows


def _records(layout: FileLayout, skip: int, **dialect: Any) -> Iterator[tuple[int, int, list[str]]]:
    """The first line, last line and cells of each row that is not blank."""
    with layout.open_text() as file:
        reader, line = csv.reader(islice(file, skip, None), **dialect), skip
        try:
            for row in reader:
                first, line = line + 1, skip + reader.line_num
                if "".join(row).strip():
                    yield first, line, row
        except csv.Error as error:
            mend = 'put a cell that holds a quote within quotes, and write the quote twice: "5"" nail"'
            raise DataError(f"line {line + 1} has a quote out of place ({error}); {mend}") from None


def _rows(layout: FileLayout, header: _Header) -> Iterator[tuple[int, list[str]]]:
    """The line and cells of each row below the header, as far as the first that is malformed."""
    dialect = {"delimiter": header.separator, "skipinitialspace": header.is_spaced, "strict": True}
    for line, _, row in _records(layout, header.line, **dialect):
        if len(row) != len(header.names):
            raise DataError(
                f"line {line} has {len(row)} cell(s) but the header has {len(header.names)}: "
                f"{header.separator.join(row)[:100]!r}; remove the line if it is no row, "
                f"and put quotes round a value that holds {header.separator!r}"
            )
        yield line, row


def _find_header(layout: FileLayout, columns: Sequence[LiveColumn]) -> _Header:
    """The row and separator that give most of the columns' names; of equals, the widest and then the first."""
    usual = "\t" if layout.path.suffix.lower() in (".tsv", ".tab") else ","
    wanted = {fold(column.name) for column in columns}
    best, best_score = None, (-1, 0)
    for separator in dict.fromkeys([layout.separator] if layout.separator else usual + _SEPARATORS):
        records = _records(layout, layout.remove_top_rows, delimiter=separator)
        for _, line, row in islice(records, HEADER_WITHIN_ROWS):
            found = len(wanted.intersection(map(fold, row)))
            if (score := (found, len(row) if found else 0)) > best_score:
                best, best_score = _Header(separator, line, row), score
            if found == len(wanted):
                break
    if best is None:
        below = " below remove_top_rows" if layout.remove_top_rows else ""
        raise DataError(f"the file has no header: it is empty{below}")
    return best


def _spaced_batches(layout: FileLayout, header: _Header) -> Iterator[pa.RecordBatch]:
    """Arrow cannot skip the space before a cell."""
    rows = (row for _, row in _rows(layout, header))
    while block := list(islice(rows, BLOCK_ROWS)):
        columns = [pa.array([cell or None for cell in cells], TEXT) for cells in zip(*block, strict=True)]
        yield pa.RecordBatch.from_arrays(columns, header.names)


def _check_quotes(layout: FileLayout, header: _Header) -> None:
    """Arrow lets a stray quote swallow the lines after it."""
    with layout.open_text() as file:
        if any('"' in text for text in iter(partial(file.read, 2**20), "")):
            file.seek(0)
            deque(csv.reader(islice(file, header.line, None), delimiter=header.separator, strict=True), maxlen=0)


def _batches(layout: FileLayout, header: _Header) -> Iterator[pa.RecordBatch]:
    if not any(_rows(layout, header)):
        return
    names = [str(position) for position in range(len(header.names))]
    blank = re.compile(rf'[\s"{re.escape(header.separator)}]*')

    def on_misfit(row: Any) -> str:
        return "skip" if blank.fullmatch(row.text) else "error"

    try:
        _check_quotes(layout, header)
        with arrow_csv.open_csv(
            pa.OSFile(str(layout.path)),
            arrow_csv.ReadOptions(
                column_names=names,
                skip_rows=header.line,
                encoding=layout.encoding.removesuffix("-sig"),
                block_size=_BLOCK_BYTES,
            ),
            arrow_csv.ParseOptions(delimiter=header.separator, newlines_in_values=True, invalid_row_handler=on_misfit),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, TEXT),
                null_values=[""],
                strings_can_be_null=True,
                quoted_strings_can_be_null=False,
            ),
        ) as reader:
            yield from map(_without_blank_rows, reader)
    except (pa.ArrowInvalid, csv.Error) as error:
        deque(_rows(layout, header), maxlen=0)  # names the line
        raise DataError(f"{error} (a row may be at most {_BLOCK_BYTES:,} bytes long)") from None


def _without_blank_rows(batch: pa.RecordBatch) -> pa.RecordBatch:
    blank = pa.scalar(True)
    for cells in batch.columns:
        blank = pc.and_(blank, pc.or_(pc.utf8_is_space(cells), pc.equal(pc.binary_length(cells), 0)).fill_null(True))
        if not blank.true_count:
            return batch
    return batch.filter(pc.invert(blank))


def _find_repeated_header(batch: pa.RecordBatch, header: _Header) -> int:
    """As in files that were joined end to end. In a file of one column it may be a value."""
    same = [pc.equal(cells, name) for cells, name in zip(batch.columns, header.names, strict=True) if name]
    return int(pc.index(reduce(pc.and_, same), True).as_py()) if len(same) > 1 else -1


def _line_of(layout: FileLayout, header: _Header, rows_before: int, index: int) -> str:
    return f"line {next(islice(_rows(layout, header), rows_before + index, None))[0]}"
