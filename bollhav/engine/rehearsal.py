"""Planning: what a run would do now. It sets each model up as a run does, on ledgers that only pretend to write."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bollhav.definition.state import StateMode
from bollhav.engine.agenda import Agenda
from bollhav.engine.changes import Superseded
from bollhav.engine.context import RunContext
from bollhav.engine.edit_report import report_edit
from bollhav.engine.observer import Observer
from bollhav.engine.outcomes import Failure, Fate, Outcome
from bollhav.engine.report import RunReport
from bollhav.engine.shapes import check_query
from bollhav.engine.site import connected
from bollhav.engine.turn import hindrance_to
from bollhav.intervals import Spans
from bollhav.planning.run import ModelRun
from bollhav.values.types import LiveColumn
from bollhav.writing.ledger import Entry, Kind


def plan(context: RunContext, runs: Sequence[ModelRun], data_conn: Any = None, state_conn: Any = None) -> RunReport:
    """Reports what `execute` would do now, if every window succeeded. It reads what it can, and writes nothing."""
    options = replace(context.options, dry_run=True, dry_state=False)
    for run in runs:
        for note in run.notes:
            context.note(run, note)
        try:
            outcomes = _plan_one(context, run, data_conn, state_conn)
        except Superseded as why:
            outcomes = [Outcome(Fate.LEFT, reason=f"{why}, and this one is the one that they replaced")]
        except Exception as error:
            outcomes = [Outcome.failed(Failure.of(None, error, run))]
        for outcome in outcomes:
            context.record(run, outcome)
        context.observer.model_finished(context.report_of(run), options)
    context.observer.run_finished(context.report, options)
    return context.report


def refuses_redo(context: RunContext, runs: Sequence[ModelRun]) -> bool:
    """Plans a redo of several models first. If one of them would refuse it, reports that and returns True."""
    is_redo = context.options.state_mode not in (None, StateMode.DISCOVER) or any(run.is_reload for run in runs)
    if not is_redo or len(runs) == 1:
        return False
    rehearsal = plan(RunContext(context.options, context.connections, Observer(lambda *_: None)), runs)
    if not rehearsal.failures:
        return False
    for run in runs:
        refusals = [Outcome.failed(failure) for failure in rehearsal[run.model.name].failures]
        for outcome in refusals or [
            Outcome(Fate.LEFT, reason="another model refuses the redo, so nothing was changed")
        ]:
            context.record(run, outcome)
    context.observer.run_finished(context.report, context.options)
    return True


def _plan_one(context: RunContext, run: ModelRun, data_conn: Any, state_conn: Any) -> list[Outcome]:
    if hindrance := hindrance_to(context, run, state_conn):
        return [hindrance]
    with connected(context, run, data_conn, state_conn, plans=True) as site:
        agenda = Agenda(context, run, site)
        as_of = agenda.as_of()
        report_edit(agenda)
        _plan_shape(agenda)
    spans = Spans(agenda.windows)
    agenda.ledger.suppose([Entry(Kind.LANDED, span, seen=agenda.seen, as_of=as_of) for span in spans])
    for span in spans if run.calendar and context.options.dry_run else ():
        context.observer.say(logging.INFO, f"{run.model.name}: {span.astimezone(run.model.tz)}")
    return [*agenda.outcomes, Outcome(Fate.LANDED, agenda.windows)]


def _plan_shape(agenda: Agenda) -> None:
    """Has the database check the model's query, and notes the columns that its readers would find."""
    context, run, data = agenda.context, agenda.run, agenda.site.data
    if data is None:
        return
    model = run.model
    is_checked = context.checks_queries and not run.declared_target.finds_columns
    found = check_query(context, run, data) if is_checked or (model.is_view and context.checks_queries) else None
    if model.is_view and found and agenda.changes.found:
        context.planned_shapes[model.name] = found
    elif agenda.ddl and model.target.columns:
        context.planned_shapes[model.name] = [
            LiveColumn(it.name, data.value_type(it)) for it in model.target.stored_columns
        ]
    if model.target.stored_as:
        run.adopt(model.writing(model.target.stored_at(None)))
