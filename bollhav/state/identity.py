"""Forgetting a model, and giving one another name."""

from bollhav.definition.dialect import TableName
from bollhav.state.library import name_digest, state_table_name
from bollhav.state.schedule import model_lock
from bollhav.state.store import StateStore

_TABLES_BY_MODEL = ("library", "progress", "errors", "last_runs", "notices")
_INDEXES = ("oneshot", "reload", "status_until", "applied")


def forget(store: StateStore, name: str) -> None:
    """Removes all that state has of a model."""
    backend = store.backend
    store.ensure()
    with backend.transaction(model_lock(store, name)):
        entry = store.entry(name)
        if entry and entry.table:
            backend.execute(f"DROP TABLE IF EXISTS {backend.dialect.table(entry.table)}")
        for table in _TABLES_BY_MODEL:
            backend.bound(f"DELETE FROM {store.quoted}.{table} WHERE full_name = $1", name)


def rename(store: StateStore, old: str, new: str) -> None:
    """Moves a model's state to its new name, unless that has state of its own."""
    if store.entry(old) is None or store.entry(new):
        return
    backend, quote = store.backend, store.backend.dialect.quote
    store.ensure()
    with backend.transaction(model_lock(store, new)):
        backend.lock(model_lock(store, old))
        entry = store.entry(old)
        if entry is None or store.entry(new):
            return
        for table in ("last_runs", "notices"):  # the new name may have failed in its set-up
            backend.bound(f"DELETE FROM {store.quoted}.{table} WHERE full_name = $1", new)
        for table in _TABLES_BY_MODEL:
            backend.bound(f"UPDATE {store.quoted}.{table} SET full_name = $2 WHERE full_name = $1", old, new)
        if entry.table:
            moved = TableName(entry.table.schema, state_table_name(new))
            backend.execute(f"ALTER TABLE {backend.dialect.table(entry.table)} RENAME TO {quote(moved.name)}")
            backend.bound(f"UPDATE {backend.dialect.table(moved)} SET model_name = $1", new)
            backend.bound(f"UPDATE {store.quoted}.library SET state_table = $2 WHERE full_name = $1", new, moved.name)
            for index in _INDEXES:
                was, now = (f"{name_digest(name)}_{index}_idx" for name in (old, new))
                backend.execute(f"ALTER INDEX IF EXISTS {store.quoted}.{quote(was)} RENAME TO {quote(now)}")
