"""How a selection of models is laid out as tasks. Pure: nothing here knows Airflow."""

import re
from collections import Counter
from collections.abc import Callable, Set
from dataclasses import dataclass, field, replace

from bollhav.api import Graph, Node, Read, digest, reads_of
from bollhav.model import Model, UpstreamContract

WAIT_FOR = ".wait_for."  # in the id of a task that waits, this follows the id of the model's task

_LONGEST_ID = 150  # of Airflow's 250, the rest is for groups and sensors
_READ_HISTORY = (UpstreamContract.THROUGH, UpstreamContract.WHOLE)


@dataclass
class Inputs:
    after: set[str] = field(default_factory=set)  # the selected models that run before it
    windowed: dict[str, bool] = field(default_factory=dict)  # the selected tables that it reads; True for all history
    outside: dict[str, Read] = field(default_factory=dict)  # what it has a contract on, and another DAG loads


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


def inputs_of(model: Model, graph: Graph, selected: Set[str], find: Callable[[str], Node | None]) -> Inputs:
    """Returns what a model's task waits for. `find` gives the node of any model in the graph."""
    inputs, node = Inputs(), find(model.name)
    assert node
    # An edge stands for any source that names a model, also one that is not waited for.
    inputs.after.update(name for name in graph.upstreams[model.name] if name in selected)
    for read in reads_of(node, find):
        source = graph.models.get(read.upstream)
        if read.upstream not in selected:
            # The sensor on a view that is outside too covers the tables behind it.
            is_own_gate = read.view is None or (read.view in selected and read.contract is not UpstreamContract.EXISTS)
            if read.declared and is_own_gate and (source is None or source.stateful):
                inputs.outside.setdefault(read.upstream, _as_declared(read, node))
            continue
        if read.view and read.view not in selected:
            inputs.after.add(read.upstream)
        if source and source.chunking and read.contract is not UpstreamContract.EXISTS and not node.is_plain_view:
            history = read.contract in _READ_HISTORY or not model.chunking
            inputs.windowed[read.upstream] = history or inputs.windowed.get(read.upstream, False)
    return inputs


def _as_declared(read: Read, reader: Node) -> Read:
    """Returns the read as the model states it, for a sensor, which looks through views by itself."""
    if read.view and read.contract is UpstreamContract.EXACT:  # the table behind the view may have no windows
        return replace(read, contract=UpstreamContract.ENCAPSULATE)
    return next((it for it in reader.reads if it.upstream == read.upstream and it.declared), read)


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
    # A query or a mirror's source tells the columns only when the model runs. Until then these are some of them.
    heading = "#### Columns that the model names" if model.target.finds_columns else "#### Columns"
    columns = [
        f"- `{it.name}`"
        + (f" {it.sql_type}" if it.type_name else "")
        + (f": {it.description}" if it.description else "")
        for it in model.target.columns
    ]
    parts = (
        f"### `{model.name}`",
        model.description,
        "\n".join(f"- **{name}:** {text}" for name, text in facts.items() if text),
        columns and "\n".join([heading, "", *columns]),
    )
    return "\n\n".join(str(part) for part in parts if part)
