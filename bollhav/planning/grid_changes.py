"""Refusing a run that would cut a model's windows otherwise than its state has them."""

from bollhav.definition.model import Model
from bollhav.definition.state import StateMode
from bollhav.errors import StateError
from bollhav.intervals import ALL_TIME, TZInterval
from bollhav.planning.owed import FLUID, ONE_UNIT, Progress, grid_identity
from bollhav.planning.run import ModelRun

_BEFORE_THE_ZONE = " in "  # as in "@daily in Europe/Stockholm"; the PyPI bollhav records the cron alone


def refuse_another_grid(run: ModelRun, before: Progress) -> None:
    """Raises if the model's rows are cut otherwise than this run would cut them, unless the run starts afresh."""
    model, recorded, rows = run.model, before.grid, before.filled.hull
    if rows is None or run.state_mode(stateful=True) is StateMode.TORCH:
        return
    _refuse_a_split_window(run, before)
    if _BEFORE_THE_ZONE not in (recorded or ""):
        _refuse_another_zone(model, rows)
    if recorded is not None and not can_follow(recorded, grid_identity(model)):
        raise StateError(
            f"{model.name}: its state is cut as '{recorded}', but this run cuts '{grid_identity(model)}'. "
            f"Two grids never mix: start over with {run.options.spell('state_mode', 'torch')}, "
            f"or fork with {run.options.spell('schema_suffix')}"
        )


def can_follow(recorded: str, wanted: str) -> bool:
    """Returns whether windows of the `wanted` grid can be added to those of the `recorded` one."""
    if wanted.startswith(FLUID):
        return recorded != ONE_UNIT
    without_zone = wanted.partition(_BEFORE_THE_ZONE)[0]
    return recorded in (wanted, without_zone)


def _refuse_another_zone(model: Model, rows: TZInterval) -> None:
    """Raises if neither end of the rows is on the model's grid, which is all that shows a zone that is not recorded."""
    if model.chunking is None or model.chunking.fluid or rows == ALL_TIME:
        return
    widened = model.chunking.grid.widen(rows)
    if widened.start != rows.start and widened.end != rows.end:
        raise StateError(
            f"{model.name}: its state, {rows}, is not cut as '{grid_identity(model)}'; the PyPI bollhav cuts in the "
            "zone of the contract's begin, so give TimeChunking that zone as its tz"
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
