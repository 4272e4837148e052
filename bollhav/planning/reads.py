"""Who reads what. Waiting, following, resets, the DAG's edges, the sensor and the page all ask here.

`reads_of` looks through views to the tables that a model reads. `needed` maps one of its windows to the span that it
reads in such a table, and `reading` maps a span of the table back to the windows that read it.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from bollhav.definition.model import Model, qualified_name
from bollhav.definition.sources import Freshness, Source, SourceModel, UpstreamContract
from bollhav.definition.sql_text import refs_in, tables_named
from bollhav.definition.timing import Temporality
from bollhav.intervals import ALL_TIME, TZInterval
from bollhav.planning.graph import Graph

EXISTS, EXACT, ENCAPSULATE, THROUGH, WHOLE = UpstreamContract


@dataclass(frozen=True)
class Read:
    """One model's use of another."""

    upstream: str
    contract: UpstreamContract = ENCAPSULATE
    freshness: Freshness | None = None
    on_itself: bool = False
    declared: bool = True  # False where the model names no contract
    by: str | None = None  # the column that the reader says it compares with its window
    in_production: bool = False  # a sandbox reads it from production, and does not wait for it
    view: str | None = None  # the view that the reader names, where it reads the table through one
    lifetime: TZInterval = ALL_TIME  # all that the upstream will ever load

    def reads_history(self, window: TZInterval) -> bool:
        """Returns whether the window needs the upstream from its beginning, as that of a whole table does."""
        return self.contract in (THROUGH, WHOLE) or window.end == ALL_TIME.end


@dataclass(frozen=True)
class Node:
    """What others need to know of a model, from its code or from the library."""

    name: str
    reads: Sequence[Read]
    windowed: bool
    is_view: bool = False
    timeless: bool = False
    lifetime: TZInterval = ALL_TIME

    @property
    def is_plain_view(self) -> bool:
        """Whether it is a view that is made once, and then shows whatever its tables hold."""
        return self.is_view and not self.windowed


Find = Callable[[str], Node | None]


def node_of(model: Model, graph: Graph | None) -> Node:
    """Returns a model's node. Its inputs are looked up in `graph`, if it is in one."""
    producers = {source.name: producer for source, producer in graph.inputs(model)} if graph else {}
    reads = [read for source in model.upstream if (read := _read_of(model, source, producers.get(source.name)))]
    # The first window of one that starts afresh empties the table, so no other may land before it.
    goes_in_order = model.batching and (model.target.starts_afresh or selects_from_itself(model))
    if goes_in_order and not any(read.on_itself for read in reads):
        reads.append(Read(model.name, THROUGH, on_itself=True))
    timeless = model.temporality is Temporality.TIMELESS
    return Node(model.name, reads, model.batching is not None, model.is_view, timeless, lifetime_of(model))


def finder(graph: Graph | None, elsewhere: Find = lambda name: None) -> Find:
    """Returns a function that finds a node in the project, or else `elsewhere`."""
    return lambda name: node_of(graph.models[name], graph) if graph and name in graph.models else elsewhere(name)


def lifetime_of(model: Model) -> TZInterval:
    """Returns the span that a model's contract lets it load. It begins with a whole window."""
    chunking, contract = model.chunking, model.contract
    if chunking is None or contract is None:
        return ALL_TIME
    begin, end = contract.begin or ALL_TIME.start, contract.end or ALL_TIME.end
    return TZInterval(chunking.grid.floor(begin) if contract.begin and not chunking.fluid else begin, end)


def reads_of(reader: Node, find: Find, *, in_sandbox: bool = False) -> list[Read]:
    """Returns what a model reads: the views that it names, and each table behind them once, by however many paths.

    An input with no contract is left out if `find` does not know it, since it is then a raw table.
    """
    found: dict[Read, None] = {}
    pending, seen = deque(reader.reads), set(reader.reads)
    while pending:
        read = pending.popleft()
        if in_sandbox and read.in_production:
            continue
        source = reader if read.on_itself else find(read.upstream)
        if source is None:
            if read.declared:
                found[read] = None
        elif source.is_plain_view:
            if read.view is None:  # the views behind it exist if it does
                freshness = read.freshness if source.timeless else None
                found[Read(source.name, ENCAPSULATE, freshness, declared=read.declared)] = None
            behind = [it for it in _behind(read, source) if it not in seen]
            seen.update(behind)
            pending += behind
        elif source.name != reader.name or read.on_itself:
            found[_resolved(read, source, reader)] = None
    return list(found)


