"""Giving a model its table, and the table its ledger."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from bollhav.definition.dialect import TableName, digest
from bollhav.intervals import ALL_TIME, TZInterval
from bollhav.intervals.interval import from_micros
from bollhav.planning.run import ModelRun
from bollhav.writing.alterations import Past, alterations
from bollhav.writing.backend import Backend, LiveTable
from bollhav.writing.destination import Destination
from bollhav.writing.ledger import ON_TRUST, Contents, Entry, Kind, Ledger
from bollhav.writing.tables import create_table_sql, ensure_table, refuse_foreign_schema

_RECEIPTS = "z_bollhav_receipts"  # format 1's record of what had landed
_END_OF_TIME = TZInterval(datetime(9000, 1, 1, tzinfo=UTC), ALL_TIME.end)


def open_table(
    backend: Backend,
    run: ModelRun,
    ledger: Ledger,
    live: LiveTable | None,
    known_from: datetime | None = None,
    past: Past | None = None,
    refuse_if_replaced: Callable[[Contents], None] = lambda contents: None,
) -> tuple[LiveTable | None, list[str]]:
    """Creates or alters the table, and begins its ledger if it has none. Under a ledger that pretends it only looks.

    `known_from` is where the model's state begins, which says what the table holds from there on.
    `refuse_if_replaced` sees the ledger before any DDL commits, so that old code undoes nothing that new code has done.
    Returns the table, and the DDL that it needed.
    """
    model, past = run.model, past or Past()
    refuse_foreign_schema(backend, model.target.table.schema, model.target.suffix)
    only_looks = run.options.mark_applied or model.is_view or model.target.finds_columns
    ddl = []
    if live and not only_looks:
        ddl = [it.sql for it in alterations(backend, model, live, past)]
    elif model.target.columns and not only_looks:
        ddl = [create_table_sql(backend, model.target)]

    if live or not ddl:
        begin_ledger(backend, run, ledger, live, known_from)
    elif ledger.pretends:
        ledger.add(_forgetting)
    else:
        ledger.create_table()
    if ledger.pretends or only_looks:
        return live, ddl

    def created(contents: Contents) -> list[Entry]:
        refuse_if_replaced(contents)
        return _forgetting(contents)

    def altered(contents: Contents) -> list[Entry]:
        refuse_if_replaced(contents)
        return [Entry(Kind.ALTERED)]

    on_create, on_alter = partial(ledger.add, created), partial(ledger.add, altered)
    ensured = ensure_table(backend, model, live, past, on_create=on_create, on_alter=on_alter) if ddl else live
    if live is None:
        ledger.read()  # another worker may have been the one to create it
    if ensured:
        Destination(backend, model, ensured).open_key_log(table_is_new=live is None)
    return ensured, ddl


def begin_ledger(
    backend: Backend, run: ModelRun, ledger: Ledger, live: LiveTable | None, known_from: datetime | None = None
) -> None:
    """Makes the first entries for a table that has no ledger, or that was loaded whole and is now given windows."""
    model = run.model

    def decide(contents: Contents) -> list[Entry]:
        if contents.entries and not (run.calendar and contents.landed.overlaps(_END_OF_TIME)):
            return []
        entries = _forgetting(contents) if contents.entries else [Entry(Kind.GONE), *_from_receipts(backend, run)]
        unknown = TZInterval.between(ALL_TIME.start, known_from or (run.now if run.calendar else ALL_TIME.end))
        if unknown and live and model.is_table and (live.made_by_us or Destination(backend, model, live).has_rows()):
            entries.append(Entry(Kind.INHERITED, unknown))
        return entries

    ledger.add(decide)


def _forgetting(contents: Contents) -> list[Entry]:
    return [Entry(Kind.GONE, as_of=datetime.now(UTC)), *contents.changes_in([ALL_TIME])]


def _from_receipts(backend: Backend, run: ModelRun) -> list[Entry]:
    """Returns what format 1 had recorded of the table, as entries."""
    target = run.model.target
    table = TableName(target.table.schema, _RECEIPTS)
    if not backend.has_table(table):
        return []
    entries = []
    for scope, since, until, written in backend.rows(
        f"SELECT scope, since_us, until_us, written_us FROM {backend.dialect.table(table)} "
        f"WHERE target = '{digest(target.name)}'"
    ):
        span, (kind, _, key) = TZInterval(from_micros(since), from_micros(until)), scope.partition(":")
        if span == ALL_TIME and run.calendar:
            continue
        entries.append(Entry(Kind.LANDED, span, ON_TRUST, seen=1, as_of=from_micros(written), rows=1))
        if kind == "claim":  # the attempt with this token has committed, so a redo that it was for is done
            entries.append(Entry(Kind.GONE, span, digest(key)))
        elif kind == "run" and span == ALL_TIME:
            entries.append(Entry(Kind.RAN, span, key, as_of=from_micros(written)))
    return entries
