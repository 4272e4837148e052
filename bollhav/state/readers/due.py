"""When a model's windows fall due, and how long they may be owed. It goes by the library's entry alone."""

from __future__ import annotations

from datetime import datetime, timedelta
from functools import lru_cache

from bollhav.intervals import Grid, Spans, TZInterval
from bollhav.state.library import Entry

_SHORTEST, _LONGEST = timedelta(hours=1), timedelta(days=1)
_WINDOWS_ALLOWED = 3
_CURFEW_STEP = timedelta(minutes=5)
_CURFEW_CYCLE = timedelta(weeks=1)


def due_until(entry: Entry, now: datetime) -> datetime | None:
    """Returns how far a run at `now` would take a model with windows, where the library tells its grid."""
    if not entry.windowed or (grid := entry.grid) is None:
        return None
    complete = grid.floor(now - entry.settle)
    return min(complete, entry.end or complete)


def missing(entry: Entry, held: Spans, now: datetime) -> Spans:
    """Returns the due time of a model with windows that is not `held`."""
    begin = entry.begin or (held.hull.start if held.hull else None)
    end = due_until(entry, now) or (held.hull.end if held.hull else None)
    return Spans([TZInterval.between(begin, end)]) - held if begin and end else Spans()


def due_at(entry: Entry, span: TZInterval) -> datetime:
    """Returns when the first window in a span falls due."""
    return (entry.grid.after(span.start) if entry.grid else span.end) + entry.settle


def refresh_due_since(entry: Entry, loaded: datetime, now: datetime) -> datetime | None:
    """Returns the first tick of a model's `refresh` after it was loaded, if that has come."""
    if entry.grid is None or entry.windowed:
        return None
    tick = entry.grid.after(loaded)
    return tick if tick <= now else None


def allowance(entry: Entry, now: datetime) -> timedelta:
    """Returns how long one of the model's windows may be owed."""
    return entry.late_after or _allowance_on(entry.grid, now)


@lru_cache(maxsize=256)
def _allowance_on(grid: Grid | None, now: datetime) -> timedelta:
    if grid is None:
        return _SHORTEST
    end = grid.floor(now)
    return min(max(end - grid.back(end, _WINDOWS_ALLOWED), _SHORTEST), _LONGEST)


def late_from(entry: Entry, owed_since: datetime, now: datetime) -> datetime | None:
    """Returns when a window that has been owed since then became late, or None if it is not. Curfews do not count."""
    left, curfew = allowance(entry, now), entry.curfew
    moment = last_free = owed_since
    if curfew is None:
        moment += left
    while curfew and left > timedelta() and moment < now and moment - last_free <= _CURFEW_CYCLE:
        if not curfew.blocks(moment):
            left, last_free = left - _CURFEW_STEP, moment
        moment += _CURFEW_STEP
    return moment if moment < now else None
