"""Telling the user how a model has been edited, in a run and in a plan alike."""

from __future__ import annotations

from bollhav.engine.agenda import Agenda
from bollhav.engine.changes import History
from bollhav.engine.report import Edit
from bollhav.intervals import Spans


def report_edit(agenda: Agenda) -> None:
    """Reports how the model differs from what last ran, and tells the user what becomes of its history."""
    context, run, change = agenda.context, agenda.run, agenda.changes.found
    contents, reasons = agenda.ledger.contents, change.reasons if change else ()
    is_new = change is not None and change.before is None and not contents.landed
    if is_new or reasons or agenda.ddl or contents.undecided:
        before = change.before.query if change and change.before else None
        built_again = contents.rebuilding if reasons else Spans()
        query = change.now.query if change else None
        context.report_of(run).edit = Edit(is_new, reasons, before, query, agenda.ddl, built_again, contents.undecided)
    if change and change.history is History.BUILT_AGAIN and run.model.is_table and agenda.site.writes_data:
        context.note(run, f"there is a change in {' and '.join(reasons)}, so its history is built again")
    if contents.undecided:
        keep, rebuild = (run.options.spell("history", choice) for choice in ("keep", "rebuild"))
        context.note(run, f"some of its history is from an earlier definition; say {keep} or {rebuild}")
