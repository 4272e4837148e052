"""Discover, select, order, and resolve each model's window."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from pathlib import Path
from typing import Any
from uuid import uuid4

from bollhav.definition.model import Model
from bollhav.errors import BollhavError, DefinitionError
from bollhav.intervals import ALL_TIME, TZInterval
from bollhav.planning.discovery import discover
from bollhav.planning.gates import gates_that_never_open
from bollhav.planning.graph import Graph, reachable
from bollhav.planning.options import RunOptions, check_suffix, read_bound
from bollhav.planning.reads import EXISTS, WHOLE, Extent, finder, needed, reads_of
from bollhav.planning.run import ModelRun
from bollhav.planning.selection import Selection, select
from bollhav.planning.windows import Calendar, Readiness

_CLOCK_SKEW = timedelta(minutes=5)  # how far an orchestrator's clock may be ahead of a worker's


def choose(graph: Graph, tags: str | None) -> Selection:
    """The enabled models that a tag expression matches."""
    if not tags:
        raise DefinitionError("say which models to run with TAGS or --tags, for example '[all]'")
    matched = select(tags, {name: model.tags for name, model in graph.models.items()}, graph.upstreams)
    enabled = frozenset(name for name in matched.names if graph.models[name].enabled)
    if not enabled:
        raise DefinitionError(f"{tags!r} matches only models with enabled=False")
    return Selection(enabled, matched.reloads & enabled)


def match_models(folder: str | Path = "src/models", tags: str | None = None) -> list[Model]:
    """Returns the enabled models that the tags select, producers first.

    :param folder: the folder of the models
    :param tags: a tag expression, such as `[all]`
    """
    graph = Graph(discover(folder))
    names = choose(graph, tags).names
    return [graph.models[name] for name in graph.order if name in names]


def plan_runs(models: Iterable[Model] | Graph, options: RunOptions, now: datetime | None = None) -> list[ModelRun]:
    """A run for each of a project's models that `options.tags` selects, producers first."""
    now = now or datetime.now(UTC)
    declared = Graph.of(models)
    selection = choose(declared, options.tags)
    suffix = sandbox_suffix(declared.models.values(), options, now)
    options = replace(options, schema_suffix=suffix, suffix_appendix=None)
    involved = reachable(selection.names, declared.upstreams)
    graph = Graph(_as_run(declared.models[name], declared, options, selection.names) for name in involved)
    run_id = uuid4()
    selected = [graph.models[name] for name in declared.order if name in selection.names]
    runs = [
        ModelRun(it, run_id=run_id, is_reload=it.name in selection.reloads, options=options, now=now, graph=graph)
        for it in selected
    ]
    interval = options.data_interval
    readiness = cache(partial(Readiness, graph))

    def ready(model: Model, moment: datetime) -> datetime:
        return readiness(moment).of(model)

    by_the_gates = Readiness(graph, now, ahead_under=(EXISTS, WHOLE))
    for run in runs:
        run.project, run.selected = declared, selection.names
        if graph.upstreams[run.model.name]:
            run.ready = ready
            if not interval:
                run.inputs_reach = by_the_gates.of(run.model)
        if interval and run.model.chunking:
            _set_due_window(run, ready(run.model, interval.start), ready(run.model, interval.end))
        _resolve_window(run)
        if options.fill_since and run.calendar and (end := own_end(run)):
            missing = TZInterval.between(read_bound(options.fill_since, run.model.tz), end)
            run.for_readers = run.calendar.within([missing] if missing else [])
        if run.wants_state:
            run.notes.extend(gates_that_never_open(run.model, run.node, graph))
    if not (interval or options.backfill):
        share_out_needs(runs, graph)
    return runs


def own_end(run: ModelRun) -> datetime | None:
    """Returns where a stateless run leaves a model with windows. With an interval that holds also if nothing is due."""
    if run.due:
        return run.due.end
    if run.options.data_interval and run.graph:
        return Readiness(run.graph, run.options.data_interval.end).of(run.model)
    scope = run.stateless_scope()
    return scope.end if scope else None


