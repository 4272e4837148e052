"""Where a model runs: the connection to its target, and the state store if there is one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from bollhav.engine.context import RunContext
from bollhav.errors import DefinitionError
from bollhav.planning.run import ModelRun
from bollhav.writing.backend import Backend

if TYPE_CHECKING:
    from bollhav.state.store import StateStore


@dataclass(frozen=True)
class Site:
    data: Backend | None  # None only in a plan that has no connection to the target
    store: StateStore | None  # a model with no state of its own may still wait on that of its inputs
    stateful: bool  # the run loads all that is owed, and not only the windows that it is given
    writes_data: bool
    writes_state: bool


@contextmanager
def connected(
    context: RunContext, run: ModelRun, data_conn: Any = None, state_conn: Any = None, *, plans: bool = False
) -> Iterator[Site]:
    """Yields the model's site, on the connections that the user passes or else on the run's own."""
    connections, model, options = context.connections, run.model, run.options
    data = None
    if data_conn is not None:
        data = connections.adopt(data_conn)
    elif not plans or model.target.connection in connections:
        data = connections.target(model)
    if data and model.target.database not in (None, data.database):
        raise DefinitionError(
            f"{model.name}: its target is {model.target.database}, but its connection is to {data.database}"
        )
    state = None
    if run.wants_state or (_may_wait_on_state(run) and not options.state_disabled):
        state = connections.state(model, data, state_conn)
    stateful = run.wants_state and (state is not None or (data is None and connections.may_hold_state(model, None)))
    if run.wants_state and not stateful:
        context.say_once("there is no Postgres to keep state in, so the models run stateless; set STATE_DSN for one")
    with ExitStack() as stack:
        for backend in {data, state}:
            if backend:
                stack.enter_context(backend.borrowed())
        store = connections.store(state, options.schema_suffix) if state else None
        writes_state = stateful and not (plans or options.dry_state)
        if store and writes_state:
            store.require_own_session()
        yield Site(data, store, stateful, not plans, writes_state)


def _may_wait_on_state(run: ModelRun) -> bool:
    producers = {source.name: it for source, it in run.graph.inputs(run.model)} if run.graph else {}
    return any(
        producers[source.name].stateful if source.name in producers else source.contract
        for source in run.model.upstream
    )
