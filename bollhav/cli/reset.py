"""`bollhav reset`."""

from argparse import Namespace

from bollhav.cli.library import open_store, selected
from bollhav.cli.options import options_from
from bollhav.cli.output import confirm, place, show, show_json
from bollhav.cli.tables import count, show_table, stretches
from bollhav.errors import DefinitionError
from bollhav.intervals import Spans
from bollhav.state import readers
from bollhav.state.restating import apply_reset, plan_reset


def reset(args: Namespace) -> None:
    options = options_from(vars(args))
    if not options.tags:
        raise DefinitionError("say which models to reset with --tags")
    with open_store(options.schema_suffix) as store:
        entries = store.entries()
        names = [entry.name for entry in selected(store, entries, options.tags)]
        bounds = (options.since, options.until)
        plan = plan_reset(store, names, *bounds, downstream=args.downstream, include_append=args.include_append)
        total = count(sum(map(len, plan.reopen.values())), "unit")
        if not args.json:
            zones = {entry.name: entry.tz for entry in entries}
            rows = [(name, f"{len(units):,}", stretches(units, zones[name])) for name, units in plan.reopen.items()]
            show_table(("model", "units", "windows"), rows)
            for name in plan.left_out:
                mend = "; delete those rows, then add --include-append" * (name in names)
                show(f"left out: {name} appends, so its rows would double{mend}")
        applies = bool(plan.reopen) and not options.dry_run
        if applies:
            if not args.yes:
                confirm(f"Re-open {total} of {count(len(plan.reopen), 'model')} {place(options.schema_suffix)}?")
            apply_reset(store, plan)
    if args.json:
        reopen = [{"model": name, "units": len(units), "windows": Spans(units)} for name, units in plan.reopen.items()]
        show_json(readers.plain({"changed": applies, "reopen": reopen, "left_out": plan.left_out}))
    elif applies:
        show(f"re-opened {total}; the next run loads them again")
    else:
        show(f"a dry run: {total} would be re-opened" if plan.reopen else "there is nothing to re-open")
