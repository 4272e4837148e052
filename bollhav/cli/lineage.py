"""`bollhav lineage`."""

import re
from argparse import Namespace
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import timedelta

from bollhav.cli.library import open_store, selected
from bollhav.cli.options import options_from
from bollhav.cli.output import show, show_json
from bollhav.cli.project import models_folder
from bollhav.definition.model import qualified_name
from bollhav.planning.discovery import discover
from bollhav.planning.graph import Graph, reachable
from bollhav.planning.planner import choose
from bollhav.state import readers
from bollhav.state.readers import Edge, Lineage, Node

Steps = Mapping[str, Mapping[str, Edge]]  # from each name to its neighbours, in the direction that was asked for


def lineage(args: Namespace) -> None:
    options = options_from(vars(args))
    names: Collection[str]
    if args.library:
        with open_store(options.schema_suffix) as store:
            entries = store.entries()
            whole, names = readers.lineage(store, entries), {it.name for it in selected(entries, options.tags)}
    else:
        graph = Graph(discover(models_folder(args.folder)))
        whole, names = _from_code(graph), choose(graph, options.tags).names if options.tags else graph.models
    steps: defaultdict[str, dict[str, Edge]] = defaultdict(dict)
    for edge in sorted(whole.edges, key=lambda edge: (edge.upstream, edge.downstream)):
        start, end = (edge.upstream, edge.downstream) if args.downstream else (edge.downstream, edge.upstream)
        steps[start][end] = edge
    kept = reachable(names if options.tags else [node.name for node in whole.nodes], steps)
    nodes = sorted((node for node in whole.nodes if node.name in kept), key=lambda node: node.name)
    part = Lineage(nodes, [edge for node in nodes for edge in steps[node.name].values()])
    if args.json or args.format == "json":
        show_json(readers.plain(part))
    else:
        show("\n".join(_mermaid(part) if args.format == "mermaid" else _tree(part, steps)))


def _from_code(graph: Graph) -> Lineage:
    nodes = {
        name: Node(name, True, it.materialization.value, it.chunking.chunk if it.chunking else None, sorted(it.tags))
        for name, it in graph.models.items()
    }
    edges = []
    for model in graph.models.values():
        producers = {id(source): producer.name for source, producer in graph.inputs(model)}
        for source in model.upstream:
            name = producers.get(id(source))
            if name is None:
                name = qualified_name(source)
                name += " (raw)" * (name in graph.models)  # a table elsewhere may share a model's name
                nodes.setdefault(name, Node(name, False, source.type.kind))
            fresh = (source.freshness.within.total_seconds(), source.freshness.scope) if source.freshness else ()
            edges.append(Edge(name, model.name, source.contract, *fresh))
    return Lineage(list(nodes.values()), edges)


def _tree(part: Lineage, steps: Steps) -> Iterator[str]:
    nodes = {node.name: node for node in part.nodes}
    inner = {end for start in nodes for end in steps[start] if end != start}
    shown: set[str] = set()
    # Inner nodes come last, and only where they form a cycle, as models of two pipelines can.
    for root in sorted(nodes, key=inner.__contains__):
        todo: list[tuple[str, Edge | None, str, str]] = [] if root in shown else [(root, None, "", "")]
        while todo:
            name, edge, lead, indent = todo.pop()
            node, again = nodes[name], name in shown and bool(steps[name])
            kind = (node.chunk or node.kind) if node.managed else f"source: {node.kind}"
            notes = filter(None, (kind, edge and _demand(edge), "see above" * again))
            yield f"{lead}{name} ({', '.join(map(str, notes))})"
            shown.add(name)
            for place, (end, step) in enumerate(() if again else reversed(list(steps[name].items()))):
                todo.append((end, step, indent + ("├─ " if place else "└─ "), indent + ("│  " if place else "   ")))


def _mermaid(part: Lineage) -> Iterator[str]:
    ids = {node.name: f"n{number}" for number, node in enumerate(part.nodes)}
    yield "flowchart LR"
    for node in part.nodes:
        label = re.sub(r"[^\w .-]", lambda match: f"#{ord(match[0])};", node.name)
        yield f'  {ids[node.name]}["{label}"]' if node.managed else f'  {ids[node.name]}(["{label}"])'
    for edge in part.edges:
        arrow = f'-->|"{_demand(edge)}"|' if edge.contract else "-.->"
        yield f"  {ids[edge.upstream]} {arrow} {ids[edge.downstream]}"


def _demand(edge: Edge) -> str:
    fresh = f" ❄ {timedelta(seconds=edge.fresh_within_seconds)}" if edge.fresh_within_seconds else ""
    return f"{edge.contract.value}{fresh}" if edge.contract else ""
