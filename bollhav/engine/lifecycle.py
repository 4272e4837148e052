"""One model's run from start to finish. The decorators and the runner both come through here."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

from bollhav.definition.dialect import Database
from bollhav.engine.connections import STATE_DSN
from bollhav.engine.context import RunContext
from bollhav.engine.report import Failure
from bollhav.engine.session import Session, held_back
from bollhav.engine.stateless import StatelessTracker, stateless_scope, unfinished_upstream, units_in
from bollhav.engine.tracker import Tracker
from bollhav.errors import DefinitionError, ModelLockedError
from bollhav.intervals import TZInterval
from bollhav.planning.run import ModelRun
from bollhav.writing.backend import Backend
from bollhav.writing.writer import UnitWriter

R = TypeVar("R")
Connect = Callable[[], tuple[Backend, Backend | None]]  # gives the target, and the state store if there is one


def run_model(
    context: RunContext, run: ModelRun, connect: Connect, work: Callable[[Session], Any], *, again: bool = False
) -> Any:
    """Sets the model up and calls `work`, which executes its units. Failures end up in the report.

    `again` is a later look in the same run, which is announced only if it did something.
    """
    report, started = context.report_of(run), time.perf_counter()
    report.blocked, report.blocked_reason, report.elsewhere, report.left, report.held = 0, None, 0, [], None
    report.waiting.clear()
    done_before = len(report.applied) + len(report.failures)
    for note in run.notes:
        context.note(run, note)
    run.intervals = ()
    try:
        if context.options.dry_run:
            report.applied += list_units(context, run)
        elif not held_back(context, run):
            with ExitStack() as stack:
                session = _session(context, run, connect, stack)
                try:
                    return _work_through(session, work)
                except Exception as error:
                    with suppress(Exception):  # state may be what failed; the report has it all the same
                        session.record(Failure.of(None, error))
    except ModelLockedError:
        report.held = "another runner holds it"
        raise
    except Exception as error:
        context.fail(run, Failure.of(None, error))
    finally:
        report.seconds += time.perf_counter() - started
        if not again or len(report.applied) + len(report.failures) > done_before:
            context.observer.model_finished(report, context.options)
    return None


def run_one_unit(
    context: RunContext,
    run: ModelRun,
    connect: Connect,
    unit: TZInterval,
    body: Callable[[UnitWriter], R],
    one_try: bool,
) -> R | None:
    """For a unit that no open session expects: outside `model_lifecycle`, or on a connection of its own."""
    if context.options.dry_run or held_back(context, run):
        return None
    with ExitStack() as stack:
        inside_model = any(name == run.model.name for name, _ in list(context.sessions))
        session = _session(context, run, connect, stack, take_model_lock=not inside_model)
        with session.opened(only=unit):
            if session.units and not session.expects(unit):
                raise DefinitionError(f"{run.model.name}: {unit} is not one of its units; take them from run.intervals")
            return session.execute(unit, session.build_view if run.model.is_view else body, one_try=one_try)


def list_units(context: RunContext, run: ModelRun) -> list[TZInterval]:
    """The units in a run's window, as far as they are known without state."""
    scope = run.window if run.wants_state and run.calendar else stateless_scope(run)
    if scope and run.calendar:
        context.observer.say(logging.INFO, f"{run.model.name}: {scope.astimezone(run.model.tz)}")
    return units_in(run, scope)


def state_store_for(context: RunContext, data: Backend, given: Backend | None = None) -> Backend | None:
    """The connection that the user passed, else STATE_DSN, else the target if that is Postgres."""
    if given is not None and given.database is not Database.POSTGRES and given.conn is not data.conn:
        raise DefinitionError("state lives in Postgres, but state_conn is a connection to another database")
    if given is not None and given.database is Database.POSTGRES:
        return given
    if STATE_DSN in context.connections:
        return context.connections.state()
    return data if data.database is Database.POSTGRES else None


def _session(
    context: RunContext, run: ModelRun, connect: Connect, stack: ExitStack, take_model_lock: bool = True
) -> Session:
    data, state = connect()
    stack.enter_context(data.borrowed())
    if not (run.wants_state and state):
        if run.wants_state:
            context.say_once(
                "there is no Postgres to keep state in, so the models run stateless; set STATE_DSN for one"
            )
        return Session(context, run, StatelessTracker(context, run, data))

    from bollhav.engine.rehearsal import DryStateTracker
    from bollhav.engine.stateful import StatefulTracker
    from bollhav.state.claims import SoleRunner

    if state.conn is not data.conn:
        stack.enter_context(state.borrowed())
    store = context.store(state)
    store.require_own_session()
    if take_model_lock and run.model.state and not run.model.state.allow_concurrent_runs:
        stack.enter_context(SoleRunner(store, run.model.name))
    tracker: Tracker = (DryStateTracker if context.options.dry_state else StatefulTracker)(context, run, data, store)
    return Session(context, run, tracker)


def _work_through(session: Session, work: Callable[[Session], Any]) -> Any:
    context, run, tracker = session.context, session.run, session.tracker
    if context.options.mark_applied:
        tracker.mark_applied()
        return None
    if type(tracker) is StatelessTracker and (reason := unfinished_upstream(context, run)):
        tracker.report.held = reason
        return None
    with session.opened():
        run.window = tracker.scope.astimezone(run.model.tz) if tracker.scope and run.calendar else None
        context.observer.model_started(tracker.report, len(session.units))
        if run.model.is_view:
            for unit in session.units:
                session.execute(unit, session.build_view)
        else:
            run.intervals = run.for_user(session.units)
        with context.targeting(tracker.data):
            return work(session)
