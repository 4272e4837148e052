"""What each model was when it last changed, kept beside its table in `z_bollhav_models`.

It lets a run see what has been edited, and lets tools that have no model code say what a ledger is about.
The ledger's DEFINED entry has a digest of the record, so a run reads this table only when that differs.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from bollhav.definition.dialect import TableName
from bollhav.definition.target import Target
from bollhav.writing.backend import Backend
from bollhav.writing.ledger import Contents, Entry, Kind, Ledger, ledger_key
from bollhav.writing.tables import ensure_own_table

RECORDS = "z_bollhav_models"

Record = Mapping[str, Any]


def create_records_table(backend: Backend, target: Target) -> None:
    """Creates the schema's table of records, if it is missing."""
    columns = f"target CHAR(16) NOT NULL PRIMARY KEY, record {backend.dialect.long_text} NOT NULL"
    ensure_own_table(backend, TableName(target.table.schema, RECORDS), target.suffix, columns)


def read_record(backend: Backend, table: TableName) -> Record | None:
    if not backend.has_table(TableName(table.schema, RECORDS)):
        return None
    rows = backend.rows(f"SELECT record {_row_of(backend, table)}")
    return json.loads(rows[0][0]) if rows else None


def write_record(backend: Backend, table: TableName, record: Record | None) -> None:
    """Replaces a table's record, or with None deletes it. Call it under the lock of that table's ledger."""
    backend.execute(f"DELETE {_row_of(backend, table)}")
    if record is not None:
        records = backend.dialect.table(TableName(table.schema, RECORDS))
        values = f"'{ledger_key(backend.dialect, table)}', {backend.dialect.text(json.dumps(record))}"
        backend.execute(f"INSERT INTO {records} (target, record) VALUES ({values})")


def forget_record(backend: Backend, table: TableName) -> None:
    """Hides a table's record. It is kept, since a model that comes back must be compared with what wrote the rows."""
    ledger = Ledger(backend, Target(table.name, schema=table.schema, database=backend.database))

    def hide() -> None:
        record = read_record(backend, table)
        write_record(backend, table, record and {**record, "forgotten": True})

    def undefine(contents: Contents) -> list[Entry]:
        last = contents.newest(Kind.DEFINED)
        return [last._replace(load="") if last else Entry(Kind.DEFINED)]

    ledger.add(undefine, along=hide)


def all_records(backend: Backend, suffix: str | None) -> dict[TableName, Record]:
    """Returns the records of production or of one sandbox, by their models' tables, as far as the role may read."""
    found = {}
    for schema in backend.schemas_with(RECORDS):
        for (text,) in backend.rows(f"SELECT record FROM {backend.dialect.table(TableName(schema, RECORDS))}"):
            record = json.loads(text)
            if record["suffix"] == suffix and not record.get("forgotten"):
                found[TableName(schema, record["description"]["metadata"]["table"])] = record
    return found


def _row_of(backend: Backend, table: TableName) -> str:
    records = backend.dialect.table(TableName(table.schema, RECORDS))
    return f"FROM {records} WHERE target = '{ledger_key(backend.dialect, table)}'"
