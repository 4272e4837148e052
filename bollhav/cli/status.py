"""`bollhav status` and `bollhav errors`."""

from argparse import Namespace
from collections.abc import Sequence
from datetime import UTC
from textwrap import indent

from bollhav import api
from bollhav.cli.holdings import show_holdings
from bollhav.cli.library import existing, open_store, outdated_windows, selected
from bollhav.cli.options import options_from
from bollhav.cli.output import show, show_json
from bollhav.cli.project import usual_folder
from bollhav.cli.tables import count, moment, show_table, stretches
from bollhav.intervals import Spans, TZInterval
from bollhav.state import readers
from bollhav.state.library import Entry


def status(args: Namespace) -> None:
    options = options_from(vars(args))
    with api.Connections() as connections:
        has_state = connections.state() is not None and api.state_store(connections, options.schema_suffix).exists()
        if (
            not has_state
            and api.TARGET_DSN in connections
            and (args.folder or usual_folder() or not connections.state())
        ):
            show_holdings(args, options, connections)
            return
        store = existing(api.state_store(connections, options.schema_suffix))
        entries = store.entries()
        chosen = selected(store, entries, options.tags)
        statuses = readers.overview(store, chosen)
        outdated = outdated_windows(store, entries, chosen)
        chains = {entry.name: readers.blockers(store, entry.name) for entry in chosen if args.why}
    if args.json:
        show_json(
            readers.plain(
                {**vars(it), "outdated": Spans(outdated.get(it.name, ()))}
                | ({"why": chains[it.name]} if chains else {})
                for it in statuses
            )
        )
        return
    rows = [_row(entry, it, outdated.get(it.name, ())) for entry, it in zip(chosen, statuses, strict=True)]
    show_table(("model", "status", "loaded until", "owed", "note"), rows)
    zones = {entry.name: entry.tz for entry in entries}
    for chain in filter(None, chains.values()):
        show("")
        for it in chain:
            window = f" [{stretches([it.window], zones[it.model])}]" if it.window and it.model in zones else ""
            show(f"{'   ' * (it.depth - 1)}{'└─ ' * bool(it.depth)}{it.model}{window} {it.explanation}")


def errors(args: Namespace) -> None:
    options = options_from(vars(args))
    with open_store(options.schema_suffix) as store:
        entries = store.entries()
        names = [entry.name for entry in selected(store, entries, options.tags)] if options.tags else None
        found = readers.errors(store, names, run_id=args.run_id, limit=args.limit)
    if args.json:
        # Another program's rows may hold a password.
        rows = readers.plain(found)
        show_json([row | {key: api.printable(row[key]) for key in ("message", "traceback")} for row in rows])
        return
    zones = {entry.name: entry.tz for entry in entries}
    for it in found:
        tz = zones.get(it.model, UTC)
        window = f"  {TZInterval(it.since, it.until).astimezone(tz)}" if it.since and it.until else ""
        show(f"{moment(it.created_at)}  {it.model}{window}  run {it.run_id}")
        text = it.traceback if args.traceback and it.traceback else f"{it.error_type}: {it.message}"
        show(indent(text.rstrip(), "  "))
    if not found:
        show("no errors are recorded")


def _row(entry: Entry, it: readers.ModelStatus, outdated: Sequence[TZInterval]) -> tuple[str, ...]:
    owed = {"failed": it.error, "running": it.running, "blocked": it.blocked, "pending": it.pending}
    notes = (
        it.blocked_reason,
        "newer windows are due" if it.overdue else None,
        f"{count(len(outdated), 'unit')} older than the inputs: {stretches(outdated, entry.tz)}" if outdated else None,
    )
    return (
        it.name,
        it.light.value,
        moment(it.loaded_until if entry.windowed else it.last_applied, entry.tz),
        ", ".join(f"{number:,} {word}" for word, number in owed.items() if number),
        "; ".join(filter(None, notes)),
    )
