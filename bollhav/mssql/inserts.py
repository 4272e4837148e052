"""Loading rows where there is no bulk copy: as one JSON document to a statement, or else as lists of literals."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from bollhav.definition.dialect import DIALECTS, Database, TableName
from bollhav.mssql.catalog import Server
from bollhav.mssql.driver import Driver
from bollhav.mssql.values import as_plain_values
from bollhav.values.types import Kind, LiveColumn, ValueType

_TSQL = DIALECTS[Database.MSSQL]
_ROWS_IN_JSON = 10_000
_ROWS_IN_VALUES = 1000  # the server takes no more
_BYTES_IN_A_STATEMENT = 4 * 2**20
_LONGEST_NVARCHAR = 4000
_ESCAPED_IN_JSON = r'["\\\x00-\x1f]'
_TEXTS = (Kind.TEXT, Kind.OTHER)


def insert_rows(
    driver: Driver, server: Server, table: TableName, columns: Sequence[LiveColumn], rows: pa.Table
) -> None:
    """Adds rows that `values.check` has passed."""
    insert = f"INSERT INTO {_TSQL.table(table)} ({', '.join(_TSQL.quote(it.name) for it in columns)})"
    if server.reads_json and all(_fits_in_json(server, column, rows) for column in columns):
        fields = ", ".join(f"c{at} {_type_in_json(column.type)} '$[{at}]'" for at, column in enumerate(columns))
        for part in _parts(columns, rows, _ROWS_IN_JSON):
            document = json.dumps(part, ensure_ascii=False, separators=(",", ":"))
            driver.run_with_text(f"{insert} SELECT * FROM OPENJSON(", document, f") WITH ({fields})")
    else:
        types = [column.type for column in columns]
        for part in _parts(columns, rows, _ROWS_IN_VALUES):
            lists = (f"({', '.join(map(_literal, row, types))})" for row in part)
            driver.run(f"{insert} VALUES {', '.join(lists)}")


def _fits_in_json(server: Server, column: LiveColumn, rows: pa.Table) -> bool:
    """Bytes and long texts do not, as servers differ in how OPENJSON reads them."""
    if column.type.kind not in _TEXTS:
        return column.type.kind is not Kind.BYTES
    texts = rows[column.name]
    if server.is_babelfish and pc.any(pc.match_substring_regex(texts, _ESCAPED_IN_JSON)).as_py():
        return False  # its OPENJSON leaves the escapes in
    return (pc.max(pc.binary_length(texts)).as_py() or 0) <= _LONGEST_NVARCHAR


def _parts(columns: Sequence[LiveColumn], rows: pa.Table, most_rows: int) -> Iterator[list[tuple[Any, ...]]]:
    step = max(1, min(most_rows, rows.num_rows * _BYTES_IN_A_STATEMENT // max(1, rows.nbytes)))
    for first in range(0, rows.num_rows, step):
        part = rows.slice(first, step)
        yield list(zip(*(as_plain_values(part, column) for column in columns), strict=True))


def _type_in_json(kind: ValueType) -> str:
    """Text stays Unicode until the INSERT, which knows the column's code page."""
    return f"NVARCHAR({_LONGEST_NVARCHAR})" if kind.kind in _TEXTS else kind.sql


def _literal(value: Any, kind: ValueType) -> str:
    if value is None:
        return "NULL"
    if kind.kind in _TEXTS:
        return _text_literal(value)
    if kind.kind is Kind.BYTES:
        return f"0x{value.hex()}"
    if kind.kind in (Kind.INTEGER, Kind.BOOLEAN):
        return str(int(value))
    # With no cast, the server would first round a column's numbers to one type that it picks for them all.
    return f"CAST('{value}' AS {kind.sql})"


def _text_literal(text: str) -> str:
    """Servers differ on a backslash at the end of a line, so the literal is cut there and joined again."""
    first, *others = map(_TSQL.text, re.split(r"(?<=\\)(?=\r?\n)", text))
    return " + ".join([f"CAST({first} AS NVARCHAR(MAX))", *others]) if others else first
