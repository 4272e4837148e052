"""One commit: claim some windows, run their bodies, and enter them in the ledger.

`writing/ledger.py` has the protocol.
"""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from bollhav.definition.dialect import digest
from bollhav.definition.target import WriteMode
from bollhav.engine.agenda import Agenda
from bollhav.engine.changes import Superseded
from bollhav.engine.context import Host
from bollhav.engine.outcomes import Failure, Fate, Outcome
from bollhav.engine.recording import record_window_failure
from bollhav.engine.site import Site
from bollhav.errors import DefinitionError, NotReady
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.gates import NOT_READY, blocked_reason
from bollhav.planning.owed import Status
from bollhav.planning.run import RUNNING
from bollhav.planning.windows import with_twins
from bollhav.writing.backend import LiveTable
from bollhav.writing.destination import Destination
from bollhav.writing.ledger import Contents, Entry, Kind, Ledger
from bollhav.writing.modes import mode_of
from bollhav.writing.tables import describe_target
from bollhav.writing.writer import Writer

if TYPE_CHECKING:
    from bollhav.engine.loaders import Loader
    from bollhav.state.claims import Claims

Body = Callable[[Writer], Any]
Rows = dict[TZInterval, int]  # the number of rows that each window has written

_MOST_RIVALS = 5  # times that other loads may get in first before the windows are left to them


class _Written(NamedTuple):
    writers: list[Writer]
    rows: Rows
    result: Any = None


