"""`bollhav status` and `bollhav errors`."""

from argparse import Namespace
from collections.abc import Iterable, Sequence
from datetime import UTC
from textwrap import indent

from bollhav import api
from bollhav.cli.holdings import show_holdings
from bollhav.cli.library import existing, open_store, selected
from bollhav.cli.options import options_from
from bollhav.cli.output import show, show_json, tell
from bollhav.cli.project import usual_folder
from bollhav.cli.tables import count, moment, seconds, show_table, stretches
from bollhav.intervals import TZInterval
from bollhav.intervals.wording import end_in_words, moment_in_words
from bollhav.state import readers
from bollhav.state.library import Entry


def status(args: Namespace) -> int:
    options = options_from(vars(args))
    with api.Connections() as connections:
        has_state = connections.state() is not None and api.state_store(connections, options.schema_suffix).exists()
        if not has_state and api.TARGET_DSN in connections and (args.folder or usual_folder()):
            return _verdict(args, show_holdings(args, options, connections))
        if api.TARGET_DSN not in connections:
            existing(api.state_store(connections, options.schema_suffix))
        picture = api.picture(connections, options.schema_suffix, on_unreachable=tell)
        if not picture.entries:
            existing(api.state_store(connections, options.schema_suffix))
        chosen = selected(picture.entries, options.tags)
        statuses = picture.statuses(chosen)
        healths = readers.health(picture, chosen, statuses)
        outdated = {
            entry.name: picture.outdated(entry) for entry, it in zip(chosen, healths, strict=True) if it.outdated
        }
        chains = {entry.name: picture.blockers(entry) for entry in chosen if args.why}
    if args.json:
        documents = []
        for it, health in zip(statuses, healths, strict=True):
            documents.append(
                {**vars(it), "overdue": bool(it.unasked), "outdated": outdated.get(it.name, ()), "health": health}
            )
            if args.why:
                documents[-1]["why"] = chains[it.name]
        show_json(readers.plain(documents))
        return _verdict(args, healths)
    rows = [_row(*about, outdated.get(about[0].name, ())) for about in zip(chosen, statuses, healths, strict=True)]
    show_table(("model", "health", "status", "loaded", "owed", "last load", "note"), rows)
    if troubles := [it.summary for it in healths if not it.is_healthy]:
        show("\n".join(["", *troubles]))
    for chain in filter(None, chains.values()):
        _show_chain(chain, picture)
    return _verdict(args, healths)


def errors(args: Namespace) -> None:
    options = options_from(vars(args))
    with open_store(options.schema_suffix) as store:
        entries = readers.Picture(store).entries
        names = [entry.name for entry in selected(entries, options.tags)] if options.tags else None
        found = readers.errors(store, names, run_id=args.run_id, limit=args.limit)
    if args.json:
        show_json(readers.plain(found))
        return
    zones = {entry.name: entry.tz for entry in entries}
    for it in found:
        tz = zones.get(it.model, UTC)
        window = f"  {TZInterval(it.since, it.until).astimezone(tz)}" if it.since and it.until else ""
        show(f"{moment(it.created_at)}  {it.model}{window}  run {it.run_id}{'  (mended)' if it.is_mended else ''}")
        text = it.traceback if args.traceback and it.traceback else f"{it.error_type}: {it.message}"
        show(indent(text.rstrip(), "  "))
    if not found:
        show("no errors are recorded")


def _verdict(args: Namespace, healths: Sequence[readers.Health]) -> int:
    return int(args.check and not all(it.is_healthy for it in healths))


def _show_chain(chain: Sequence[readers.Blocker], picture: readers.Picture) -> None:
    show("")
    for it in chain:
        entry = picture.library.entries.get(it.model)
        window = f" [{stretches([it.window], entry.tz)}]" if it.window and entry else ""
        branch = "   " * (it.depth - 1) + "└─ " if it.depth else ""
        show(f"{branch}{it.model}{window} {it.explanation}")


def _row(
    entry: Entry, it: readers.ModelStatus, health: readers.Health, outdated: Iterable[TZInterval]
) -> tuple[str, ...]:
    owed = {"failed": it.error, "running": it.running, "blocked": it.blocked, "pending": it.pending, "due": it.unasked}
    notes = [it.blocked_reason]
    if health.condition is readers.Condition.FAILING and not it.error:
        notes.append("its worker is lost" if it.running else "it fails before its windows")
    if health.rebuilding:
        notes.append(f"{count(health.rebuilding, 'window')} left to build again after a change")
    if health.outdated:
        notes.append(f"{count(health.outdated, 'window')} older than the inputs: {stretches(outdated, entry.tz)}")
    if entry.windowed:
        loaded = end_in_words(it.loaded_until, entry.tz) if it.loaded_until else ""
    else:
        loaded = moment_in_words(it.last_applied, entry.tz) if it.last_applied else ""
    has_load = it.rows is not None and it.seconds is not None and not entry.is_view
    return (
        it.name,
        health.condition.value,
        it.light.value,
        loaded,
        ", ".join(f"{number:,} {word}" for word, number in owed.items() if number),
        f"{count(it.rows or 0, 'row')} in {seconds(it.seconds or 0)}" if has_load else "",
        "; ".join(filter(None, notes)),
    )