def share_out_needs(runs: Sequence[ModelRun], graph: Graph) -> None:
    """Tells each input what its stateless readers' latest windows need of it, which may be more than its own latest."""
    by_name = {run.model.name: run for run in runs}
    for run in reversed(runs):
        if run.wants_state or run.model.is_view or not run.node.reads:
            continue
        spans = run.for_readers | [run.stateless_scope()]
        reads = reads_of(run.node, finder(graph), in_sandbox=bool(run.model.target.suffix))
        for read in sorted(reads, key=lambda it: not it.on_itself):
            source = by_name.get(read.upstream)
            if source and source.calendar:
                extent = Extent(True, source.calendar.begin, source.horizon)
                needs = (needed(read, span, extent) for span in spans)
                source.for_readers |= source.calendar.within(it for it in needs if it and it != ALL_TIME)
            if read.on_itself:
                spans |= run.for_readers


def sandbox_suffix(models: Iterable[Model], options: RunOptions, now: datetime) -> str | None:
    """The suffix with its timestamp appendix, if any. It is one for the whole run, state included."""
    suffix = options.schema_suffix
    if suffix is None:
        return None
    targets = [model.target for model in models]
    declared = {target.schema_suffix_appendix for target in targets if target.schema_suffix_appendix}
    patterns = {options.suffix_appendix} if options.suffix_appendix else declared
    if len(patterns) > 1:
        raise DefinitionError(f"a sandbox has one appendix, but the models declare {' and '.join(sorted(patterns))}")
    suffix = "_".join([suffix, *(now.astimezone(UTC).strftime(pattern) for pattern in patterns)])
    check_suffix(suffix)
    production = {target.table.schema for target in targets}
    for schema in production & {f"{schema}_{suffix}" for schema in production}:
        raise DefinitionError(f"the suffix {suffix!r} leads into {schema!r}, a production schema; choose another")
    return suffix


def _as_run(model: Model, graph: Graph, options: RunOptions, selected: Set[str]) -> Model:
    """A copy of the model that knows its producers, the run's suffix and, if it is selected, the overrides."""
    producers = {source.name: producer.target for source, producer in graph.inputs(model)}
    if model.name in selected and model.batching:
        overrides: dict[str, Any] = {
            "chunk": options.interval_override,
            "latest_window": options.window_override,
            "lookback": options.lookback_override,
            "tz": options.timezone_override,
        }
        if given := {name: value for name, value in overrides.items() if value is not None}:
            time = replace(model.batching.time, **given)
            model = model.changed(batching=replace(model.batching, time=time), tz=time.tz)
    model = model.in_project(producers, options.schema_suffix)
    if options.schema_suffix is None:
        return model
    # The run finds out which of the others the sandbox has all the same.
    in_the_run = {source.name for source, producer in graph.inputs(model) if producer.name in selected}
    return model.reading_production({source.name for source in model.upstream} - in_the_run)


def _set_due_window(run: ModelRun, since: datetime, until: datetime) -> None:
    assert run.model.chunking
    if since < until and until > run.now + _CLOCK_SKEW:
        # Nothing remembers a window that a stateless run leaves out, so this must not pass for success.
        raise BollhavError(f"{run.model.name}: {TZInterval(since, until)} is not complete yet; run it once it is")
    run.now = max(run.now, until + run.model.chunking.settle) if since < until else run.now
    assert run.calendar
    run.due = run.calendar.clip(since, until)


def _resolve_window(run: ModelRun) -> None:
    calendar, options = run.calendar, run.options
    if run.is_reload and (options.latest or options.backfill or options.data_interval):
        mend = options.spell("state_mode", "bulldozer")
        raise DefinitionError(f"'r:' reloads the whole contract, which contradicts a window; use {mend}")
    if calendar is None:
        return
    # With no begin, only state knows where a stateful model starts.
    window = run.scope(run.wants_state, calendar.horizon if run.wants_state else None)
    run.window = window and window.astimezone(run.model.tz)
    if options.backfill:
        run.notes.extend(_notes_on_bounds(run, calendar))


def _notes_on_bounds(run: ModelRun, calendar: Calendar) -> Iterable[str]:
    since, until = calendar.asked(run.options)
    window = run.window
    if window is None:
        yield "no complete window of its contract lies within the bounds"
        return
    if (since and window.start < since) or (until and window.end > until):
        looks_back = run.model.chunking and run.model.chunking.lookback
        yield f"the bounds are widened {'by its lookback' if looks_back else 'to whole windows'}: {window}"
    if (since and window.start > since) or (until and window.end < until):
        yield f"the bounds are cut to the complete windows of its contract: {window}"
