"""One model's rows in state, brought up to date with its code, the clock and its ledger."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from bollhav.definition.dialect import TableName, digest
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.owed import NOT_IN_FLIGHT, Changes, Progress, Row, Status, changes_for, cut_anew
from bollhav.planning.run import ModelRun
from bollhav.planning.snapshots import is_snapshot
from bollhav.state.library import FORMAT_VERSION, Description, Entry, state_table_name
from bollhav.state.store import StateStore
from bollhav.state.table import OPEN, ROWS_ARE_GONE, StateTable, Survey

_SHORT_BACKLOG = 24  # blocked rows that are looked at on every tick; more are read only if their gates may be open


class Request(NamedTuple):
    """Windows that somebody has reset in state, which the ledger has yet to hear of."""

    key: str
    rows_are_gone: bool
    was_applied: bool
    spans: Spans
    only_if_landed: bool = False  # state knows of no load there


def model_lock(store: StateStore, name: str) -> str:
    """Returns the name of the lock that is held to change many of a model's rows at once."""
    return f"state {store.schema} {name}"


class Schedule:
    """Making one only reads. The methods from `prefill` on write."""

    def __init__(self, store: StateStore, run: ModelRun) -> None:
        self.store, self._run, self._name = store, run, run.model.name
        self.entry = store.entry(self._name)
        self.table = StateTable.of(store, self.entry)
        self._survey = self.table.survey(self.entry) if self.table else Survey(Progress())
        self.progress = self._survey.progress
        self.is_format_1 = self.progress.trusted is None and bool(self.entry and self.entry.ours)
        """Whether the model's last run was one of format 1, which kept no ledger."""
        self._requests: list[Row] = []
        self.is_settled = self._survey.highest_status == Status.APPLIED.value
        """Whether every row is applied, as far as this run has seen and done."""

    @property
    def fits_model(self) -> bool:
        """Whether state has rows, with windows or without as the model is now."""
        rows = self.progress.filled.hull
        return rows is not None and (rows == ALL_TIME) == (self._run.calendar is None)

    @property
    def has_applied(self) -> bool:
        return self._survey.has_applied

    def requests(self) -> Iterator[Request]:
        """Yields the resets, both of windows that have a row and of those that have none."""
        may_have_requests = self._survey.highest_status >= Status.PENDING.value or self.is_format_1
        if self.table and self.fits_model and may_have_requests:
            self._requests = self.table.requests(with_reloads=self.is_format_1)
        windows = defaultdict(list)
        for row in self._requests:
            windows[row.run_id, row.blocked_reason == ROWS_ARE_GONE, row.applied_at is not None].append(row.window)
        for (token, rows_are_gone, was_applied), asked in windows.items():
            yield Request(digest(token), rows_are_gone, was_applied, Spans(asked))
        if self.entry and self.entry.unstarted_reset:
            token, spans = self.entry.unstarted_reset
            yield Request(digest(token), False, False, spans, only_if_landed=True)

    def prefill(self, description: Description, wanted: Spans, trusted: Spans) -> StateTable:
        """Registers the model and gives each wanted window a row. `trusted` is what its ledger has just taken over."""
        store, run = self.store, self._run

        def changes_after(survey: Survey) -> Changes:
            before = replace(survey.progress, trusted=trusted | (survey.progress.trusted or ()))
            return changes_for(run, before, wanted, foreign=survey.disturbed)

        def is_registered(entry: Entry | None) -> bool:
            is_ours = entry is not None and entry.table_format == FORMAT_VERSION
            return bool(entry and is_ours and entry.seen_lately and entry.description == description)

        store.ensure()
        if self.table and self._requests:
            self.table.forget_requests({row.run_id for row in self._requests})
        if self.entry and self.entry.unstarted_reset:
            store.forget_resets(self._name, self.entry.unstarted_reset[0])
        if self.table and self.entry and is_registered(self.entry) and not self._survey.disturbed:
            changes = changes_after(self._survey)
            if changes.progress == self.entry.progress and not changes.recut:
                return self.table

        self.is_settled = False
        with store.backend.transaction(model_lock(store, self._name)):
            entry = store.entry(self._name)
            place = (entry and entry.table) or TableName(store.schema, state_table_name(self._name))
            store.ensure_model_table(self._name, place)
            self.table = table = StateTable(store, self._name, place, windowed=run.calendar is not None)
            survey = table.survey(entry)
            if not is_registered(entry):
                store.register(self._name, place, description, snapshot=is_snapshot(run))
                if run.calendar and table.remove_open_outside(run.node.lifetime):
                    survey = table.survey(entry, in_full=True)
            changes = changes_after(survey)
            if not changes.clear and table.has_rows_among(changes.fill & Spans([survey.progress.filled.hull])):
                changes = changes_after(survey := table.survey(entry, in_full=True))  # other SQL has filled a hole
            self._apply(table, changes, survey, wanted)
            store.save_progress(self._name, changes.progress, survey.rows_deleted)
        return table

    def open_rows(self, span: TZInterval, all_shut: Callable[[TZInterval, datetime], bool]) -> tuple[list[Row], int]:
        """Returns the open rows that are worth a look, and the number of blocked ones that are not.

        `all_shut(first, until)` says quickly whether every window from `first` on must still wait.
        """
        assert self.table
        rows = self.table.rows(OPEN, span, limit=_SHORT_BACKLOG)
        counts, unread = Counter(row.status for row in rows), 0
        cut_short = [status for status in OPEN if counts[status] == _SHORT_BACKLOG]
        if Status.BLOCKED in cut_short:
            first = next(row.window for row in rows if row.status is Status.BLOCKED)
            if all_shut(first, span.end):
                cut_short.remove(Status.BLOCKED)
                unread = max(0, self.table.count_blocked(span) - _SHORT_BACKLOG)
        if cut_short:
            rows = [row for row in rows if row.status not in cut_short] + self.table.rows(cut_short, span)
        return rows, unread

    def mark_blocked(self, reasons: Mapping[TZInterval, str]) -> None:
        """Marks windows as blocked, with one statement for each span that has one reason."""
        assert self.table
        by_reason = groupby(sorted(reasons, key=reasons.__getitem__), key=reasons.__getitem__)
        for reason, windows in by_reason:
            for span in Spans(windows):
                self.table.mark_blocked(span, self._run.run_id, reason)

    def _apply(self, table: StateTable, changes: Changes, survey: Survey, wanted: Spans) -> None:
        run, temporality = self._run, self._run.model.temporality.value
        if changes.clear:
            table.run("clear")
        elif changes.reopen:
            for span in wanted:
                table.reopen(span, run.run_id, Status)  # running ones too, whose workers then roll back
        if changes.recut:
            table.run("lock_open")
            rows = table.rows(NOT_IN_FLIGHT)
            settled = table.coverage(Status.APPLIED, Status.RUNNING) if survey.disturbed else Spans()
            have, want = {row.window for row in rows}, cut_anew(run, wanted, rows, settled)
            if have != want:
                table.remove_open(have - want)
                new = sorted(want - have)
                table.add([it.start for it in new], [it.end for it in new], run.run_id, temporality, reload=True)
        for span in changes.fill:
            bounds = run.calendar.grid.bounds(span) if run.calendar else [ALL_TIME.start, ALL_TIME.end]
            table.add(bounds[:-1], bounds[1:], run.run_id, temporality, reload=changes.clear)
