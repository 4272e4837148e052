"""Which of a model's windows are owed again because what they read has changed.

Each input's ledger lists its changes, and the model's own ledger says how far it has taken those in. So it holds with
state and without, and an idle look costs the same however long the history is.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from bollhav.engine.inputs import Input
from bollhav.engine.site import Site
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.queries import Cut, window_use
from bollhav.planning.reads import ENCAPSULATE, EXACT, EXISTS, THROUGH, reading
from bollhav.planning.run import ModelRun
from bollhav.writing.ledger import ON_TRUST, Contents, Entry, Kind, Ledger, column_key

News = tuple[Spans, Entry | None]  # what is owed again, and the entry that says how far the input has been followed


def followed(run: ModelRun, inputs: Iterable[Input]) -> list[Input]:
    """Returns the inputs whose changes the model follows. A view is not among them, as its tables are."""
    if run.model.follow_upstream is False:
        return []
    tables = [it for it in inputs if not (it.model.is_view if it.model else it.entry and it.entry.is_view)]
    return [it for it in tables if it.read.contract is not EXISTS and not it.read.on_itself]


def news(run: ModelRun, site: Site, it: Input, own: Contents) -> News:
    """Returns what has changed in one input since the model last looked."""
    if it.ledger is None:
        return Spans(), None
    cursor = own.newest(Kind.FOLLOWED, it.key)
    if run.calendar and it.windowed:
        return _changed_windows(run, it, it.ledger, cursor)
    landing = it.ledger.contents.newest(Kind.LANDED)
    if landing is None or (cursor and cursor.seen >= landing.number):
        return Spans(), None
    moved = Entry(
        Kind.FOLLOWED,
        load=it.key,
        seen=landing.number,
        as_of=max(landing.as_of, cursor.as_of if cursor else ALL_TIME.start),
    )
    if run.calendar is None:
        return Spans([ALL_TIME] if cursor or landing.load != ON_TRUST else []), moved
    if cursor is None:
        return Spans(), moved
    if run.model.follow_upstream or it.read.by or _is_cut_by_time(run, it):
        return Spans([ALL_TIME]), moved
    # It is a dimension. Only windows that ended after it was last read may lack rows that it has now.
    return Spans([TZInterval.between(cursor.as_of, landing.as_of)] if _is_refreshed(run, site, it) else []), moved


def as_of(run: ModelRun, site: Site, inputs: Sequence[Input]) -> datetime:
    """Returns the time up to which a whole table that is built now knows the world: no further than its inputs do."""
    times = [run.now]
    for it in inputs:
        contents = it.ledger.contents if it.ledger else Contents()
        landing, hull = contents.newest(Kind.LANDED), contents.landed.hull
        if landing and not it.windowed and _is_refreshed(run, site, it):
            times.append(landing.as_of)
        elif hull and it.windowed and hull.end < it.read.lifetime.end:
            times.append(hull.end)
    return min(times)


def _changed_windows(run: ModelRun, it: Input, ledger: Ledger, cursor: Entry | None) -> News:
    contents, seen = ledger.contents, cursor.seen if cursor else 0
    if contents.number <= seen:
        return Spans(), None
    changes = ledger.changes_after(seen)
    # A gate waits only for a window's own span, so a query that reaches further back may have met a hole.
    old_hole, hole = cursor.as_of if cursor else ALL_TIME.end, _first_hole(it, contents)
    if not changes and hole == old_hole:
        return Spans(), None
    cuts = _cuts(run, it) if changes or hole > old_hole else []
    reaches_back = any(cut.reaches_back for cut in cuts) or (bool(cuts) and not any(cut.is_lower for cut in cuts))
    read = replace(it.read, contract=THROUGH) if reaches_back and it.read.contract in (EXACT, ENCAPSULATE) else it.read
    columns = {column_key(name) for name in ([it.read.by] if it.read.by else [cut.column for cut in cuts])}
    is_renamed = it.read.view is not None and not columns and _has_time_condition(run, it)
    spans = [change.span for change in changes if not change.load or change.load in columns or is_renamed]
    if reaches_back and hole > old_hole:
        spans.append(TZInterval(old_hole, hole))
    return Spans(reading(read, span) for span in spans), Entry(
        Kind.FOLLOWED, load=it.key, seen=contents.number, as_of=hole
    )


def _first_hole(it: Input, contents: Contents) -> datetime:
    """Returns where the input first lacks a window although it has later ones, or the end of time."""
    held = contents.landed | contents.inherited
    if held.hull is None:
        return ALL_TIME.end
    begin = it.read.lifetime.start
    hole = held.unbroken_from(held.hull.start if begin == ALL_TIME.start else begin)
    return hole if hole < held.hull.end else ALL_TIME.end


def _cuts(run: ModelRun, it: Input) -> list[Cut]:
    """Returns the query's comparisons of this input's columns with the window."""
    use = window_use(run)
    if use is None:
        return []
    if it.model:
        columns = {column.name.lower() for column in it.model.target.columns}
    else:
        columns = {
            column["name"].lower()
            for column in (it.entry.description.metadata.get("columns") or () if it.entry else ())
        }
    name = (it.read.view or it.read.upstream).rpartition(".")[2]
    return [cut for cut in use.cuts_of(name) if cut.column in columns or not columns]


def _is_cut_by_time(run: ModelRun, it: Input) -> bool:
    """Returns whether the query takes a window's rows from a table with no windows, which is then no dimension."""
    windowed = [model for _, model in run.graph.inputs(run.model) if model.batching] if run.graph else []
    of_others = {column.name.lower() for model in windowed for column in model.target.columns}
    return any(cut.is_lower and (cut.table or cut.column not in of_others) for cut in _cuts(run, it))


def _has_time_condition(run: ModelRun, it: Input) -> bool:
    use = window_use(run)
    return bool(use and it.read.view and use.cuts_of(it.read.view.rpartition(".")[2]))


def _is_refreshed(run: ModelRun, site: Site, it: Input) -> bool:
    """Returns whether a table with no windows is loaded again in the normal course, unlike a seed."""
    if it.model is None or it.model.state is None or not site.stateful:
        return True
    return bool(it.model.state.refresh or (run.graph and run.graph.upstreams[it.model.name]))
