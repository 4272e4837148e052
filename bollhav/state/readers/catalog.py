"""Which environments a database holds, and which models an environment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bollhav.errors import StateError
from bollhav.postgres.backend import PostgresBackend
from bollhav.postgres.named_sql import named_statements
from bollhav.state.library import Entry
from bollhav.state.store import SCHEMA, StateStore

SQL = named_statements(__package__, "readers.sql")


@dataclass(frozen=True)
class Environment:
    schema: str
    suffix: str | None  # None is production


def environments(conn: Any) -> list[Environment]:
    """Those that the connection's role may look into, production first."""
    found = PostgresBackend(conn).bound(SQL["environments"], SCHEMA)
    return [Environment(schema, schema[len(SCHEMA) + 1 :] or None) for (schema,) in found]


def without_lost_tables(store: StateStore, entries: Sequence[Entry]) -> list[Entry]:
    """The entries, where one whose table has been dropped names no table."""
    tables = [entry.table for entry in entries if entry.table]
    schemas, names = [table.schema or store.schema for table in tables], [table.name for table in tables]
    present = set(store.backend.bound(SQL["tables_present"], schemas, names)) if tables else set()
    return [
        entry if entry.table and (entry.table.schema, entry.table.name) in present else replace(entry, table=None)
        for entry in entries
    ]


class ReadingStore(StateStore):
    """A store for the length of one question: it looks each model up once, and names no table that is gone."""

    def __init__(self, store: StateStore) -> None:
        super().__init__(store.backend.conn, store.suffix)
        self._known: dict[str, Entry | None] = {}

    def entry(self, full_name: str) -> Entry | None:
        if full_name not in self._known:
            entry = super().entry(full_name)
            self._known[full_name] = entry and without_lost_tables(self, [entry])[0]
        return self._known[full_name]

    def entries(self) -> list[Entry]:
        entries = without_lost_tables(self, super().entries())
        self._known.update((entry.name, entry) for entry in entries)
        return entries


def registered(store: StateStore, name: str) -> Entry:
    """The model that a name means. A name that means none is an error."""
    entry = ReadingStore(store).find(name)
    if entry is None:
        raise StateError(f"{store.schema} has no model {name!r}{store.near_names(name)}")
    return entry
