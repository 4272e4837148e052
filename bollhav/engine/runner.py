"""Running or planning models. The command line, Airflow and the decorators all come through here."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from typing import Any

from bollhav.definition.state import StateMode
from bollhav.engine.agenda import Agenda
from bollhav.engine.bodies import body_for, build_view
from bollhav.engine.context import Host, RunContext
from bollhav.engine.observer import Observer
from bollhav.engine.outcomes import UNFINISHED, Failure, Fate, Outcome
from bollhav.engine.report import RunReport
from bollhav.engine.session import Session
from bollhav.engine.site import Site, connected
from bollhav.engine.transaction import record_error
from bollhav.errors import DefinitionError, ModelLockedError
from bollhav.intervals import Spans, TZInterval
from bollhav.planning.run import ModelRun
from bollhav.writing.ledger import Entry, Kind

RunModel = Callable[..., Any]  # a user's @model_lifecycle function of (run, data_conn, state_conn)

_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 1.0  # seconds


def execute(
    context: RunContext, runs: Sequence[ModelRun], user_function: RunModel | None = None, *, keep_up: bool = False
) -> RunReport:
    """Runs each model in turn. One that fails does not stop the others; the report says what happened.

    `user_function` runs the models that have no `read` of their own. With `keep_up`, a worker that is blocked by
    windows which other workers are running waits for them, and then takes its share of what they have unblocked.
    """
    own_work = getattr(user_function, "bollhav_work", None)
    if user_function and own_work is None:
        name = getattr(user_function, "__name__", user_function)
        raise DefinitionError(f"{name} needs the @model_lifecycle decorator")
    if context.options.dry_run:
        return plan(context, runs)
    if refuses_redo(context, runs):
        return context.report

    def work(session: Session) -> None:
        run, site = session.run, session.agenda.site
        if own_work and not run.model.read:
            own_work(run, session.committer.data.conn, site.store.backend.conn if site.store else None)
        elif run.model.is_table:
            body = body_for(session.committer.host, run)
            for window in session.agenda.windows:
                session.load([window], body)

    def look(run: ModelRun, *, again: bool) -> list[Outcome]:
        outcomes: list[Outcome] = []
        with suppress(ModelLockedError):  # its holder is doing the work
            outcomes, _ = run_model(context, run, work, again=again)
        return outcomes

    latest = {run: look(run, again=False) for run in runs}
    pause = _FIRST_PAUSE
    while keep_up and not context.reason_to_stop() and (waiting := _waiting_for_other_workers(latest)):
        time.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE)
        latest |= {run: look(run, again=True) for run in waiting}
    context.observer.run_finished(context.report, context.options)
    return context.report


def run_model(
    context: RunContext,
    run: ModelRun,
    work: Callable[[Session], Any],
    data_conn: Any = None,
    state_conn: Any = None,
    *,
    only: TZInterval | None = None,
    again: bool = False,
) -> tuple[list[Outcome], Any]:
    """Sets the model up and calls `work`, which loads its windows. Returns their outcomes, and what `work` returned.

    With `only` it is about one window of the model. `again` is a later look in the same run.
    """
    outcomes: list[Outcome] = []
    result = None
    with _reported(context, run, quietly=again or only is not None, again=again) as record, ExitStack() as stack:
        site = None
        try:
            if only is None:
                run.intervals = ()
            if hindrance := _hindrance(context, run, state_conn):
                return record([hindrance]), None
            with context.setting_up:
                site = stack.enter_context(connected(context, run, data_conn, state_conn))
                if not (isinstance(run.host, Host) and run.host.session):  # an open session has the lock
                    _take_model_lock(run, site, stack)
                agenda = Agenda(context, run, site, only)
            outcomes += record(agenda.outcomes)
            if not run.options.mark_applied:
                session = Session(agenda)
                stack.callback(outcomes.extend, session.outcomes)
                with closing(session):
                    result = _work_through(session, work) if only is None else work(session)
        except ModelLockedError:
            record([Outcome(Fate.LEFT, reason="another runner holds it")])
            raise
        except Exception as error:
            failure = Failure.of(None, error)
            outcomes += record([Outcome.failed(failure)])
            if site:
                record_error(site, run, failure)
    return outcomes, result


def plan(context: RunContext, runs: Sequence[ModelRun], data_conn: Any = None, state_conn: Any = None) -> RunReport:
    """Reports what `execute` would do now, if every window succeeded. It reads what it can, and writes nothing."""
    options = replace(context.options, dry_run=True, dry_state=False)
    for run in runs:
        for note in run.notes:
            context.note(run, note)
        try:
            outcomes = _plan_one(context, run, data_conn, state_conn)
        except Exception as error:
            outcomes = [Outcome.failed(Failure.of(None, error))]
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
    if hindrance := _hindrance(context, run, state_conn):
        return [hindrance]
    with connected(context, run, data_conn, state_conn, plans=True) as site:
        agenda = Agenda(context, run, site)
        as_of = agenda.as_of()
    spans = Spans(agenda.windows)
    agenda.ledger.suppose([Entry(Kind.LANDED, span, seen=agenda.seen, as_of=as_of) for span in spans])
    for span in spans if run.calendar and context.options.dry_run else ():
        context.observer.say(logging.INFO, f"{run.model.name}: {span.astimezone(run.model.tz)}")
    return [*agenda.outcomes, Outcome(Fate.LANDED, agenda.windows)]


def _hindrance(context: RunContext, run: ModelRun, state_conn: Any) -> Outcome | None:
    """Returns why the model may not even be set up. It does not connect, as a curfew may be a server's downtime."""
    hindrance = context.hindrance(run)
    if hindrance is None or (run.wants_state and context.connections.may_hold_state(run.model, state_conn)):
        return hindrance
    windows = run.cut([run.stateless_scope()])
    return hindrance._replace(windows=windows, forgotten=True) if windows else Outcome(Fate.LANDED)


