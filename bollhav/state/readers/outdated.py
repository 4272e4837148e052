"""Applied units that are older than their inputs. It takes a query for each edge, so it is apart from the overview."""

from math import inf
from time import monotonic

from bollhav.intervals import Spans, TZInterval
from bollhav.state.readers.catalog import ReadingStore, registered
from bollhav.state.restating import has_outdated, outdated
from bollhav.state.store import StateStore


def outdated_models(store: StateStore, seconds: float = inf) -> list[str]:
    """Those found within `seconds`. A model whose upstream has a long history of reloads is slow to check."""
    store, deadline = ReadingStore(store), monotonic() + seconds
    return [entry.name for entry in store.entries() if monotonic() < deadline and has_outdated(store, entry)]


def outdated_windows(store: StateStore, name: str) -> list[TZInterval]:
    """Oldest first, and merged where they touch."""
    return list(Spans(outdated(ReadingStore(store), registered(store, name))))
