"""What one task of an orchestrated run must know of the other tasks' models.

A task plans only its own models. It must still load what the run's other tasks will read of them, and its dry run must
count on what the tasks before it would load.
"""

from collections.abc import Sequence, Set
from dataclasses import replace
from datetime import datetime

from bollhav.intervals import Spans, TZInterval
from bollhav.planning.graph import Graph, reachable
from bollhav.planning.planner import own_end, plan_runs, share_out_needs
from bollhav.planning.run import ModelRun
from bollhav.planning.selection import literal
from bollhav.planning.windows import Readiness


def reached_at(runs: Sequence[ModelRun], moment: datetime) -> datetime:
    """Returns how far a run that ends at `moment` brings the slowest of these models."""
    return min(Readiness(run.graph, moment).of(run.model) for run in runs if run.graph)


def needed_since(
    project: Graph, own: Sequence[ModelRun], in_the_run: Set[str], owed_since: datetime | None
) -> datetime | None:
    """Returns the start of the earliest window that the task's models must hold, if that is before their own.

    `in_the_run` names the models of all the run's tasks. Each of them owes its windows from `owed_since` on, if given.
    """
    if own[0].options.backfill:
        return None  # the user has said which windows
    names = {run.model.name for run in own}
    options = own[0].options
    if owed_since and options.data_interval and len(own) == 1 and (begin := _begin_if_all_is_owed(own[0], owed_since)):
        # No reader can need more than that, so the readers, which may be thousands, need not be planned.
        return begin if begin < reached_at(own, options.data_interval.start) else None
    # Naming each reader could pass the longest tag expression that is allowed.
    tags = "".join(f"{literal(name)[:-1]}+]" for name in sorted(names)) if in_the_run else options.tags
    runs = _planned_like(own[0], project, tags, names | in_the_run)
    graph = runs[0].graph
    assert graph
    if owed_since and options.data_interval:
        first, last = Readiness(graph, owed_since), Readiness(graph, options.data_interval.start)
        for run in runs:
            if run.calendar and (owed := TZInterval.between(first.of(run.model), last.of(run.model))):
                run.for_readers |= run.calendar.within([owed])
    share_out_needs(runs, graph)
    starts = []
    for run in runs:
        needs = (run.for_readers - Spans([run.stateless_scope()])).hull if run.model.name in names else None
        if needs and (end := own_end(run)) and needs.start < end:
            starts.append(needs.start)
    return min(starts, default=None)


def runs_before(project: Graph, own: Sequence[ModelRun], in_the_run: Set[str]) -> list[ModelRun]:
    """Returns the runs of the models that the task's own are built from, in so far as the run's tasks load them."""
    names = {run.model.name for run in own}
    inputs = (reachable(names, project.upstreams) & in_the_run) - names
    if not inputs:
        return []
    tags = "".join(f"[+{literal(name)[1:]}" for name in sorted(names))
    needed = needed_since(project, _planned_like(own[0], project, tags, inputs), in_the_run, None)
    return _planned_like(own[0], project, tags, inputs, fill_since=needed)


def _begin_if_all_is_owed(run: ModelRun, owed_since: datetime) -> datetime | None:
    """Returns where a model's first window starts, if it owes every window from that one on."""
    begin = run.calendar.begin if run.calendar else None
    return begin if begin and reached_at([run], owed_since) <= begin else None


def _planned_like(
    run: ModelRun, project: Graph, tags: str | None, among: Set[str], fill_since: datetime | None = None
) -> list[ModelRun]:
    """Plans the models that `tags` selects `among` these, with the run's options and its time."""
    runs = plan_runs(project, replace(run.options, tags=tags, fill_since=fill_since), run.now)
    return [it for it in runs if it.model.name in among]
