"""Catching up: landing a model's windows in groups, each in one transaction, of a size that follows from their pace."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Sequence
from itertools import islice
from operator import attrgetter

from bollhav.engine.loaders import Loader, loader_for
from bollhav.engine.outcomes import Fate, Outcome
from bollhav.engine.session import Session
from bollhav.intervals import TZInterval
from bollhav.planning.windows import with_twins

FEWEST_WINDOWS = 16  # a shorter backlog is not worth it
_SECONDS = 1.0  # that a group is meant to take
_MOST_WINDOWS = 4096
_MOST_ROWS = 500_000
_GROWTH = 8  # how many times larger than the last one a group may be
_SHARES = 8  # a worker that is not alone takes at most this part of what is left


def load_all(session: Session) -> None:
    """Loads the session's windows, in groups where that is allowed and pays."""
    queue, model = deque(session.agenda.windows), session.run.model
    loader = loader_for(session.committer.host, session.run)
    is_backlog = len(queue) >= (2 if loader.takes_any_span else FEWEST_WINDOWS)
    has_own_stage = model.target.staging is not None and model.target.staging.has_a_place
    may_group = is_backlog and not (session.agenda.inputs.in_order or has_own_stage)
    most = (model.batching.together if model.batching else None) or len(queue)
    pace = _Pace(loader, most if may_group else 1)
    while queue:
        group = _next_group(session, loader, queue, pace.size(len(queue)))
        started = time.monotonic()
        if len(group) > 1:
            landed = session.load_group(sorted(group, key=attrgetter("start")), loader, _deadline(started))
            if landed is None:
                pace.has_failed(len(group), len(queue))
                continue
            if not landed.windows:
                pace.goes_alone = True
                continue
            done, rows = landed.windows, landed.rows
        else:
            done, before = group, len(session.outcomes)
            session.load(group[0], loader)
            rows = pace.after_one(session.outcomes[before:])
        pace.has_done(len(done), rows, time.monotonic() - started, len(queue) - len(done))
        loader.forget(done)
        finished = set(done)
        queue.extendleft(reversed([it for it in [queue.popleft() for _ in group] if it not in finished]))


def _deadline(started: float) -> Callable[[], bool]:
    """Returns a function that says whether a group has had its time."""
    return lambda: time.monotonic() > started + _SECONDS


def _next_group(session: Session, loader: Loader, queue: deque[TZInterval], size: int) -> list[TZInterval]:
    """Returns the first windows of the queue that follow one another, forwards or backwards, and are alike."""
    agenda, model, group = session.agenda, session.run.model, [queue[0]]
    if size == 1:
        return group
    landed, column = agenda.ledger.contents.landed, model.target.window_column
    may_have_twins = column is not None and not column.holds_instants and not loader.takes_any_span

    def must_go_alone(window: TZInterval) -> bool:
        is_suspect = window in agenda.suspects and not loader.takes_any_span
        return is_suspect or window in agenda.for_now or (may_have_twins and with_twins(model, window) != window)

    if must_go_alone(group[0]):
        return group
    has_landed = landed.overlaps(group[0])
    for window in islice(queue, 1, size):
        is_next = window.start == group[-1].end or window.end == group[-1].start
        is_alike = loader.takes_any_span or landed.overlaps(window) == has_landed
        if not (is_next and is_alike) or must_go_alone(window):
            break
        group.append(window)
    return group


class _Pace:
    """Decides how many windows the next group may have."""

    def __init__(self, loader: Loader, most: int) -> None:
        self._loader, self._most = loader, most
        self._size = most if loader.takes_any_span else 1
        self.goes_alone = False
        """Whether the next window must be tried by itself, since no group would begin with it."""
        self._has_company = False
        self._suspected_until: int | None = None  # the number of windows that are left after a group that has failed
        self._has_found_culprit = False

    def size(self, left: int) -> int:
        if self.goes_alone or not self._loader.takes_groups:
            return 1
        size = min(self._size, self._most)
        return min(size, max(2, left // _SHARES)) if self._has_company and not self._loader.takes_any_span else size

    def has_failed(self, windows: int, left: int) -> None:
        """Halves the groups, to find the window at fault."""
        if self._suspected_until is None:
            self._suspected_until, self._has_found_culprit = left - windows, False
        self._size = 1 if self._loader.takes_any_span else max(1, windows // 2)

    def after_one(self, outcomes: Sequence[Outcome]) -> int:
        """Takes note of how a window fared by itself. Returns its number of rows."""
        fates = {outcome.fate for outcome in outcomes}
        self.goes_alone = Fate.LANDED not in fates
        self._has_company |= Fate.ELSEWHERE in fates
        self._has_found_culprit |= self.goes_alone
        return sum(outcome.rows for outcome in outcomes)

    def has_done(self, windows: int, rows: int, seconds: float, left: int) -> None:
        if self._suspected_until is not None and not self._has_found_culprit:
            if left > self._suspected_until:
                return
            # Each window has landed in a smaller group or alone, so it is the way of grouping that fails.
            self._loader.takes_groups = self._loader.writes_as_one and not self._loader.takes_any_span
            self._loader.writes_as_one = False
        self._suspected_until = None
        if not self._loader.takes_any_span:
            by_time, by_rows = _SECONDS / max(seconds, 1e-6), _MOST_ROWS / max(rows, 1)
            self._size = max(1, min(int(windows * min(_GROWTH, by_time, by_rows)), _MOST_WINDOWS))
        elif not self.goes_alone:
            self._size = self._most
