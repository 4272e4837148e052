"""The timer form's reset: making loaded windows owed again, once for a DAG run."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from airflow.sdk import Context

from airflow_provider_bollhav.runtime.work import Work
from bollhav import api
from bollhav.api import Connections, Graph
from bollhav.errors import DefinitionError

if TYPE_CHECKING:
    from bollhav.state.restating import ResetPlan

_DONE = "bollhav_reset_done"


def reset_once(context: Context, work: Work, graph: Graph, connections: Connections, say: Callable[..., None]) -> None:
    if context["task_state_store"].get(_DONE):
        say("An earlier try has done the reset")
        return
    answers, options = work.answers, work.runs[0].options
    names = sorted(api.choose(graph, answers["tags"]).names & {run.model.name for run in work.runs})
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
    store = api.state_store(connections, options.schema_suffix)
    api.reset(store, names, asked, downstream="downstream" in answers, approve=describe)
    if not options.dry_run:
        context["task_state_store"].set(_DONE, True)
