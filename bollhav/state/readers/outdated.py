"""Applied units that are older than their inputs. It takes a query for each edge, so it is apart from the overview."""

from math import inf
from time import monotonic

from bollhav.intervals import Spans, TZInterval
from bollhav.state.library import Library
from bollhav.state.readers.catalog import ReadingStore, registered
from bollhav.state.restating import outdated
from bollhav.state.store import StateStore


def outdated_models(store: StateStore, seconds: float = inf) -> list[str]:
    """Those found within `seconds`. A model whose upstream has a long history of reloads is slow to check."""
    store, deadline = ReadingStore(store), monotonic() + seconds
    library = Library(store.entries())
    return [name for name, it in library.entries.items() if monotonic() < deadline and outdated(store, it, library)]


def outdated_windows(store: StateStore, name: str) -> list[TZInterval]:
    """Oldest first, and merged where they touch."""
    return list(Spans(outdated(ReadingStore(store), registered(store, name))))
