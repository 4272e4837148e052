"""What must change in a table for it to match its model, and what stands in the way."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple
from uuid import uuid4

from bollhav.definition.columns import Column, Index, SqlColumn
from bollhav.definition.model import Model
from bollhav.definition.target import Target, WriteMode
from bollhav.errors import TargetError
from bollhav.values.types import Kind, LiveColumn, ValueType
from bollhav.writing.backend import Backend, LiveTable, Views

_DIGITS_OF_INTEGERS = {8: 3, 16: 5, 32: 10, 64: 19}


class Alteration(NamedTuple):
    sql: str  # for people; the backend may need more statements than this
    apply: Callable[[], object]


@dataclass(frozen=True)
class Past:
    """What the model's last run knew of its table."""

    columns: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # as the library describes each, by name
    views: Callable[[], Views] = dict  # gives the project's views, which may have to be made again
    starts_over: bool = False  # the run loads every window again


def alterations(backend: Backend, model: Model, live: LiveTable, past: Past) -> list[Alteration]:
    """Returns the changes that the table needs, in order. It raises where one would lose or change data."""
    target = model.target
    if live.is_view:
        raise TargetError(f"{model.name}: {target.table} is a view in the database; drop it to make way for the table")
    if target.recreate_table and (past.starts_over or not model.batching):
        return []
    comparison = _Comparison(backend, model, live, past)
    if obstacles := list(comparison.obstacles()):
        raise TargetError(f"{model.name}: " + "; ".join(obstacles))
    return list(comparison.alterations())


def time_index(target: Target, column: str) -> Index:
    """Returns an index without which each window would read the whole table."""
    return Index(target.dialect.own_name(target.name, f"_window_{uuid4().hex[:8]}"), [column])


def is_replaced_by_window(target: Target) -> bool:
    return target.window_column is not None and target.write_mode in (
        None,
        WriteMode.APPEND,
        WriteMode.RECREATE_PARTITION,
    )


