"""What a run changes in a model's state before it starts on the units."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import Enum
from operator import attrgetter
from typing import NamedTuple

from bollhav.definition.dialect import digest
from bollhav.definition.model import Model
from bollhav.definition.state import StateMode
from bollhav.errors import DefinitionError, StateError
from bollhav.intervals import ALL_TIME, Grid, Spans, TZInterval
from bollhav.planning.run import ModelRun

FAILURES_IN_A_ROW = 3  # after which a model is left for the next run

ONE_UNIT = "no windows"
_FLUID = "fluid "


class Status(Enum):
    PENDING = "pending"
    RUNNING = "running"
    APPLIED = "applied"
    BLOCKED = "blocked"
    ERROR = "error"


class Row(NamedTuple):
    window: TZInterval
    status: Status
    blocked_reason: str | None = None
    applied_at: datetime | None = None
    started_at: datetime | None = None


@dataclass(frozen=True)
class Progress:
    """A model's state in brief, so that a tick need not read its history."""

    grid: str | None = None
    filled: Spans = field(default_factory=Spans)  # what its rows cover, whatever their status
    horizon: datetime | None = None  # the contract's end, or the refresh tick, at the last run
    query_digest: str | None = None
    reset_key: str | None = None  # the run that last reset it


@dataclass(frozen=True)
class Changes:
    """In this order: clear every row, reopen some, cut the open ones anew, and add rows for `fill`."""

    scope: TZInterval | None
    progress: Progress
    clear: bool = False
    reopen: TZInterval | None = None
    redo: bool = False  # `reopen` takes rows of every status, not only applied ones
    recut: bool = False
    fill: Spans = field(default_factory=Spans)


def grid_identity(model: Model) -> str:
    return f"{_FLUID * model.chunking.fluid}{model.chunking.grid}" if model.chunking else ONE_UNIT


def changes_for(run: ModelRun, before: Progress, *, foreign: bool = False) -> Changes:
    """`foreign` says that another program has written the state since we did, so its rows may be off the grid."""
    model, hull = run.model, before.filled.hull
    key = run.options.run_key or str(run.run_id)
    redo = run.redoes(stateful=True) and before.reset_key != key
    clear = redo and run.state_mode(stateful=True) is StateMode.TORCH
    if hull and not clear:
        _refuse_another_grid(model, before.grid, hull)
    first = hull.start if hull and hull != ALL_TIME else None
    if first and run.calendar and model.chunking and not model.chunking.fluid and clear:
        first = run.calendar.grid.floor(first)
    scope = run.scope(stateful=True, first_recorded=first)
    kept = Progress() if clear else before
    after = replace(before, grid=grid_identity(model), reset_key=key if redo else before.reset_key)
    reopen = scope if redo else None

    if model.is_view:
        after = replace(after, query_digest=digest(run.resolve_query()))
        if after.query_digest != before.query_digest:
            reopen = ALL_TIME if run.calendar is None else run.calendar.latest()
            scope = Spans([scope, reopen]).hull
    elif before.query_digest:  # it was a view, which loaded nothing
        after, reopen = replace(after, query_digest=None), ALL_TIME
    if run.calendar is None:
        if model.state and model.state.refresh:
            after = replace(
                after, horizon=max(Grid(model.state.refresh).floor(run.now), before.horizon or ALL_TIME.start)
            )
            reopen = ALL_TIME if after.horizon != before.horizon else reopen
    else:
        after = replace(after, horizon=_horizon(run, kept))
        if scope and not run.options.backfill:
            scope = run.calendar.looking_back(scope) if run.calendar.begin or not first else _from(first, run, scope)
        if scope and (late := _late_data(run, scope, kept)):
            reopen = Spans([reopen, late]).hull
        if model.target.starts_afresh:
            refuse_partial_rebuild(run, scope, first)

    fill = Spans([scope]) - kept.filled
    fluid_bounds = bool(model.chunking and model.chunking.fluid and run.options.backfill)
    recut = run.calendar is not None and (foreign or redo or fluid_bounds or before.grid != after.grid)
    return Changes(scope, replace(after, filled=kept.filled | fill), clear, reopen, redo, recut and not clear, fill)


