"""Keeping views right when what they read changes its columns.

SQL Server fixes what `*` means when a view is made, and from then on goes by position. So until it is refreshed,
such a view shows one column's data under another's name.
"""

from bollhav.definition.dialect import DIALECTS, Database, TableName
from bollhav.errors import TargetError
from bollhav.mssql.catalog import Run
from bollhav.mssql.errors import ServerError

_TSQL = DIALECTS[Database.MSSQL]
_DEEPEST = 32  # views nest no deeper


def refuse_unseen_dependants(run: Run, table: TableName) -> None:
    """Refuses to change a table's columns where the login may not see every view that would have to be refreshed."""
    [[(sees_all,)]] = run("SELECT HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'VIEW DEFINITION')")
    if not sees_all:
        raise TargetError(
            f"the columns of {table} cannot be changed, since a view that this login cannot see could then show the "
            "wrong ones; GRANT VIEW DEFINITION on the database to it"
        )


def refresh_dependants(run: Run, table: TableName) -> None:
    """Refreshes each view and inline function with a `*` that reads the table, directly or through others."""
    in_order: dict[TableName, bool] = {}
    layer = [table]
    for _ in range(_DEEPEST):
        readers = {reader: has_star for read in layer for reader, has_star in _readers(run, read).items()}
        for reader, has_star in readers.items():
            in_order.pop(reader, None)  # it comes after everything that it reads
            in_order[reader] = has_star
        layer = list(readers)
    for view in (view for view, has_star in in_order.items() if has_star):
        try:
            run(f"EXEC sys.sp_refreshsqlmodule {_TSQL.text(_TSQL.table(view))}")
        except ServerError as error:
            raise ServerError(
                f"{view} reads {table} and could show the wrong columns, but cannot be refreshed; "
                f"mend or drop it, or grant ALTER on it: {error}",
                error.numbers,
            ) from None


def _readers(run: Run, table: TableName) -> dict[TableName, bool]:
    """Returns what reads the table directly, and whether each may have a `*`. One bound to its schema never has."""
    # Unlike sys.sql_expression_dependencies, this function needs no db_owner.
    [rows] = run(f"""
        SELECT referencing_schema_name, referencing_entity_name,
            CASE WHEN m.is_schema_bound = 1 OR CHARINDEX('*', m.definition) = 0 THEN 0 ELSE 1 END
        FROM sys.dm_sql_referencing_entities({_TSQL.text(_TSQL.table(table))}, 'OBJECT') AS r
        JOIN sys.objects AS o ON o.object_id = r.referencing_id
        JOIN sys.sql_modules AS m ON m.object_id = r.referencing_id
        WHERE r.referencing_class = 1 AND o.type IN ('V', 'IF')""")
    return {TableName(schema, name): bool(has_star) for schema, name, has_star in rows}
