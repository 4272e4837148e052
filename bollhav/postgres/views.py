"""Changing what views are built on. Postgres binds a view to its tables' columns, so it must go and be made again."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import psycopg
from psycopg import errors

from bollhav.definition.dialect import TableName
from bollhav.errors import TargetError
from bollhav.postgres.named_sql import named_statements
from bollhav.writing.backend import Views

if TYPE_CHECKING:
    from bollhav.postgres.backend import PostgresBackend

_SQL = named_statements(__package__, "views.sql")


def under_views(backend: PostgresBackend, table: TableName, change: Callable[[], None], managed: Views) -> None:
    """Does `Backend.under_views`."""
    with suppress(errors.DependentObjectsStillExist, errors.FeatureNotSupported), backend.conn.transaction():
        change()
        return
    dependants = backend.bound(_SQL["dependants"], backend.dialect.table(table))
    for schema, name, _, _, is_plain in dependants:
        if not is_plain:
            raise TargetError(
                f"{table} cannot be changed while {schema}.{name} is built on it, as that is a materialized view or "
                "has triggers or rules; drop it first"
            )
    views = [(TableName(schema, name), options, query) for schema, name, options, query, _ in dependants]
    rights = {view: _rights_of(backend, view) for view, _, _ in views}
    for view, _, _ in reversed(views):
        backend.execute(f"DROP VIEW {backend.dialect.table(view)}")
    change()
    for view, options, query in views:
        create = f"CREATE VIEW {backend.dialect.table(view)} {options} AS\n"
        try:
            _create_again(backend, create, query, managed.get(view))
        except psycopg.ProgrammingError as error:
            raise TargetError(
                f"{table} cannot be changed, as the view {view} would no longer work: {error.diag.message_primary}; "
                "change or drop that view first"
            ) from None
        _give_back(backend, rights[view])


@contextmanager
def keeping_rights(backend: PostgresBackend, table: TableName) -> Iterator[None]:
    """Does `Backend.keeping_rights`."""
    rights = _rights_of(backend, table)
    yield
    _give_back(backend, rights)


def _create_again(backend: PostgresBackend, create: str, old_query: str, new_query: Callable[[], str] | None) -> None:
    """Creates a view as it was, or else as its model now has it."""
    try:
        with backend.conn.transaction():
            backend.execute(create + old_query)
    except psycopg.ProgrammingError:
        if new_query is None:
            raise
        backend.execute(create + new_query())


def _rights_of(backend: PostgresBackend, table: TableName) -> list[str]:
    return [statement for (statement,) in backend.bound(_SQL["rights"], backend.dialect.table(table))]


def _give_back(backend: PostgresBackend, statements: Sequence[str]) -> None:
    for statement in statements:
        with suppress(errors.UndefinedColumn), backend.conn.transaction():  # that column is gone
            backend.execute(statement)
