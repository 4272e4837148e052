"""How a selection of models is laid out as tasks. Pure: nothing here knows Airflow."""

import re
from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import dataclass, field

from bollhav.definition.dialect import digest
from bollhav.definition.model import Model, qualified_name
from bollhav.definition.sources import Freshness, UpstreamContract
from bollhav.planning.graph import Graph

_LONGEST_ID = 150  # of Airflow's 250, the rest is for groups and sensors
_READ_HISTORY = (UpstreamContract.THROUGH, UpstreamContract.WHOLE)


@dataclass(frozen=True)
class OutsideGate:
    upstream: str
    contract: UpstreamContract
    freshness: Freshness | None
    deactivate_for_dev: bool


@dataclass
class Inputs:
    after: set[str] = field(default_factory=set)  # the selected models that run before it
    windowed: dict[str, bool] = field(default_factory=dict)  # the selected tables that it reads; True for all history
    outside: dict[str, OutsideGate] = field(default_factory=dict)


def legal(name: str) -> str:
    text = re.sub(r"\.{2,}|[^\w.-]", "_", name)
    return text if len(text) <= _LONGEST_ID else f"{text[: _LONGEST_ID - 17]}-{digest(name)}"


def task_ids(models: list[Model]) -> dict[str, str]:
    """`schema.name`; where models share that, the full name; where they share that too, with a digest."""
    ids = {it.name: legal(".".join(filter(None, (it.target.schema, it.target.name)))) for it in models}
    for longer in (legal, lambda name: f"{legal(name)}-{digest(name)[:8]}"):
        times = Counter(ids.values())
        ids = {name: longer(name) if times[task_id] > 1 else task_id for name, task_id in ids.items()}
    return ids


def inputs_of(model: Model, graph: Graph, selected: Set[str]) -> Inputs:
    inputs = Inputs()
    producers = {source.name: producer for source, producer in graph.inputs(model)}
    for source in model.upstream:
        producer, contract = producers.get(source.name), source.contract
        reads_rows = contract is not UpstreamContract.EXISTS and (model.is_table or model.chunking)
        for read in _with_tables_behind(producer, graph) if producer else ():
            if read.name in selected and read is not model and (read is producer or producer.name not in selected):  # type: ignore[union-attr]
                inputs.after.add(read.name)
            if read.name in selected and read.chunking and reads_rows:
                history = contract in _READ_HISTORY or not model.chunking or read is model
                inputs.windowed[read.name] = history or inputs.windowed.get(read.name, False)
        if contract and (producer is None or (producer.name not in selected and producer.stateful)):
            name = producer.name if producer else qualified_name(source)
            inputs.outside[name] = OutsideGate(name, contract, source.freshness, source.deactivate_for_dev)
        elif contract and reads_rows and producer and producer.is_view and not producer.chunking:
            # The view's own sensors do not know which windows its readers need.
            behind = UpstreamContract.ENCAPSULATE if contract is UpstreamContract.EXACT else contract
            for name in _gated_outside_behind(producer, graph, selected):
                inputs.outside.setdefault(name, OutsideGate(name, behind, source.freshness, source.deactivate_for_dev))
    return inputs


def _with_tables_behind(model: Model, graph: Graph) -> Iterator[Model]:
    yield model
    if model.is_view and not model.chunking:
        for name in graph.upstreams[model.name]:
            yield from _with_tables_behind(graph.models[name], graph)


def _gated_outside_behind(view: Model, graph: Graph, selected: Set[str]) -> Iterator[str]:
    for model in _with_tables_behind(view, graph):
        if model.is_view:
            yield from inputs_of(model, graph, selected).outside


def documentation(model: Model) -> str:
    """Markdown for the task's page."""
    chunking, people = model.chunking, model.people
    owners = [f"{it.name} ({it.email})" if it.email else it.name for it in (people.owners if people else ())]
    facts = {
        "Windows": chunking and f"`{chunking.chunk}` in {chunking.tz}",
        "Writes": "a view" if model.is_view else "the whole table" if model.rebuilds else model.write_mode.value,
        "Reads": ", ".join(
            f"`{it.name}`" + (f" ({it.contract.value})" if it.contract else "") for it in model.upstream
        ),
        "Owners": ", ".join(owners),
    }
    columns = [
        f"- `{it.name}` {it.sql_type}" + f": {it.description}" * bool(it.description) for it in model.target.columns
    ]
    parts = (
        f"### `{model.name}`",
        model.description,
        "\n".join(f"- **{name}:** {text}" for name, text in facts.items() if text),
        columns and "\n".join(["#### Columns", "", *columns]),
    )
    return "\n\n".join(str(part) for part in parts if part)
