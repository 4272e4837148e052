"""One commit: claim some windows, run their bodies, and enter them in the ledger.

`writing/ledger.py` has the protocol.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from bollhav.definition.dialect import digest
from bollhav.engine.agenda import Agenda
from bollhav.engine.context import Host
from bollhav.engine.outcomes import Failure, Fate, Outcome
from bollhav.engine.site import Site
from bollhav.errors import DefinitionError
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.gates import blocked_reason
from bollhav.planning.owed import Status
from bollhav.planning.run import RUNNING, ModelRun
from bollhav.planning.windows import with_twins
from bollhav.writing.destination import Destination
from bollhav.writing.ledger import Contents, Entry, Kind, Ledger
from bollhav.writing.writer import Writer

if TYPE_CHECKING:
    from bollhav.state.claims import Claims

Body = Callable[[Writer], Any]

_MOST_RIVALS = 5  # times that other loads may get in first before the windows are left to them


class Committer:
    """Lands windows on one connection, one transaction at a time."""

    def __init__(self, agenda: Agenda, site: Site) -> None:
        assert site.data
        self._agenda, self._context, self._run = agenda, agenda.context, agenda.run
        self._model, self.data = agenda.run.model, site.data
        self.host = Host(agenda.context, site.data)
        self.busy = threading.Lock()
        self._destination = Destination(site.data, self._model, agenda.live)
        self._ledger = Ledger(site.data, self._model.target)
        self._ledger.contents = agenda.ledger.contents
        self._as_of = agenda.as_of() if agenda.windows else agenda.run.now
        # With no state, a table with no windows takes what each run brings, whatever other runs have landed.
        self._lands_in_each_run = self._run.calendar is None and not site.stateful
        self._claims: Claims | None = None
        if agenda.schedule and agenda.schedule.table and site.store and site.writes_state:
            from bollhav.state.claims import Claims

            self._claims = Claims(site.store.backend, agenda.schedule.table, self._run.run_id)
        self._seals_in_commit = bool(self._claims and self._claims.backend.same_database(site.data))

    def land(self, windows: Sequence[TZInterval], body: Body, *, one_try: bool = False) -> tuple[list[Outcome], Any]:
        """Lands those of the windows that it can claim, all or none. Returns the outcomes and `body`'s result.

        A failure is rolled back and recorded, not raised. With `one_try` the body is never called a second time.
        """
        outcomes, claimed = [], []
        try:
            for window in windows:
                if refused := self._claim(window):
                    outcomes += refused
                else:
                    claimed.append(window)
            landed, result = self._land_claimed(claimed, body, one_try) if claimed else ([], None)
        except BaseException as error:
            if isinstance(error, Exception) and not self._context.stopped:
                return [*outcomes, self._fail(claimed or windows, error)], None
            self._give_up(Status.PENDING)
            if not isinstance(error, Exception):
                raise
            return [*outcomes, self._agenda.left(Outcome(Fate.LEFT, reason="the run was stopped"), claimed)], None
        return outcomes + landed, result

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

    def _land_claimed(self, windows: list[TZInterval], body: Body, one_try: bool) -> tuple[list[Outcome], Any]:
        """Tries until the windows have landed, by this load or by a rival, or until there are no tries left."""
        retries = 0 if one_try else (self._model.batching and self._model.batching.retries) or 0
        guarded = [] if self._lands_in_each_run else [with_twins(self._model, window) for window in windows]
        if guarded and guarded != windows:
            self._ledger.read()  # a twin may have just landed from this very connection
        rivals = 0
        while rivals < _MOST_RIVALS:
            contents = self._ledger.contents
            landed_before = [window for window in windows if guarded and contents.current.covers(window)]
            outcomes = [Outcome(Fate.LANDED_BEFORE, landed_before)] if landed_before else []
            owed = [window for window in windows if window not in landed_before]
            if not owed:
                self._seal()
                return outcomes, None
            if rivals and one_try:
                break
            attempt = partial(self._transaction, owed, body, guarded)
            try:
                rows, result = attempt() if one_try else self.data.retry_on_conflict(attempt)
            except Exception as error:
                if self.data.closed or self._context.stopped:
                    raise
                if fate := self._fate_in_other_hands():
                    return [Outcome(fate, windows)], None
                if self._was_overtaken(contents, guarded):
                    rivals += 1
                elif retries and not isinstance(error, DefinitionError):
                    retries -= 1
                    self._context.observer.note(f"{self._model.name}: trying again after {Failure.of(owed[0], error)}")
                else:
                    raise
            else:
                self._seal(in_commit=self._seals_in_commit)
                return [*outcomes, Outcome(Fate.LANDED, owed, rows=rows)], result
        self._give_up(Status.PENDING)
        return [self._agenda.left(Outcome(Fate.ELSEWHERE), windows)], None

    def _fate_in_other_hands(self) -> Fate | None:
        """Returns what has become of a load that failed because it was no longer ours to do."""
        if self._claims and not self._claims.hold():
            self._claims.release()
            return Fate.ELSEWHERE
        if self._lands_in_each_run and self._model.appends and self._ledger.has_run(digest(self._run.key)):
            return Fate.LANDED_BEFORE
        return None

    def _transaction(self, windows: list[TZInterval], body: Body, guarded: list[TZInterval]) -> tuple[int, Any]:
        """Does steps 2 and 3 of the ledger's protocol. Returns the number of rows, and what the body last returned."""
        model, data, contents = self._model, self.data, self._ledger.contents
        entries, writers, result = list[Entry](), list[Writer](), None
        # Two rebuilds that ran side by side would each keep their rows, and no guard stops those of stateless runs.
        takes_turns = self._run.calendar is None and model.is_table and not model.appends
        try:
            data.begin(f"rows {model.target.table}" if takes_turns else None)
            for window in windows:
                writer = self._writer(window, contents)
                result = self._run_body(writer, body)
                writers.append(writer)
                entries += self._entries(writer)
                if window != windows[-1]:  # the next one sees this one as landed
                    contents = Contents([*contents.entries, *(it._replace(number=contents.number) for it in entries)])
            last_statements = self._ledger.landing_sql(entries, self._ledger.contents.number, Spans(guarded))
            if self._claims and self._seals_in_commit:
                last_statements += f"; {self._claims.seal_sql()}"
            elif self._claims and not self._claims.hold():
                raise _ClaimLost
            data.commit(last_statements)
        except BaseException:
            data.rollback()
            raise
        if any(entry.kind is Kind.GONE for entry in entries):
            self._ledger.read()
        for writer in writers:
            for warning in writer.warnings:
                self._context.note(
                    self._run, f"{writer.window.astimezone(model.tz)}: {warning}" if model.batching else warning
                )
        return sum(writer.row_count for writer in writers), result

    def _writer(self, window: TZInterval, contents: Contents) -> Writer:
        model, scope = self._model, self._agenda.scope
        empties = model.rebuilds or (model.target.starts_afresh and scope is not None and window.start == scope.start)
        # Another window may have made the table anew since it was described.
        destination = Destination(self.data, model, None) if model.target.recreate_table else self._destination
        return Writer(destination, self._run, window, contents, empties=empties)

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
        if writer.empties and window != ALL_TIME:
            entries.append(Entry(Kind.GONE))
        if self._lands_in_each_run and self._model.appends:
            entries.append(Entry(Kind.RAN, load=digest(run.key), as_of=datetime.now(UTC)))
        return entries

    def _was_overtaken(self, before: Contents, guarded: list[TZInterval]) -> bool:
        """Reads the ledger again, and returns whether another load has changed what it says of these windows."""
        after, spans = self._ledger.read(), Spans(guarded)
        return bool(after.landed_after(before.number) & spans) or after.landed & spans != before.landed & spans

    def _seal(self, *, in_commit: bool = False) -> None:
        if self._claims and in_commit:
            self._claims.done()
        elif self._claims:
            self._claims.seal()

    def _fail(self, windows: Sequence[TZInterval], error: Exception) -> Outcome:
        span = Spans(windows).hull or ALL_TIME
        failure = Failure.of(span.astimezone(self._model.tz) if self._run.calendar else span, error)
        if self._claims:
            record_error(self._agenda.site, self._run, failure)
        self._give_up(Status.ERROR)
        return Outcome.failed(failure)

    def _give_up(self, status: Status) -> None:
        if self._claims:
            with suppress(Exception):  # a row that stays `running` is picked up like a crashed one
                self._claims.give_up(status)
            self._claims.done()


class _ClaimLost(Exception):
    """A window was reset, or taken over, while it ran."""


def record_error(site: Site, run: ModelRun, failure: Failure) -> None:
    """Writes a failure to z_bollhav.errors, if that can be done: state may be what has failed."""
    if site.store and site.writes_state:
        with suppress(Exception):
            site.store.ensure()
            site.store.record_error(
                run.model.name, run.run_id, failure.window, failure.kind, failure.message, failure.traceback
            )
