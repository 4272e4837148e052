"""What the backend asks SQL Server's catalog.

Rows are found by OBJECT_ID: a scan would wait behind every other transaction's uncommitted DDL.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from bollhav.definition.dialect import DIALECTS, Database, TableName
from bollhav.mssql.columns import MssqlType
from bollhav.mssql.driver import Rows
from bollhav.mssql.types import catalog_type
from bollhav.values.types import LiveColumn
from bollhav.writing.backend import LiveTable

Run = Callable[[str], list[Rows]]

MADE_BY_US = "z_bollhav_made_this"  # an extended property of the table

_TSQL = DIALECTS[Database.MSSQL]
_BULK_TYPES = {member.name.lower() for member in MssqlType}
# In the order in which they can be dropped, by sys.objects' codes.
_DROPS = {
    "VIEW": "V",
    "PROCEDURE": "P PC",
    "SYNONYM": "SN",
    "TABLE": "U",
    "FUNCTION": "FN IF TF FS FT",
    "SEQUENCE": "SO",
}


@dataclass(frozen=True)
class Server:
    is_babelfish: bool  # PostgreSQL behind T-SQL, with no ALTER VIEW and no bulk copy into a #temporary table
    reads_snapshots: bool  # READ_COMMITTED_SNAPSHOT is on
    reads_json: bool  # it has OPENJSON, which takes compatibility level 130


def server_facts(run: Run) -> Server:
    [[(version, snapshots, level)]] = run(
        "SELECT @@VERSION, is_read_committed_snapshot_on, compatibility_level FROM sys.databases WHERE name = DB_NAME()"
    )
    is_babelfish = version.startswith("Babelfish")
    return Server(is_babelfish, bool(snapshots), is_babelfish or level >= 130)


def schema_row(schema: str) -> str:
    """Reading it also makes Babelfish forget what it cached before we waited for another worker's DDL."""
    return f"FROM sys.schemas WHERE name = {_TSQL.text(schema)}"


def object_id(table: TableName) -> str:
    return f"OBJECT_ID({_TSQL.text(_TSQL.table(table))})"


def columns_sql(table: TableName) -> str:
    home = "tempdb." if table.schema is None else ""
    name = _TSQL.text(f"{home}{'.' * bool(home)}{_TSQL.table(table)}")
    return f"""
        SELECT CAST(name AS NVARCHAR(128)), COALESCE(TYPE_NAME(system_type_id), TYPE_NAME(user_type_id)),
            max_length, precision, scale, is_nullable,
            CASE WHEN default_object_id <> 0 OR is_identity = 1 OR is_computed = 1
                OR generated_always_type <> 0 OR TYPE_NAME(system_type_id) = 'timestamp' THEN 1 ELSE 0 END,
            collation_name, CAST(COLLATIONPROPERTY(collation_name, 'CodePage') AS INT), column_id
        FROM {home}sys.columns WHERE object_id = OBJECT_ID({name}) ORDER BY column_id"""


def live_columns(rows: Rows) -> dict[str, LiveColumn]:
    return {
        name: LiveColumn(name, catalog_type(*type_parts), bool(nullable), bool(has_default), collation, code_page)
        for name, *type_parts, nullable, has_default, collation, code_page, _ in rows
    }


