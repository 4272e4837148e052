"""Why a model is not loaded: from its own open window, through the shut gates, to what somebody has to mend."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, datetime

from bollhav.definition.sources import UpstreamContract
from bollhav.intervals import ALL_TIME, TZInterval
from bollhav.state.readers.catalog import ReadingStore, registered
from bollhav.state.readers.findings import Cause, Finding, Inquiry
from bollhav.state.store import StateStore


@dataclass(frozen=True)
class Blocker:
    depth: int  # 0 is the model that was asked about; each waits for those one deeper that follow it
    model: str
    window: TZInterval | None
    cause: Cause
    explanation: str  # a sentence without its subject, the model
    contract: UpstreamContract | None  # under which the blocker above waits for this one
    waits_for: list[str]
    since: datetime | None = None  # since when it has been failing, or else owed


def blockers(
    store: StateStore, name: str, window: TZInterval | None = None, now: datetime | None = None
) -> list[Blocker]:
    """Returns the chain, depth first, for a model or for its windows in `window`. It is empty if nothing is owed."""
    inquiry = Inquiry(ReadingStore.of(store), now or datetime.now(UTC))
    entry = registered(inquiry.store, name)
    return chain_from(inquiry, entry.name, inquiry.owed(entry, window))


def chain_from(inquiry: Inquiry, name: str, first: Finding | None) -> list[Blocker]:
    """Returns the chain that begins with one finding about a model."""
    todo: list[tuple[int, UpstreamContract | None, str, Finding]] = [(0, None, name, first)] if first else []
    chain: list[Blocker] = []
    seen: set[tuple[str, TZInterval | None, Cause]] = set()
    path: list[tuple[str, TZInterval | None]] = []
    while todo:
        depth, contract, model, found = todo.pop()
        if found.shut and (model, found.window) in path[:depth]:
            found = Finding(found.window, Cause.NEVER, "waits for itself: these contracts form a cycle")
        path[depth:] = [(model, found.window)]
        if (model, found.window, found.cause) in seen:  # where two paths meet, the first has told the rest
            continue
        seen.add((model, found.window, found.cause))
        upstreams = [(unmet.read.contract, *inquiry.behind(unmet, found.window or ALL_TIME)) for unmet in found.shut]
        waits_for = [upstream for _, upstream, _ in upstreams]
        chain.append(
            Blocker(depth, model, found.window, found.cause, found.explanation, contract, waits_for, found.since)
        )
        todo += [(depth + 1, *upstream) for upstream in reversed(upstreams)]
    return chain


def path_to(chain: list[Blocker], root: Blocker) -> list[str]:
    """Returns the models that lead from the first of a chain, which is left out, to one of its roots."""
    path: list[str] = []
    for blocker in chain[: chain.index(root) + 1]:
        path[blocker.depth :] = [blocker.model]
    return path[1:]
