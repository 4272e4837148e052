"""What a run changes in a model's state before it starts on the windows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import Enum
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

from bollhav.definition.dialect import digest
from bollhav.definition.model import Model
from bollhav.definition.state import StateMode
from bollhav.errors import StateError
from bollhav.intervals import ALL_TIME, Spans, TZInterval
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


NOT_IN_FLIGHT = (Status.PENDING, Status.BLOCKED, Status.ERROR)  # owed, and with no worker on it


class Row(NamedTuple):
    window: TZInterval
    status: Status
    blocked_reason: str | None = None
    applied_at: datetime | None = None
    started_at: datetime | None = None
    run_id: UUID | None = None


@dataclass(frozen=True)
class Progress:
    """A model's state in brief, so that a tick need not read its history."""

    grid: str | None = None
    filled: Spans = field(default_factory=Spans)  # what its rows cover, whatever their status
    horizon: datetime | None = None  # how far it could be loaded at the last run
    query_digest: str | None = None  # of a view
    reset_key: str | None = None  # the run that last redid it
    trusted: Spans | None = None  # what was entered in the ledger on state's word; None until the two have met


@dataclass(frozen=True)
class Changes:
    """In this order: clear every row or reopen some, cut the open ones anew, and add rows for `fill`."""

    progress: Progress
    clear: bool
    reopen: bool
    recut: bool
    fill: Spans


def grid_identity(model: Model) -> str:
    if model.chunking is None:
        return ONE_UNIT
    return f"{_FLUID}{model.chunking.grid}" if model.chunking.fluid else str(model.chunking.grid)


def changes_for(run: ModelRun, before: Progress, wanted: Spans, *, foreign: bool) -> Changes:
    """Returns what gives each `wanted` window a row. `foreign` says that another program has written rows since."""
    model = run.model
    redo = run.redoes(stateful=True) and before.reset_key != run.key
    clear = redo and run.state_mode(stateful=True) is StateMode.TORCH
    kept = Progress() if clear else before
    fill = wanted - kept.filled
    after = replace(
        before,
        grid=grid_identity(model),
        filled=kept.filled | fill if fill else kept.filled,
        horizon=_horizon(run, kept),
        query_digest=query_digest(run),
        reset_key=run.key if redo else before.reset_key,
    )
    has_own_bounds = bool(model.chunking and model.chunking.fluid and run.options.backfill)
    recut = model.chunking is not None and (foreign or redo or has_own_bounds or before.grid != after.grid)
    return Changes(after, clear, redo and not clear, recut and not clear, fill)


def query_digest(run: ModelRun) -> str | None:
    return digest(run.resolve_query()) if run.model.is_view else None


def _horizon(run: ModelRun, before: Progress) -> datetime | None:
    if run.horizon is None:
        return before.horizon
    if run.model.contract and run.model.contract.end:
        return run.horizon
    # Workers plan at slightly different times, and the one that is behind must not move it back.
    return max(run.horizon, before.horizon or ALL_TIME.start)


def refuse_another_grid(run: ModelRun, before: Progress) -> None:
    """Raises if the model's rows are cut otherwise than this run would cut them, unless the run starts afresh."""
    model, recorded, rows = run.model, before.grid, before.filled.hull
    if rows is None or run.state_mode(stateful=True) is StateMode.TORCH:
        return
    _refuse_a_split_window(run, before)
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
            f"start over with {run.options.spell('state_mode', 'torch')}, "
            f"or fork with {run.options.spell('schema_suffix')}"
        )


def _refuse_a_split_window(run: ModelRun, before: Progress) -> None:
    """Raises if the contract ended inside a window and now goes on, since a total of the rest would be wrong."""
    model, former_end = run.model, before.horizon
    if model.chunking is None or model.chunking.fluid or model.mirror or before.grid != grid_identity(model):
        return
    if former_end is None or model.chunking.grid.floor(former_end) == former_end:
        return
    rows = before.filled.hull
    if rows and rows.end == former_end and run.calendar and run.calendar.horizon > former_end:
        raise StateError(
            f"{model.name}: its contract ended at {former_end}, inside a window, and that window cannot be loaded "
            f"in two parts; put the end back, or start over with {run.options.spell('state_mode', 'torch')}"
        )


def cut_anew(run: ModelRun, wanted: Spans, open_rows: Iterable[Row], applied: Spans) -> set[TZInterval]:
    """Returns the windows that the open rows become on this run's grid. Rows in flight are not among them."""
    assert run.model.chunking
    spans = Spans(row.window for row in open_rows) - applied
    outside = spans - wanted if run.model.chunking.fluid else Spans()
    return {*run.cut(outside), *run.cut(spans - outside)}


def in_running_order(rows: Sequence[Row], one_by_one: bool) -> list[TZInterval]:
    """Returns the windows oldest first. Those that keep failing, or killed their worker, go last to starve none."""
    go_last = set()
    if not one_by_one:
        go_last.add(Status.RUNNING)
        if sum(row.status is Status.ERROR for row in rows) >= FAILURES_IN_A_ROW:
            go_last.add(Status.ERROR)
    first = sorted((row.window for row in rows if row.status not in go_last), key=attrgetter("start"))
    last = sorted((row.started_at or ALL_TIME.start, row.window) for row in rows if row.status in go_last)
    return first + [window for _, window in last]
