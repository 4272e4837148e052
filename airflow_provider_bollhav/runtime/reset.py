"""The timer form's reset: making loaded windows owed again, once for a DAG run."""

from collections.abc import Callable

from airflow.sdk import Context

from airflow_provider_bollhav.runtime.work import Work
from bollhav.engine.connections import Connections
from bollhav.errors import DefinitionError
from bollhav.intervals import Spans
from bollhav.planning.graph import Graph
from bollhav.planning.planner import choose

_DONE = "bollhav_reset_done"


def reset_once(context: Context, work: Work, graph: Graph, connections: Connections, say: Callable[..., None]) -> None:
    from bollhav.state.restating import apply_reset, plan_reset
    from bollhav.state.store import StateStore

    if context["task_state_store"].get(_DONE):
        say("An earlier try has done the reset")
        return
    answers, state = work.answers, connections.state()
    assert state
    store = StateStore(state.conn, work.runs[0].options.schema_suffix)
    names = sorted(choose(graph, answers["tags"]).names & {run.model.name for run in work.runs})
    if not names:
        raise DefinitionError(f"{answers['tags']!r} matches none of this DAG's models")
    plan = plan_reset(store, names, answers.get("since"), answers.get("until"), downstream="downstream" in answers)
    verb = "Would reset" if work.asked.dry_run else "Resetting"
    for name, units in plan.reopen.items():
        say("%s %s: %s", verb, name, ", ".join(map(str, list(Spans(units))[:5])))
    for name in plan.left_out:
        say("Leaving out %s: it appends, so its rows would double", name)
    if not plan.reopen:
        say("There is nothing to reset")
    if not work.asked.dry_run:
        apply_reset(store, plan)
        context["task_state_store"].set(_DONE, True)
