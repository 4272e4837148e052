"""The indexes, keys, defaults, checks and statistics on a column. SQL Server changes no column that has them."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from bollhav.definition import tsql
from bollhav.definition.dialect import DIALECTS, Database, TableName
from bollhav.mssql.catalog import Run, object_id
from bollhav.mssql.driver import Rows

_TSQL = DIALECTS[Database.MSSQL]


class Attachment(NamedTuple):
    drop: str
    create: str
    names_it_in_text: bool = False  # in a filter or a check, which keeps the column from being renamed too


def attachments(run: Run, table: TableName, column: str, new_name: str | None = None) -> list[Attachment]:
    """Returns what depends on a column, in the order in which to create it. `create` calls the column `new_name`."""
    indexes, statistics, defaults, checks = run(f"""
        DECLARE @table INT = {object_id(table)};
        SELECT i.name, i.type_desc, i.is_primary_key, i.is_unique_constraint, i.is_unique, i.filter_definition,
            (SELECT MAX(data_compression) FROM sys.partitions WHERE object_id = @table AND index_id = i.index_id),
            COL_NAME(@table, c.column_id), c.is_descending_key, c.is_included_column
        FROM sys.indexes AS i JOIN sys.index_columns AS c ON c.object_id = i.object_id AND c.index_id = i.index_id
        WHERE i.object_id = @table AND i.type IN (1, 2) AND (c.key_ordinal > 0 OR c.is_included_column = 1)
        ORDER BY i.index_id, c.key_ordinal, c.index_column_id;
        SELECT s.name, s.filter_definition, COL_NAME(@table, c.column_id)
        FROM sys.stats AS s JOIN sys.stats_columns AS c ON c.object_id = s.object_id AND c.stats_id = s.stats_id
        WHERE s.object_id = @table AND s.user_created = 1 ORDER BY s.stats_id, c.stats_column_id;
        SELECT name, definition, COL_NAME(@table, parent_column_id) FROM sys.default_constraints
        WHERE parent_object_id = @table;
        SELECT name, definition, is_not_trusted FROM sys.check_constraints WHERE parent_object_id = @table""")
    found = _OnColumn(table, column, new_name or column)
    return [*found.indexes(indexes), *found.statistics(statistics), *found.defaults(defaults), *found.checks(checks)]


class _OnColumn:
    """Picks from the catalog's rows what concerns one column."""

    def __init__(self, table: TableName, column: str, new_name: str) -> None:
        self._table, self._column, self._new_name = _TSQL.table(table), column, new_name

    def indexes(self, rows: Rows) -> Iterator[Attachment]:
        for index, group in groupby(rows, itemgetter(slice(7))):
            name, kind, is_primary, is_constraint, is_unique, condition, compression = index
            columns = [row[7:] for row in group]
            if not (self._is_in_text(condition) or any(self._is(column) for column, *_ in columns)):
                continue
            keys = ", ".join(self._quote(it) + " DESC" * falls for it, falls, is_extra in columns if not is_extra)
            extras = ", ".join(self._quote(it) for it, _, is_extra in columns if is_extra)
            options = f" WITH (DATA_COMPRESSION = {('ROW', 'PAGE')[compression - 1]})" if compression else ""
            if is_primary or is_constraint:
                yield self._constraint(name, f"{'PRIMARY KEY' if is_primary else 'UNIQUE'} {kind} ({keys}){options}")
                continue
            where = f"{_TSQL.quote(name)} ON {self._table}"
            create = f"CREATE {'UNIQUE ' * is_unique}{kind} INDEX {where} ({keys})"
            create += f" INCLUDE ({extras})" * bool(extras) + self._where(condition) + options
            yield Attachment(f"DROP INDEX {where}", create, self._is_in_text(condition))

    def statistics(self, rows: Rows) -> Iterator[Attachment]:
        for (name, condition), group in groupby(rows, itemgetter(0, 1)):
            columns = [column for *_, column in group]
            if self._is_in_text(condition) or any(map(self._is, columns)):
                on = f"{self._table} ({', '.join(map(self._quote, columns))}){self._where(condition)}"
                drop = f"DROP STATISTICS {self._table}.{_TSQL.quote(name)}"
                yield Attachment(drop, f"CREATE STATISTICS {_TSQL.quote(name)} ON {on}", self._is_in_text(condition))

    def defaults(self, rows: Rows) -> Iterator[Attachment]:
        for name, value, column in rows:
            if self._is(column):
                yield self._constraint(name, f"DEFAULT {value} FOR {self._quote(column)}")

    def checks(self, rows: Rows) -> Iterator[Attachment]:
        for name, condition, is_untrusted in rows:
            if self._is_in_text(condition):
                check = self._constraint(name, f"CHECK {self._renamed(condition)}", " WITH NOCHECK" * is_untrusted)
                yield check._replace(names_it_in_text=True)

    def _constraint(self, name: str, definition: str, checking: str = "") -> Attachment:
        alter, constraint = f"ALTER TABLE {self._table}", f"CONSTRAINT {_TSQL.quote(name)}"
        return Attachment(f"{alter} DROP {constraint}", f"{alter}{checking} ADD {constraint} {definition}")

    def _is(self, column: str) -> bool:
        return _TSQL.fold(column) == _TSQL.fold(self._column)

    def _quote(self, column: str) -> str:
        return _TSQL.quote(self._new_name if self._is(column) else column)

    def _mentions(self, condition: str) -> list[tuple[int, int]]:
        """Returns where a condition names the column. The catalog has every name in brackets."""
        quoted = _TSQL.fold(_TSQL.quote(self._column))
        return [token.span() for token in tsql.tokens(condition) if _TSQL.fold(token[0]) == quoted]

    def _is_in_text(self, condition: str | None) -> bool:
        return bool(self._mentions(condition or ""))

    def _renamed(self, condition: str) -> str:
        for start, end in reversed(self._mentions(condition)):
            condition = condition[:start] + _TSQL.quote(self._new_name) + condition[end:]
        return condition

    def _where(self, condition: str | None) -> str:
        return f" WHERE {self._renamed(condition)}" if condition else ""
