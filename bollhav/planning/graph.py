"""The models of a project and the edges between them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter

from bollhav.definition.model import Model, qualified_name
from bollhav.definition.names import NameIndex
from bollhav.definition.sources import Source, SourceModel, UpstreamContract
from bollhav.definition.sql_text import REF, tables_named
from bollhav.definition.target import TARGET_DSN
from bollhav.errors import DefinitionError

_BEFORE_A_DOT = r'["\]]?\s*[./-]'  # a closing quote, and then the dot or a comment
_DEFAULT_REFRESH = "@daily"


class Graph:
    """An edge is any source that names a model, with or without a contract, or any model's table that a query names."""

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
        self.upstreams = {
            name: sorted({producer for _, producer in inputs} - {name}) for name, inputs in self._inputs.items()
        }
        self._add_undeclared_inputs()
        try:
            self.order = list(TopologicalSorter(dict(sorted(self.upstreams.items()))).static_order())
        except CycleError as error:
            raise DefinitionError(f"these models form a cycle: {' → '.join(error.args[1])}") from None
        self._refresh_copies_of_raw_tables()

    @staticmethod
    def of(models: "Iterable[Model] | Graph") -> "Graph":
        """Returns the graph of these models, and the same one as last time if they are the same."""
        return models if isinstance(models, Graph) else _graph_of(tuple(models))

    @cached_property
    def downstreams(self) -> Mapping[str, list[str]]:
        return reversed_edges(self.upstreams)

    def find(self, name: str) -> Model | None:
        return self.models.get(self._names.find(name) or "")

    def inputs(self, model: Model) -> list[tuple[Source, Model]]:
        """The model's sources that name a model of this project, each with that model."""
        return [(source, self.models[producer]) for source, producer in self._inputs[model.name]]

    def may_read_unknown_models(self) -> set[str]:
        """Returns the models that could be built, with no contract to hold them, on a model that the graph lacks.

        Such a model's table looks like any raw table in one of the project's own databases.
        """
        databases = {TARGET_DSN, *(model.target.connection for model in self.models.values())}
        readers = set()
        for name, model in self.models.items():
            known = [source for source, _ in self._inputs[name]]
            for source in model.upstream:
                if source.contract or source in known or not isinstance(source.type, SourceModel):
                    continue
                if (source.type.dsn_env_var or model.target.connection) in databases:
                    readers.add(name)
        return reachable(readers, self.downstreams)

    def _add_undeclared_inputs(self) -> None:
        """Makes an input of each model whose table a query spells out, unless that would close a cycle."""
        by_table = {
            (
                model.target.connection,
                f"{model.target.schema or model.target.dialect.default_schema}.{model.target.name}".lower(),
            ): name
            for name, model in self.models.items()
        }
        # Most queries name none of the project's schemas outside a `ref`, and those need no closer look.
        schemas = {re.escape(table.partition(".")[0]) for _, table in by_table}
        a_schema = re.compile(f"(?:{'|'.join(schemas)}){_BEFORE_A_DOT}")
        for name, model in self.models.items():
            query = model.query_builder
            if isinstance(query, str) and a_schema.search(REF.sub("", query).lower()) and not model.foreign_connections:
                named = {by_table.get((model.target.connection, it)) for it in tables_named(query)}
                for producer in sorted(filter(None, named - {name, *self.upstreams[name]})):
                    if name not in reachable([producer], self.upstreams):
                        source = Source(producer, deactivate_for_dev=True)
                        self.models[name] = self.models[name].also_reading([source])
                        self._inputs[name].append((source, producer))
                        self.upstreams[name] = sorted([*self.upstreams[name], producer])

    def _refresh_copies_of_raw_tables(self) -> None:
        """Gives a `refresh` to each whole table from a SQL file that reads something whose changes we cannot see."""
        for name, model in self.models.items():
            is_whole_table = model.is_sql_file and model.is_table and not (model.batching or model.appends)
            if is_whole_table and model.state and not model.state.refresh and self.reads_raw_tables(model):
                self.models[name] = model.refreshed(_DEFAULT_REFRESH)

    def reads_raw_tables(self, model: Model) -> bool:
        """Returns whether a model may read anything but the project's models, behind its views too."""
        inputs = self.inputs(model)
        managed = {f"{it.target.schema}.{it.target.name}".lower() for _, it in inputs}
        if not isinstance(model.query_builder, str) or tables_named(model.query_builder) - managed:
            return True
        if not inputs or len(inputs) < len(model.upstream):
            return True
        return any(it.is_view and it.name != model.name and self.reads_raw_tables(it) for _, it in inputs)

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
        if name == model.name and model.mirror:
            return None
        if name is None or source.contract:
            return name
        # A raw table may share its name with a model, as when one is copied to the other.
        elsewhere = table.dsn_env_var not in (None, self.models[name].target.connection)
        return None if elsewhere else name


@lru_cache(maxsize=1)  # a task asks for it while its DAG is parsed, and again when it plans
def _graph_of(models: tuple[Model, ...]) -> Graph:
    return Graph(models)


def reversed_edges(edges: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    """Returns for each name those whose edges lead to it."""
    origins = defaultdict(list)
    for name, ends in edges.items():
        for end in ends:
            origins[end].append(name)
    return origins


def reachable(names: Iterable[str], edges: Mapping[str, Iterable[str]]) -> set[str]:
    """The names, and everything that the edges lead to from them."""
    seen, frontier = set(), list(names)
    while frontier:
        if (name := frontier.pop()) not in seen:
            seen.add(name)
            frontier.extend(edges.get(name, ()))
    return seen
