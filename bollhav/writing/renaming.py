"""Giving a renamed model the table that it wrote before, with that table's ledger and key log."""

from datetime import UTC, datetime

from bollhav.definition.model import Model
from bollhav.definition.target import Target
from bollhav.errors import TargetError
from bollhav.writing.backend import Backend
from bollhav.writing.destination import Destination
from bollhav.writing.ledger import Entry, Kind, Ledger
from bollhav.writing.records import create_records_table, read_record, write_record
from bollhav.writing.tables import ddl_lock, describe_target

MOVED = "moved"  # the `load` of the DEFINED entry that a renamed model leaves under its old name


def awaits_renaming(backend: Backend, model: Model, former: Target) -> bool:
    """Returns whether the model's table still has its former name. It refuses to choose between two tables."""
    if former.table == model.target.table or backend.describe(former.table) is None:
        return False
    if backend.describe(model.target.table) is None:
        return True
    defined = Ledger(backend, former).read()
    if backend.describe(former.table) and not any(it.load == MOVED for it in defined.of_kind(Kind.GONE)):
        raise TargetError(
            f"{model.name}: it is renamed from {former.table}, but both that and {model.target.table} exist; "
            "drop the one whose rows you do not want, or take renamed_from away"
        )
    return False


def rename_table(backend: Backend, model: Model, former: Target) -> None:
    """Renames the table, in one transaction with all that we keep beside it."""
    target, old, new = model.target, Ledger(backend, former), Ledger(backend, model.target)
    for ledger, place in ((old, former), (new, target)):
        ledger.create_table()
        create_records_table(backend, place)

    def move() -> None:
        with backend.transaction():
            for schema in sorted({former.table.schema, target.table.schema}, key=str):
                backend.lock(ddl_lock(schema))
            if not awaits_renaming(backend, model, former):
                return
            backend.rename_table(former.table, target.table)
            _move_key_log(backend, model, former)
            old.move_to(new)
            record = read_record(backend, former.table)
            write_record(backend, former.table, None)
            write_record(backend, target.table, record)
            left = [Entry(Kind.GONE, load=MOVED), Entry(Kind.DEFINED, load=MOVED, as_of=datetime.now(UTC))]
            old.add(lambda _: left)

    backend.retry_on_conflict(move)


def _move_key_log(backend: Backend, model: Model, former: Target) -> None:
    live = describe_target(backend, model.target)
    key = model.target.merge_key
    if live and key and all(name in live.columns for name in key) and Destination.keeps_key_log(model):
        columns = [column for name, column in live.columns.items() if name in key]
        was, now = (backend.key_log(table, columns).table for table in (former.table, model.target.table))
        if backend.describe(was) and not backend.describe(now):
            backend.rename_table(was, now)
