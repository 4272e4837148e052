"""Running models, each in its turn. The command line, Airflow and the decorators all come through here."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from bollhav.engine.context import RunContext
from bollhav.engine.outcomes import UNFINISHED, Fate, Outcome
from bollhav.engine.recording import record_endings
from bollhav.engine.rehearsal import plan, refuses_redo
from bollhav.engine.report import RunReport
from bollhav.engine.session import Session
from bollhav.engine.turn import run_model
from bollhav.errors import DefinitionError, ModelLockedError
from bollhav.planning.graph import reachable
from bollhav.planning.run import ModelRun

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
    if context.needs_another_look and yields and (moment := _next_due(runs)):
        context.yield_at(moment)
    while context.needs_another_look:
        names, context.needs_another_look = context.needs_another_look, set()
        latest |= {run: look(run, again=True) for run in _with_their_readers(names, latest)}
    pause = _FIRST_PAUSE
    while keep_up and not context.reason_to_stop() and (waiting := _waiting_for_other_workers(latest)):
        time.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE)
        latest |= {run: look(run, again=True) for run in waiting}
    record_endings(context, runs)
    context.observer.run_finished(context.report, context.options)
    return context.report


def _with_their_readers(names: set[str], latest: dict[ModelRun, list[Outcome]]) -> list[ModelRun]:
    """Returns these models and those that are built from them, but none that has failed as a whole."""
    graph = next((run.graph for run in latest), None)
    names = reachable(names, graph.downstreams) if graph else names
    failed_whole = {
        run for run, outcomes in latest.items() if any(it.failure and not it.failure.window for it in outcomes)
    }
    return [run for run in latest if run.model.name in names and run not in failed_whole]


def _next_due(runs: Sequence[ModelRun]) -> datetime | None:
    """Returns when the next window of any model is complete, but leaves the history some time in any case."""
    chunkings = [run.model.chunking for run in runs if run.calendar and not run.calendar.has_ended]
    ends = [it.grid.after(runs[0].now - it.settle) + it.settle for it in chunkings if it]
    return max(min(ends), datetime.now(UTC) + _LEAST_TIME_FOR_HISTORY) if ends else None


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
