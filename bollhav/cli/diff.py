"""`bollhav env diff`."""

from argparse import Namespace

from bollhav import api
from bollhav.cli.library import selected
from bollhav.cli.options import options_from
from bollhav.cli.output import show, show_json, tell
from bollhav.cli.tables import show_table, stretches
from bollhav.engine.diffing import TableDiff, diff
from bollhav.errors import DefinitionError
from bollhav.state import readers
from bollhav.state.library import Entry, Library


def diff_environment(args: Namespace) -> None:
    api.check_suffix(args.suffix)
    with api.Connections() as connections:
        sandbox = api.picture(connections, args.suffix, on_unreachable=tell)
        production = api.picture(connections, None)
        held = [holding.entry for holding in sandbox.holdings.values() if holding.exists]
        if not held:
            raise DefinitionError(f"there is no table of a sandbox {args.suffix} in the databases whose DSNs are set")
        entries, known = selected(held, options_from(vars(args)).tags), [*production.entries, *sandbox.entries]
        diffs = [
            diff(sandbox.holdings[it.name], production.holdings.get(it.name), args.suffix, _hidden(it, known))
            for it in entries
        ]
    if args.json:
        show_json([readers.plain({**vars(it), "differs": it.differs}) for it in diffs])
        return
    rows = [_row(entry, it) for entry, it in zip(entries, diffs, strict=True)]
    show_table(("model", "windows", "rows", "added", "removed", "changed", "note"), rows)
    for it in diffs:
        for side, samples in it.samples.items():
            show(f"\n{it.model}, only in {'the sandbox' if side == 'sandbox' else side}:")
            show_table(
                list(samples[0]),
                [["NULL" if value is None else str(value) for value in row.values()] for row in samples],
            )


def _hidden(entry: Entry, known: list[Entry]) -> set[str]:
    """Returns the names of the columns that are sensitive in the model, or in anything that it is built from."""
    library, pending, seen = Library(known), [entry.name], set()
    while pending:
        if (node := library.node(pending.pop())) and node.name not in seen:
            seen.add(node.name)
            pending += [read.upstream for read in node.reads]
    columns = [column for it in known if it.name in seen for column in it.description.metadata.get("columns") or ()]
    return {column["name"] for column in columns if column.get("sensitive")}


def _row(entry: Entry, it: TableDiff) -> tuple[str, ...]:
    columns = {"new": it.columns_added, "removed": it.columns_removed, "retyped": it.columns_retyped}
    columns["renamed"] = it.columns_renamed
    notes = [f"{what} columns: {', '.join(names)}" for what, names in columns.items() if names]
    notes += filter(None, ("production has no such table" if it.is_new else None, it.note))
    counts = (f"{number:,}" for number in (it.rows, it.added, it.removed, it.changed))
    return it.model, stretches(it.windows, entry.tz), *counts, "; ".join(notes) or ("" if it.differs else "the same")
