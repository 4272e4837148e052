"""Indexing the time columns by which windows are read and replaced. Without that, catching up takes quadratic time."""

from bollhav.engine import following
from bollhav.engine.agenda import Agenda
from bollhav.writing.alterations import is_replaced_by_window
from bollhav.writing.tables import ensure_time_index


def index_time_columns(agenda: Agenda) -> None:
    """Indexes the model's own table and its inputs' tables. It is done once for a definition, and may fail."""
    run, data = agenda.run, agenda.site.data
    target, wanted = run.model.target, []
    if not (data and run.calendar and run.model.is_table):
        return
    if target.window_column and is_replaced_by_window(target):
        wanted.append((target, target.window_column.name))
    for read, it in following.followed(run, agenda.inputs) if agenda.windows else ():
        if it.model and it.windowed and not it.in_production and it.model.target.connection == target.connection:
            wanted += [(it.model.target, name) for name in sorted(following.reach(run, read, it).columns or ())]
    for table, column in wanted:
        try:
            ensure_time_index(data, table, column)
        except Exception as error:
            if data.closed:
                raise
            agenda.context.note(run, f"it would be quicker with an index on {table.table} ({column}): {error}")
