"""Discover, select, order, and resolve each model's window."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from pathlib import Path
from uuid import uuid4

from bollhav.definition.model import Model
from bollhav.definition.target import Target
from bollhav.errors import BollhavError, DefinitionError
from bollhav.intervals import TZInterval
from bollhav.planning.discovery import discover
from bollhav.planning.gates import gates_that_never_open
from bollhav.planning.graph import Graph, reachable
from bollhav.planning.options import RunOptions, check_suffix
from bollhav.planning.run import ModelRun
from bollhav.planning.selection import Selection, select
from bollhav.planning.windows import Calendar, Readiness, reloaded_from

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
    """The enabled models under `folder` that `tags` matches, producers first."""
    graph = Graph(discover(folder))
    names = choose(graph, tags).names
    return [graph.models[name] for name in graph.order if name in names]


def plan_runs(models: Iterable[Model], options: RunOptions, now: datetime | None = None) -> list[ModelRun]:
    """A run for each of a project's models that `options.tags` selects, producers first."""
    now = now or datetime.now(UTC)
    declared = Graph(models)
    selection = choose(declared, options.tags)
    suffix = sandbox_suffix(declared.models.values(), options, now)
    options = replace(options, schema_suffix=suffix, suffix_appendix=None)
    involved = reachable(selection.names, declared.upstreams)
    graph = Graph(_as_run(declared.models[name], declared, options, name in selection.names) for name in involved)
    run_id = uuid4()
    runs = [
        ModelRun(graph.models[name], run_id=run_id, is_reload=name in selection.reloads, options=options, now=now)
        for name in declared.order
        if name in selection.names
    ]
    interval = options.data_interval
    readiness = cache(partial(Readiness, graph))

    def ready(model: Model, moment: datetime) -> datetime:
        return readiness(moment).of(model)

    for run in runs:
        if graph.upstreams[run.model.name]:
            run.ready = partial(ready, run.model)
        if run.model.state and run.model.state.follow_upstream:
            run.follows_from = partial(reloaded_from, graph, run.model)
        if interval and run.model.chunking:
            _set_due_window(run, ready(run.model, interval.start), ready(run.model, interval.end))
        _resolve_window(run)
        if run.wants_state:
            run.notes.extend(gates_that_never_open(run.model, graph))
    return runs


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


def _as_run(model: Model, graph: Graph, options: RunOptions, selected: bool) -> Model:
    """A copy of the model that knows its producers, the run's suffix and, if it is selected, the overrides."""
    bound = copy(model)
    if selected and model.batching:
        overrides = {
            "chunk": options.interval_override,
            "latest_window": options.window_override,
            "lookback": options.lookback_override,
            "tz": options.timezone_override,
        }
        if given := {name: value for name, value in overrides.items() if value is not None}:
            bound = replace(model, batching=replace(model.batching, time=replace(model.batching.time, **given)))  # type: ignore[arg-type]
    producers = {source.name: producer.target for source, producer in graph.inputs(model)}
    vars(bound).update(origin=model.origin, producers=producers, target=_suffixed(model.target, options.schema_suffix))
    return bound


def _suffixed(target: Target, suffix: str | None) -> Target:
    if suffix:
        target = copy(target)
        vars(target).update(suffix=suffix)
        target.dialect.check_name(target.table.schema or "", f"{target.declared_name}: the suffixed schema")
    return target


def _set_due_window(run: ModelRun, since: datetime, until: datetime) -> None:
    if since < until and until > run.now + _CLOCK_SKEW:
        # Nothing remembers a window that a stateless run leaves out, so this must not pass for success.
        raise BollhavError(f"{run.model.name}: {TZInterval(since, until)} is not complete yet; run it once it is")
    run.now = max(run.now, until)
    assert run.calendar
    run.due = run.calendar.clip(since, until)


def _resolve_window(run: ModelRun) -> None:
    calendar, options = run.calendar, run.options
    if run.is_reload and (options.latest or options.backfill or options.data_interval):
        raise DefinitionError("'r:' reloads the whole contract, which contradicts a window; use STATE_MODE=bulldozer")
    if options.mark_applied and not run.model.stateful:
        raise DefinitionError(f"{run.model.name}: it has no state to mark as applied; leave it out of the selection")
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
        yield f"the bounds are widened to whole windows: {window}"
    if (since and window.start > since) or (until and window.end < until):
        yield f"the bounds are cut to the complete windows of its contract: {window}"
