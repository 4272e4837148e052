"""Which environments a database holds, and which models an environment."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from bollhav.errors import StateError
from bollhav.postgres.backend import PostgresBackend
from bollhav.state.last_runs import LastRun, last_runs
from bollhav.state.library import Entry
from bollhav.state.readers.summaries import SQL, Summary, summarise
from bollhav.state.store import SCHEMA, StateStore
from bollhav.state.table import StateTable


@dataclass(frozen=True)
class Environment:
    schema: str
    suffix: str | None  # None is production


def environments(conn: Any) -> list[Environment]:
    """Returns those that the connection's role may look into, production first."""
    found = PostgresBackend(conn).bound(SQL["environments"], SCHEMA)
    return [Environment(schema, schema[len(SCHEMA) + 1 :] or None) for (schema,) in found]


def connections_named(store: StateStore) -> list[str]:
    """Returns the DSN variables of the models' targets."""
    rows = store.backend.bound(SQL["connections_named"].format(schema=store.quoted)) if store.exists() else []
    return [name for (name,) in rows]


def without_lost_tables(store: StateStore, entries: Sequence[Entry]) -> list[Entry]:
    """Returns the entries, where one whose table has been dropped, or may not be read, names no table."""
    tables = [entry.table for entry in entries if entry.table]
    schemas, names = [table.schema or store.schema for table in tables], [table.name for table in tables]
    rows = store.backend.bound(SQL["tables_present"], schemas, names) if tables else []
    may_read = {(schema, name): is_allowed for schema, name, is_allowed in rows}

    def as_found(entry: Entry) -> Entry:
        is_allowed = may_read.get((entry.table.schema, entry.table.name)) if entry.table else None
        if is_allowed or entry.table is None:
            return entry
        return replace(entry, table=None, is_readable=is_allowed is None)

    return list(map(as_found, entries))


class ReadingStore(StateStore):
    """A store for the length of one question. It looks each model up once, and names no table that is gone.

    Besides the library's models it has those that have only ever failed, and the `others` that it is told of.
    """

    def __init__(self, store: StateStore, others: Iterable[Entry] = ()) -> None:
        super().__init__(store.backend.conn, store.suffix)
        self._others = {entry.name: entry for entry in others}
        self._known: dict[str, Entry | None] = {}
        self._all: list[Entry] | None = None
        self.summaries: dict[str, Summary] = {}  # of the models that `read_summaries` was given

    @classmethod
    def of(cls, store: StateStore) -> "ReadingStore":
        return store if isinstance(store, ReadingStore) else cls(store)

    @cached_property
    def last_runs(self) -> dict[str, LastRun]:
        return last_runs(self)

    def read_summaries(self, entries: Iterable[Entry]) -> None:
        unread = [StateTable.of(self, entry) for entry in entries if entry.name not in self.summaries]
        self.summaries |= summarise([table for table in unread if table])

    def entry(self, full_name: str) -> Entry | None:
        if full_name not in self._known and self._all is None:
            entry = super().entry(full_name)
            self._known[full_name] = without_lost_tables(self, [entry])[0] if entry else None
        return self._known.get(full_name) or self._unregistered.get(full_name)

    def entries(self) -> list[Entry]:
        if self._all is None:
            self._known = {entry.name: entry for entry in without_lost_tables(self, super().entries())}
            self._all = [it for _, it in sorted({**self._unregistered, **self._known}.items()) if it]
        return self._all

    def names(self) -> list[str]:
        if self._all is not None:
            return [entry.name for entry in self._all]
        return list({*super().names(), *self._unregistered})

    @cached_property
    def _unregistered(self) -> dict[str, Entry]:
        failing = {
            name: Entry.unregistered(name, run.description, run.failed_since)
            for name, run in self.last_runs.items()
            if run.description and run.failed_since
        }
        return self._others | failing


def registered(store: StateStore, name: str) -> Entry:
    """Returns the model that a name means. A name that means none is an error."""
    entry = ReadingStore.of(store).find(name)
    if entry is None:
        raise StateError(f"{store.schema} has no model {name!r}{store.near_names(name)}")
    return entry
