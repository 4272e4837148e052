"""The tables from which a run cannot go on without losing rows."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bollhav.definition.state import StateMode
from bollhav.errors import DefinitionError, StateError, TargetError
from bollhav.intervals import ALL_TIME, Spans
from bollhav.planning.run import ModelRun
from bollhav.writing.backend import Backend, LiveTable
from bollhav.writing.tables import describe_target

if TYPE_CHECKING:
    from bollhav.state.schedule import Schedule


def refuse_another_shape(run: ModelRun, live: LiveTable, landed: Spans, *, stateful: bool) -> None:
    """Refuses a model that has become a view, or lost its batching, over the table that it has loaded."""
    model = run.model
    if model.is_view and not live.is_view:
        raise TargetError(f"{model.name}: {model.target.table} is a table in the database; drop it to make the view")
    has_windows = bool(landed) and not landed.covers(ALL_TIME)
    starts_over = model.target.starts_afresh or run.state_mode(stateful) is StateMode.TORCH
    if model.rebuilds and has_windows and not starts_over:
        raise DefinitionError(
            f"{model.name}: with no batching it would replace the windows that it has loaded; "
            "give it its batching back, or say truncate_table=True"
        )


def look_for_lost_table(run: ModelRun, data: Backend, schedule: Schedule) -> LiveTable | None:
    """Looks again for a table that was not there. It refuses the run if it is gone while state calls it loaded."""
    model = run.model
    was_a_table = model.is_table and model.target.database and not schedule.progress.query_digest
    is_meant = run.state_mode(stateful=True) is StateMode.TORCH or run.options.mark_applied
    if is_meant or not (was_a_table and schedule.has_applied):
        return None
    # Another worker may have created the table and applied a window since the first look.
    if live := describe_target(data, model.target):
        return live
    raise StateError(
        f"{model.name}: state says that it is loaded, but {model.target.table} is gone; "
        f"restore the table, or load it anew with {run.options.spell('state_mode', 'torch')}"
    )
