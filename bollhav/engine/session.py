"""One model while it is open: it hands each window to a connection, and stops when it should."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from typing import Any

from bollhav.engine.agenda import Agenda
from bollhav.engine.outcomes import Fate, Outcome
from bollhav.engine.site import connected
from bollhav.engine.transaction import Body, Committer
from bollhav.intervals import TZInterval
from bollhav.planning.owed import FAILURES_IN_A_ROW

_TIDY_EVERY = 200  # landings


class Session:
    def __init__(self, agenda: Agenda) -> None:
        self.agenda, self.context, self.run = agenda, agenda.context, agenda.run
        self.committer = Committer(agenda, agenda.site)
        self.committer.host.session = self
        self.outcomes: list[Outcome] = []
        self._owed = set(agenda.windows)
        self._newest = max(agenda.windows, default=None)
        self._untidy_landings = self._failures_in_a_row = 0
        self._is_broken_off = False  # a window has not landed, and the later ones read it

    def expects(self, window: TZInterval) -> bool:
        return window in self._owed

    def load(self, windows: Sequence[TZInterval], body: Body, *, one_try: bool = False) -> Any:
        """Loads windows in one transaction, if they may start. Returns what the body last returned."""
        return self._load_with(self.committer, windows, body, one_try)

    def load_on(self, data_conn: Any, state_conn: Any, window: TZInterval, body: Body, *, one_try: bool) -> Any:
        """Does the same on the connections that the user passes, which may be a thread's own."""
        if data_conn is self.committer.data.conn:
            return self.load([window], body, one_try=one_try)
        store, data = self.agenda.site.store, self.context.connections.adopt(data_conn)
        if state_conn is None and store and not store.backend.same_database(data):
            state_conn = store.backend.conn
        with (
            connected(self.context, self.run, data_conn, state_conn) as site,
            closing(Committer(self.agenda, site)) as own,
        ):
            return self._load_with(own, [window], body, one_try)

    def close(self) -> None:
        self.committer.close()
        self._tidy(self.committer)

    def _tidy(self, committer: Committer) -> None:
        landings, self._untidy_landings = self._untidy_landings, 0
        committer.tidy(landings)

    def _load_with(self, committer: Committer, windows: Sequence[TZInterval], body: Body, one_try: bool) -> Any:
        with committer.busy:
            if hindrance := self._hindrance(committer, windows):
                outcomes, result = [self.agenda.left(hindrance, windows)], None
            else:
                outcomes, result = committer.land(windows, body, one_try=one_try)
            for outcome in outcomes:
                self._take_note(outcome)
            if self._untidy_landings >= _TIDY_EVERY:
                self._tidy(committer)
        for window in windows:
            self.context.observer.unit_finished(self.context.report_of(self.run), window)
        return result

    def _hindrance(self, committer: Committer, windows: Sequence[TZInterval]) -> Outcome | None:
        # The newest window still gets its turn, so that old ones which always fail do not hold it up.
        if self._failures_in_a_row >= FAILURES_IN_A_ROW and self._newest not in windows:
            return Outcome(Fate.LEFT, reason=f"{FAILURES_IN_A_ROW} units failed in a row")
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
