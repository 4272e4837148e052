"""`bollhav plan`."""

import logging
from argparse import Namespace
from collections.abc import Sequence

from bollhav import api
from bollhav.api import Connections, ModelReport, Observer, RunContext
from bollhav.cli.library import outdated_windows
from bollhav.cli.output import show, show_json, tell
from bollhav.cli.running import planned_runs
from bollhav.cli.tables import count, show_table, stretches
from bollhav.errors import TargetError
from bollhav.intervals import Spans, TZInterval
from bollhav.planning.run import ModelRun
from bollhav.state import readers


def plan(args: Namespace) -> int:
    runs = planned_runs(args)
    with Connections() as connections:
        if not any(name in connections for name in (api.STATE_DSN, *(run.model.target.connection for run in runs))):
            raise TargetError(f"there is no connection for {api.TARGET_DSN}; set it, or use `run --dry-run`")
        context = RunContext(runs[0].options, connections, Observer(_tell_trouble))
        report = api.plan(context, runs)
        outdated = _outdated(context, runs)
    if args.json:
        document = report.to_json()
        for model in document["models"]:
            if model["model"] in outdated:
                model["outdated"] = readers.plain(Spans(outdated[model["model"]]))
        show_json(document)
    else:
        rows = [_row(run, report[run.model.name], outdated.get(run.model.name, ())) for run in runs]
        show_table(("model", "would run", "windows", "note"), rows)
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
        f"{count(len(outdated), 'unit')} older than the inputs: {stretches(outdated, tz)}" if outdated else None,
    )
    units = count(len(report.applied), "unit") if report.applied else "nothing"
    return report.name, units, stretches(report.applied, tz), "; ".join(filter(None, notes))


def _tell_trouble(level: int, text: str) -> None:
    if level > logging.INFO:
        tell(text)
