"""Running or planning a selection of models, for the command line, the terminal screen and Airflow."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from bollhav.backend.base import Backend
from bollhav.engine.bodies import body_for
from bollhav.engine.context import RunContext
from bollhav.engine.lifecycle import run_model
from bollhav.engine.report import Failure, RunReport
from bollhav.engine.session import Session, held_back
from bollhav.engine.stateless import stateless_scope, unfinished_upstream, units_in
from bollhav.errors import BollhavError, DefinitionError, ModelLockedError
from bollhav.planning.run import ModelRun

RunModel = Callable[..., Any]  # a user's @model_lifecycle function of (run, data_conn, state_conn)


def execute(context: RunContext, runs: Sequence[ModelRun], user_function: RunModel | None = None) -> RunReport:
    """Runs each model in turn. One that fails does not stop the others; the report says what happened.

    `user_function` runs the models that have no `read` of their own.
    """
    own_work = getattr(user_function, "bollhav_work", None)
    if user_function and own_work is None:
        raise DefinitionError(
            f"{getattr(user_function, '__name__', user_function)} needs the @model_lifecycle decorator"
        )
    for run in runs:
        run.host = context
        with suppress(ModelLockedError):  # its holder is doing the work
            _execute_one(context, run, None if run.model.read else own_work)
    context.observer.run_finished(context.report, context.options)
    return context.report


def plan(context: RunContext, runs: Sequence[ModelRun]) -> RunReport:
    """What `execute` would do now, if every unit succeeded. It reads state and writes nothing."""
    for run in runs:
        report = context.report_of(run)
        for note in run.notes:
            context.note(run, note)
        try:
            _plan_one(context, run)
        except BollhavError as error:
            report.failures.append(Failure.of(None, error))
            context.observer.failed(report, report.failures[-1])
        context.observer.model_finished(report, replace(context.options, dry_run=True, dry_state=False))
    context.observer.run_finished(context.report, replace(context.options, dry_run=True, dry_state=False))
    return context.report


def _execute_one(context: RunContext, run: ModelRun, own_work: RunModel | None) -> None:
    state: Backend | None = None

    def connect() -> tuple[Backend, Backend | None]:
        nonlocal state
        data = context.connections.target(run.model)
        state = context.connections.state(data) if run.wants_state else None
        return data, state

    def work(session: Session) -> None:
        if own_work:
            own_work(run, session.tracker.data.conn, state and state.conn)
        elif run.model.is_table:
            body = body_for(context, run)
            for unit in session.units:
                session.execute(unit, body)

    run_model(context, run, connect, work)


def _plan_one(context: RunContext, run: ModelRun) -> None:
    report, connections = context.report_of(run), context.connections
    if held_back(context, run):
        return
    state = (connections.state() or connections.state(connections.target(run.model))) if run.wants_state else None
    if state is None:
        report.held = unfinished_upstream(context, run)
        report.applied = [] if report.held else units_in(run, stateless_scope(run))
        return

    from bollhav.engine.rehearsal import pretend_applied, rehearse

    _, report.applied = rehearse(context, run, context.store(state))
    pretend_applied(context, run, report.applied)
