"""An APPEND table may hold rows that this state knows nothing of. They must not be loaded again by accident."""

from bollhav.definition.state import StateMode
from bollhav.errors import DefinitionError, StateError
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.run import ModelRun
from bollhav.values.types import LiveColumn
from bollhav.writing.backend import Backend
from bollhav.writing.partition import Partition
from bollhav.writing.receipts import APPLIED, LANDED, Receipts


def already_there(data: Backend, receipts: Receipts, run: ModelRun, fill: Spans, state_is_new: bool) -> Spans:
    """What earlier runs have appended, of the time that state is about to add rows for."""
    model, hull = run.model, fill.hull
    assert run.calendar and hull
    landed = receipts.landed(hull, (LANDED, APPLIED) if state_is_new else (LANDED,))
    landed -= Spans([ALL_TIME]) - fill
    for span in landed:
        if (cells := run.calendar.grid.widen(span)) != span:
            raise StateError(
                f"{model.name}: {span} has landed, which is not whole windows; "
                f"load the rest of {cells} with STATE_DISABLED and those bounds first"
            )
    # With no time column there is no telling which rows are which, so any receipt has to answer for them all.
    unexplained = fill - landed if model.target.partition_column or not landed else Spans()
    if state_is_new and any(_has_rows(data, run, span) for span in unexplained):
        raise StateError(
            f"{model.name}: its state is new, but {model.target.table} has rows already, which APPEND would double; "
            "say what is loaded with STATE_MARK_APPLIED and bounds, or load it all the same with STATE_MODE=torch"
        )
    return landed


def refuse_partial_torch(data: Backend, run: ModelRun) -> None:
    """It would forget the windows outside its own, and the next plain run would append them again."""
    picks_window = run.options.latest or run.options.since or run.options.until or run.options.window_override
    if picks_window and run.state_mode(stateful=True) is StateMode.TORCH and _has_rows(data, run, None):
        raise DefinitionError(
            f"{run.model.name}: a torch with a window would forget what else it has appended; "
            "use bulldozer for the window, or a torch with no window"
        )


def _has_rows(data: Backend, run: ModelRun, span: TZInterval | None) -> bool:
    target, condition = run.model.target, "1 = 1"
    if span and (column := target.partition_column) and column.holds_time:
        condition = Partition(data, run.model, LiveColumn(column.name, data.value_type(column)), span).condition
    return bool(
        data.rows(f"SELECT 1 WHERE EXISTS (SELECT 1 FROM {data.dialect.table(target.table)} WHERE {condition})")
    )
