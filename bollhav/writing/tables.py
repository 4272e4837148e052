"""Making the database match a model's target. DDL runs only where the catalog says that something is missing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from bollhav.definition.dialect import TableName, digest
from bollhav.definition.model import Model
from bollhav.definition.target import Target
from bollhav.errors import DefinitionError
from bollhav.values.types import TIMES
from bollhav.writing.alterations import Alteration, Past, alterations, is_replaced_by_window, time_index
from bollhav.writing.backend import Backend, LiveTable

SANDBOX_MARK = "z_bollhav_sandbox_"


def sandbox_mark(suffix: str) -> str:
    """The name of an empty table in each schema that a suffixed run created. Tear-down takes no other schema."""
    return SANDBOX_MARK + digest(suffix)


def ddl_lock(schema: str | None) -> str:
    return f"ddl {schema}"


def ensure_schema(backend: Backend, schema: str | None, suffix: str | None) -> None:
    """Creates the schema if it is missing. Call it inside a transaction."""
    if schema is None:
        return
    if not backend.has_schema(schema):
        backend.lock(ddl_lock(schema))
        if not backend.has_schema(schema):
            backend.create_schema(schema)
            if suffix:
                backend.execute(_mark_sql(backend, schema, suffix))
            return
    refuse_foreign_schema(backend, schema, suffix)


def ensure_own_table(backend: Backend, table: TableName, suffix: str | None, columns: str) -> None:
    """Creates one of our own tables, with its schema, if it is missing. Call it outside a transaction."""

    def create() -> None:
        with backend.transaction(ddl_lock(table.schema)):
            if backend.describe(table) is None:
                ensure_schema(backend, table.schema, suffix)
                backend.execute(f"CREATE TABLE {backend.dialect.table(table)} ({columns})")

    if not backend.has_table(table):
        backend.retry_on_conflict(create)


def refuse_foreign_schema(backend: Backend, schema: str | None, suffix: str | None) -> None:
    """Keeps a sandbox out of a schema that it did not create, which may be somebody's production."""
    if not (schema and suffix and backend.has_schema(schema)):
        return
    if not backend.has_table(TableName(schema, sandbox_mark(suffix))):
        raise DefinitionError(
            f"the suffix {suffix!r} leads into the schema {schema!r}, which no such sandbox created; choose another "
            f"suffix, or hand the schema over to the sandbox with {_mark_sql(backend, schema, suffix)}"
        )


def _mark_sql(backend: Backend, schema: str, suffix: str) -> str:
    return f"CREATE TABLE {backend.dialect.table(TableName(schema, sandbox_mark(suffix)))} (mark INT)"


def ensure_table(
    backend: Backend,
    model: Model,
    live: LiveTable | None,
    past: Past,
    *,
    on_create: Callable[[], None],
    on_alter: Callable[[], None],
) -> LiveTable | None:
    """Creates or alters the table, and refuses a change that would lose data. None if it declares no columns.

    `on_create` and `on_alter` are called in the transaction that does so.
    """
    target = model.target
    if live is None and not target.columns:
        return None

    def create_or_alter() -> None:
        with backend.transaction(ddl_lock(target.table.schema)):
            if found := describe_target(backend, target):
                if needed := alterations(backend, model, found, past):
                    # All at once, as a view's new query may need every one of them.
                    backend.under_views(target.table, partial(_apply, needed), past.views())
                    on_alter()
            else:
                ensure_schema(backend, target.table.schema, target.suffix)
                create_table(backend, target)
                on_create()

    backend.retry_on_conflict(create_or_alter)
    return describe_target(backend, target)


def _apply(needed: Sequence[Alteration]) -> None:
    for alteration in needed:
        alteration.apply()


def ensure_time_index(backend: Backend, target: Target, column: str) -> None:
    """Indexes a column by which windows are read or replaced, unless an index begins with it. Readers do not wait."""

    def unindexed() -> str | None:
        live = backend.describe(target.table)
        times = [it.name for it in live.columns.values() if it.type.kind in TIMES] if live and not live.is_view else []
        return next(
            (name for name in times if name.lower() == column.lower() and live and name not in live.indexed), None
        )

    def create() -> None:
        with backend.transaction(f"index {target.table}"):
            if name := unindexed():
                backend.create_index(target.table, time_index(target, name))

    if unindexed():
        backend.retry_on_conflict(create)


def describe_target(backend: Backend, target: Target) -> LiveTable | None:
    """Its table, with names spelt as they are declared where the database takes either spelling."""
    if (live := backend.describe(target.table)) is None:
        return None
    fold = backend.dialect.fold
    spellings = {fold(column.name): column.name for column in target.stored_columns}
    if all(spellings.get(fold(name), name) == name for name in live.columns) and not target.indexes:
        return live
    names = {name: spellings.get(fold(name), name) for name in live.columns}
    return replace(
        live,
        columns={names[name]: replace(column, name=names[name]) for name, column in live.columns.items()},
        keys=[frozenset(names[name] for name in key) for key in live.keys],
        indexes=frozenset(map(fold, live.indexes)),
    )


def create_table(backend: Backend, target: Target) -> None:
    backend.create_table(target.table, target.stored_columns, _keys_sql(backend, target))
    indexes, column = list(target.indexes), target.window_column
    leading = [key[0] for key in target.stored_keys if key] + [it.columns[0] for it in indexes if not it.filter]
    if column and is_replaced_by_window(target) and column.name not in leading and not backend.indexes_partition_column:
        indexes.append(time_index(target, column.name))
    for index in indexes:
        backend.create_index(target.table, index)


def create_table_sql(backend: Backend, target: Target) -> str:
    """Returns, for people, the statement that creates the table."""
    parts = [*map(backend.column_sql, target.stored_columns), *_keys_sql(backend, target)]
    return f"CREATE TABLE {backend.dialect.table(target.table)} ({', '.join(parts)})"


def _keys_sql(backend: Backend, target: Target) -> list[str]:
    kinds = zip(("PRIMARY KEY", "UNIQUE"), target.stored_keys, strict=True)
    return [f"{kind} ({backend.names(key)})" for kind, key in kinds if key]
