"""The span of time that a run's options pick for one model."""

from datetime import datetime

from bollhav.definition.state import StateMode
from bollhav.errors import DefinitionError
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.run import ModelRun


def scope_of(run: ModelRun, in_state: Spans, landed: Spans, *, stateful: bool) -> TZInterval | None:
    """Returns the span. What is `in_state` or has `landed` says where a model with no contract begin starts."""
    calendar = run.calendar
    if calendar is None:
        return ALL_TIME
    first = _first_instant(in_state, landed)
    if first and (not in_state or run.state_mode(stateful=True) is StateMode.TORCH):
        first = calendar.widen(TZInterval(first, ALL_TIME.end)).start
    scope = run.scope(stateful=True, first_recorded=first) if stateful else run.stateless_scope()
    if scope and stateful and not run.options.backfill:
        # With no contract begin, lookback stops at the first window, or it would creep into the past.
        limit = ALL_TIME.start if calendar.begin or not first else first
        scope = TZInterval(min(scope.start, max(limit, calendar.looking_back(scope).start)), scope.end)
    if run.model.target.starts_afresh and scope and scope != calendar.whole_contract(first):
        raise DefinitionError(
            f"{run.model.name}: truncate_table and recreate_table would drop the windows outside {scope}; "
            "run the whole contract with 'r:' in the tags"
        )
    return scope


def _first_instant(*known: Spans) -> datetime | None:
    starts = [spans.hull.start for spans in known if spans.hull]
    return min((start for start in starts if start != ALL_TIME.start), default=None)
