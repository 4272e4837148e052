"""What only the databases can tell of a model before it is set up: where its inputs are, and where its table is."""

from __future__ import annotations

from bollhav.definition.sources import SourceModel
from bollhav.engine.context import RunContext
from bollhav.engine.site import Site
from bollhav.planning.run import ModelRun
from bollhav.writing.renaming import awaits_renaming, rename_table


def place_inputs(context: RunContext, run: ModelRun, site: Site) -> None:
    """Has a sandbox read each input from itself if that is selected or there, and else from production."""
    model = run.model
    if not (model.target.suffix and site.data):
        return
    all_in_sandbox, in_production = model.reading_production(set()), set()
    for source in model.upstream:
        producer = model.producers.get(source.name)
        if producer and producer.declared_name in run.selected:
            continue
        connection = source.type.dsn_env_var if isinstance(source.type, SourceModel) else None
        is_elsewhere = connection not in (None, model.target.connection) and connection in context.connections
        backend = context.connections.get(str(connection)) if is_elsewhere else site.data
        if not ((producer or source.contract) and backend.describe(all_in_sandbox.table_of(source.name))):
            in_production.add(source.name)
    run.adopt(model.reading_production(in_production))


def follow_rename(run: ModelRun, site: Site) -> list[str]:
    """Gives a renamed model its former table and state. Returns the DDL; a plan only looks at that table instead."""
    model, former, ddl = run.model, run.model.former_target, []
    if former is None or site.data is None:
        return []
    if awaits_renaming(site.data, model, former):
        quoted = site.data.dialect.table
        ddl = [f"ALTER TABLE {quoted(former.table)} RENAME TO {quoted(model.target.table)}"]
        if site.writes_data:
            rename_table(site.data, model, former)
        else:
            run.adopt(model.writing(model.target.stored_at(former.table)))
    if site.store and site.writes_state:
        from bollhav.state.identity import rename

        rename(site.store, former.declared_name, model.name)
    return ddl