def describe(run: Run, table: TableName, server: Server) -> LiveTable | None:
    results = run(f"""
        DECLARE @table INT = (SELECT {object_id(table)} {schema_row(str(table.schema))});
        IF @table IS NOT NULL BEGIN
            SELECT (SELECT COUNT(*) FROM sys.views WHERE object_id = @table),
                (SELECT COUNT(*) FROM sys.extended_properties
                    WHERE class = 1 AND major_id = @table AND minor_id = 0 AND name = '{MADE_BY_US}'),
                (SELECT COUNT(*) FROM sys.check_constraints WHERE parent_object_id = @table)
                    + (SELECT COUNT(*) FROM sys.foreign_keys WHERE parent_object_id = @table)
                    + (SELECT COUNT(*) FROM sys.triggers WHERE parent_id = @table);
            {columns_sql(table)};
            SELECT CAST(i.name AS NVARCHAR(128)),
                CASE WHEN i.is_unique = 1 AND i.has_filter = 0 AND i.is_disabled = 0 AND c.key_ordinal > 0
                THEN c.column_id END,
                CASE WHEN i.has_filter = 0 AND i.is_disabled = 0 AND c.key_ordinal = 1 THEN c.column_id END
            FROM sys.indexes AS i JOIN sys.index_columns AS c ON c.object_id = i.object_id AND c.index_id = i.index_id
            WHERE i.object_id = @table AND c.object_id = @table ORDER BY i.is_primary_key DESC, i.index_id;
            SELECT DISTINCT OBJECT_SCHEMA_NAME(parent_object_id), OBJECT_NAME(parent_object_id) FROM sys.foreign_keys
            WHERE referenced_object_id = @table AND parent_object_id <> @table AND delete_referential_action <> 0;
        END""")
    if not results or not results[1]:
        return None
    [(is_view, ours, rules)], column_rows, index_rows, children = results
    columns, names = live_columns(column_rows), {row[-1]: row[0] for row in column_rows}
    keys: dict[str, set[str]] = {}
    for index, column_id, _ in index_rows:
        if column_id:
            keys.setdefault(index, set()).add(names[column_id])
    indexes = {index for index, *_ in index_rows}
    indexed = [names[first] for *_, first in index_rows if first]
    if server.is_babelfish:  # it appends the table's name and a digest
        indexes = {re.sub(rf"(?i){re.escape(table.name)}[0-9a-f]{{32}}$", "", index) for index in indexes}
    plain = not (rules or any(it.has_default for it in columns.values()))
    plain = plain and all(row[1] in _BULK_TYPES for row in column_rows)
    unique, cascades_to = [*map(frozenset, keys.values())], sorted(str(TableName(*child)) for child in children)
    return LiveTable(
        bool(is_view), columns, unique, frozenset(indexes), bool(ours), plain, cascades_to, indexed=indexed
    )


def dependants_outside(run: Run, schemas: Sequence[str]) -> list[str]:
    """What lives outside the schemas and would break, or stand in the way, if they were dropped."""
    names = ", ".join(map(_TSQL.text, schemas))
    [rows] = run(f"""
        SELECT DISTINCT OBJECT_SCHEMA_NAME(outer_id), OBJECT_NAME(outer_id)
        FROM (
            SELECT referencing_id, referenced_id FROM sys.sql_expression_dependencies
            WHERE referencing_class = 1 AND referenced_class = 1
            UNION ALL SELECT parent_object_id, referenced_object_id FROM sys.foreign_keys
        ) AS link (outer_id, inner_id)
        WHERE OBJECT_SCHEMA_NAME(inner_id) IN ({names}) AND OBJECT_SCHEMA_NAME(outer_id) NOT IN ({names})""")
    return sorted(str(TableName(*row)) for row in rows)


def drop_statements(run: Run, schemas: Sequence[str]) -> Iterator[str]:
    """SQL Server has no CASCADE, and drops only an empty schema."""
    inside = f"SCHEMA_NAME(schema_id) IN ({', '.join(map(_TSQL.text, schemas))})"
    foreign_keys, objects = run(f"""
        SELECT SCHEMA_NAME(schema_id), OBJECT_NAME(parent_object_id), name FROM sys.foreign_keys WHERE {inside};
        SELECT SCHEMA_NAME(schema_id), name, RTRIM(type) FROM sys.objects WHERE {inside} ORDER BY object_id DESC""")
    for schema, table, name in foreign_keys:
        yield f"ALTER TABLE {_TSQL.table(TableName(schema, table))} DROP CONSTRAINT {_TSQL.quote(name)}"
    for kind, codes in _DROPS.items():
        for schema, name, code in objects:
            if code in codes.split():
                yield f"DROP {kind} IF EXISTS {_TSQL.table(TableName(schema, name))}"
    for schema in schemas:
        yield f"DROP SCHEMA {_TSQL.quote(schema)}"
