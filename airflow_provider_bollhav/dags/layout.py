"""How a selection of models is laid out as tasks. Pure: nothing here knows Airflow."""

import re
from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import dataclass, field, replace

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
    inputs = Inputs(outside={gate.upstream: gate for gate in _outside_gates(model, graph, selected)})
    for source, producer in graph.inputs(model):
        through_views = _with_inputs_of_views(producer, graph)
        nearest = [producer] if producer.name in selected else through_views
        inputs.after.update(it.name for it in nearest if it.name in selected and it is not model)
        if source.contract is UpstreamContract.EXISTS or _is_plain_view(model):
            continue
        history = source.contract in _READ_HISTORY or not model.chunking or producer is model
        for name in (it.name for it in through_views if it.name in selected and it.chunking):
            inputs.windowed[name] = history or inputs.windowed.get(name, False)
        if source.contract and producer.name in selected:
            # A view's own sensors do not know which windows its readers need.
            contract = UpstreamContract.ENCAPSULATE if source.contract is UpstreamContract.EXACT else source.contract
            for view in filter(_is_plain_view, through_views):
                for gate in _outside_gates(view, graph, selected):
                    inputs.outside.setdefault(
                        gate.upstream, replace(gate, contract=contract, freshness=source.freshness)
                    )
    return inputs


def _outside_gates(model: Model, graph: Graph, selected: Set[str]) -> Iterator[OutsideGate]:
    producers = {source.name: producer for source, producer in graph.inputs(model)}
    for source in model.upstream:
        producer = producers.get(source.name)
        if source.contract and (producer is None or (producer.name not in selected and producer.stateful)):
            name = producer.name if producer else qualified_name(source)
            yield OutsideGate(name, source.contract, source.freshness, source.deactivate_for_dev)


def _is_plain_view(model: Model) -> bool:
    return model.is_view and not model.chunking


def _with_inputs_of_views(model: Model, graph: Graph) -> list[Model]:
    """The model and, if it is a view, all that is read by reading it."""
    found = [model]
    for view in filter(_is_plain_view, found):  # `found` grows meanwhile
        found += [graph.models[name] for name in graph.upstreams[view.name] if graph.models[name] not in found]
    return found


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