def needed(read: Read, window: TZInterval, upstream: Extent) -> TZInterval | None:
    """Returns the span of the upstream that a window reads, or None where it reads nothing."""
    if read.contract is EXISTS:
        return None
    if not upstream.windowed:
        return ALL_TIME
    if not read.reads_history(window):
        if read.declared:
            return window
        return TZInterval.between(
            max(window.start, upstream.begin or read.lifetime.start), min(window.end, read.lifetime.end)
        )
    if read.on_itself:
        return TZInterval.between(upstream.begin or window.start, window.start)
    end = upstream.horizon if read.contract is WHOLE or window == ALL_TIME else window.end
    if upstream.begin and end and not read.declared:
        return TZInterval.between(upstream.begin, min(end, read.lifetime.end))
    # Where the upstream has nothing that early, or nothing at all, the window waits for what can never be covered.
    return (upstream.begin and end and TZInterval.between(upstream.begin, end)) or ALL_TIME


def reading(read: Read, changed: TZInterval) -> TZInterval | None:
    """Returns the span whose windows read a changed span of the upstream: the reverse of `needed`."""
    if read.contract is EXISTS:
        return None
    if read.contract is WHOLE:
        return ALL_TIME
    return TZInterval(changed.start, ALL_TIME.end) if read.contract is THROUGH else changed


@dataclass(frozen=True)
class Extent:
    """How far an upstream reaches."""

    windowed: bool
    begin: datetime | None = None  # its contract's, else that of its first window
    horizon: datetime | None = None  # how far it could be loaded when it last ran


def _read_of(model: Model, source: Source, producer: Model | None) -> Read | None:
    if not isinstance(source.type, SourceModel):
        return None
    name = producer.name if producer else qualified_name(source)
    if source.contract is None:
        is_elsewhere = source.type.dsn_env_var not in (None, model.target.connection)
        # A name outside the project may be another pipeline's model, if it has a schema and is in our database.
        may_be_managed = producer.enabled if producer else "." in name and not is_elsewhere
        if name == model.name or not may_be_managed:
            return None
    return Read(
        name,
        source.contract or ENCAPSULATE,
        source.freshness,
        on_itself=name == model.name,
        declared=source.contract is not None,
        by=source.by,
        in_production=source.deactivate_for_dev and (not model.target.suffix or source.name in model.from_production),
    )


def selects_from_itself(model: Model) -> bool:
    """Returns whether a model's SQL names its own table, with its schema. It is asked while a DAG is parsed."""
    query = model.query_builder
    if not (model.is_table and model.target.schema and isinstance(query, str)) or model.foreign_connections:
        return False
    if model.target.name.lower() not in query.lower():
        return False
    named = tables_named(query) | {name.lower() for name in refs_in(query)}
    return not named.isdisjoint({model.name.lower(), f"{model.target.schema}.{model.target.name}".lower()})


def _behind(read: Read, view: Node) -> Iterable[Read]:
    """Yields the view's inputs as its reader reads them. The view's own contracts only say when it can be made."""
    for inner in view.reads:
        contract = EXISTS if view.timeless else read.contract
        if inner.contract is THROUGH and contract in (EXACT, ENCAPSULATE):
            contract = THROUGH  # the view shows running totals
        elif contract is EXACT and not inner.declared:
            contract = ENCAPSULATE
        yield replace(
            read,
            upstream=inner.upstream,
            contract=contract,
            freshness=None if contract is EXISTS else read.freshness,
            declared=read.declared and inner.declared,
            in_production=inner.in_production,
            view=read.view or view.name,
        )


def _resolved(read: Read, table: Node, reader: Node) -> Read:
    contract = read.contract
    if reader.is_plain_view and not read.declared:
        contract = EXISTS  # a view holds no rows, and its readers wait for those of its tables
    elif read.view and not table.windowed and contract is not EXISTS:
        contract = ENCAPSULATE
    freshness = None if read.on_itself else read.freshness
    return replace(read, upstream=table.name, contract=contract, freshness=freshness, lifetime=table.lifetime)
