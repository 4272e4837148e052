"""Tearing down what suffixed runs created, and nothing else."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext

from bollhav.definition.model import Model
from bollhav.definition.target import TARGET_DSN
from bollhav.engine.connections import STATE_DSN, Connections
from bollhav.errors import DefinitionError
from bollhav.planning.options import check_suffix
from bollhav.postgres.backend import PostgresBackend
from bollhav.state.store import StateStore
from bollhav.writing.backend import Backend
from bollhav.writing.tables import sandbox_mark


def sandbox_schemas(backend: Backend, suffix: str) -> list[str]:
    """The schemas that end in the suffix and hold its mark. Neither alone is proof: `sales_eu` may be production."""
    check_suffix(suffix)
    return [schema for schema in backend.schemas_with(sandbox_mark(suffix)) if schema.endswith(f"_{suffix}")]


def find_sandbox(connections: Connections, suffix: str, models: Sequence[Model] = ()) -> dict[str, list[str]]:
    """The sandbox's schemas by connection, state first. It looks in each that is set, the models' own included."""
    wanted = dict.fromkeys((STATE_DSN, TARGET_DSN, *(model.target.connection for model in models)))
    backends = {name: connections.get(name) for name in wanted if name in connections}
    if not backends:
        raise DefinitionError(f"there is no database to look in; set {TARGET_DSN} or {STATE_DSN}")
    found: dict[str, list[str]] = {}
    for name, backend in backends.items():
        seen = isinstance(backend, PostgresBackend) and any(backend.same_database(backends[it]) for it in found)
        if not seen and (schemas := sandbox_schemas(backend, suffix)):
            found[name] = schemas
    production = set(_production_schemas(connections, models))
    if adopted := {schema for schemas in found.values() for schema in schemas if schema in production}:
        raise DefinitionError(
            f"{', '.join(sorted(adopted))} began in the sandbox {suffix}, but production models now write there; "
            f"drop the table {sandbox_mark(suffix)} in it to keep it, and try again"
        )
    return found


def drop_sandbox(connections: Connections, suffix: str, found: Mapping[str, Sequence[str]]) -> None:
    """Drops what `find_sandbox` found. State and the schemas' marks go last, so a drop that stops can be repeated."""
    for name in reversed(list(found)):
        backend = connections.get(name)
        if schemas := [schema for schema in sandbox_schemas(backend, suffix) if schema in found[name]]:
            with nullcontext() if isinstance(backend, PostgresBackend) else backend.transaction():
                backend.drop_schemas(schemas)


def _production_schemas(connections: Connections, models: Sequence[Model]) -> Iterable[str | None]:
    yield from (model.target.schema for model in models)
    if state := connections.state():
        yield from (entry.description.metadata.get("schema") for entry in StateStore(state.conn).entries())
