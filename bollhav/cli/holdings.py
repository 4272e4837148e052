"""`bollhav status` where there is no state: what each table holds, by its ledger."""

from argparse import Namespace
from dataclasses import replace

from bollhav import api
from bollhav.cli.output import show_json
from bollhav.cli.project import models_folder
from bollhav.cli.tables import show_table, stretches
from bollhav.state.readers import plain


def show_holdings(args: Namespace, options: api.RunOptions, connections: api.Connections) -> None:
    asked = api.RunOptions(tags=options.tags or "[all]", state_disabled=True)
    asked = replace(asked, schema_suffix=options.schema_suffix, suffix_appendix=options.suffix_appendix)
    runs = api.plan_runs(api.discover(models_folder(args.folder)), asked)
    holdings = api.status(connections, runs)
    if args.json:
        show_json(plain(holdings))
        return
    rows = [
        (it.name, *(stretches(spans, run.model.tz) for spans in (it.landed, it.holes, it.owed_again, it.unknown)))
        for run, it in zip(runs, holdings, strict=True)
    ]
    show_table(("model", "landed", "holes", "owed again", "before its ledger"), rows)
