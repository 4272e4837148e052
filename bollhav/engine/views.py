"""The body of a view."""

from bollhav.engine.explaining import is_from_database
from bollhav.engine.shapes import missing_inputs
from bollhav.errors import NotReady
from bollhav.writing.tables import ddl_lock, ensure_schema
from bollhav.writing.writer import Writer


def build_view(writer: Writer) -> None:
    backend, target, run = writer.backend, writer.model.target, writer.run
    missing = missing_inputs(writer.model, backend)  # now, as nothing can be asked in a transaction that has failed
    backend.lock(ddl_lock(target.table.schema))
    ensure_schema(backend, target.table.schema, target.suffix)
    try:
        backend.replace_view(target.table, backend.as_text(run.resolve_query()), run.views_of_project)
    except Exception as error:
        if missing and is_from_database(error):
            raise NotReady(f"{missing[0]} does not exist yet") from None
        raise
