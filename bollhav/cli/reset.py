"""`bollhav reset`."""

from argparse import Namespace

from bollhav import api
from bollhav.cli.library import open_store, selected
from bollhav.cli.options import options_from
from bollhav.cli.output import confirm, place, show, show_json
from bollhav.cli.tables import count, show_table, stretches
from bollhav.errors import DefinitionError
from bollhav.intervals import Spans
from bollhav.state import readers
from bollhav.state.restating import ResetPlan


def reset(args: Namespace) -> None:
    options = options_from(vars(args))
    if not (options.tags or args.changed):
        raise DefinitionError("say which models to reset with --tags")
    with open_store(options.schema_suffix) as store:
        entries = store.entries()
        names = [entry.name for entry in selected(entries, options.tags)]
        snapshots = {entry.name for entry in entries if entry.is_snapshot}

        def approve(plan: ResetPlan) -> None:
            if not args.json:
                zones = {entry.name: entry.tz for entry in entries}
                rows = [(name, f"{len(it):,}", stretches(it, zones[name])) for name, it in plan.reopen.items()]
                show_table(("model", "windows", "span"), rows)
                for name, why in plan.left_out.items():
                    is_appended = name in names and name not in snapshots
                    mend = "; delete those rows, then add --include-append" if is_appended else ""
                    show(f"left out: {name} {why}{mend}")
            if plan.reopen and not (args.yes or options.dry_run):
                confirm(f"Re-open {_total(plan)} of {count(len(plan.reopen), 'model')} {place(options.schema_suffix)}?")

        plan = api.reset(store, names, options, downstream=args.downstream, approve=approve, changed=args.changed)
    changed = bool(plan.reopen) and not options.dry_run
    if args.json:
        reopen = [{"model": name, "units": len(it), "windows": Spans(it)} for name, it in plan.reopen.items()]
        show_json(readers.plain({"changed": changed, "reopen": reopen, "left_out": list(plan.left_out)}))
    elif changed:
        show(f"re-opened {_total(plan)}, for the next run to load again")
    else:
        show(f"a dry run: {_total(plan)} would be re-opened" if plan.reopen else "there is nothing to re-open")


def _total(plan: ResetPlan) -> str:
    return count(sum(map(len, plan.reopen.values())), "window")
