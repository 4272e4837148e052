"""Which of a model's windows are owed again because what they read has changed.

Each input's ledger lists its changes, and the model's own ledger says how far it has taken those in. So it holds with
state and without, and an idle look costs the same however long the history is.
"""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime

from bollhav.definition.dialect import digest
from bollhav.engine.inputs import Input, Inputs
from bollhav.engine.site import Site
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.intervals.interval import from_micros, to_micros
from bollhav.planning.reach import Reach, reach_in_query
from bollhav.planning.reads import EXISTS, WHOLE, Read, reading
from bollhav.planning.run import ModelRun
from bollhav.writing.ledger import ON_TRUST, Contents, Entry, Kind, Ledger, column_key
from bollhav.writing.renaming import MOVED

News = tuple[Spans, Entry | None]  # what is owed again, and the entry that says how far the input has been followed


def followed(run: ModelRun, inputs: Inputs) -> list[tuple[Read, Input]]:
    """Returns the inputs whose changes the model follows. A view is not among them, as its tables are."""
    if run.model.follow_upstream is False:
        return []
    tables = [(read, it) for read, it in inputs.all if it.node and not it.node.is_view]
    return [(read, it) for read, it in tables if read.contract is not EXISTS and not read.on_itself]


def cursors_of_renamed(inputs: Sequence[tuple[Read, Input]], own: Contents) -> list[Entry]:
    """Returns the entries that say how far each renamed input has been followed, under its new name."""
    entries = []
    for read, it in inputs:
        former = it.model.former_target if it.model else None
        cursor = own.newest(Kind.FOLLOWED, digest(former.declared_name)) if former else None
        if cursor and not own.newest(Kind.FOLLOWED, digest(read.upstream)):
            entries.append(cursor._replace(load=digest(read.upstream)))
    return entries


def news(run: ModelRun, site: Site, read: Read, it: Input, own: Contents) -> News:
    """Returns what has changed in one input since the model last looked."""
    if it.ledger is None:
        return Spans(), None
    cursor = own.newest(Kind.FOLLOWED, digest(read.upstream))
    if run.calendar and it.windowed:
        return _changed_windows(run, read, it, it.ledger, cursor, own.newest(Kind.DEFINED))
    landing = it.ledger.contents.newest(Kind.LANDED)
    if landing is None or (cursor and cursor.seen >= landing.number):
        return Spans(), None
    owed = None
    if run.calendar is None:
        owed = ALL_TIME if cursor or landing.load != ON_TRUST else None
    elif cursor and (run.model.follow_upstream or read.by or _is_cut_by_time(run, read, it)):
        owed = ALL_TIME
    elif cursor and _is_refreshed(run, site, it):
        # It is a dimension. Only windows that ended after it was last read may lack rows that it has now.
        owed = TZInterval.between(cursor.as_of, landing.as_of)
    known_until = max(landing.as_of, cursor.as_of) if cursor else landing.as_of
    return Spans([owed]), Entry(Kind.FOLLOWED, load=digest(read.upstream), seen=landing.number, as_of=known_until)


def as_of(run: ModelRun, site: Site, inputs: Inputs) -> datetime:
    """Returns the time up to which a whole table that is built now knows the world: no further than its inputs do."""
    times = [run.now]
    for read, it in followed(run, inputs):
        contents = it.ledger.contents if it.ledger else Contents()
        landing, hull = contents.newest(Kind.LANDED), contents.landed.hull
        if landing and not it.windowed and _is_refreshed(run, site, it):
            times.append(landing.as_of)
        elif hull and it.windowed and hull.end < read.lifetime.end:
            times.append(hull.end)
    return min(times)


