"""Making the database match a model's target. DDL runs only where the catalog says that something is missing."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from uuid import uuid4

from bollhav.definition.dialect import TableName, digest
from bollhav.definition.model import Model
from bollhav.definition.target import Index, Target, WriteMode
from bollhav.errors import DefinitionError, TargetError
from bollhav.values.types import Kind, ValueType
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


def refuse_drift(backend: Backend, model: Model, live: LiveTable) -> None:
    """Raises what `ensure_table` would, and changes nothing."""
    list(_repairs(backend, model, live))


def ensure_table(
    backend: Backend, model: Model, live: LiveTable | None, on_create: Callable[[], None]
) -> LiveTable | None:
    """Creates or extends the table, and refuses one that would lose or change data. None if it declares no columns."""
    target = model.target
    if live is None and not target.columns:
        return None

    def create_or_repair() -> None:
        with backend.transaction(ddl_lock(target.table.schema)):
            if found := describe_target(backend, target):
                for repair in list(_repairs(backend, model, found)):
                    repair()
            else:
                ensure_schema(backend, target.table.schema, target.suffix)
                create_table(backend, target)
                on_create()

    if live is None or any(_repairs(backend, model, live)):
        backend.retry_on_conflict(create_or_repair)
        return describe_target(backend, target)
    return live


def describe_target(backend: Backend, target: Target) -> LiveTable | None:
    """Its table, with names spelt as they are declared where the database takes either spelling."""
    if (live := backend.describe(target.table)) is None:
        return None
    fold = backend.dialect.fold
    spellings = {fold(column.name): column.name for column in target.columns}
    names = {name: spellings.get(fold(name), name) for name in live.columns}
    return replace(
        live,
        columns={names[name]: replace(column, name=names[name]) for name, column in live.columns.items()},
        keys=[frozenset(names[name] for name in key) for key in live.keys],
        indexes=frozenset(map(fold, live.indexes)),
    )


def create_table(backend: Backend, target: Target) -> None:
    keys = [f"PRIMARY KEY ({backend.names(target.primary_key)})"] if target.primary_key else []
    if target.unique_key and set(target.unique_key) != set(target.primary_key):
        keys.append(f"UNIQUE ({backend.names(target.unique_key)})")
    backend.create_table(target.table, target.columns, keys)
    for index in (*target.indexes, *(() if backend.indexes_partition_column else _partition_index(target))):
        backend.create_index(target.table, index)


def _partition_index(target: Target) -> Iterator[Index]:
    """With none, each window's DELETE would read the whole table."""
    column = target.partition_column
    leading = [key[:1] for key in (target.primary_key, target.unique_key)]
    leading += [[index.columns[0]] for index in target.indexes if not index.filter]
    if target.write_mode is WriteMode.RECREATE_PARTITION and column and [column.name] not in leading:
        yield Index(target.dialect.own_name(target.name, f"_window_{uuid4().hex[:8]}"), [column.name])


def _repairs(backend: Backend, model: Model, live: LiveTable) -> Iterator[Callable[[], object]]:
    target = model.target
    if live.is_view:
        raise TargetError(f"{model.name}: {target.table} is a view in the database; drop it to make way for the table")
    if target.recreate_table and not model.batching:
        return
    if drift := list(_drift(backend, model, live)):
        raise TargetError(f"{model.name}: " + "; ".join(drift))
    for column in target.columns:
        if column.name not in live.columns:
            yield partial(backend.add_column, target.table, column)
    for index in target.indexes:
        if backend.dialect.fold(index.name) not in live.indexes:
            yield partial(backend.create_index, target.table, index)


def _drift(backend: Backend, model: Model, live: LiveTable) -> Iterator[str]:
    target = model.target
    alter = f"ALTER TABLE {backend.dialect.table(target.table)}"
    if model.rebuilds and not (live.made_by_us or target.starts_afresh):
        yield (
            f"a rebuild would empty {target.table}, which bollhav did not create; "
            "say truncate_table=True to allow that, or write_mode=WriteMode.APPEND"
        )
    for column in target.columns:
        actual = live.columns.get(column.name)
        if actual is None and not column.nullable:
            yield (
                f"column {column.name!r} is new and not nullable, so the rows that are there need a value: "
                f"{alter} ADD {backend.column_sql(column)} DEFAULT ..."
            )
        elif actual and not holds(actual.type, backend.value_type(column)):
            yield (
                f"column {column.name!r} is {column.sql_type} in the model but {actual.type.sql} in the table: "
                f"drop any view that reads it, and run {backend.alter_type_sql(target.table, column)}"
            )
    declared = {column.name for column in target.columns}
    for actual in live.columns.values():
        if declared and actual.name not in declared and not (actual.nullable or actual.has_default):
            yield (
                f"the table's column {actual.name!r} needs a value, and the model does not declare it: "
                f"declare it, or {alter} DROP COLUMN {backend.dialect.quote(actual.name)}"
            )
    if model.write_mode is WriteMode.UPSERT_NO_DELETE and frozenset(target.merge_key) not in live.keys:
        key = backend.names(target.merge_key)
        yield f"the model merges on ({key}), which is not a key of the table: {alter} ADD UNIQUE ({key})"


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
