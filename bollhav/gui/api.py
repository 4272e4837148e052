"""The routes of the JSON that the page draws. Every route only reads."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from typing import Annotated

import psycopg
from fastapi import APIRouter, Depends, HTTPException, Query
from fastapi.responses import JSONResponse

from bollhav.errors import BollhavError, DefinitionError
from bollhav.gui import documents
from bollhav.gui.databases import Databases
from bollhav.intervals import ALL_TIME, TZInterval
from bollhav.masking import printable
from bollhav.planning.options import check_suffix, read_bound
from bollhav.planning.selection import select
from bollhav.state import readers
from bollhav.state.library import Entry

Text = Annotated[str, Query(pattern="^[^\x00]*$")]


def api_router(databases: Databases, may_read_tracebacks: Callable[..., bool]) -> APIRouter:
    """Returns the routes. Each takes `env`, a sandbox's suffix, and `target`, connections to read with no state."""
    router = APIRouter()

    @contextmanager
    def reading(env: str, target: str) -> Iterator[tuple[readers.Picture, list[str]]]:
        if env:
            with _answering(400, DefinitionError):
                check_suffix(env)
        with _answering(503, BollhavError, psycopg.Error), databases.picture(env or None, _names(target)) as found:
            picture, unreachable = found
            if env and not picture.entries:
                raise HTTPException(404, "; ".join([f"no model has run in a sandbox {env!r}", *unreachable]))
            yield found

    @router.get("/sandboxes")
    def sandboxes(target: Text = "") -> JSONResponse:
        with _answering(503, BollhavError, psycopg.Error):
            return _json(databases.sandboxes(_names(target)))

    @router.get("/picture")
    def whole(env: Text = "", target: Text = "") -> JSONResponse:
        with reading(env, target) as (picture, unreachable):
            lineage, statuses = readers.lineage(None, picture.entries), documents.statuses(picture, picture.entries)
            return _json({"lineage": lineage, "statuses": statuses, "unreachable": unreachable})

    @router.get("/status")
    def status(env: Text = "", target: Text = "") -> JSONResponse:
        with reading(env, target) as (picture, _):
            return _json(documents.statuses(picture, picture.entries))

    @router.get("/select")
    def selection(tags: Text, env: Text = "", target: Text = "") -> JSONResponse:
        with reading(env, target) as (picture, _), _answering(400, DefinitionError):
            lineage = readers.lineage(None, picture.entries)
            upstreams: dict[str, list[str]] = {}
            for edge in lineage.edges:
                upstreams.setdefault(edge.downstream, []).append(edge.upstream)
            tagged = {node.name: ["all", *node.tags] for node in lineage.nodes if node.managed}
            return _json(sorted(select(tags, tagged, upstreams).names))

    @router.get("/model")
    def model(
        name: Text,
        with_tracebacks: Annotated[bool, Depends(may_read_tracebacks)],
        env: Text = "",
        target: Text = "",
        since: Text = "",
        until: Text = "",
    ) -> JSONResponse:
        """With `since` or `until`, the blockers, windows and errors are those of that span."""
        with reading(env, target) as (picture, _):
            with _answering(404, BollhavError):
                entry = picture.entry(name)
            with _answering(400, DefinitionError, OverflowError):
                span = _asked_span(entry, since, until)
            return _json(documents.details(picture, entry, span, with_tracebacks=with_tracebacks))

    return router


def _asked_span(entry: Entry, since: str, until: str) -> TZInterval | None:
    """Reads bounds in the model's zone, as the command line does. `since` alone means that day, or that window."""
    if not (since or until):
        return None
    # The plus of an offset that is pasted into a URL arrives as a space.
    since, until = (re.sub(r"(T[\d:.]+) ", r"\1+", bound) for bound in (since, until))
    start = read_bound(since, entry.tz) if since else ALL_TIME.start
    if until:
        return TZInterval(start, read_bound(until, entry.tz))
    with suppress(ValueError):
        next_day = date.fromisoformat(since) + timedelta(days=1)
        return TZInterval(start, read_bound(next_day.isoformat(), entry.tz))
    instant = TZInterval(start, start + timedelta(seconds=1))
    return entry.grid.widen(instant) if entry.grid else instant


def _names(listed: str) -> list[str]:
    return [name for name in listed.split(",") if name]


def _json(value: object) -> JSONResponse:
    return JSONResponse(readers.plain(value))


@contextmanager
def _answering(status: int, *kinds: type[Exception]) -> Iterator[None]:
    try:
        yield
    except kinds as error:
        raise HTTPException(status, printable(str(error)).strip()) from None
