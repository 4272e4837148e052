"""Running or planning models. The command line, Airflow and the decorators all come through here."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from bollhav.definition.state import StateMode
from bollhav.engine.agenda import Agenda
from bollhav.engine.changes import History, Superseded
from bollhav.engine.context import Host, RunContext
from bollhav.engine.indexing import index_time_columns
from bollhav.engine.observer import Observer
from bollhav.engine.outcomes import UNFINISHED, Failure, Fate, Outcome
from bollhav.engine.recording import note_look, record_endings, record_model_failure
from bollhav.engine.report import Edit, RunReport
from bollhav.engine.session import Session
from bollhav.engine.shapes import check_query
from bollhav.engine.site import Site, connected
from bollhav.engine.views import build_view
from bollhav.errors import DefinitionError, ModelLockedError
from bollhav.intervals import Spans, TZInterval
from bollhav.planning.gates import NOT_READY
from bollhav.planning.graph import reachable
from bollhav.planning.run import ModelRun
from bollhav.values.types import LiveColumn
from bollhav.writing.ledger import Entry, Kind

RunModel = Callable[..., Any]  # a user's @model_lifecycle function of (run, data_conn, state_conn)

_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 1.0  # seconds
_LEAST_TIME_FOR_HISTORY = timedelta(minutes=1)


def execute(
    context: RunContext,
    runs: Sequence[ModelRun],
    user_function: RunModel | None = None,
    *,
    keep_up: bool = False,
    yields: bool = False,
) -> RunReport:
    """Runs each model in turn. One that fails does not stop the others; the report says what happened.

    `user_function` runs the models that have no `read` of their own. With `keep_up`, a worker that is blocked by
    windows which other workers are running waits for them, and then takes its share of what they have unblocked.
    With `yields` it stops loading history again once a new window is due, which is for a run that soon has a next one.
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
        if own_work and not (run.model.read or run.model.mirror or run.model.is_sql_file):
            own_work(run, session.committer.data.conn, site.store.backend.conn if site.store else None)
        elif run.model.is_table and session.agenda.windows:
            from bollhav.engine.groups import load_all  # an idle tick does without the loaders

            load_all(session)

    def look(run: ModelRun, *, again: bool) -> list[Outcome]:
        outcomes: list[Outcome] = []
        with suppress(ModelLockedError):  # its holder is doing the work
            outcomes, _ = run_model(context, run, work, again=again)
        return outcomes

    context.puts_off_history = yields or len(runs) > 1
    latest = {run: look(run, again=False) for run in runs}
    context.puts_off_history = False
    if context.has_put_off and yields and (moment := _next_due(runs)):
        context.yield_at(moment)
    latest |= {run: look(run, again=True) for run in _with_history_to_load(context, latest)}
    pause = _FIRST_PAUSE
    while keep_up and not context.reason_to_stop() and (waiting := _waiting_for_other_workers(latest)):
        time.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE)
        latest |= {run: look(run, again=True) for run in waiting}
    record_endings(context, runs)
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
            _report_edit(agenda)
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
    if hindrance := _hindrance(context, run, state_conn):
        return [hindrance]
    with connected(context, run, data_conn, state_conn, plans=True) as site:
        agenda = Agenda(context, run, site)
        as_of = agenda.as_of()
        _report_edit(agenda)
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


def _report_edit(agenda: Agenda) -> None:
    """Reports how the model differs from what last ran, and tells the user what becomes of its history."""
    context, run, change = agenda.context, agenda.run, agenda.changes.found
    contents, reasons = agenda.ledger.contents, change.reasons if change else ()
    is_new = change is not None and change.before is None and not contents.landed
    if is_new or reasons or agenda.ddl or contents.undecided:
        before = change.before.query if change and change.before else None
        built_again = contents.rebuilding if reasons else Spans()
        query = change.now.query if change else None
        context.report_of(run).edit = Edit(is_new, reasons, before, query, agenda.ddl, built_again, contents.undecided)
    if change and change.history is History.BUILT_AGAIN and run.model.is_table and agenda.site.writes_data:
        context.note(run, f"there is a change in {' and '.join(reasons)}, so its history is built again")
    if contents.undecided:
        keep, rebuild = (run.options.spell("history", choice) for choice in ("keep", "rebuild"))
        context.note(run, f"some of its history is from an earlier definition; say {keep} or {rebuild}")


def _with_history_to_load(context: RunContext, latest: dict[ModelRun, list[Outcome]]) -> list[ModelRun]:
    """Returns the models that have put off their history, and those that are built from them."""
    graph = next((run.graph for run in latest), None)
    names = reachable(context.has_put_off, graph.downstreams) if graph else context.has_put_off
    failed_whole = {
        run for run, outcomes in latest.items() if any(it.failure and not it.failure.window for it in outcomes)
    }
    return [run for run in latest if run.model.name in names and run not in failed_whole]


def _next_due(runs: Sequence[ModelRun]) -> datetime | None:
    """Returns when the next window of any model is complete, but leaves the history some time in any case."""
    chunkings = [run.model.chunking for run in runs if run.calendar and not run.calendar.has_ended]
    ends = [it.grid.after(runs[0].now - it.settle) + it.settle for it in chunkings if it]
    return max(min(ends), datetime.now(UTC) + _LEAST_TIME_FOR_HISTORY) if ends else None


def _hindrance(context: RunContext, run: ModelRun, state_conn: Any) -> Outcome | None:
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
