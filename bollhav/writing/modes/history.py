"""HISTORY: each version of a key is a row, valid from one time up to another. The current one has no end.

Each load takes the table's lock before it looks at the versions, and keeps it until it commits.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from bollhav.definition.target import VALID_FROM, VALID_TO
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.intervals.clock import wall_time
from bollhav.planning.run import ModelRun
from bollhav.values.types import Kind, LiveColumn
from bollhav.writing.destination import Destination
from bollhav.writing.ledger import Contents, Entry, Ledger
from bollhav.writing.modes.base import Mode
from bollhav.writing.stage import Stage

if TYPE_CHECKING:
    import pyarrow as pa


class _Versions(Mode):
    """What the three ways of dating versions share."""

    inserts_queries_directly = False
    lands_windows_as_one = False

    def __init__(self, destination: Destination, run: ModelRun, window: TZInterval, ledger: Contents) -> None:
        super().__init__(destination, run, window, ledger)
        self._backend, self._table = destination.backend, destination.quoted
        self._key, self._has_changed = destination.target.merge_key, False

    @cached_property
    def time_columns(self) -> Sequence[LiveColumn]:
        return [*super().time_columns, *(self.destination.live.columns[name] for name in (VALID_FROM, VALID_TO))]

    def load(self, rows: pa.Table, bulk_load: Callable[[], None]) -> bool:
        return False

    def stages(self, rows: pa.Table) -> None:
        pass

    def publish(self, stage: Stage) -> None:
        self._backend.lock(f"upsert {self.destination.table}")
        self._backend.prepare_to_join(stage.table, self._key, stage.rows)
        self._add_versions(stage.quoted)

    def finish(self, rows: int) -> list[Entry]:
        return [*super().finish(rows), *self.change_of_no_time()] if self._has_changed else []

    def _add_versions(self, staged: str) -> None:
        raise NotImplementedError

    def _same_key(self, one: str, other: str) -> str:
        return " AND ".join(f"{one}.{name} = {other}.{name}" for name in map(self._backend.dialect.quote, self._key))

    def _same_row(self, one: str, other: str) -> str:
        differs = self._backend.differs_sql(self.destination.columns, f"{one}.", f"{other}.")
        return f"{self._same_key(one, other)} AND CASE WHEN {differs} THEN 1 ELSE 0 END = 0"

    def _drop_known(self, staged: str, condition: str) -> bool:
        """Takes out of the stage the rows that a `present` version has. Returns whether any is left."""
        known = f"SELECT 1 FROM {self._table} AS present WHERE {self._same_row('present', staged)} AND {condition}"
        self._backend.execute(f"DELETE FROM {staged} WHERE EXISTS ({known})")
        return bool(self._backend.rows(f"SELECT 1 WHERE EXISTS (SELECT 1 FROM {staged})"))

    def _insert(self, source: str, valid_from: str, valid_to: str = "NULL") -> None:
        """Adds a version for each row of `source`, which calls it `incoming`."""
        names = [column.name for column in self.destination.columns]
        self._backend.execute(
            f"INSERT INTO {self._table} ({self._backend.names(names)}, {VALID_FROM}, {VALID_TO}) "
            f"SELECT {self._backend.names(names, 'incoming.')}, {valid_from}, {valid_to} FROM {source}"
        )

    def _end_at_the_next(self, condition: str) -> None:
        """Ends each of these versions where its key's next one begins."""
        table = self._table
        later = f"{self._same_key('later', table)} AND later.{VALID_FROM} > {table}.{VALID_FROM}"
        next_begin = f"SELECT MIN(later.{VALID_FROM}) FROM {table} AS later WHERE {later}"
        self._note_times(condition)
        if self.times.columns:  # readers who cut by the end must hear of the new ends as well
            ends = f"(SELECT ({next_begin}) AS moment FROM {table} WHERE {condition}) AS ends"
            self.times.add_values([(self.destination.live.columns[VALID_TO], "ends.moment")], ends, sys.maxsize)
        self._backend.execute(f"UPDATE {table} SET {VALID_TO} = ({next_begin}) WHERE {condition}")

    def _note_times(self, condition: str) -> None:
        """Tells readers of the times in these versions."""
        if self.times.columns:
            self._has_changed |= bool(
                self.times.add_rows(f"(SELECT * FROM {self._table} WHERE {condition}) AS versions")
            )

    def _literal(self, moment: datetime) -> str:
        dialect, tz = self._backend.dialect, self.destination.model.tz
        if self.destination.live.columns[VALID_FROM].type.kind is Kind.TIMESTAMPTZ:
            return dialect.instant(moment.astimezone(tz))
        return dialect.wall_clock(wall_time(moment, tz))


class DatedHistory(_Versions):
    """Each row says, in the `partition_on` column, when it became true. So the order of the windows does not matter."""

    def _add_versions(self, staged: str) -> None:
        column, table = self.destination.target.window_column, self._table
        assert column
        changed_at = self._backend.dialect.quote(column.name)
        if not self._drop_known(staged, f"present.{VALID_FROM} = {staged}.{changed_at}"):
            return
        of_its_key = f"SELECT 1 FROM {staged} AS incoming WHERE {self._same_key('incoming', table)}"
        is_corrected = f"EXISTS ({of_its_key} AND incoming.{changed_at} = {table}.{VALID_FROM})"
        self._note_times(is_corrected)
        self._backend.execute(f"DELETE FROM {table} WHERE {is_corrected}")
        self._insert(f"{staged} AS incoming", f"incoming.{changed_at}")
        ends_later = f"({table}.{VALID_TO} IS NULL OR {table}.{VALID_TO} > incoming.{changed_at})"
        self._end_at_the_next(
            f"EXISTS ({of_its_key} AND {table}.{VALID_FROM} <= incoming.{changed_at} AND {ends_later})"
        )


