"""INSERT ... SELECT that changes no value. By itself SQL Server would round a number or drop a time to make it fit."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import tzinfo
from typing import TYPE_CHECKING

from bollhav.definition.dialect import TableName
from bollhav.mssql.catalog import columns_sql, live_columns
from bollhav.mssql.conversions import Conversion, convert, needs_no_check
from bollhav.mssql.select import split_select
from bollhav.values.types import Kind, LiveColumn
from bollhav.writing.backend import ARRIVAL, missing_from_query, unfit_in_query

if TYPE_CHECKING:
    from bollhav.mssql.backend import MssqlBackend

_PLACE = "ROW_NUMBER() OVER (ORDER BY (SELECT NULL))"


def insert_query(
    backend: MssqlBackend, table: TableName, columns: Sequence[LiveColumn], query: str, tz: tzinfo, arrived: int | None
) -> int:
    """Where every column's type holds the query's, the rows go straight in; else by way of a table that is checked.

    `arrived` is the number of rows in a staging table, and None for any other.
    """
    select, result = split_select(query), backend.scratch_table(table)
    scratch = backend.dialect.table(result)
    [shape] = backend.run(f"{select.within(f'SELECT TOP (0) * INTO {scratch}')}; {columns_sql(result)}")
    backend.execute(f"DROP TABLE {scratch}")
    given = {name.casefold(): column for name, column in live_columns(shape).items()}
    for column in columns:
        if column.name.casefold() not in given:
            raise missing_from_query(column, [it.name for it in given.values()])
    pairs = [(given[column.name.casefold()], column) for column in columns]
    names = [column.name for column in columns]
    direct = all(needs_no_check(*pair) for pair in pairs)
    numbered = arrived is not None
    if not direct:
        place = f", {_PLACE} AS {ARRIVAL}" * numbered
        backend.execute(select.within(f"SELECT {backend.names(names)}{place} INTO {scratch}"))

    def years(value: str) -> list[int]:
        return [year for (year,) in backend.rows(f"SELECT DISTINCT YEAR({value}) FROM {scratch}") if year]

    values = map(backend.dialect.quote, names)
    conversions = [convert(it, *pair, tz, years) for it, pair in zip(values, pairs, strict=True)]
    results = [conversion.value for conversion in conversions]
    if numbered:
        names, results = [*names, ARRIVAL], [*results, f"{arrived} + {_PLACE if direct else ARRIVAL}"]
    insert = f"INSERT INTO {backend.dialect.table(table)} ({backend.names(names)}) SELECT {', '.join(results)}"
    if direct:
        return int(backend.rows(f"{select.within(insert)}; SELECT @@ROWCOUNT")[0][0])
    _refuse_changed_values(backend, scratch, pairs, conversions)
    return int(backend.rows(f"{insert} FROM {scratch}; SELECT @@ROWCOUNT; DROP TABLE {scratch}")[0][0])


def _refuse_changed_values(
    backend: MssqlBackend, scratch: str, pairs: list[tuple[LiveColumn, LiveColumn]], conversions: list[Conversion]
) -> None:
    checks = []
    for number, ((given, wanted), conversion) in enumerate(zip(pairs, conversions, strict=True)):
        if conversion.fits:
            value = backend.dialect.quote(wanted.name)
            shown = f"CAST({value} AS NVARCHAR(200))" if given.type.kind is Kind.OTHER else value
            checks.append(
                f"SELECT TOP (1) {number}, {shown} FROM {scratch} "
                f"WHERE CASE WHEN {value} IS NULL OR ({conversion.fits}) THEN 0 ELSE 1 END = 1"
            )
    for rows in backend.run("; ".join(checks)):
        for number, value in rows:
            raise unfit_in_query(pairs[number][1], str(value)[:200])
