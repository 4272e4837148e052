"""The graph of every pipeline that shares the library."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bollhav.definition.names import NameIndex
from bollhav.definition.sources import FreshnessScope, UpstreamContract
from bollhav.errors import DefinitionError
from bollhav.state.library import Entry
from bollhav.state.readers.catalog import ReadingStore
from bollhav.state.store import StateStore


@dataclass(frozen=True)
class Node:
    name: str
    managed: bool
    # Managed: table or view. A source: model, file, api or hardcoded; or unregistered, for a model that is waited for.
    kind: str
    chunk: str | None = None
    tags: Sequence[str] = field(default_factory=list)


@dataclass(frozen=True)
class Edge:
    upstream: str
    downstream: str
    contract: UpstreamContract | None = None  # None where nothing waits
    fresh_within_seconds: float | None = None
    freshness_scope: FreshnessScope | None = None


@dataclass(frozen=True)
class Lineage:
    nodes: list[Node]
    edges: list[Edge]


def lineage(store: StateStore | None, entries: Sequence[Entry] | None = None) -> Lineage:
    """`entries` saves reading the library where the caller already has."""
    if entries is None:
        entries = ReadingStore.of(store).entries() if store else []
    nodes = {entry.name: _managed(entry) for entry in entries}
    names = NameIndex(nodes)
    edges: dict[tuple[str, str], Edge] = {}
    for entry in entries:
        for read in (it for it in entry.node.reads if it.declared):
            name = _full_name(names, read.upstream)
            nodes.setdefault(name, Node(name, False, "unregistered"))
            bound = (read.freshness.within.total_seconds(), read.freshness.scope) if read.freshness else (None, None)
            edges[name, entry.name] = Edge(name, entry.name, read.contract, *bound)
        for source in entry.description.sources:
            name, kind = source.get("name") or "unnamed", source.get("kind") or "model"
            if kind == "model" and (full_name := _full_name(names, name)) != entry.name:
                name = full_name
            nodes.setdefault(name, Node(name, False, kind))
            edges.setdefault((name, entry.name), Edge(name, entry.name))
    return Lineage(list(nodes.values()), list(edges.values()))


def _managed(entry: Entry) -> Node:
    metadata = entry.description.metadata
    chunk = (metadata.get("batching") or {}).get("chunk")
    return Node(entry.name, True, "view" if entry.is_view else "table", chunk, metadata.get("tags") or [])


def _full_name(names: NameIndex, name: str) -> str:
    try:
        return names.find(name) or name
    except DefinitionError:  # it fits several models, and so means none of them
        return name