def _take_model_lock(run: ModelRun, site: Site, stack: ExitStack) -> None:
    if site.store and site.writes_state and run.model.state and not run.model.state.allow_concurrent_runs:
        from bollhav.state.claims import SoleRunner

        stack.enter_context(SoleRunner(site.store, run.model.name))


def _work_through(session: Session, work: Callable[[Session], Any]) -> Any:
    run, agenda = session.run, session.agenda
    span = Spans([agenda.scope, *agenda.windows]).hull
    run.window = span.astimezone(run.model.tz) if span and run.calendar else None
    session.context.observer.model_started(session.context.report_of(run), len(agenda.windows))
    if run.model.is_view:
        for window in agenda.windows:
            session.load([window], build_view)
    else:
        run.intervals = run.for_user(agenda.windows)
    outer, run.host = run.host, session.committer.host
    try:
        return work(session)
    finally:
        run.host = outer


@contextmanager
def _reported(
    context: RunContext, run: ModelRun, *, quietly: bool, again: bool
) -> Iterator[Callable[[list[Outcome]], list[Outcome]]]:
    """Yields a function that records outcomes, and tells the observer when the model is done."""
    report, started = context.report_of(run), time.perf_counter()
    if again:  # this look finds out anew what is left
        report.outcomes = [outcome for outcome in report.outcomes if outcome.fate not in UNFINISHED]
    earlier = len(report.outcomes)
    for note in run.notes:
        context.note(run, note)

    def record(outcomes: list[Outcome]) -> list[Outcome]:
        for outcome in outcomes:
            context.record(run, outcome)
        return outcomes

    try:
        yield record
    finally:
        report.seconds += time.perf_counter() - started
        has_news = again and any(it.fate in (Fate.LANDED, Fate.FAILED) for it in report.outcomes[earlier:])
        if has_news or not quietly:
            context.observer.model_finished(report, context.options)


def _waiting_for_other_workers(latest: dict[ModelRun, list[Outcome]]) -> list[ModelRun]:
    """Returns the models to look at again. One that has failed here is not among them, or it would fail each time."""
    fates = {
        run: {it.fate for it in outcomes if it.windows or it.fate is not Fate.ELSEWHERE}
        for run, outcomes in latest.items()
    }
    unfinished = {
        run: it for run, it in fates.items() if it & set(UNFINISHED) and not it & {Fate.FAILED, Fate.UNDER_CURFEW}
    }
    others_at_work = any(Fate.ELSEWHERE in it for it in unfinished.values())
    held_up = any(it & {Fate.BLOCKED, Fate.LEFT} for it in unfinished.values())
    return list(unfinished) if others_at_work and held_up else []