class SnapshotHistory(_Versions):
    """Each window has all the rows that were true at its end. They hold until the next window that has landed."""

    needs_all_rows = True

    def _add_versions(self, staged: str) -> None:
        table, run_sql = self._table, self._backend.execute
        moment, next_moment = self._moments()
        at, until = self._literal(moment), self._literal(next_moment) if next_moment else "NULL"

        def holds_then(version: str) -> str:
            return f"{version}.{VALID_FROM} <= {at} AND ({version}.{VALID_TO} IS NULL OR {version}.{VALID_TO} > {at})"

        def is_disproved(version: str) -> str:
            confirmed = f"SELECT 1 FROM {staged} AS seen WHERE {self._same_row('seen', version)}"
            return f"{holds_then(version)} AND NOT EXISTS ({confirmed})"

        self._note_times(is_disproved(table))
        if next_moment:  # what the next window saw stays true from then on
            goes_on = f"(incoming.{VALID_TO} IS NULL OR incoming.{VALID_TO} > {until})"
            self._insert(
                f"{table} AS incoming WHERE {is_disproved('incoming')} AND {goes_on}", until, f"incoming.{VALID_TO}"
            )
        run_sql(f"DELETE FROM {table} WHERE {VALID_FROM} = {at} AND {is_disproved(table)}")
        run_sql(f"UPDATE {table} SET {VALID_TO} = {at} WHERE {is_disproved(table)}")
        if self._drop_known(staged, holds_then("present")):
            self._insert(f"{staged} AS incoming", at, until)
            self._note_times(f"{VALID_FROM} = {at}")
        if next_moment and self._has_changed:  # versions now end or begin in a window that may have been read
            self._note_times(f"{VALID_TO} = {at} OR {VALID_FROM} = {until}")
        if next_moment or self.ledger.landed.overlaps(self.window):
            for seam in (until, at) if next_moment else (at,):
                self._join_equal_versions(seam)

    def _moments(self) -> tuple[datetime, datetime | None]:
        """Returns the time of this snapshot, and that of the next one that has landed."""
        calendar, destination = self.run.calendar, self.destination
        if calendar is None:
            return self._backend.clock(), None
        landed = Ledger(self._backend, destination.target).read().landed
        later = (landed & Spans([TZInterval(self.window.end, ALL_TIME.end)])).hull
        return self.window.end, calendar.grid.after(later.start) if later else None

    def _join_equal_versions(self, seam: str) -> None:
        """Makes one version of two that are equal and meet at `seam`."""
        table = self._table
        second = f"FROM {table} AS second WHERE {self._same_row('second', table)} AND second.{VALID_FROM} = {seam}"
        self._backend.execute(
            f"UPDATE {table} SET {VALID_TO} = (SELECT second.{VALID_TO} {second}) "
            f"WHERE {VALID_TO} = {seam} AND EXISTS (SELECT 1 {second})"
        )
        across = f"earlier.{VALID_FROM} < {seam} AND (earlier.{VALID_TO} IS NULL OR earlier.{VALID_TO} > {seam})"
        first = f"SELECT 1 FROM {table} AS earlier WHERE {self._same_key('earlier', table)} AND {across}"
        self._backend.execute(f"DELETE FROM {table} WHERE {VALID_FROM} = {seam} AND EXISTS ({first})")


class MirrorHistory(_Versions):
    """Each row is the source's present one, whichever window brings it.

    A version begins at its `changed_at`. Where there is none, or that is no later than what is known of the key, it
    begins when the run saw it.
    """

    lands_windows_as_one = True
    current_rows = f"{VALID_TO} IS NULL"

    def remove_missing(self, present_keys: str) -> None:
        table, now = self._table, self._literal(self.run.now)
        kept = f"SELECT 1 FROM {present_keys} AS kept WHERE {self._same_key('kept', table)}"
        is_gone = f"{VALID_TO} IS NULL AND NOT EXISTS ({kept})"
        end = f"CASE WHEN {now} > {VALID_FROM} THEN {now} ELSE {self._backend.dialect.just_after(VALID_FROM)} END"
        self._note_times(is_gone)
        self._backend.hide_changes(self.destination.table)
        self._backend.execute(f"UPDATE {table} SET {VALID_TO} = {end} WHERE {is_gone}")
        self._note_times(f"{VALID_TO} = {now}")

    def _add_versions(self, staged: str) -> None:
        table, mirror, dialect = self._table, self.destination.model.mirror, self._backend.dialect
        assert mirror
        if not self._drop_known(staged, f"present.{VALID_TO} IS NULL"):
            return
        known = f"{table} AS known WHERE {self._same_key('known', 'staged')}"
        last = f"SELECT MAX(COALESCE({VALID_TO}, {VALID_FROM})) FROM {known}"
        candidates = [self._literal(self.run.now)]
        if column := self.destination.target.window_column:
            kind = self.destination.live.columns[VALID_FROM].type.sql
            candidates.insert(0, f"CAST(incoming.{dialect.quote(column.name)} AS {kind})")
        choices = " ".join(
            f"WHEN {it} > z_bollhav_last OR (z_bollhav_last IS NULL AND {it} IS NOT NULL) THEN {it}"
            for it in candidates
        )
        source = f"(SELECT staged.*, ({last}) AS z_bollhav_last FROM {staged} AS staged{self._backend.subquery_fence})"
        self._insert(f"{source} AS incoming", f"CASE {choices} ELSE {dialect.just_after('z_bollhav_last')} END")
        is_staged = f"EXISTS (SELECT 1 FROM {staged} AS incoming WHERE {self._same_key('incoming', table)})"
        self._end_at_the_next(f"{VALID_TO} IS NULL AND {is_staged}")