class Committer:
    """Lands windows on one connection, one transaction at a time."""

    def __init__(self, agenda: Agenda, site: Site) -> None:
        assert site.data
        self._agenda, self._context, self._run = agenda, agenda.context, agenda.run
        self._model, self.data = agenda.run.model, site.data
        self.busy = threading.Lock()
        self._destination = Destination(site.data, self._model, agenda.live)
        self.host = Host(agenda.context, site.data, destination=self._destination)
        self._ledger = Ledger(site.data, self._model.target)
        self._ledger.contents = agenda.ledger.contents
        self._last_alteration: Entry | None = None  # that the table is known to have survived as it was described
        self._as_of = agenda.as_of() if agenda.windows else agenda.run.now
        # With no state, a table with no windows takes what each run brings, whatever other runs have landed.
        self._lands_in_each_run = self._run.calendar is None and not site.stateful
        # Two rebuilds that ran side by side would each keep their rows, and no guard stops those of stateless runs.
        is_rebuilt = self._run.calendar is None and self._model.is_table and not self._model.appends
        self._takes_turns = is_rebuilt or self._model.mirror is not None
        self._claims: Claims | None = None
        if agenda.schedule and agenda.schedule.table and site.store and site.writes_state:
            from bollhav.state.claims import Claims

            self._claims = Claims(site.store.backend, agenda.schedule.table, self._run.run_id)
        self._seals_in_commit = bool(self._claims and self._claims.backend.same_database(site.data))

    def land(self, window: TZInterval, body: Body, *, one_try: bool = False) -> tuple[list[Outcome], Any]:
        """Lands one window if it can claim it. Returns the outcomes and `body`'s result.

        A failure is rolled back and recorded, not raised. With `one_try` the body is never called a second time.
        """
        try:
            if refused := self._claim(window):
                return refused, None
            return self._land_claimed(window, body, one_try)
        except NotReady as why:
            reason = NOT_READY + Failure.of(window, why, self._run).message
            self._give_up(Status.BLOCKED, reason)
            return [self._agenda.left(Outcome(Fate.BLOCKED, reason=reason), [window])], None
        except Superseded as why:
            self._give_up(Status.PENDING)
            return [self._agenda.left(Outcome(Fate.LEFT, reason=str(why)), [window])], None
        except BaseException as error:
            if isinstance(error, Exception) and not self._context.stopped:
                return [self._fail(window, error)], None
            self._give_up(Status.PENDING)
            if not isinstance(error, Exception):
                raise
            return [self._agenda.left(Outcome(Fate.LEFT, reason="the run was stopped"), [window])], None

    def land_group(
        self, windows: Sequence[TZInterval], loader: Loader, is_enough: Callable[[], bool]
    ) -> Outcome | None:
        """Lands the first of some windows that follow one another, as far as it gets, in one transaction.

        It returns None if that fails. Nothing is recorded then, as the window at fault will fail by itself.
        """
        if self._ledger.contents.current.overlaps(_span_of(windows)):
            return Outcome(Fate.LANDED)
        try:
            ready = loader.prepare(claimed, is_enough) if (claimed := self._claim_group(windows)) else []
            if not ready:
                self._give_up(Status.PENDING)
                return Outcome(Fate.LANDED)
            write = partial(self._write_group, ready, loader, is_enough)
            rows, _ = self.data.retry_on_conflict(partial(self._transaction, write, [_span_of(ready)]))
            self._seal(rows, in_commit=self._seals_in_commit)
        except BaseException as error:
            self._give_up(Status.PENDING)
            if not isinstance(error, Exception):
                raise
            logging.getLogger("bollhav").debug("%s: a group of windows has failed", self._model.name, exc_info=True)
            with suppress(Exception):
                self._ledger.read()  # a rival may have been first
            return None
        return Outcome(Fate.LANDED, list(rows), rows=sum(rows.values()))

    def tidy(self, landings: int) -> None:
        """Has the ledger merge its entries, if that is worth it after so many landings."""
        if not (self.data.closed or self._context.stopped):
            self._ledger.tidy(landings)

    def close(self) -> None:
        if self._claims:
            self._claims.release()

    def _claim(self, window: TZInterval) -> list[Outcome] | None:
        """Claims a window in state. Returns None if it is ours, and else what became of it."""
        if self._claims is None:
            return None
        from bollhav.state.claims import Refusal

        keeper = self._agenda.inputs.keeper
        watches = keeper.watches(window, datetime.now(UTC)) if keeper else ()
        refusal = Refusal.UPSTREAM_CHANGED if watches is None else self._claims.claim(window, watches)
        if keeper and refusal is Refusal.UPSTREAM_CHANGED:
            with self._context.setting_up:
                if unmet := keeper.look_again(window, datetime.now(UTC)):
                    return [self._agenda.block({window: blocked_reason(unmet)}, {})]
            refusal = self._claims.claim(window, ())
        if refusal is None:
            return None
        return [Outcome(Fate.ELSEWHERE, [window] if refusal is Refusal.HELD_ELSEWHERE else [])]

    def _claim_group(self, windows: Sequence[TZInterval]) -> Sequence[TZInterval]:
        """Claims the first of the windows, as far as they are free and their gates are still open."""
        if self._claims is None:
            return windows
        keeper = self._agenda.inputs.keeper
        watches = keeper.watches_of_group(windows, datetime.now(UTC)) if keeper else ()
        return [] if watches is None else self._claims.claim_group(windows, watches)

    def _land_claimed(self, window: TZInterval, body: Body, one_try: bool) -> tuple[list[Outcome], Any]:
        """Tries until the window has landed, by this load or by a rival, or until there are no tries left."""
        retries = 0 if one_try else (self._model.batching and self._model.batching.retries) or 0
        guarded = [] if self._lands_in_each_run else [with_twins(self._model, window)]
        if guarded and guarded != [window]:
            self._ledger.read()  # a twin may have just landed from this very connection
        rivals = 0
        while rivals < _MOST_RIVALS:
            contents = self._ledger.contents
            if guarded and contents.current.covers(window):
                self._seal({})
                return [Outcome(Fate.LANDED_BEFORE, [window])], None
            if rivals and one_try:
                break
            attempt = partial(self._transaction, partial(self._write_one, window, body), guarded)
            try:
                rows, result = attempt() if one_try else self.data.retry_on_conflict(attempt)
            except Exception as error:
                if self.data.closed or self._context.stopped or isinstance(error, NotReady | Superseded):
                    raise
                if fate := self._fate_in_other_hands():
                    return [Outcome(fate, [window])], None
                if self._was_overtaken(contents, guarded):
                    rivals += 1
                elif retries and not isinstance(error, DefinitionError):
                    retries -= 1
                    failure = Failure.of(window, error, self._run)
                    self._context.observer.note(f"{self._model.name}: trying again after {failure}")
                else:
                    raise
            else:
                self._seal(rows, in_commit=self._seals_in_commit)
                return [Outcome(Fate.LANDED, [window], rows=rows[window])], result
        self._give_up(Status.PENDING)
        return [self._agenda.left(Outcome(Fate.ELSEWHERE), [window])], None

    def _fate_in_other_hands(self) -> Fate | None:
        """Returns what has become of a load that failed because it was no longer ours to do."""
        if self._claims and not self._claims.hold():
            self._claims.release()
            return Fate.ELSEWHERE
        if self._lands_in_each_run and self._model.appends and self._ledger.has_run(digest(self._run.key)):
            return Fate.LANDED_BEFORE
        return None

    def _transaction(self, write: Callable[[], _Written], guarded: list[TZInterval]) -> tuple[Rows, Any]:
        """Does steps 2 and 3 of the ledger's protocol. Returns each window's rows, and what the body returned."""
        model, data = self._model, self.data
        self._agenda.changes.refuse_if_replaced(self._ledger.contents)
        self._refuse_if_altered()
        try:
            data.begin(f"rows {model.target.table}" if self._takes_turns else None)
            writers, rows, result = write()
            entries = [entry for writer in writers for entry in self._entries(writer)]
            last_statements = self._ledger.landing(entries, self._ledger.contents.number, guarded)
            if self._claims and self._seals_in_commit:
                last_statements.append(self._claims.sealing(rows))
            elif self._claims and not self._claims.hold():
                raise _ClaimLost
            data.commit_after(last_statements)
        except BaseException:
            data.rollback()
            raise
        if any(entry.kind is Kind.GONE for entry in entries):
            self._ledger.read()
        for writer in writers:
            if writer.owes_earlier_windows:
                self._context.needs_another_look.add(model.name)
            for warning in writer.warnings:
                self._context.note(
                    self._run, f"{writer.window.astimezone(model.tz)}: {warning}" if model.batching else warning
                )
        return rows, result

    def _refuse_if_altered(self) -> None:
        """Raises if another worker has renamed or widened a column, as rows would be sent in its former type."""
        described, alteration = self._agenda.live, self._ledger.contents.newest(Kind.ALTERED)
        if described and alteration != self._last_alteration and not self._model.target.recreate_table:
            live = describe_target(self.data, self._model.target)
            if live is None or not _types_of(described) <= _types_of(live):
                raise Superseded
            self._last_alteration = alteration

    def _write_one(self, window: TZInterval, body: Body) -> _Written:
        writer = self._writer(window)
        result = self._run_body(writer, body)
        return _Written([writer], {window: writer.row_count}, result)

    def _write_group(self, windows: Sequence[TZInterval], loader: Loader, is_enough: Callable[[], bool]) -> _Written:
        if loader.writes_as_one and (loader.takes_any_span or self._may_write_as_one(_span_of(windows))):
            writer = self._writer(_span_of(windows))
            counts = self._run_body(writer, partial(loader.write_as_one, windows=windows))
            written = _Written([writer], dict(zip(windows, counts, strict=True)))
        else:
            written = _Written([], {})
            for window in windows:
                written.writers.append(writer := self._writer(window))
                self._run_body(writer, loader.write_in_group)
                written.rows[window] = writer.row_count
                if is_enough() or self._context.hindrance(self._run):
                    break
        if self._claims:
            self._claims.keep_only(written.rows)
        return written

    def _may_write_as_one(self, span: TZInterval) -> bool:
        """Returns whether one write of the span gives what its windows would, one after another."""
        model, contents, log = self._model, self._ledger.contents, self._destination.key_log
        merges_in_stage = model.target.staging is not None and model.target.staging.write_mode is not WriteMode.APPEND
        if model.checks or merges_in_stage or not mode_of(model).lands_windows_as_one:
            return False
        # The keys that a window has logged before must hold back those of the earlier ones, each by itself.
        is_unlogged = not contents.landed.overlaps(span) or (contents.awaits_sweep and contents.earlier.covers(span))
        return log is None or (log.logs_parts and is_unlogged)

    def _writer(self, window: TZInterval) -> Writer:
        model, scope = self._model, self._agenda.scope
        is_first = model.target.starts_afresh and scope is not None and window.start == scope.start
        # Another window may have made the table anew since it was described.
        destination = Destination(self.data, model, None) if model.target.recreate_table else self._destination
        empties = model.rebuilds or is_first or self._agenda.replaces_all_rows
        return Writer(destination, self._run, window, self._ledger.contents, empties=empties)

    def _run_body(self, writer: Writer, body: Body) -> Any:
        outer = RUNNING.set(self.host)
        self.host.writer = writer
        try:
            with writer.writing():
                return body(writer)
        finally:
            self.host.writer = None
            RUNNING.reset(outer)

    def _entries(self, writer: Writer) -> list[Entry]:
        run, window = self._run, writer.window
        seen = 0 if window in self._agenda.for_now and self._model.follow_upstream is not False else self._agenda.seen
        entries = [Entry(Kind.LANDED, window, str(run.run_id), seen, self._as_of, writer.row_count), *writer.changes]
        if window != ALL_TIME:
            # Readers heard of it when it was asked for, but one that reads other windows too may have run since.
            entries += self._ledger.contents.changes_in([window])
        if writer.empties and window != ALL_TIME:
            entries.append(Entry(Kind.GONE))
        if self._lands_in_each_run and self._model.appends:
            entries.append(Entry(Kind.RAN, load=digest(run.key), as_of=datetime.now(UTC)))
        return entries

    def _was_overtaken(self, before: Contents, guarded: list[TZInterval]) -> bool:
        """Reads the ledger again, and returns whether another load has changed what it says of these windows."""
        after, spans = self._ledger.read(), Spans(guarded)
        is_restored = after.number < before.number
        if is_restored or any(after.newest(it) != before.newest(it) for it in (Kind.DEFINED, Kind.ALTERED)):
            return True
        return bool(after.landed_after(before.number) & spans) or after.landed & spans != before.landed & spans

    def _seal(self, rows: Rows, *, in_commit: bool = False) -> None:
        if self._claims and in_commit:
            self._claims.done()
        elif self._claims:
            self._claims.seal(rows)

    def _fail(self, window: TZInterval, error: Exception) -> Outcome:
        failure = Failure.of(window.astimezone(self._model.tz) if self._run.calendar else window, error, self._run)
        if self._claims:
            record_window_failure(self._agenda.site, self._run, failure)
        self._give_up(Status.ERROR)
        return Outcome.failed(failure)

    def _give_up(self, status: Status, reason: str | None = None) -> None:
        if self._claims:
            with suppress(Exception):  # a row that stays `running` is picked up like a crashed one
                self._claims.give_up(status, reason)
            self._claims.done()


class _ClaimLost(Exception):
    """A window was reset, or taken over, while it ran."""


def _types_of(table: LiveTable) -> set[tuple[str, str]]:
    return {(name, column.type.sql) for name, column in table.columns.items()}


def _span_of(windows: Sequence[TZInterval]) -> TZInterval:
    return TZInterval(windows[0].start, windows[-1].end)
