"""What the targets say of their models, with no model code and no state: each table's record and its ledger."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bollhav.definition.dialect import TableName, digest
from bollhav.intervals import ALL_TIME, Spans
from bollhav.planning.reads import EXISTS, Read, reading
from bollhav.postgres.backend import PostgresBackend
from bollhav.state.library import Entry
from bollhav.state.readers.summaries import SQL
from bollhav.writing.backend import Backend
from bollhav.writing.ledger import Contents, Kind, changes_in_schema, ledger_key, ledgers_in_schema
from bollhav.writing.records import RECORDS, all_records


@dataclass(frozen=True)
class Holding:
    """One model as its target has it."""

    entry: Entry
    backend: Backend
    table: TableName
    exists: bool  # its table or view
    ledger: Contents
    newest_change: int  # the number of its ledger's last CHANGED entry

    @property
    def landed(self) -> Spans:
        return self.ledger.landed if self.exists else Spans()

    @property
    def current(self) -> Spans:
        """What it holds and does not owe again. The time from before its ledger counts too."""
        return self.ledger.current | self.ledger.inherited if self.exists else Spans()


def holdings(targets: Iterable[Backend], suffix: str | None) -> dict[str, Holding]:
    """Returns the models of production or of one sandbox that these databases hold, by name.

    Where two hold a model of the same name, the later one counts.
    """
    found = {}
    for backend in targets:
        records = all_records(backend, suffix)
        ledgers = {schema: ledgers_in_schema(backend, schema) for schema in {str(table.schema) for table in records}}
        present = _present(backend, list(records))
        for table, record in records.items():
            contents, newest_change = ledgers[str(table.schema)].get(
                ledger_key(backend.dialect, table), (Contents(), 0)
            )
            last = contents.newest(Kind.LANDED)
            entry = Entry.unregistered(record["name"], record["description"], last.as_of if last else ALL_TIME.start)
            found[entry.name] = Holding(entry, backend, table, table in present, contents, newest_change)
    return found


def _present(backend: Backend, tables: Sequence[TableName]) -> set[TableName]:
    """Returns those of the tables and views that exist."""
    if isinstance(backend, PostgresBackend):  # where listing one schema scans the catalog of them all
        rows = backend.bound(SQL["tables_present"], [it.schema for it in tables], [it.name for it in tables])
        return {TableName(schema, name) for schema, name, _ in rows}
    fold, schemas = backend.dialect.fold, {str(table.schema) for table in tables}
    names = {schema: set(map(fold, backend.tables_in(schema))) for schema in schemas}
    return {table for table in tables if fold(table.name) in names[str(table.schema)]}


def sandboxes_in(target: Backend) -> set[str]:
    """Returns the suffixes of the sandboxes that a database holds."""
    tables = [target.dialect.table(TableName(schema, RECORDS)) for schema in target.schemas_with(RECORDS)]
    records = [record for table in tables for (record,) in target.rows(f"SELECT record FROM {table}")]
    return {suffix for record in records if (suffix := json.loads(record)["suffix"])}


def older_than_input(reader: Holding, read: Read, source: Holding) -> Spans:
    """Returns the reader's time in which the input has changed since the reader last looked at it."""
    if read.contract is EXISTS or read.on_itself or source.entry.is_view:
        return Spans()
    cursor = reader.ledger.newest(Kind.FOLLOWED, digest(read.upstream))
    seen = cursor.seen if cursor else 0
    if not reader.entry.windowed:
        landing = source.ledger.newest(Kind.LANDED)
        return reader.ledger.current if cursor and landing and landing.number > seen else Spans()
    if not source.entry.windowed or source.newest_change <= seen:
        return Spans()
    changed = changes_in_schema(source.backend, source.table, after=seen)
    return Spans(reading(read, span) for span in changed) & reader.ledger.current
