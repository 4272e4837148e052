"""One model's turn in a run: connecting, setting it up, working through its windows, and recording how it went."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from bollhav.engine.agenda import Agenda
from bollhav.engine.changes import Superseded
from bollhav.engine.context import Host, RunContext
from bollhav.engine.edit_report import report_edit
from bollhav.engine.indexing import index_time_columns
from bollhav.engine.outcomes import UNFINISHED, Failure, Fate, Outcome
from bollhav.engine.recording import note_look, record_model_failure
from bollhav.engine.session import Session
from bollhav.engine.site import Site, connected
from bollhav.engine.views import build_view
from bollhav.errors import ModelLockedError
from bollhav.intervals import Spans, TZInterval
from bollhav.planning.gates import NOT_READY
from bollhav.planning.run import ModelRun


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
        try:
            if only is None:
                run.intervals = ()
            if hindrance := hindrance_to(context, run, state_conn):
                return record([hindrance]), None
            with context.setting_up:
                site = stack.enter_context(connected(context, run, data_conn, state_conn))
                if not (isinstance(run.host, Host) and run.host.session):  # an open session has the lock
                    _take_model_lock(run, site, stack)
                agenda = Agenda(context, run, site, only)
            outcomes += record(agenda.outcomes)
            report_edit(agenda)
            if agenda.changes.found or (agenda.windows and not agenda.ledger.contents.landed):
                index_time_columns(agenda)
            if not run.options.mark_applied:
                session = Session(agenda)
                stack.callback(outcomes.extend, session.outcomes)
                with closing(session):
                    result = _work_through(session, work) if only is None else work(session)
            note_look(agenda)
        except Superseded as why:
            outcomes += record([_left_whole(context, run, Outcome(Fate.LEFT, reason=str(why)), state_conn)])
        except ModelLockedError:
            record([Outcome(Fate.LEFT, reason="another runner holds it")])
            raise
        except Exception as error:
            failure = Failure.of(None, error, run)
            outcomes += record([Outcome.failed(failure)])
            record_model_failure(context, run, failure, data_conn, state_conn)
    return outcomes, result


def hindrance_to(context: RunContext, run: ModelRun, state_conn: Any) -> Outcome | None:
    """Returns why the model may not even be set up. It does not connect, as a curfew may be a server's downtime."""
    hindrance = context.hindrance(run)
    return hindrance and _left_whole(context, run, hindrance, state_conn)


def _left_whole(context: RunContext, run: ModelRun, hindrance: Outcome, state_conn: Any) -> Outcome:
    """Returns the outcome of a model that is not set up. With no state, nothing remembers its windows."""
    if run.wants_state and context.connections.may_hold_state(run.model, state_conn):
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
            session.load(window, build_view)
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
        report.outcomes = [it for it in report.outcomes if it.fate not in UNFINISHED or _was_tried(it)]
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


def _was_tried(outcome: Outcome) -> bool:
    """Returns whether the windows' bodies have said that they are not ready, which no later look asks again."""
    return outcome.fate is Fate.BLOCKED and len(outcome.windows) == 1 and (outcome.reason or "").startswith(NOT_READY)
