"""The rows of an upsert table that a window gave before, and no longer gives now that it is loaded again.

A fresh build would have such a row from the latest other window that gives its key, or not at all. The key log tells
which. So the row stays if a later window has it, that window is owed again if an earlier one has it, and else it goes.
"""

from __future__ import annotations

from bollhav.definition.dialect import TableName
from bollhav.intervals import Spans, TZInterval
from bollhav.writing.changed_times import ChangedTimes
from bollhav.writing.destination import Destination
from bollhav.writing.key_log import KeyLog
from bollhav.writing.ledger import Contents


class LostKeys:
    """Making one takes the window's former keys out of the log, so it must come before the new ones are logged."""

    def __init__(self, destination: Destination, log: KeyLog, window: TZInterval, stage: TableName) -> None:
        self._destination, self._log, self._window = destination, log, window
        self._table, self._count = log.take_out(window, but_for=stage)
        self.has_deleted = False
        self.earlier_windows = Spans()
        """Those that have one of the keys, and must write its row again."""

    def settle(self, ledger: Contents, times: ChangedTimes) -> None:
        """Deletes the rows that no other window has. Where the log lacks a window, any row may be from that."""
        destination, log = self._destination, self._log
        if self._count and log.knows(ledger.landed - Spans([self._window])):
            self.earlier_windows = log.drop_keys_of_other_windows(self._window, self._table)
            is_lost = log.is_among_sql(self._table)
            self.has_deleted = destination.has_rows(is_lost)
            if self.has_deleted:
                if times.columns:
                    times.add_rows(f"(SELECT * FROM {destination.quoted} WHERE {is_lost}) AS lost_rows")
                destination.delete(is_lost)
        destination.backend.drop_stage(self._table, self._count)
