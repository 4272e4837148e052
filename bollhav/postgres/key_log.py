"""The key log on Postgres, where one row has a whole batch of keys in arrays. That is far quicker to write."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import TYPE_CHECKING

from bollhav.definition.dialect import TableName
from bollhav.intervals import TZInterval
from bollhav.intervals.interval import to_micros
from bollhav.values.types import Kind, LiveColumn
from bollhav.writing.backend import ARRIVAL
from bollhav.writing.key_log import KeyLog, Parts

if TYPE_CHECKING:
    import pyarrow as pa

_KEYS_IN_A_ROW = 1_000_000  # an array holds at most a gigabyte


class PostgresKeyLog(KeyLog):
    logs_parts = True

    def add_frame(self, window: TZInterval, rows: pa.Table) -> None:
        if any(column.type.kind is not Kind.INTEGER for column in self._key):
            super().add_frame(window, rows)
            return
        for first in range(0, rows.num_rows, _KEYS_IN_A_ROW):
            batch = rows.slice(first, _KEYS_IN_A_ROW)
            arrays = ", ".join(_array_literal(batch[column.name]) for column in self._key)
            self._backend.execute(f"{self._insert} VALUES ({self._bounds(window)}, {batch.num_rows}, {arrays})")

    @contextmanager
    def _joining_whole_sides(self) -> Iterator[None]:
        # The planner takes every array for ten keys, and might read them all again for each staged row.
        self._backend.execute("SET LOCAL enable_nestloop = off")
        yield
        self._backend.execute("SET LOCAL enable_nestloop TO DEFAULT")

    def _type_sql(self, column: LiveColumn) -> str:
        return f"{_element_type(column)}[]"

    def _finishing_sql(self) -> str:
        # Compressing the keys would take longer than all the rest of logging them.
        uncompressed = ", ".join(f"ALTER {name} SET STORAGE EXTERNAL" for name in self._names)
        return f"ALTER TABLE {self._quoted} {uncompressed}; CREATE INDEX ON {self._quoted} (since_us)"

    def _keys_sql(self, stage: TableName, rows: int) -> str:
        dialect = self._backend.dialect
        arrays = ", ".join(f"array_agg({dialect.quote(it.name)}::{_element_type(it)})" for it in self._key)
        batches = f" GROUP BY {ARRIVAL} / {_KEYS_IN_A_ROW}" if rows > _KEYS_IN_A_ROW else ""
        return f"count(*), {arrays} FROM {dialect.table(stage)}{batches}"

    def _keys_by_part_sql(self, stage: TableName, parts: Parts) -> str:
        dialect, staged = self._backend.dialect, self._backend.dialect.table(stage)
        *firsts, rows = accumulate((count for _, count in parts), initial=0)
        starts, ends = ([to_micros(getattr(window, bound)) for window, _ in parts] for bound in ("start", "end"))
        # The last row's number tells where the numbers began.
        position = f"{ARRIVAL} - (SELECT max({ARRIVAL}) FROM {staged}) + {rows - 1}"
        arrays = ", ".join(
            f"array_agg({dialect.quote(it.name)}::{_element_type(it)}) AS {name}"
            for name, it in zip(self._names, self._key, strict=True)
        )
        return (
            f"since_us, until_us, coalesce(key_count, 0), {', '.join(self._names)} "
            f"FROM unnest(ARRAY{starts}::bigint[], ARRAY{ends}::bigint[]) "
            "WITH ORDINALITY AS parts (since_us, until_us, place) "
            f"LEFT JOIN (SELECT width_bucket({position}, ARRAY{firsts}::bigint[]) AS place, "
            f"count(*) AS key_count, {arrays} FROM {staged} GROUP BY 1) AS keys USING (place)"
        )

    def _logged_keys_sql(self) -> str:
        pairs = zip(self._names, self._key, strict=True)
        return ", ".join(f"unnest({name})::{column.type.sql} AS {name}" for name, column in pairs)

    def _rows_in_target(self) -> int:
        """Returns the planner's estimate, or the count where there is none."""
        table = f"{self._backend.dialect.text(self._target)}::regclass"
        count = f"CASE WHEN reltuples > 0 THEN reltuples ELSE (SELECT count(*) FROM {self._target}) END"
        return int(self._backend.rows(f"SELECT {count} FROM pg_class WHERE oid = {table}")[0][0])


def _element_type(column: LiveColumn) -> str:
    """A key may itself be an array, and those do not nest. A type of the user's must stay free to be dropped."""
    return "TEXT" if column.type.kind in (Kind.TEXT_ARRAY, Kind.OTHER) else column.type.sql


def _array_literal(integers: pa.ChunkedArray) -> str:
    import pyarrow as pa
    import pyarrow.compute as pc

    as_one_list = pa.ListArray.from_arrays([0, len(integers)], integers.cast("string").combine_chunks())
    return f"'{{{pc.binary_join(as_one_list, ',')[0].as_py()}}}'"
