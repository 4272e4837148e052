"""What a run leaves in state for those on call: each failure, and how each model's run ended."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from bollhav.engine.agenda import Agenda
from bollhav.engine.context import RunContext
from bollhav.engine.outcomes import Failure
from bollhav.engine.site import Site
from bollhav.intervals import Spans
from bollhav.planning.run import ModelRun
from bollhav.writing.ledger import Kind

if TYPE_CHECKING:
    from bollhav.state.store import StateStore

_LOOKS_APART = timedelta(minutes=10)


def record_window_failure(site: Site, run: ModelRun, failure: Failure) -> None:
    """Writes a failure to z_bollhav.errors, if that can be done: state may be what has failed."""
    if site.store and site.writes_state:
        with suppress(Exception):
            _record_error(site.store, run, failure)


def record_model_failure(context: RunContext, run: ModelRun, failure: Failure, data_conn: Any, state_conn: Any) -> None:
    """Records a failure outside the model's windows, also one in connecting to its target, if that can be done."""
    context.looks.pop(run.model.name, None)
    if not run.wants_state or run.options.dry_state:
        return
    with suppress(Exception), context.setting_up:
        connections, data = context.connections, None
        if data_conn is not None:
            data = connections.adopt(data_conn)
        elif connections.state(run.model, None, state_conn) is None:
            data = connections.target(run.model)
        if state := connections.state(run.model, data, state_conn):
            with state.borrowed():
                _record_as_failing(connections.store(state, run.options.schema_suffix), run, failure)


def note_look(agenda: Agenda) -> None:
    """Remembers that a model has been through its run, for `record_endings`."""
    schedule, contents, context = agenda.schedule, agenda.ledger.contents, agenda.context
    if not (schedule and agenda.looked_at):
        return
    from bollhav.state.last_runs import Look

    defined = contents.newest(Kind.DEFINED) if contents.earlier else None
    look = Look(agenda.looked_at, contents.undecided, defined.as_of if defined else None)
    context.looks[agenda.run.model.name] = schedule.store, look
    last = schedule.entry.looked_at if schedule.entry else None
    has_taken_in = agenda.inputs.all and (agenda.windows or last is None or look.at > last + _LOOKS_APART)
    context.has_news |= bool(last is None or look.changed_at or has_taken_in)


def record_news(context: RunContext) -> None:
    """Does `record_endings` if that would change what anybody is shown. It is for a caller that comes often."""
    if context.has_news:
        record_endings(context)
    context.looks, context.has_news = {}, False


def record_endings(context: RunContext, runs: Sequence[ModelRun] = ()) -> None:
    """Records which models have been through a run without failing outside their windows.

    It also records how the `runs` with no state ended, if the others have a store.
    """
    if not context.looks:
        return
    from bollhav.state.last_runs import Look, record_looks

    looks, context.looks = context.looks, {}
    stores = list(dict.fromkeys(store for store, _ in looks.values()))
    for store in stores:
        with suppress(Exception), context.setting_up, store.backend.borrowed():
            passed = {name: look for name, (its_store, look) in looks.items() if its_store is store}
            for run in runs if store is stores[0] else ():
                if not run.wants_state and (failures := context.report_of(run).failures):
                    _record_as_failing(store, run, failures[0])
                elif not run.wants_state:
                    passed[run.model.name] = Look(store.backend.now(), Spans(), None)
            record_looks(store, passed)


def _record_as_failing(store: StateStore, run: ModelRun, failure: Failure) -> None:
    from bollhav.state.last_runs import record_failure
    from bollhav.state.library import describe

    store.ensure()
    with store.backend.transaction():  # so that both have one time
        record_failure(store, run.model.name, describe(run), f"{failure.kind}: {failure.message}")
        _record_error(store, run, failure)


def _record_error(store: StateStore, run: ModelRun, failure: Failure) -> None:
    store.ensure()
    store.record_error(run.model.name, run.run_id, failure.window, failure.kind, failure.message, failure.traceback)