def _changed_windows(
    run: ModelRun, read: Read, it: Input, ledger: Ledger, cursor: Entry | None, defined: Entry | None
) -> News:
    """The cursor's `as_of` is the input's first hole. Its `rows` is the input's end, if the model looks ahead.

    That spares all other models the parsing of their query each time that an input gains a window.
    """
    contents, seen = ledger.contents, cursor.seen if cursor else 0
    is_new_definition = cursor is None or (defined is not None and defined.number > cursor.number)
    if contents.number <= seen and not is_new_definition:
        return Spans(), None
    changes = ledger.changes_after(seen)
    old_hole, hole = cursor.as_of if cursor else ALL_TIME.end, _first_hole(read, contents)
    old_end = from_micros(cursor.rows) if cursor and cursor.rows else None
    end = contents.landed.hull.end if contents.landed.hull else read.lifetime.start
    gained = TZInterval.between(old_end, end) if old_end else None
    if not (changes or gained or is_new_definition) and hole == old_hole:
        return Spans(), None
    if not changes and _has_moved(ledger):
        return Spans(), None  # its changes went with it, and the code that knows its new name must still find them
    reached = reach(run, read, it) if changes or old_end or is_new_definition or hole > old_hole else Reach()
    keys = None if reached.columns is None else set(map(column_key, reached.columns))
    spans = [change.span for change in changes if not change.load or keys is None or change.load in keys]
    if reached.looks_ahead:
        spans += Spans([gained, TZInterval.between(old_hole, min(hole, end))])
    owed = [reading(read, reached.of(span)) for span in spans]
    # Such windows may have run while the input had a hole, since their gate does not ask for all that they read.
    if (reached.later_windows or reached.all_windows) and hole > old_hole:
        owed.append(TZInterval(old_hole, ALL_TIME.end))
    known_end = to_micros(end) if reached.looks_ahead else 0
    moved = Entry(Kind.FOLLOWED, load=digest(read.upstream), seen=contents.number, as_of=hole, rows=known_end)
    return Spans(owed), moved


def _has_moved(ledger: Ledger) -> bool:
    """Returns whether newer code has renamed the input, also since its ledger was read."""
    defined = ledger.read().newest(Kind.DEFINED)
    return defined is not None and defined.load == MOVED


def reach(run: ModelRun, read: Read, it: Input) -> Reach:
    """Returns which windows a changed row of a windowed input reaches."""
    if read.contract is WHOLE:
        return Reach(all_windows=True)
    shown = _shown_by_query(run, read, it)
    if read.by:  # the user's word counts, but the query may show that it reaches further
        return (shown or Reach())._replace(columns=frozenset([read.by]), all_windows=False, looks_ahead=False)
    if shown and shown.is_lookup and run.model.follow_upstream:
        return Reach(all_windows=True)
    column = it.model.target.window_column if it.model else None
    return shown or Reach(frozenset([column.name]) if column else None)


def _shown_by_query(run: ModelRun, read: Read, it: Input) -> Reach | None:
    own = set(map(str.lower, it.column_names()))
    others = [model for _, model in run.graph.inputs(run.model) if model.name != read.upstream] if run.graph else []
    of_others = {column.name.lower() for model in others for column in model.target.columns}

    def may_have(column: str) -> bool:
        return column in own if own else column not in of_others

    schema = it.model.target.table.schema if it.model else None
    return reach_in_query(run, read, schema and schema.lower(), may_have, windowed=it.windowed)


def _first_hole(read: Read, contents: Contents) -> datetime:
    """Returns where the input first lacks a window that the reader may have run without, or the end of time."""
    held, may_run_ahead = contents.landed | contents.inherited, read.contract is WHOLE
    if held.hull is None:
        return read.lifetime.start if may_run_ahead else ALL_TIME.end
    hole = held.unbroken_from(held.hull.start if read.lifetime.start == ALL_TIME.start else read.lifetime.start)
    return hole if may_run_ahead or hole < held.hull.end else ALL_TIME.end


def _is_cut_by_time(run: ModelRun, read: Read, it: Input) -> bool:
    """Returns whether the query takes a window's rows from a table with no windows, which is then no dimension."""
    shown = _shown_by_query(run, read, it)
    return shown is not None and not shown.is_lookup


def _is_refreshed(run: ModelRun, site: Site, it: Input) -> bool:
    """Returns whether a table with no windows is loaded again in the normal course, unlike a seed."""
    if it.model is None or it.model.state is None or not site.stateful:
        return True
    return bool(it.model.state.refresh or (run.graph and run.graph.upstreams[it.model.name]))
