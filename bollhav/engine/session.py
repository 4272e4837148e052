"""One model while it is open: it hands each window to a connection, and stops when it should."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from bollhav.engine.agenda import Agenda
from bollhav.engine.outcomes import Fate, Outcome
from bollhav.engine.site import connected
from bollhav.engine.sweeping import sweep
from bollhav.engine.transaction import Body, Committer
from bollhav.intervals import TZInterval
from bollhav.planning.gates import NOT_READY
from bollhav.planning.owed import FAILURES_IN_A_ROW

if TYPE_CHECKING:
    from bollhav.engine.loaders import Loader

_TIDY_EVERY = 200  # landings


class Session:
    def __init__(self, agenda: Agenda) -> None:
        self.agenda, self.context, self.run = agenda, agenda.context, agenda.run
        self.committer = Committer(agenda, agenda.site)
        self.committer.host.session = self
        self.outcomes: list[Outcome] = []
        self._owed = set(agenda.windows)
        self._newest = max(agenda.windows, key=attrgetter("end"), default=None)
        self._untidy_landings = self._failures_in_a_row = 0
        self._is_broken_off = False  # a window has not landed, and the later ones read it

    def expects(self, window: TZInterval) -> bool:
        return window in self._owed

    def load(self, window: TZInterval, body: Body, *, one_try: bool = False) -> Any:
        """Loads a window, if it may start. Returns what the body returned."""
        return self._load_with(self.committer, window, body, one_try)

    def load_group(
        self, windows: Sequence[TZInterval], loader: Loader, is_enough: Callable[[], bool]
    ) -> Outcome | None:
        """Does `Committer.land_group`, if the windows may start."""

        def must_end() -> bool:
            return is_enough() or self.context.hindrance(self.run) is not None

        with self.committer.busy:
            if self._hindrance(self.committer, windows[0]):
                return Outcome(Fate.LANDED)
            landed = self.committer.land_group(windows, loader, must_end)
            if landed and landed.windows:
                self._take_note(landed)
        for window in landed.windows if landed else ():
            self.context.observer.unit_finished(self.context.report_of(self.run), window)
        return landed

    def load_on(self, data_conn: Any, state_conn: Any, window: TZInterval, body: Body, *, one_try: bool) -> Any:
        """Does the same on the connections that the user passes, which may be a thread's own."""
        if data_conn is self.committer.data.conn:
            return self.load(window, body, one_try=one_try)
        store, data = self.agenda.site.store, self.context.connections.adopt(data_conn)
        if state_conn is None and store and not store.backend.same_database(data):
            state_conn = store.backend.conn
        with (
            connected(self.context, self.run, data_conn, state_conn) as site,
            closing(Committer(self.agenda, site)) as own,
        ):
            return self._load_with(own, window, body, one_try)

    def close(self) -> None:
        self.committer.close()
        self._tidy(self.committer)
        destination = self.committer.host.destination
        if (
            destination
            and self.agenda.ledger.contents.awaits_sweep
            and not (destination.backend.closed or self.context.stopped)
        ):
            sweep(destination)

    def _tidy(self, committer: Committer) -> None:
        landings, self._untidy_landings = self._untidy_landings, 0
        committer.tidy(landings)

    def _load_with(self, committer: Committer, window: TZInterval, body: Body, one_try: bool) -> Any:
        with committer.busy:
            if hindrance := self._hindrance(committer, window):
                outcomes, result = [self.agenda.left(hindrance, [window])], None
            else:
                outcomes, result = committer.land(window, body, one_try=one_try)
            for outcome in outcomes:
                self._take_note(outcome)
                if outcome.fate is Fate.FAILED or (outcome.reason or "").startswith(NOT_READY):
                    self.context.tried.setdefault(self.run.model.name, set()).add(window)
            if self._untidy_landings >= _TIDY_EVERY:
                self._tidy(committer)
        self.context.observer.unit_finished(self.context.report_of(self.run), window)
        return result

    def _hindrance(self, committer: Committer, window: TZInterval) -> Outcome | None:
        # The newest window still gets its turn, so that old ones which always fail do not hold it up.
        if self._failures_in_a_row >= FAILURES_IN_A_ROW and window != self._newest:
            return Outcome(Fate.LEFT, reason=f"{FAILURES_IN_A_ROW} windows failed in a row")
        if committer.data.closed:
            return Outcome(Fate.LEFT, reason="the connection to the target is lost")
        if hindrance := self.context.hindrance(self.run):
            return hindrance
        # Where state is written, each claim checks that for itself.
        if self._is_broken_off and self.agenda.inputs.in_order and not self.agenda.site.writes_state:
            return Outcome(Fate.LEFT, reason="an earlier window has not landed")
        return None

    def _take_note(self, outcome: Outcome) -> None:
        self.outcomes.append(outcome)
        self.context.record(self.run, outcome)
        if outcome.fate in (Fate.LANDED, Fate.LANDED_BEFORE):
            self._failures_in_a_row = 0
            self._untidy_landings += len(outcome.windows)
            self._owed.difference_update(outcome.windows)
        else:
            self._is_broken_off = True
            self._failures_in_a_row += outcome.fate is Fate.FAILED
