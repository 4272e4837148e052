"""Running or planning a selection of models, for the command line, the terminal screen and Airflow."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from bollhav.engine.bodies import body_for
from bollhav.engine.context import RunContext
from bollhav.engine.lifecycle import run_model
from bollhav.engine.report import Failure, RunReport
from bollhav.engine.session import Session, held_back
from bollhav.engine.stateless import stateless_scope, unfinished_upstream, units_in
from bollhav.errors import BollhavError, DefinitionError, ModelLockedError
from bollhav.planning.run import ModelRun
from bollhav.writing.backend import Backend

RunModel = Callable[..., Any]  # a user's @model_lifecycle function of (run, data_conn, state_conn)

_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 1.0  # seconds


def execute(
    context: RunContext, runs: Sequence[ModelRun], user_function: RunModel | None = None, *, keep_up: bool = False
) -> RunReport:
    """Runs each model in turn. One that fails does not stop the others; the report says what happened.

    `user_function` runs the models that have no `read` of their own. With `keep_up`, a worker that is blocked by
    units which other workers are running waits for them, and then takes its share of what they have unblocked.
    """
    own_work = getattr(user_function, "bollhav_work", None)
    if user_function and own_work is None:
        raise DefinitionError(
            f"{getattr(user_function, '__name__', user_function)} needs the @model_lifecycle decorator"
        )
    for run in runs:
        run.host = context
        _execute_one(context, run, own_work, again=False)
    pause = _FIRST_PAUSE
    while keep_up and (waiting := _waiting_for_other_workers(context, runs)):
        time.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE)
        for run in waiting:
            _execute_one(context, run, own_work, again=True)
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
            context.fail(run, Failure.of(None, error))
        context.observer.model_finished(report, replace(context.options, dry_run=True, dry_state=False))
    context.observer.run_finished(context.report, replace(context.options, dry_run=True, dry_state=False))
    return context.report


def _waiting_for_other_workers(context: RunContext, runs: Sequence[ModelRun]) -> list[ModelRun]:
    """The models to look at again. One that has failed here is not among them, or it would fail on every look."""
    reports = [(run, context.report_of(run)) for run in runs]
    unfinished = [(run, it) for run, it in reports if not (it.failures or it.under_curfew) and it.unfinished]
    others_at_work = any(report.elsewhere for _, report in unfinished)
    held_up = any(report.blocked or report.held for _, report in unfinished)
    return [run for run, _ in unfinished] if others_at_work and held_up and not context.reason_to_stop() else []


def _execute_one(context: RunContext, run: ModelRun, own_work: RunModel | None, *, again: bool) -> None:
    state: Backend | None = None

    def connect() -> tuple[Backend, Backend | None]:
        nonlocal state
        data = context.connections.target(run.model)
        state = context.connections.state(data) if run.wants_state else None
        return data, state

    def work(session: Session) -> None:
        if own_work and not run.model.read:
            own_work(run, session.tracker.data.conn, state and state.conn)
        elif run.model.is_table:
            body = body_for(context, run)
            for unit in session.units:
                session.execute(unit, body)

    with suppress(ModelLockedError):  # its holder is doing the work
        run_model(context, run, connect, work, again=again)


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
