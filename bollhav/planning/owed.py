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
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.run import ModelRun

FAILURES_IN_A_ROW = 3  # after which a model is left for the next run

ONE_UNIT = "no windows"
FLUID = "fluid "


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
    """Returns the words by which state records how the model's windows are cut."""
    if model.chunking is None:
        return ONE_UNIT
    return f"{FLUID}{model.chunking.grid}" if model.chunking.fluid else str(model.chunking.grid)


def changes_for(run: ModelRun, before: Progress, wanted: Spans, *, foreign: bool) -> Changes:
    """Returns what gives each `wanted` window a row. `foreign` says that another program has written rows since."""
    model = run.model
    # Workers that share a run each come here, and only the first of them may start the redo.
    starts_redo = run.redoes(stateful=True) and before.reset_key != run.key
    clear = starts_redo and run.state_mode(stateful=True) is StateMode.TORCH
    kept = Progress() if clear else before
    fill = wanted - kept.filled
    after = replace(
        before,
        grid=grid_identity(model),
        filled=kept.filled | fill if fill else kept.filled,
        horizon=_horizon(run, kept),
        query_digest=query_digest(run),
        reset_key=run.key if starts_redo else before.reset_key,
    )
    has_own_bounds = bool(model.chunking and model.chunking.fluid and run.options.backfill)
    rows_may_be_off_grid = foreign or starts_redo or has_own_bounds or before.grid != after.grid
    if clear:
        return Changes(after, clear=True, reopen=False, recut=False, fill=fill)
    recut = model.chunking is not None and rows_may_be_off_grid
    return Changes(after, clear=False, reopen=starts_redo, recut=recut, fill=fill)


def query_digest(run: ModelRun) -> str | None:
    """Returns a digest of a view's query, by which state sees that the view must be made again."""
    return digest(run.resolve_query()) if run.model.is_view else None


def _horizon(run: ModelRun, before: Progress) -> datetime | None:
    """Returns how far the model can be loaded, as state is to record it."""
    if run.horizon is None:
        return before.horizon
    if run.model.contract and run.model.contract.end:
        return run.horizon
    # Workers plan at slightly different times, and the one that is behind must not move it back.
    return max(run.horizon, before.horizon or ALL_TIME.start)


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
