"""`bollhav status` where there is no state: what each table holds, by its ledger."""

from argparse import Namespace
from dataclasses import replace

from bollhav import api
from bollhav.cli.output import show, show_json
from bollhav.cli.project import models_folder
from bollhav.cli.tables import show_table, stretches
from bollhav.state.readers import Health, plain


def show_holdings(args: Namespace, options: api.RunOptions, connections: api.Connections) -> list[Health]:
    """Shows what the folder's models hold, and returns the health of those that have run."""
    asked = api.RunOptions(tags=options.tags or "[all]", state_disabled=True)
    asked = replace(asked, schema_suffix=options.schema_suffix, suffix_appendix=options.suffix_appendix)
    runs = api.plan_runs(api.discover(models_folder(args.folder)), asked)
    holdings = api.status(connections, runs)
    picture = api.picture(
        connections, runs[0].options.schema_suffix, more_targets=(it.model.target.connection for it in runs)
    )
    healths = api.health(picture, runs)
    if args.json:
        show_json(plain([{**vars(it), "health": health} for it, health in zip(holdings, healths, strict=True)]))
        return healths
    rows = [
        (
            it.name,
            health.condition.value,
            *(stretches(spans, run.model.tz) for spans in (it.landed, it.holes, it.owed_again, it.unknown)),
        )
        for run, it, health in zip(runs, holdings, healths, strict=True)
    ]
    show_table(("model", "health", "landed", "holes", "owed again", "before its ledger"), rows)
    if troubles := [it.summary for it in healths if not it.is_healthy]:
        show("\n".join(["", *troubles]))
    return healths
