"""Which keys each window has written into an upsert table, so that an earlier window can leave them alone.

The log is a table beside the target. A row has a window's bounds, a number of keys and those keys: here one key for
each row, and none for a window that had no rows. The keys have no index, as loads in order only append to the log.

A load holds the table's lock from its first merge to its commit. So it sees the keys of every load before it.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING

from bollhav.definition.dialect import TableName, digest
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.intervals.interval import from_micros, to_micros
from bollhav.values.types import LiveColumn

if TYPE_CHECKING:
    import pyarrow as pa

    from bollhav.writing.backend import Backend

KEY_LOG = "z_bollhav_keys_"

_KEYS_ALWAYS_KEPT = 1_000_000
_KEYS_FOR_A_ROW = 4  # that are kept for each row of the target
_KEYS_BETWEEN_PRUNINGS = 4_000_000
_KEYS_LIKE_A_WINDOW = 100  # a window takes some room even if it has no keys
_BEFORE_ALL = TZInterval(ALL_TIME.start.replace(year=1), ALL_TIME.start)


Parts = Sequence[tuple[TZInterval, int]]  # windows that follow one another, each with its number of rows


class KeyLog:
    logs_parts = False
    """Whether `add_stage` takes the `parts` of a window."""

    def __init__(self, backend: Backend, target: TableName, key: Sequence[LiveColumn]) -> None:
        dialect = backend.dialect
        self._backend, self._key, self._target = backend, key, dialect.table(target)
        # Keys of other columns or types mean nothing here, so they get a log of their own.
        spelt = [f"{dialect.fold(column.name)} {column.type.sql} {column.collation}" for column in key]
        self.table = TableName(target.schema, KEY_LOG + digest(dialect.fold(target.name), *spelt))
        self.lock = f"upsert {target}"
        self._quoted = dialect.table(self.table)
        self._names = [f"key_{number}" for number in range(1, len(key) + 1)]
        self._insert = f"INSERT INTO {self._quoted} (since_us, until_us, key_count, {', '.join(self._names)})"

    def create(self) -> None:
        keys = ", ".join(f"{name} {self._type_sql(it)} NULL" for name, it in zip(self._names, self._key, strict=True))
        self._backend.execute(
            f"CREATE TABLE {self._quoted} "
            f"(since_us BIGINT NOT NULL, until_us BIGINT NOT NULL, key_count BIGINT NOT NULL, {keys})"
        )
        self._backend.execute(self._finishing_sql())

    def add_stage(self, window: TZInterval, stage: TableName, rows: int, parts: Parts = ()) -> bool:
        """Takes the lock and logs a staging table's keys. Returns whether the log has a later window."""
        later = f"SELECT MAX(since_us) FROM {self._quoted}"
        keys = (
            self._keys_by_part_sql(stage, parts) if parts else f"{self._bounds(window)}, {self._keys_sql(stage, rows)}"
        )
        insert = f"{self._insert} SELECT {keys}"
        [(newest,)] = self._backend.rows(f"{self._backend.lock_sql(self.lock)}; {insert}; {later}")
        return newest is not None and newest >= to_micros(window.end)

    def add_frame(self, window: TZInterval, rows: pa.Table) -> None:
        """Logs the keys of a frame that has gone straight into the target."""
        backend = self._backend
        stage = backend.create_stage(self.table, self._key, None)
        backend.load(stage, self._key, rows.select([column.name for column in self._key]), self._target, 0)
        self.add_stage(window, stage, rows.num_rows)
        backend.drop_stage(stage, rows.num_rows)

    def add_empty(self, windows: Sequence[TZInterval]) -> None:
        """Logs that windows have written no key, which is not the same as knowing nothing of them."""
        rows = ", ".join(f"({self._bounds(window)}, 0)" for window in windows)
        self._backend.execute(f"INSERT INTO {self._quoted} (since_us, until_us, key_count) VALUES {rows}")

    def clear(self) -> None:
        self._backend.execute(f"DELETE FROM {self._quoted}")

    def is_unlogged_sql(self) -> str:
        """Returns a condition for the target's rows whose key no window has logged."""
        same = self._same("logged", self._target)
        return (
            f"NOT EXISTS (SELECT 1 FROM (SELECT {self._logged_keys_sql()} FROM {self._quoted}) AS logged WHERE {same})"
        )

    def after(self, window: TZInterval) -> Spans:
        """Returns the time of the later windows whose keys it knows."""
        rows = self._backend.rows(f"SELECT DISTINCT since_us, until_us {self._later_sql(window)}")
        return Spans(TZInterval(from_micros(since), from_micros(until)) for since, until in rows)

    def knows(self, spans: Spans) -> bool:
        """Returns whether it has the keys of all this time. It lacks what was pruned, or marked and never loaded."""
        return not spans - self.after(_BEFORE_ALL)

    def take_out(self, window: TZInterval, *, but_for: TableName) -> tuple[TableName, int]:
        """Takes the lock and forgets a window. Returns a table of its keys that a stage lacks, and their number."""
        backend, names = self._backend, ", ".join(self._names)
        columns = [replace(column, name=name) for name, column in zip(self._names, self._key, strict=True)]
        lost = backend.create_stage(self.table, columns, None)
        since, until = to_micros(window.start), to_micros(window.end)
        its_rows = f"FROM {self._quoted} WHERE since_us >= {since} AND since_us < {until} AND until_us <= {until}"
        is_staged = f"SELECT 1 FROM {backend.dialect.table(but_for)} AS staged WHERE {self._same('former', 'staged')}"
        backend.lock(self.lock)
        with self._joining_whole_sides():
            count = backend.execute(
                f"INSERT INTO {backend.dialect.table(lost)} ({names}) SELECT {names} "
                f"FROM (SELECT {self._logged_keys_sql()} {its_rows} AND key_count > 0) AS former "
                f"WHERE NOT EXISTS ({is_staged})"
            )
        backend.execute(f"DELETE {its_rows}")
        return lost, count

    def drop_keys_of_other_windows(self, window: TZInterval, lost: TableName) -> Spans:
        """Deletes from `take_out`'s table each key that is still logged. Returns the earlier windows that have one.

        A key that a later window has too does not count there, as its row is that window's.
        """
        backend, quoted = self._backend, self._backend.dialect.table(lost)
        same = " AND ".join(f"logged.{name} = {quoted}.{name}" for name in self._names)
        keys = f"SELECT since_us, until_us, {self._logged_keys_sql()}"
        later = f"({keys} {self._later_sql(window)}) AS logged"
        earlier = f"({keys} FROM {self._quoted} WHERE since_us < {to_micros(window.end)}) AS logged"
        with self._joining_whole_sides():
            backend.execute(f"DELETE FROM {quoted} WHERE EXISTS (SELECT 1 FROM {later} WHERE {same})")
            windows = backend.rows(f"SELECT DISTINCT since_us, until_us FROM {earlier} JOIN {quoted} ON {same}")
            if windows:
                backend.execute(f"DELETE FROM {quoted} WHERE EXISTS (SELECT 1 FROM {earlier} WHERE {same})")
        return Spans(TZInterval(from_micros(since), from_micros(until)) for since, until in windows)

    def is_among_sql(self, lost: TableName) -> str:
        """Returns a condition for the target's rows whose key is in `take_out`'s table."""
        table = self._backend.dialect.table(lost)
        return f"EXISTS (SELECT 1 FROM {table} AS lost WHERE {self._same('lost', self._target)})"

    def hold_back(self, window: TZInterval, stage: TableName) -> None:
        """Deletes from a staging table the rows whose key the target has from a later window."""
        with self._joining_whole_sides():
            self._backend.execute(self._hold_back_sql(window, stage))

    def forget_if_emptied(self, *, keeping: TZInterval | None = None) -> None:
        """Empties the log if the target has no rows. `keeping` is a window whose rows are on their way there."""
        condition = f"key_count > 0 AND NOT EXISTS (SELECT 1 FROM {self._target})"
        if keeping:
            condition += f" AND (since_us < {to_micros(keeping.start)} OR since_us >= {to_micros(keeping.end)})"
        self._backend.execute(f"DELETE FROM {self._quoted} WHERE {condition}")

    def prune_now_and_then(self, keys_written: int) -> None:
        """Drops the oldest windows where the log has outgrown its table. The newest always stays."""
        # Counting is slow, and no process lives long enough to know when it is due, so chance decides.
        if random.random() * _KEYS_BETWEEN_PRUNINGS >= keys_written + _KEYS_LIKE_A_WINDOW:
            return
        self._backend.lock(self.lock)
        windows = self._backend.rows(f"SELECT since_us, SUM(key_count) FROM {self._quoted} GROUP BY since_us")
        room = max(_KEYS_ALWAYS_KEPT, _KEYS_FOR_A_ROW * self._rows_in_target())
        for since, keys in sorted(windows, reverse=True):
            room -= max(keys, 1)
            if room < 0:
                self._backend.execute(f"DELETE FROM {self._quoted} WHERE since_us < {since}")
                return

    def _bounds(self, window: TZInterval) -> str:
        return f"{to_micros(window.start)}, {to_micros(window.end)}"

    def _same(self, logged: str, rows: str) -> str:
        """Returns a condition that a key under the log's names equals one under the target's."""
        columns = [self._backend.dialect.quote(column.name) for column in self._key]
        return " AND ".join(f"{logged}.{name} = {rows}.{it}" for name, it in zip(self._names, columns, strict=True))

    def _later_sql(self, window: TZInterval) -> str:
        return f"FROM {self._quoted} WHERE since_us >= {to_micros(window.end)}"

    def _hold_back_sql(self, window: TZInterval, stage: TableName) -> str:
        dialect = self._backend.dialect
        staged, columns = dialect.table(stage), [dialect.quote(column.name) for column in self._key]
        logged = self._same("later", staged)
        present = " AND ".join(f"present.{it} = {staged}.{it}" for it in columns)
        later = f"SELECT {self._logged_keys_sql()} {self._later_sql(window)}"
        return (
            f"DELETE FROM {staged} WHERE EXISTS (SELECT 1 FROM ({later}) AS later WHERE {logged}) "
            f"AND EXISTS (SELECT 1 FROM {self._target} AS present WHERE {present}{self._backend.subquery_fence})"
        )

    # What follows is T-SQL, and Postgres overrides it.

    def _joining_whole_sides(self) -> AbstractContextManager[None]:
        """Returns a context in which a join reads the logged keys only once."""
        return nullcontext()

    def _type_sql(self, column: LiveColumn) -> str:
        return f"{column.type.sql} COLLATE {column.collation}" if column.collation else column.type.sql

    def _finishing_sql(self) -> str:
        return f"CREATE CLUSTERED INDEX z_bollhav_window ON {self._quoted} (since_us)"

    def _keys_sql(self, stage: TableName, rows: int) -> str:
        """Returns the end of a SELECT that gives `key_count` and the keys, as the log stores them."""
        return f"1, {self._backend.names([it.name for it in self._key])} FROM {self._backend.dialect.table(stage)}"

    def _keys_by_part_sql(self, stage: TableName, parts: Parts) -> str:
        """Returns what follows SELECT in a query of the log's rows for each part."""
        raise TypeError(f"{type(self).__name__} logs whole windows only")

    def _logged_keys_sql(self) -> str:
        """Returns a select list that makes a row of each key in the log."""
        return ", ".join(self._names)

    def _rows_in_target(self) -> int:
        return int(self._backend.rows(f"SELECT COUNT_BIG(*) FROM {self._target}")[0][0])
