"""The owner, grants and comments of a table or view, which go when it is dropped or moved to another schema."""

from collections.abc import Iterator
from contextlib import contextmanager

from bollhav.definition.dialect import DIALECTS, Database, TableName
from bollhav.mssql.catalog import Run, Server, columns_sql, object_id

_TSQL = DIALECTS[Database.MSSQL]
# By the `state` in sys.database_permissions.
_GRANTS = {
    "G": "GRANT {} TO {}",
    "W": "GRANT {} TO {} WITH GRANT OPTION",
    "D": "DENY {} TO {}",
    "R": "REVOKE {} FROM {}",
}


def property_place(table: TableName, column: str | None = None, *, is_view: bool = False) -> str:
    """Returns the arguments that say what an extended property belongs to."""
    place = f"'SCHEMA', {_TSQL.text(str(table.schema))}, '{'VIEW' if is_view else 'TABLE'}', {_TSQL.text(table.name)}"
    return f"{place}, 'COLUMN', {_TSQL.text(column)}" if column else place


class Rights:
    """Notes what a table or view has now."""

    def __init__(self, run: Run, server: Server, table: TableName) -> None:
        self._run = run
        self._owners, self._grants, self._properties = run(
            f"{_owner_sql(table)}; {_grants_sql(table, server)}; {_properties_sql(table)}"
        )

    def give_to(self, table: TableName) -> None:
        """Gives it all to the table or view that has taken the other's place, but for the columns that are gone."""
        if not (self._owners or self._grants or self._properties):
            return
        name = _TSQL.table(table)
        columns, properties, as_view = self._run(
            f"{columns_sql(table)}; {_properties_sql(table)}; "
            f"SELECT 1 FROM sys.views WHERE object_id = {object_id(table)}"
        )
        spellings: dict[str | None, str | None] = {None: None, **{_folded(row[0]): row[0] for row in columns}}
        has = {(_folded(column), key) for column, key, _ in properties}
        for column, key, value in self._properties:
            if (folded := _folded(column)) in spellings and (folded, key) not in has:
                place = property_place(table, spellings[folded], is_view=bool(as_view))
                self._run(f"EXEC sp_addextendedproperty {_TSQL.text(key)}, {_TSQL.text(value or '')}, {place}")
        for (owner,) in self._owners:  # before the grants, which a new owner would cancel
            self._run(f"ALTER AUTHORIZATION ON OBJECT::{name} TO {_TSQL.quote(owner)}")
        for column, state, right, grantee in self._grants:
            if _folded(column) in spellings:
                spelt = spellings[_folded(column)]
                on = f"{right} ({_TSQL.quote(spelt)}) ON {name}" if spelt else f"{right} ON {name}"
                self._run(_GRANTS[state].format(on, _TSQL.quote(grantee)))


@contextmanager
def keeping_rights(run: Run, server: Server, table: TableName) -> Iterator[None]:
    """Does `Backend.keeping_rights`."""
    rights = Rights(run, server, table)
    yield
    rights.give_to(table)


def _folded(column: str | None) -> str | None:
    return column and _TSQL.fold(column)


def _owner_sql(table: TableName) -> str:
    """Returns a query of the owner, where that is not the schema's."""
    return (
        f"SELECT USER_NAME(principal_id) FROM sys.objects WHERE object_id = {object_id(table)} "
        "AND principal_id IS NOT NULL"
    )


def _grants_sql(table: TableName, server: Server) -> str:
    if server.is_babelfish:  # its sys.database_permissions is empty
        return f"""
            SELECT NULL, CASE WHEN CAST(is_grantable AS INT) = 1 THEN 'W' ELSE 'G' END, privilege_type,
                CASE WHEN grantee = 0 THEN 'public' ELSE USER_NAME(grantee) END
            FROM pg_catalog.pg_class CROSS APPLY pg_catalog.aclexplode(relacl) AS granted
            WHERE oid = {object_id(table)} AND grantee <> relowner AND privilege_type NOT IN ('TRUNCATE', 'TRIGGER')"""
    # Those on the whole come first, since they would undo a column's exception.
    return f"""
        SELECT COL_NAME(major_id, minor_id), state, permission_name, USER_NAME(grantee_principal_id)
        FROM sys.database_permissions WHERE class = 1 AND major_id = {object_id(table)} ORDER BY minor_id"""


def _properties_sql(table: TableName) -> str:
    return f"""
        SELECT COL_NAME(major_id, minor_id), CAST(name AS NVARCHAR(128)), CAST(value AS NVARCHAR(4000))
        FROM sys.extended_properties WHERE class = 1 AND major_id = {object_id(table)}"""
