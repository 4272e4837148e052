"""The models of a project and the edges between them."""

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from bollhav.definition.model import Model, qualified_name
from bollhav.definition.names import NameIndex
from bollhav.definition.sources import Source, SourceModel, UpstreamContract
from bollhav.errors import DefinitionError


class Graph:
    """An edge is any source that names a model, with or without a contract."""

    def __init__(self, models: Iterable[Model]) -> None:
        self.models = {model.name: model for model in models}
        writers: dict[object, str] = {}
        for name, model in self.models.items():
            first = writers.setdefault((model.target.connection, model.target.table), name)
            if first != name and model.enabled and self.models[first].enabled:
                raise DefinitionError(
                    f"{first} and {name} both write {model.target.table} at {model.target.connection}"
                )
        self._names = NameIndex(self.models)
        self._inputs = {name: self._resolve(model) for name, model in self.models.items()}
        self.upstreams: Mapping[str, list[str]] = {
            name: sorted({producer for _, producer in inputs} - {name}) for name, inputs in self._inputs.items()
        }
        try:
            self.order = list(TopologicalSorter(dict(sorted(self.upstreams.items()))).static_order())
        except CycleError as error:
            raise DefinitionError(f"these models form a cycle: {' → '.join(error.args[1])}") from None

    def find(self, name: str) -> Model | None:
        return self.models.get(self._names.find(name) or "")

    def inputs(self, model: Model) -> list[tuple[Source, Model]]:
        """The model's sources that name a model of this project, each with that model."""
        return [(source, self.models[producer]) for source, producer in self._inputs[model.name]]

    def _resolve(self, model: Model) -> list[tuple[Source, str]]:
        inputs = []
        for source in model.upstream:
            if isinstance(source.type, SourceModel) and (producer := self._producer(model, source, source.type)):
                if producer == model.name and source.contract not in (None, UpstreamContract.THROUGH):
                    raise DefinitionError(f"{model.name}: a model can only wait for itself with THROUGH")
                inputs.append((source, producer))
        return inputs

    def _producer(self, model: Model, source: Source, table: SourceModel) -> str | None:
        try:
            name = self._names.find(qualified_name(source))
        except DefinitionError as error:
            raise DefinitionError(f"{model.name}: source {error}") from None
        if name is None or source.contract:
            return name
        # A raw table may share its name with a model, as when one is copied to the other.
        elsewhere = table.dsn_env_var not in (None, self.models[name].target.connection)
        return None if elsewhere else name


def reachable(names: Iterable[str], edges: Mapping[str, Iterable[str]]) -> set[str]:
    """The names, and everything that the edges lead to from them."""
    seen, frontier = set(), list(names)
    while frontier:
        if (name := frontier.pop()) not in seen:
            seen.add(name)
            frontier.extend(edges.get(name, ()))
    return seen
