"""`bollhav ls`."""

from argparse import Namespace

from bollhav.cli.options import options_from
from bollhav.cli.output import show_json
from bollhav.cli.project import models_folder
from bollhav.cli.tables import show_table
from bollhav.definition.model import Model
from bollhav.planning.discovery import discover
from bollhav.planning.graph import Graph
from bollhav.planning.planner import choose


def ls(args: Namespace) -> None:
    tags = options_from(vars(args)).tags
    graph = Graph(discover(models_folder(args.folder)))
    names = choose(graph, tags).names if tags else graph.models
    models = [graph.models[name] for name in graph.order if name in names]
    if args.json:
        show_json([_described(model, graph) for model in models])
        return
    rows = [
        (
            model.name + " (disabled)" * (not model.enabled),
            f"{model.chunking.chunk} {model.tz}" if model.chunking else "none",
            writes(model),
            "yes" if model.stateful else "no",
            ", ".join(graph.upstreams[model.name]),
        )
        for model in models
    ]
    show_table(("model", "windows", "writes", "state", "after"), rows)


def writes(model: Model) -> str:
    return "view" if model.is_view else "rebuild" if model.rebuilds else model.write_mode.value.lower()


def _described(model: Model, graph: Graph) -> dict[str, object]:
    return {
        "model": model.name,
        "enabled": model.enabled,
        "chunk": model.chunking and model.chunking.chunk,
        "tz": str(model.tz),
        "writes": writes(model),
        "stateful": model.stateful,
        "connection": model.target.connection,
        "upstream": graph.upstreams[model.name],
        "tags": sorted(model.tags),
        "description": model.description,
        "file": model.origin[0],
        "line": model.origin[1],
    }
