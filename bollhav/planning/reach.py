"""Which of a model's windows a changed row of an input reaches, by the times in that row."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import NamedTuple

from bollhav.intervals import ALL_TIME, TZInterval
from bollhav.planning.accesses import Cut
from bollhav.planning.queries import window_use
from bollhav.planning.reads import Read
from bollhav.planning.run import ModelRun

_ZONES_APART = timedelta(hours=26)


class Reach(NamedTuple):
    columns: frozenset[str] | None = None  # those that place a row in a window; None where any of them may
    later_windows: bool = False  # a row counts in them as well
    all_windows: bool = False
    other_zone: bool = False
    looks_ahead: bool = False  # a window counts rows that come after its end

    @property
    def is_lookup(self) -> bool:
        """Whether the input's rows are found by key alone, as a dimension's are."""
        return self.columns == frozenset()

    def of(self, changed: TZInterval) -> TZInterval:
        """Returns the span whose windows count a row with a time in `changed`."""
        if self.all_windows or changed == ALL_TIME:
            return ALL_TIME
        margin = _ZONES_APART if self.other_zone else timedelta()
        start = max(changed.start, ALL_TIME.start + margin) - margin
        end = min(changed.end, ALL_TIME.end - margin) + margin
        return TZInterval(start, ALL_TIME.end if self.later_windows else end)


def reach_in_query(
    run: ModelRun, read: Read, schema: str | None, may_have: Callable[[str], bool], *, windowed: bool = True
) -> Reach | None:
    """Returns what the model's query shows of it, or None if there is no query in which the input can be found.

    `schema` is the input's, if it is known, and `may_have` says whether a column may be one of its own.
    """
    use = window_use(run)
    if use is None:
        return None
    has_own_zone = use.zones <= {str(run.model.tz)}
    table = read.upstream.rpartition(".")[2].lower()
    found = [cuts for name, cuts in use.accesses if name[1] == table and (not schema or name[0] in ("", schema))]
    if not found:
        view = (read.view or "").rpartition(".")[2].lower()
        found = [cuts for name, cuts in use.accesses if name[1] == view]
        # It is read through a view whose query is not at hand, and which may have renamed or computed the column.
        return _reach(found, has_own_zone)._replace(columns=None) if any(found) else None
    own = [[cut for cut in cuts if cut.table or may_have(cut.column)] for cuts in found]
    is_cut_unseen = windowed and not any(access.cuts for access in use.accesses)
    return _reach(own, has_own_zone) if any(own) or is_cut_unseen else Reach(frozenset())


def _reach(places: Sequence[Sequence[Cut]], has_own_zone: bool) -> Reach:
    """Takes the cuts at each place where a query reads one table."""
    columns: set[str] = set()
    later_windows = other_zone = all_windows = looks_ahead = False
    for cuts in places:
        with_end = {cut.column for cut in cuts if cut.is_upper and not cut.reaches_ahead}
        with_start = {cut.column for cut in cuts if cut.is_lower and not cut.reaches_back}
        if not with_end:
            all_windows = True
            looks_ahead |= any(cut.reaches_ahead or cut.is_lower for cut in cuts)
        columns |= with_end & with_start or with_end
        later_windows |= not with_end & with_start
        other_zone |= any(cut.in_other_zone for cut in cuts)
    if all_windows:
        return Reach(all_windows=True, looks_ahead=looks_ahead)
    return Reach(frozenset(columns), later_windows, other_zone=other_zone, looks_ahead=other_zone and not has_own_zone)
