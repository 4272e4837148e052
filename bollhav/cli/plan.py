"""`bollhav plan`."""

import logging
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from bollhav import api
from bollhav.api import Connections, ModelReport, Observer, RunContext
from bollhav.cli import edits
from bollhav.cli.library import outdated_windows
from bollhav.cli.output import show, show_json, tell
from bollhav.cli.running import planned_runs
from bollhav.cli.tables import count, show_table, stretches
from bollhav.errors import TargetError
from bollhav.intervals import Spans, TZInterval
from bollhav.planning.run import ModelRun
from bollhav.state import readers

_HEADINGS = ("model", "would run", "windows", "note")


def plan(args: Namespace) -> int:
    runs = planned_runs(args, by_default="[all]")
    with Connections() as connections:
        if not any(name in connections for name in (api.STATE_DSN, *(run.model.target.connection for run in runs))):
            raise TargetError(f"there is no connection for {api.TARGET_DSN}; set it, or use `run --dry-run`")
        context = RunContext(runs[0].options, connections, Observer(_tell_trouble))
        context.checks_queries = True
        report = api.plan(context, runs)
        outdated, removed = _outdated(context, runs), api.removed_models(connections, runs)
    reports = [report[run.model.name] for run in runs]
    rows = [_row(run, it, outdated.get(it.name, ())) for run, it in zip(runs, reports, strict=True)]
    found = edits.sections(runs, reports, removed)
    if args.json or args.format == "json":
        document: dict[str, Any] = {**report.to_json(), "removed": removed}
        for model in document["models"]:
            model |= edits.as_json(report[model["model"]])
            if model["model"] in outdated:
                model["outdated"] = readers.plain(Spans(outdated[model["model"]]))
        show_json(document)
    elif args.format == "markdown":
        busy = [row for row, it in zip(rows, reports, strict=True) if it.applied or row[-1]]
        show("\n".join([f"### Plan for {report.summary('would run')}\n", *edits.as_markdown(found, _HEADINGS, busy)]))
    else:
        for line in edits.as_text(found):
            show(line)
        show_table(_HEADINGS, rows)
        show(report.summary("would run"))
    return int(not report.ok)


def _outdated(context: RunContext, runs: Sequence[ModelRun]) -> dict[str, list[TZInterval]]:
    """The windows that are older than their inputs, and that this run would leave so."""
    report = context.report
    names = {run.model.name for run in runs if run.wants_state and not report[run.model.name].failures}
    if not (state := context.connections.state() if names else None):
        return {}
    store = context.connections.store(state, context.options.schema_suffix)
    entries = store.entries()
    found = outdated_windows(store, entries, [entry for entry in entries if entry.name in names])
    left = {name: sorted(set(windows) - set(report[name].applied)) for name, windows in found.items()}
    return {name: windows for name, windows in left.items() if windows}


def _row(run: ModelRun, report: ModelReport, outdated: Sequence[TZInterval]) -> tuple[str, ...]:
    tz = run.model.tz
    notes = (
        "cannot run" if report.failures else report.held,
        f"{stretches(report.landed_before, tz)} has landed" if report.landed_before else None,
        f"{report.blocked:,} blocked: {report.blocked_reason}" if report.blocked else None,
        f"{count(len(outdated), 'window')} older than the inputs: {stretches(outdated, tz)}" if outdated else None,
    )
    units = count(len(report.applied), "window") if report.applied else "nothing"
    return report.name, units, stretches(report.applied, tz), "; ".join(filter(None, notes))


def _tell_trouble(level: int, text: str) -> None:
    if level > logging.INFO:
        tell(text)
