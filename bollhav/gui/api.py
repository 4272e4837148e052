"""The JSON that the page draws. Every route only reads."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Any

import psycopg
from fastapi import APIRouter, HTTPException, Query
from fastapi.responses import JSONResponse
from pydantic import AwareDatetime

from bollhav.definition.target import with_suffix
from bollhav.engine.connections import Connections, Opener
from bollhav.errors import BollhavError, DefinitionError
from bollhav.intervals import TZInterval
from bollhav.masking import printable
from bollhav.planning.selection import select
from bollhav.state import readers
from bollhav.state.store import SCHEMA, StateStore

_OUTDATED_SECONDS = 3  # every open tab asks, and inside Airflow the API server pays

Text = Annotated[str, Query(pattern="^[^\x00]*$")]


def api_router(connect: Opener, store_name: str) -> APIRouter:
    router = APIRouter()

    @contextmanager
    def reading(env: str = "") -> Iterator[StateStore]:
        with Connections({store_name: connect}) as connections:
            with _answering(503, BollhavError):
                conn = connections.get(store_name).conn
            with _answering(503, BollhavError, psycopg.Error), _answering(400, DefinitionError):
                if env and env not in (it.suffix for it in readers.environments(conn)):
                    raise HTTPException(404, f"there is no environment {with_suffix(SCHEMA, env)} at {store_name}")
                yield StateStore(conn, env or None)

    @router.get("/environments")
    def environments() -> JSONResponse:
        with reading() as store:
            return _json(readers.environments(store.backend.conn))

    @router.get("/graph")
    def graph(env: Text = "") -> JSONResponse:
        with reading(env) as store:
            return _json(readers.lineage(store))

    @router.get("/status")
    def status(env: Text = "") -> JSONResponse:
        with reading(env) as store:
            picture = readers.Picture(store, [store.backend])
            statuses = picture.statuses(picture.entries)
            healths = readers.health(picture, picture.entries, statuses)
            return _json([{**vars(it), "health": health} for it, health in zip(statuses, healths, strict=True)])

    @router.get("/outdated")
    def outdated(env: Text = "") -> JSONResponse:
        with reading(env) as store:
            return _json(readers.outdated_models(store, _OUTDATED_SECONDS))

    @router.get("/select")
    def selection(tags: Text, env: Text = "") -> JSONResponse:
        with reading(env) as store:
            lineage = readers.lineage(store)
            upstreams: dict[str, list[str]] = {}
            for edge in lineage.edges:
                upstreams.setdefault(edge.downstream, []).append(edge.upstream)
            tagged = {node.name: node.tags for node in lineage.nodes if node.managed}
            return _json(sorted(select(tags, tagged, upstreams).names))

    @router.get("/model")
    def model(
        name: Text, env: Text = "", since: AwareDatetime | None = None, until: AwareDatetime | None = None
    ) -> JSONResponse:
        """With `since` and `until`, the blockers and errors are those of that stretch."""
        with reading(env) as store:
            window = TZInterval(since, until) if since and until else None
            return _json(_model(store, name, window))

    return router


def _model(store: StateStore, name: str, window: TZInterval | None) -> dict[str, Any]:
    store.exists()  # a store that cannot be used is not a name that is unknown
    with _answering(404, BollhavError):
        entry = readers.registered(store, name)
    # Another program may have recorded an error without masking the passwords in it.
    errors = readers.errors(store, [entry.name], window=window, limit=20)
    blockers = readers.blockers(store, entry.name, window)
    return {
        "status": readers.overview(store, [entry])[0],
        "metadata": entry.description.metadata,
        "timeline": readers.timeline(store, entry.name),
        "outdated": readers.outdated_windows(store, entry.name),
        "blockers": [replace(it, explanation=printable(it.explanation)) for it in blockers],
        "errors": [replace(it, message=printable(it.message), traceback=printable(it.traceback)) for it in errors],
    }


def _json(value: object) -> JSONResponse:
    return JSONResponse(readers.plain(value))


@contextmanager
def _answering(status: int, *kinds: type[Exception]) -> Iterator[None]:
    try:
        yield
    except kinds as error:
        raise HTTPException(status, printable(str(error)).strip()) from None
