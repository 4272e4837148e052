"""A side table that holds rows on their way to the target."""

from __future__ import annotations

from typing import TYPE_CHECKING
from uuid import uuid4

from bollhav.definition.dialect import TableName
from bollhav.definition.target import with_suffix
from bollhav.errors import DataError
from bollhav.writing.backend import ARRIVAL
from bollhav.writing.destination import Destination
from bollhav.writing.keys import DistinctKeys
from bollhav.writing.tables import ensure_schema

if TYPE_CHECKING:
    import pyarrow as pa


class Stage:
    def __init__(self, destination: Destination) -> None:
        backend, target, staging = destination.backend, destination.target, destination.target.staging
        self._backend, self._destination = backend, destination
        schema = target.table.schema
        if staging and staging.schema:
            schema = with_suffix(staging.schema, target.suffix)
            backend.dialect.check_name(schema, f"{destination.model.name}: the staging schema")
            ensure_schema(backend, schema, target.suffix)
        prefix = (staging and staging.table_prefix) or f"{target.name}_staging_"
        name = TableName(schema, backend.dialect.own_name(prefix, uuid4().hex[:12]))
        self.table = backend.create_stage(name, destination.columns, staging)
        self.quoted = backend.dialect.table(self.table)
        self.rows = 0
        self.has_query_rows = False
        self._keys = DistinctKeys(destination.key)

    def received(self, rows: pa.Table) -> None:
        """Takes note of a frame that goes in."""
        self.rows += rows.num_rows
        if self._keys.certain:
            self._keys.add(rows)

    def received_query(self, rows: int) -> None:
        """Takes note of a query's rows, and refuses NULL keys, as `conform` does for a frame."""
        self.rows += rows
        self.has_query_rows = True
        self._keys.certain = False
        for name in self._destination.key:
            query = f"SELECT COUNT(*) FROM {self.quoted} WHERE {self._backend.dialect.quote(name)} IS NULL"
            if self._backend.rows(query)[0][0]:
                raise DataError(f"{self._destination.model.name}: key column {name!r} is NULL in a row of the query")

    def keep_last_of_each_key(self) -> None:
        if self._keys.certain or not self._destination.key:
            return
        key = self._backend.names(self._destination.key)
        # Keys seldom repeat, and finding that out is much quicker than ranking the rows.
        repeats = f"SELECT 1 FROM {self.quoted} GROUP BY {key} HAVING COUNT(*) > 1"
        if self._backend.rows(f"SELECT 1 WHERE EXISTS ({repeats})"):
            if self._destination.model.mirror:
                raise DataError(f"{self._destination.model.name}: the source has two rows with the same key ({key})")
            self._backend.execute(
                f"DELETE FROM {self.quoted} WHERE {ARRIVAL} IN (SELECT {ARRIVAL} FROM (SELECT {ARRIVAL}, ROW_NUMBER() "
                f"OVER (PARTITION BY {key} ORDER BY {ARRIVAL} DESC) AS place FROM {self.quoted}) AS ranked "
                "WHERE place > 1)"
            )
        self._keys.certain = True

    def drop(self) -> None:
        staging = self._destination.target.staging
        if not (staging and staging.keep_after_apply):
            self._backend.drop_stage(self.table, self.rows)
