"""INSERT ... SELECT that changes no value. By itself Postgres would round a number or drop a time to make it fit."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING

from bollhav.definition.dialect import TableName
from bollhav.postgres.raising import RaisedOnPurpose, message_of, raising_sql
from bollhav.postgres.types import value_type
from bollhav.values.types import Kind, LiveColumn, ValueType
from bollhav.writing.backend import missing_from_query, unfit_in_query

if TYPE_CHECKING:
    from bollhav.postgres.backend import PostgresBackend
    from bollhav.writing.changed_times import ChangedTimes
    from bollhav.writing.partition import Partition

_NUMBERS = (Kind.INTEGER, Kind.FLOAT, Kind.DECIMAL)
_TIMES = (Kind.DATE, Kind.TIME, Kind.TIMESTAMP, Kind.TIMESTAMPTZ, Kind.INTERVAL)
_CLOSING_SEMICOLON = re.compile(r""";(?:[;\s]|--[^\n'"$]*(?:\n|\Z))*\Z""")
_OUTSIDE = "outside"  # the label of a refusal that is not a column's number


def insert_query(
    backend: PostgresBackend,
    table: TableName,
    columns: Sequence[LiveColumn],
    query: str,
    tz: tzinfo,
    partition: Partition | None,
    times: ChangedTimes | None,
) -> int:
    """Inserts a query's rows. The statement fails on a value that does not fit, or that is outside the partition."""
    names = backend.names([column.name for column in columns])
    insert = (
        f"INSERT INTO {backend.dialect.table(table)} ({names}) {exact_select(backend, columns, query, tz, partition)}"
    )
    with naming_refusals(columns, partition):
        if times is None:
            return backend.execute(insert)
        returned = backend.names([column.name for column in times.columns])
        return times.add_rows("z_bollhav_new", with_clause=f"WITH z_bollhav_new AS ({insert} RETURNING {returned}) ")


def as_source(query: str) -> str:
    """Returns a user's query as a subquery. It begins on the statement's second line, which errors go by."""
    return f"(\n{_CLOSING_SEMICOLON.sub('', query)}\n) AS source"


def exact_select(
    backend: PostgresBackend,
    columns: Sequence[LiveColumn],
    query: str,
    tz: tzinfo,
    partition: Partition | None,
    *,
    typed: bool = False,
) -> str:
    """Returns a SELECT of the query's values for these columns. With `typed`, no cast is left to an assignment."""
    source = as_source(query)
    given = dict(backend.result_types(f"{set_zone_sql(backend, tz)}; SELECT * FROM {source} LIMIT 0"))
    values = []
    for number, column in enumerate(columns):
        if column.name not in given:
            raise missing_from_query(column, given)
        value = f"source.{backend.dialect.quote(column.name)}"
        value = _exactly(value, value_type(given[column.name]), column.type, number)
        if partition and column.name == partition.column.name:
            refuse = _refusal(_OUTSIDE, f"coalesce(({value})::text, 'NULL')", column.type)
            value = f"CASE WHEN {partition.condition(f'({value})')} THEN {value} ELSE {refuse} END"
        is_bits = column.type.sql.startswith(("BIT", "VARBIT"))
        values.append(f"CAST({value} AS {column.type.sql})" if typed and not is_bits else value)
    return f"SELECT {', '.join(values)} FROM {source}"


@contextmanager
def naming_refusals(columns: Sequence[LiveColumn], partition: Partition | None) -> Iterator[None]:
    """Turns the failure that `exact_select` causes on purpose into the error that it stands for."""
    try:
        yield
    except RaisedOnPurpose as error:
        label, _, value = (message_of(error) or "").partition(" ")
        if partition and label == _OUTSIDE:
            raise partition.outside(value) from None
        if label.isdigit():
            raise unfit_in_query(columns[int(label)], value) from None
        raise


def set_zone_sql(backend: PostgresBackend, tz: tzinfo) -> str:
    """The model's zone, so that the query's own dates and zoneless times are read in it too."""
    if key := getattr(tz, "key", None):
        return f"SET LOCAL TIME ZONE {backend.dialect.text(key)}"
    offset = datetime.now(tz).utcoffset()
    hours = offset.total_seconds() / 3600 if offset else "'UTC'"  # psycopg warns of a zone that has no name
    return f"SET LOCAL TIME ZONE {hours}"


def _exactly(value: str, given: ValueType, wanted: ValueType, number: int) -> str:
    cast = f"CAST({value} AS {wanted.sql})"
    if given == wanted:
        return value
    if wanted.kind is Kind.TEXT and wanted.length:
        fits = f"char_length({value}::text) <= {wanted.length}"
    elif given.kind is Kind.FLOAT and wanted.kind is Kind.DECIMAL:
        fits = f"{cast} = {value}::numeric"  # at the 15 digits that a float is good for
    elif wanted.kind is Kind.FLOAT:
        fits = f"{cast}::float8::text::numeric = {value}" if given.kind is Kind.INTEGER else "true"
    elif (given.kind in _NUMBERS and wanted.kind in _NUMBERS) or (given.kind in _TIMES and wanted.kind in _TIMES):
        fits = f"CAST({cast} AS {given.sql}) = {value}"
    elif given.kind is Kind.TEXT and wanted.kind in (Kind.DECIMAL, Kind.DATE):
        fits = f"{cast} = {value}::{'numeric' if wanted.kind is Kind.DECIMAL else 'timestamp'}"
    elif wanted.sql.startswith(("BIT", "VARBIT")):
        return f"{value}::varbit"  # an explicit cast would cut it to length, where assignment refuses
    else:
        return cast
    if given.kind in _NUMBERS and (in_range := _in_range(value, wanted)):  # the cast's own error names no column
        fits = f"CASE WHEN {value} IS NULL THEN true WHEN {in_range} THEN {fits} ELSE false END"
    refuse = _refusal(str(number), f"left({value}::text, 200)", wanted)
    return f"CASE WHEN NOT ({fits}) THEN {refuse} ELSE {cast} END"


def _refusal(label: str, text: str, wanted: ValueType) -> str:
    """Returns an expression of the wanted type that fails, for `naming_refusals` to explain."""
    message = f"'{label} ' || {text}"
    return f"CAST({raising_sql(message)} AS {wanted.sql})"


def _in_range(value: str, wanted: ValueType) -> str | None:
    if wanted.kind is Kind.INTEGER and wanted.bits:
        return f"{value} BETWEEN {-(2 ** (wanted.bits - 1))} AND {2 ** (wanted.bits - 1) - 1}"
    if wanted.kind is Kind.DECIMAL and wanted.precision:
        limit = f"1e{wanted.precision - (wanted.scale or 0)}"
        return f"({value} > -{limit} AND {value} < {limit}) OR {value}::text = 'NaN'"
    return None