class _Comparison:
    def __init__(self, backend: Backend, model: Model, live: LiveTable, past: Past) -> None:
        self._backend, self._model, self._target, self._past = backend, model, model.target, past
        self._table, self._columns = model.target.table, model.target.stored_columns
        self._alter = f"ALTER TABLE {backend.dialect.table(self._table)}"
        self._renames = {
            column.renamed_from: column.name
            for column in self._columns
            if column.renamed_from in live.columns and column.name not in live.columns
        }
        self._live = replace(
            live,
            columns={self._renames.get(name, name): column for name, column in live.columns.items()},
            keys=[frozenset(self._renames.get(name, name) for name in key) for key in live.keys],
        )

    def obstacles(self) -> Iterator[str]:
        model, target, live, backend = self._model, self._target, self._live, self._backend
        if model.rebuilds and not (live.made_by_us or target.starts_afresh):
            yield (
                f"a rebuild would empty {self._table}, which bollhav did not create; "
                "say truncate_table=True to allow that, or write_mode=WriteMode.APPEND"
            )
        for column in self._columns:
            actual = live.columns.get(column.name)
            if actual is None and not column.nullable:
                yield (
                    f"column {column.name!r} is new and not nullable, so the rows that are there need a value: "
                    f"{self._alter} ADD {backend.column_sql(column)} DEFAULT ..."
                )
            elif actual and not (self._suits(actual, column) or self._widens(column, actual)):
                yield (
                    f"column {column.name!r} is {column.sql_type} in the model but {actual.type.sql} in the table, and "
                    "its values may not fit: say recreate_table and load it anew, or drop any view that reads it and "
                    f"run {backend.alter_type_sql(self._table, column)}"
                )
        yield from self._undeclared_columns()
        if model.write_mode is WriteMode.UPSERT_NO_DELETE and frozenset(target.merge_key) not in live.keys:
            key = backend.names(target.merge_key)
            yield f"the model merges on ({key}), which is not a key of the table: {self._alter} ADD UNIQUE ({key})"

    def alterations(self) -> Iterator[Alteration]:
        backend, table, live, quote = self._backend, self._table, self._live, self._backend.dialect.quote
        for old, new in self._renames.items():
            sql = f"{self._alter} RENAME COLUMN {quote(str(old))} TO {quote(new)}"
            yield Alteration(sql, partial(backend.rename_column, table, str(old), new))
        for column in self._columns:
            if (actual := live.columns.get(column.name)) is None:
                yield Alteration(f"{self._alter} ADD {backend.column_sql(column)}", partial(self._add, column))
            elif not self._suits(actual, column):
                kept = replace(column, nullable=actual.nullable)
                yield self._under_views(backend.alter_type_sql(table, kept), partial(backend.change_type, table, kept))
            before = self._past.columns.get(column.name)
            if actual and before and before.get("description") != column.description:
                sql = f"COMMENT ON COLUMN {backend.dialect.table(table)}.{quote(column.name)}"
                yield Alteration(sql, partial(backend.comment_on, table, column))
        for name in self._target.dropped_columns:
            if name in live.columns:
                sql = f"{self._alter} DROP COLUMN {quote(name)}"
                yield self._under_views(sql, partial(backend.drop_column, table, name))
        for name in self._target.kept_columns:
            if (actual := live.columns.get(name)) and not (actual.nullable or actual.has_default):
                sql = f"{self._alter} ALTER COLUMN {quote(name)} DROP NOT NULL"
                yield Alteration(sql, partial(backend.allow_nulls, table, actual))
        for index in self._target.indexes:
            if backend.dialect.fold(index.name) not in live.indexes:
                yield Alteration(backend.index_sql(table, index), partial(backend.create_index, table, index))

    def _add(self, column: Column) -> None:
        self._backend.add_column(self._table, column)
        if column.description:
            self._backend.comment_on(self._table, column)

    def _under_views(self, sql: str, change: Callable[[], None]) -> Alteration:
        return Alteration(sql, lambda: self._backend.under_views(self._table, change, self._past.views()))

    def _suits(self, actual: LiveColumn, column: Column) -> bool:
        """Returns whether the table's column takes every value of the model's."""
        takes = takes_all_of if isinstance(column, SqlColumn) else holds  # a query's types come and go with its edits
        return takes(actual.type, self._backend.value_type(column))

    def _widens(self, column: Column, actual: LiveColumn) -> bool:
        """Returns whether the table's column can be given the declared type with no loss. Only our own are changed."""
        return self._live.made_by_us and takes_all_of(self._backend.value_type(column), actual.type)

    def _undeclared_columns(self) -> Iterator[str]:
        target, fold = self._target, self._backend.dialect.fold
        declared = {column.name for column in self._columns}
        settled = {fold(name) for name in (*declared, *target.kept_columns, *target.dropped_columns)}
        new = sorted(declared - set(self._live.columns))
        lost = [name for name in new if name in self._past.columns]
        for name, actual in self._live.columns.items() if declared else ():
            if fold(name) in settled:
                continue
            if lost:  # to add it again would leave each row's value in one column or in the other
                yield (
                    f"its table no longer has the column {lost[0]!r}, and has {name!r}, "
                    f"as if newer code had renamed it. If that is not so, name {name!r} in kept_columns"
                )
            elif name in self._past.columns:
                yield (
                    f"it no longer has the column {name!r}, which its table holds. If that is now called "
                    f"{new[0] if new else 'something else'}, give that column renamed_from={name!r}; or else name it "
                    "in kept_columns or in dropped_columns"
                )
            elif not (actual.nullable or actual.has_default):
                yield (
                    f"the table's column {name!r} needs a value, and the model does not declare it: "
                    f"declare it, name it in kept_columns, or {self._alter} DROP COLUMN {self._backend.names([name])}"
                )


def takes_all_of(new: ValueType, old: ValueType) -> bool:
    """Returns whether a column can go from the old type to the new one, and keep every value as it is."""
    if old.kind is Kind.INTEGER and new.kind is Kind.DECIMAL:
        return new.precision is None or new.precision - (new.scale or 0) >= _DIGITS_OF_INTEGERS[old.bits or 64]
    if old.kind is Kind.INTEGER and new.kind is Kind.FLOAT:
        return (old.bits or 64) < (new.bits or 0)
    if old.kind is Kind.DATE and new.kind is Kind.TIMESTAMP:
        return new.sql not in ("DATETIME", "SMALLDATETIME")
    return holds(new, old)


def holds(actual: ValueType, declared: ValueType) -> bool:
    """Whether every value of the declared type arrives unchanged in the actual one."""

    def at_least(has: int | None, needs: int | None) -> bool:
        return has is None or (needs is not None and has >= needs)

    def whole_digits(kind: ValueType) -> int | None:
        return None if kind.precision is None else kind.precision - (kind.scale or 0)

    if actual == declared:
        return True
    pads = actual.sql.startswith(("CHAR", "NCHAR", "BINARY"))
    loses_letters = declared.sql.startswith("NVARCHAR") and not actual.sql.startswith("N")
    return (
        actual.kind is declared.kind
        and actual.kind not in (Kind.OTHER, Kind.JSON)
        and not (pads or loses_letters)
        and at_least(actual.bits, declared.bits)
        and at_least(actual.length, declared.length)
        and at_least(actual.scale, declared.scale)
        and at_least(whole_digits(actual), whole_digits(declared))
    )
