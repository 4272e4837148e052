"""A side table that holds rows on their way to the target."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING
from uuid import uuid4

from bollhav.definition.dialect import TableName
from bollhav.definition.model import Model
from bollhav.definition.target import WriteMode, with_suffix
from bollhav.errors import DataError
from bollhav.values.types import LiveColumn
from bollhav.writing.backend import ARRIVAL, Backend
from bollhav.writing.keys import DistinctKeys
from bollhav.writing.tables import ensure_schema

if TYPE_CHECKING:
    import pyarrow as pa


class Stage:
    def __init__(self, backend: Backend, model: Model, columns: Sequence[LiveColumn], merges_on_key: bool) -> None:
        self._backend, self._model, self._columns = backend, model, columns
        target, staging = model.target, model.target.staging
        schema = target.table.schema
        if staging and staging.schema:
            schema = with_suffix(staging.schema, target.suffix)
            backend.dialect.check_name(schema, f"{model.name}: the staging schema")
            ensure_schema(backend, schema, target.suffix)
        prefix = (staging and staging.table_prefix) or f"{target.name}_staging_"
        name = TableName(schema, backend.dialect.own_name(prefix, uuid4().hex[:12]))
        self.table = backend.create_stage(name, columns, staging)
        self.quoted = backend.dialect.table(self.table)
        self._row_count = 0
        self._keys = DistinctKeys(target.merge_key if merges_on_key else ())

    def received(self, rows: pa.Table | int) -> None:
        """Takes note of a frame that went in, or of the number of rows that a query added."""
        if isinstance(rows, int):
            self._row_count += rows
            self._keys.certain = False
        else:
            self._row_count += rows.num_rows
            if self._keys.certain:
                self._keys.add(rows)

    def refuse_null_keys(self) -> None:
        for name in self._model.target.merge_key:
            query = f"SELECT COUNT(*) FROM {self.quoted} WHERE {self._backend.dialect.quote(name)} IS NULL"
            if self._backend.rows(query)[0][0]:
                raise DataError(f"{self._model.name}: key column {name!r} is NULL in a row of the query")

    def keep_last_of_each_key(self) -> None:
        key = self._backend.names(self._model.target.merge_key)
        # Keys seldom repeat, and finding that out is much quicker than ranking the rows.
        repeats = f"SELECT 1 FROM {self.quoted} GROUP BY {key} HAVING COUNT(*) > 1"
        if not self._keys.certain and self._backend.rows(f"SELECT 1 WHERE EXISTS ({repeats})"):
            self._backend.execute(
                f"DELETE FROM {self.quoted} WHERE {ARRIVAL} IN (SELECT {ARRIVAL} FROM (SELECT {ARRIVAL}, ROW_NUMBER() "
                f"OVER (PARTITION BY {key} ORDER BY {ARRIVAL} DESC) AS place FROM {self.quoted}) AS ranked "
                "WHERE place > 1)"
            )

    def publish(self) -> None:
        backend, target = self._backend, self._model.target
        backend.hide_changes(target.table)
        if self._model.write_mode is WriteMode.UPSERT_NO_DELETE:
            backend.upsert(target.table, self.table, self._columns, target.merge_key, self._row_count)
        else:
            table, names = backend.dialect.table(target.table), backend.names([it.name for it in self._columns])
            backend.execute(f"INSERT INTO {table} ({names}) SELECT {names} FROM {self.quoted}")
        if not (target.staging and target.staging.keep_after_apply):
            backend.drop_stage(self.table, self._row_count)
