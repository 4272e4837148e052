"""The timer form's reset: making loaded windows owed again, once for a DAG run."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from airflow.sdk import Context

from airflow_provider_bollhav import compat
from airflow_provider_bollhav.runtime.work import Work
from bollhav import api
from bollhav.api import RunContext
from bollhav.errors import DefinitionError

if TYPE_CHECKING:
    from bollhav.state.restating import ResetPlan

_DONE = "bollhav_reset_done"


def reset_once(context: Context, work: Work, running: RunContext, say: Callable[..., None]) -> None:
    """Carries out the form's reset, unless an earlier try has. A dry run then plans as if it had been done."""
    memory = compat.task_memory(context)
    if memory.get(_DONE):
        say("An earlier try has done the reset")
        return
    answers, options = work.answers, work.runs[0].options
    names = sorted(api.choose(work.project, answers["tags"]).names & {run.model.name for run in work.runs})
    if not names:
        raise DefinitionError(f"{answers['tags']!r} matches none of this DAG's models")

    def describe(plan: ResetPlan) -> None:
        verb = "Would reset" if options.dry_run else "Resetting"
        for name, windows in plan.reopen.items():
            say("%s %s: %s", verb, name, ", ".join(map(str, list(api.Spans(windows))[:5])))
        for name, why in plan.left_out.items():
            say("Leaving out %s: it %s", name, why)
        if not plan.reopen:
            say("There is nothing to reset")

    asked = api.RunOptions(since=answers.get("since"), until=answers.get("until"), dry_run=options.dry_run)
    store = api.state_store(running.connections, options.schema_suffix)
    planned = api.reset(store, names, asked, downstream="downstream" in answers, approve=describe)
    if options.dry_run:
        running.supposed_resets = {name: api.Spans(windows) for name, windows in planned.reopen.items()}
    else:
        memory.set(_DONE, True)