def _horizon(run: ModelRun, before: Progress) -> datetime:
    assert run.calendar
    closed = run.model.contract and run.model.contract.end
    # Workers plan at slightly different times, and the one that is behind must not move it back.
    return run.calendar.horizon if closed else max(run.calendar.horizon, before.horizon or ALL_TIME.start)


def _from(first: datetime, run: ModelRun, scope: TZInterval) -> TZInterval:
    """With no contract begin, lookback stops at the first window ever recorded, or it would creep into the past."""
    assert run.calendar
    return TZInterval(min(scope.start, max(first, run.calendar.looking_back(scope).start)), scope.end)


def _late_data(run: ModelRun, scope: TZInterval, before: Progress) -> TZInterval | None:
    """The windows that lookback owes once more because new ones have completed."""
    assert run.calendar
    hull = before.filled.hull
    if hull is None or scope.end <= hull.end or (run.options.backfill and scope.end < run.calendar.horizon):
        return None
    return TZInterval.between(run.calendar.looking_back(TZInterval(hull.end, scope.end)).start, hull.end)


def refuse_partial_rebuild(run: ModelRun, scope: TZInterval | None, first_recorded: datetime | None = None) -> None:
    assert run.calendar
    if scope and scope != run.calendar.whole_contract(first_recorded):
        raise DefinitionError(
            f"{run.model.name}: truncate_table and recreate_table would drop the windows outside {scope}; "
            "run the whole contract with 'r:' in the tags"
        )


def _refuse_another_grid(model: Model, recorded: str | None, rows: TZInterval) -> None:
    mine, chunking = grid_identity(model), model.chunking
    zone_is_unknown = " in " not in (recorded or "") and rows != ALL_TIME
    if zone_is_unknown and chunking and not chunking.fluid:
        widened = chunking.grid.widen(rows)
        if widened.start != rows.start and widened.end != rows.end:
            raise StateError(
                f"{model.name}: its state, {rows}, is not cut as '{mine}'; the PyPI bollhav cuts in the zone of the "
                "contract's begin, so give TimeChunking that zone as its tz"
            )
    if recorded in (None, mine) or (mine.startswith(_FLUID) and recorded != ONE_UNIT):
        return
    if recorded != mine.partition(" in ")[0]:  # another program records the cron alone
        raise StateError(
            f"{model.name}: its state is cut as '{recorded}', but this run cuts '{mine}'. Two grids never mix: "
            "start over with STATE_MODE=torch, or fork with a SCHEMA_SUFFIX"
        )


def cut_anew(run: ModelRun, scope: TZInterval | None, open_rows: Iterable[Row], applied: Spans) -> set[TZInterval]:
    """The units that the open rows become on this run's grid. Rows in flight are not among them."""
    assert run.calendar and run.model.chunking
    spans = Spans(row.window for row in open_rows) - applied
    outside = spans - Spans([scope]) if run.model.chunking.fluid else Spans()
    return {unit for span in (*outside, *(spans - outside)) for unit in run.calendar.grid.cut(span)}


def in_running_order(rows: Sequence[Row], one_by_one: bool) -> list[TZInterval]:
    """Oldest first, except that windows which keep failing, or killed their worker, must not starve the rest."""
    many_errors = sum(row.status is Status.ERROR for row in rows) >= FAILURES_IN_A_ROW
    go_last = () if one_by_one else (Status.RUNNING, Status.ERROR) if many_errors else (Status.RUNNING,)
    first = sorted((row.window for row in rows if row.status not in go_last), key=attrgetter("start"))
    last = sorted((row.started_at or ALL_TIME.start, row.window) for row in rows if row.status in go_last)
    return first + [window for _, window in last]
