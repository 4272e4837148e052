"""Keeping views right when what they read changes its columns.

SQL Server fixes what `*` means when a view is made, and from then on goes by position. So until it is refreshed,
such a view shows one column's data under another's name. One that names a lost column fails when it is read.

Babelfish binds a view to its columns, as Postgres does, so there it must go and be made again.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from bollhav.definition import tsql
from bollhav.definition.dialect import DIALECTS, Database, TableName
from bollhav.errors import TargetError
from bollhav.mssql.catalog import Run, Server, columns_sql, live_columns, object_id
from bollhav.mssql.errors import ServerError
from bollhav.mssql.rights import Rights
from bollhav.values.types import ValueType
from bollhav.writing.backend import Views

_TSQL = DIALECTS[Database.MSSQL]
_DEEPEST = 32  # views nest no deeper

_Shape = list[tuple[str, ValueType]]  # the columns of a table or view, in order


class _Reader(NamedTuple):
    """A view or an inline function."""

    name: TableName
    definition: str | None  # None where it is encrypted
    is_fixed: bool  # it is bound to its schema, or in Babelfish has triggers

    def mentions(self, words: set[str]) -> bool:
        """Returns whether it may have any of these names or signs."""
        return bool(words) and (self.definition is None or not words.isdisjoint(tsql.words(self.definition)))


def view_sql(verb: str, view: TableName, query: str) -> str:
    return f"{verb} VIEW {_TSQL.table(view)} AS\n{query.lstrip().lstrip(';')}"


def refuse_unseen_dependants(run: Run, table: TableName) -> None:
    """Refuses to change a table's columns where the login may not see every view that would have to be refreshed."""
    [[(sees_all,)]] = run("SELECT HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'VIEW DEFINITION')")
    if not sees_all:
        raise TargetError(
            f"the columns of {table} cannot be changed, since a view that this login cannot see could then show the "
            "wrong ones; GRANT VIEW DEFINITION on the database to it"
        )


def under_views(
    run: Run, server: Server, table: TableName, change: Callable[[], None], managed: Callable[[], Views]
) -> None:
    """Does `Backend.under_views`.

    A view that fails to compile takes the transaction with it, so its old query cannot be tried first. That counts as
    no longer working if it has the name of a column which is gone, or which holds another kind of value.
    """
    before = _shape(run, table)
    if server.is_babelfish:
        _make_again_around(run, server, table, change, managed, before)
        return
    change()
    if (after := _shape(run, table)) != before:
        if before:
            refuse_unseen_dependants(run, table)
        refresh_dependants(run, table, _lost(before, after), managed)


def refresh_dependants(run: Run, table: TableName, lost: set[str], managed: Callable[[], Views]) -> None:
    """Refreshes what reads the table, directly or through others, if it has a `*` or names a `lost` column."""
    for reader in _dependants(table, lambda read: _readers(run, read)):
        if reader.is_fixed or not reader.mentions({"*", *lost}):
            continue
        before = _shape(run, reader.name)
        refresh = f"EXEC sys.sp_refreshsqlmodule {_TSQL.text(_TSQL.table(reader.name))}"
        with _blaming(reader, table):
            run(_new_query_sql("ALTER", reader, lost, managed) or refresh)
        lost = lost | _lost(before, _shape(run, reader.name))


def _make_again_around(
    run: Run, server: Server, table: TableName, change: Callable[[], None], managed: Callable[[], Views], before: _Shape
) -> None:
    readers = _dependants(table, lambda read: _readers_in_babelfish(run, read))
    for reader in readers:
        if reader.is_fixed or reader.definition is None:
            raise TargetError(
                f"{table} cannot be changed while {reader.name} is built on it, as that has triggers or was not made "
                "in T-SQL; drop it first"
            )
    kept = {reader: (_shape(run, reader.name), Rights(run, server, reader.name)) for reader in readers}
    for reader in reversed(readers):
        run(f"DROP VIEW {_TSQL.table(reader.name)}")
    change()
    lost = _lost(before, _shape(run, table)) if readers else set()
    for reader, (shape, rights) in kept.items():
        with _blaming(reader, table):
            run(_new_query_sql("CREATE", reader, lost, managed) or str(reader.definition))
        rights.give_to(reader.name)
        lost |= _lost(shape, _shape(run, reader.name))


def _new_query_sql(verb: str, reader: _Reader, lost: set[str], managed: Callable[[], Views]) -> str | None:
    """Returns the statement that gives a view its model's query, if it has a model and needs that."""
    if reader.mentions(lost):
        for view, query in managed().items():
            if _TSQL.fold(_TSQL.table(view)) == _TSQL.fold(_TSQL.table(reader.name)):
                return view_sql(verb, view, query())
    return None


@contextmanager
def _blaming(reader: _Reader, table: TableName) -> Iterator[None]:
    try:
        yield
    except ServerError as error:
        raise ServerError(
            f"{table} cannot be changed, as the view {reader.name} would no longer work: {error}; "
            "change or drop that view first, or grant ALTER on it",
            error.numbers,
        ) from None


def _shape(run: Run, table: TableName) -> _Shape:
    [rows] = run(columns_sql(table))
    return [(_TSQL.fold(name), column.type) for name, column in live_columns(rows).items()]


def _lost(before: _Shape, after: _Shape) -> set[str]:
    """Returns the columns that are gone, or that hold another kind of value."""
    kinds = {name: it.kind for name, it in after}
    return {name for name, it in before if kinds.get(name) is not it.kind}


def _dependants(table: TableName, readers_of: Callable[[TableName], list[_Reader]]) -> list[_Reader]:
    """Returns what reads the table, directly or through others. Each comes after everything that it reads."""
    in_order: dict[TableName, _Reader] = {}
    layer = [table]
    for _ in range(_DEEPEST):
        readers = {reader.name: reader for read in layer for reader in readers_of(read)}
        for name, reader in readers.items():
            in_order.pop(name, None)
            in_order[name] = reader
        layer = list(readers)
    return list(in_order.values())


def _readers(run: Run, table: TableName) -> list[_Reader]:
    # Unlike sys.sql_expression_dependencies, this function needs no db_owner.
    [rows] = run(f"""
        SELECT referencing_schema_name, referencing_entity_name, m.definition, m.is_schema_bound
        FROM sys.dm_sql_referencing_entities({_TSQL.text(_TSQL.table(table))}, 'OBJECT') AS r
        JOIN sys.objects AS o ON o.object_id = r.referencing_id
        JOIN sys.sql_modules AS m ON m.object_id = r.referencing_id
        WHERE r.referencing_class = 1 AND o.type IN ('V', 'IF')""")
    return [_Reader(TableName(schema, name), text, bool(is_bound)) for schema, name, text, is_bound in rows]


def _readers_in_babelfish(run: Run, table: TableName) -> list[_Reader]:
    [rows] = run(f"""
        SELECT OBJECT_SCHEMA_NAME(id), OBJECT_NAME(id), OBJECT_DEFINITION(id), has_triggers FROM (
            SELECT DISTINCT CAST(c.oid AS INT) AS id, CAST(c.relhastriggers AS INT) AS has_triggers
            FROM pg_catalog.pg_depend AS d JOIN pg_catalog.pg_rewrite AS r ON r.oid = d.objid
            JOIN pg_catalog.pg_class AS c ON c.oid = r.ev_class
            WHERE d.refobjid = {object_id(table)} AND c.oid <> d.refobjid
        ) AS readers""")
    return [_Reader(TableName(schema, name), text, bool(triggers)) for schema, name, text, triggers in rows]
