"""The state store, for the commands that need no model code."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from bollhav import api
from bollhav.errors import StateError, did_you_mean
from bollhav.intervals import TZInterval
from bollhav.planning.selection import select
from bollhav.state import readers
from bollhav.state.library import Entry, Library
from bollhav.state.restating import outdated
from bollhav.state.store import StateStore


@contextmanager
def open_store(suffix: str | None) -> Iterator[StateStore]:
    with api.Connections() as connections:
        yield existing(api.state_store(connections, suffix))


def existing(store: StateStore) -> StateStore:
    """Returns the store, if any stateful model has run there."""
    if not store.exists():
        hint = did_you_mean(
            store.suffix or "", (it.suffix for it in readers.environments(store.backend.conn) if it.suffix)
        )
        raise StateError(f"there is no state in {store.schema}: no stateful model has run there{hint}")
    return store


def selected(entries: Sequence[Entry], tags: str | None) -> list[Entry]:
    """The entries that a tag expression matches, by name; with no expression, all."""
    chosen = {entry.name: ["all", *(entry.description.metadata.get("tags") or ())] for entry in entries}
    if tags:
        upstreams: dict[str, list[str]] = {name: [] for name in chosen}
        for edge in readers.lineage(None, entries).edges:
            upstreams[edge.downstream].append(edge.upstream)
        chosen = {name: [] for name in select(tags, chosen, upstreams).names}
    return sorted((entry for entry in entries if entry.name in chosen), key=lambda entry: entry.name)


def outdated_windows(
    store: StateStore, entries: Sequence[Entry], chosen: Sequence[Entry]
) -> dict[str, list[TZInterval]]:
    """For each chosen model that has any, its windows that are older than their inputs."""
    library = Library(entries)
    found = {it.name: outdated(store, it, library) for it in chosen}
    return {name: windows for name, windows in found.items() if windows}
