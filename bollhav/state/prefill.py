"""Bringing a model's state up to date with its code, the clock and the run's options."""

from collections.abc import Callable

from bollhav.definition.dialect import TableName
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.owed import Changes, Progress, Row, Status, changes_for, cut_anew
from bollhav.planning.run import ModelRun
from bollhav.state.library import Description, Entry, describe, state_table_name
from bollhav.state.store import StateStore
from bollhav.state.table import OPEN, StateTable, Survey

_NOT_IN_FLIGHT = (Status.PENDING, Status.BLOCKED, Status.ERROR)


def model_lock(store: StateStore, name: str) -> str:
    """Held by whatever changes many of a model's rows at once."""
    return f"state {store.schema} {name}"


def prefill(
    store: StateStore, run: ModelRun, landed: Callable[[Spans, bool], Spans] | None = None
) -> tuple[StateTable, TZInterval | None]:
    """Registers the model and gives each unit in scope a row. Returns its table and that scope.

    `landed` is given the time that gets new rows, and whether they are the first. What it returns starts as applied.
    """
    name, description = run.model.name, _describe(run)
    store.ensure()
    entry = store.entry(name)
    if entry and _is_current(entry, description) and (table := StateTable.of(store, entry)):
        survey = table.survey(entry)
        changes = changes_for(run, survey.progress, foreign=survey.disturbed)
        if changes.progress == entry.progress and not (changes.reopen or changes.recut or survey.disturbed):
            return table, changes.scope

    with store.backend.transaction(model_lock(store, name)):
        entry = store.entry(name)
        place = (entry and entry.table) or TableName(store.schema, state_table_name(name))
        store.ensure_model_table(name, place)
        table = StateTable(store, name, place, windowed=run.calendar is not None)
        survey = table.survey(entry)
        changes = changes_for(run, survey.progress, foreign=survey.disturbed)
        _apply(table, run, changes, survey)
        if landed and changes.fill and not changes.redo:
            for span in landed(changes.fill, not survey.progress.filled):
                table.mark_applied(span, run.run_id)
        if not (entry and _is_current(entry, description)):
            store.register(name, place, description)
        store.save_progress(name, changes.progress, survey.rows_deleted)
    return table, changes.scope


def preview(store: StateStore, run: ModelRun) -> tuple[list[Row], Changes]:
    """The rows that would be open in the run's scope after `prefill`. It writes nothing."""
    entry: Entry | None = store.entry(run.model.name)
    table = StateTable.of(store, entry)
    survey = table and table.survey(entry)
    changes = changes_for(run, survey.progress if survey else Progress(), foreign=bool(survey and survey.disturbed))
    if changes.scope is None:
        return [], changes
    rows = []
    if table and not changes.clear:
        rows = table.rows(OPEN, changes.scope)
        if changes.reopen:
            rows += [Row(row.window, Status.PENDING) for row in table.rows([Status.APPLIED], changes.reopen)]
        if changes.recut:
            settled = (
                table.coverage(Status.APPLIED) - Spans([changes.reopen]) if survey and survey.disturbed else Spans()
            )
            known = {row.window: row for row in rows}
            rows = [known.get(it, Row(it, Status.PENDING)) for it in cut_anew(run, changes.scope, rows, settled)]
    for span in changes.fill:
        rows += [Row(unit, Status.PENDING) for unit in (run.calendar.grid.cut(span) if run.calendar else [span])]
    return [row for row in rows if row.window.overlaps(changes.scope)], changes


def _is_current(entry: Entry, description: Description) -> bool:
    return entry.ours and entry.seen_lately and entry.description == description


def _describe(run: ModelRun) -> Description:
    return describe(run.model, run.calendar.begin if run.calendar else None)


def _apply(table: StateTable, run: ModelRun, changes: Changes, survey: Survey) -> None:
    temporality = run.model.temporality.value
    if changes.clear:
        table.run("clear")
    elif changes.reopen:
        table.reopen(changes.reopen, run.run_id, Status if changes.redo else [Status.APPLIED])
    if changes.recut:
        table.run("lock_open")
        rows = table.rows(_NOT_IN_FLIGHT)
        settled = table.coverage(Status.APPLIED, Status.RUNNING) if survey.disturbed else Spans()
        have, want = {row.window for row in rows}, cut_anew(run, changes.scope, rows, settled)
        if have != want:
            table.remove_open(have - want)
            new = sorted(want - have)
            table.add([unit.start for unit in new], [unit.end for unit in new], run.run_id, temporality, reload=True)
    for span in changes.fill:
        bounds = run.calendar.grid.bounds(span) if run.calendar else [ALL_TIME.start, ALL_TIME.end]
        # Time that state has known before may have had rows, which a torch or a person removed.
        reload = changes.clear or span.start < (survey.progress.horizon or ALL_TIME.start)
        table.add(bounds[:-1], bounds[1:], run.run_id, temporality, reload=reload)
