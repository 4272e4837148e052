"""The ledger: what a table holds, kept in the target and written in the same transactions as its rows.

A table's ledger is a list of numbered entries in `z_bollhav_ledger`, in the table's own schema. Entries are only ever
added, under one lock for each table that lasts until the commit, so their numbers are in the order of their commits.

- A window has **landed** if a LANDED entry covers it, and no later GONE entry does.
- It is **current** if, besides, its load had seen every ASKED entry that covers it. Until then it is owed.

A load goes like this:

1. It reads the ledger, and remembers the highest number that it has seen.
2. It begins a transaction. It deletes the rows of its windows if they have landed, and writes its own.
3. It adds its LANDED entry and commits. The entry is refused if another load has landed on any of those windows with
   a higher number, since step 2 then went by an old picture. It is also refused if the model has been DEFINED anew
   or the table ALTERED, as the load may have run old code. The load rolls back, and starts again at step 1.

So of two loads of one window only one commits, whatever state, lock or clock either of them had.

`tidy` keeps the list short. It merges entries in a way that changes none of the answers above.
"""

from __future__ import annotations

import time
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from bollhav.definition.dialect import Dialect, TableName, digest
from bollhav.definition.target import Target
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.intervals.bridging import bridged
from bollhav.intervals.interval import from_micros, to_micros
from bollhav.writing.backend import Backend
from bollhav.writing.statements import Statement
from bollhav.writing.tables import ensure_own_table

LEDGER = "z_bollhav_ledger"
ON_TRUST = "trust"  # the `load` of windows that the ledger did not see land
SWEEP = "sweep"  # the FOLLOWED entry whose `seen` is 1 while an upsert may have rows that its new definition lacks

_SLACK = 8  # entries that may pile up before they are merged
_REQUESTS_KEPT = 32
_CHANGES_KEPT = 2048  # as they are
_SPANS_IN_AN_AGE = 256
_RUNS_KEPT = timedelta(days=400)
_ROWS_IN_A_STATEMENT = 1000
_COLUMNS = "kind, since_us, until_us, load_key, seen, as_of_us, row_count"
_ALL_TIME_IN_MICROS = (to_micros(ALL_TIME.start), to_micros(ALL_TIME.end))


class Kind(StrEnum):
    LANDED = "landed"  # the span's rows were committed with this entry
    ASKED = "asked"  # the span is to be loaded again
    GONE = "gone"  # the span's rows are no longer in the table
    INHERITED = "inherited"  # the table had rows before it had a ledger, and they may belong to this span
    FOLLOWED = "followed"  # the changes of the input `load` have been taken in, up to its number `seen`
    CHANGED = "changed"  # for readers: rows in the span have changed; `load` is the column that says so, if any
    RAN = "ran"  # a table with no windows has had its rows from the run `load`
    DEFINED = "defined"  # the model's record has the digest `load`; `as_of` is when what it computes last changed
    ALTERED = "altered"  # the table's columns or indexes were changed with this entry
    EARLIER = "earlier"  # the span was loaded by an earlier definition, and stays so until it lands again
    KEPT = "kept"  # the user keeps what earlier definitions have loaded


class Entry(NamedTuple):
    kind: Kind
    span: TZInterval = ALL_TIME
    load: str = ""  # the id of the run that loaded the span, or the key of the request that asked for it
    seen: int = 0  # LANDED: the highest number that the load had read; 0 if it knew that it would be owed again
    as_of: datetime = ALL_TIME.start  # LANDED: the time up to which its sources were read
    rows: int = 0
    number: int = 0


def ledger_key(dialect: Dialect, table: TableName) -> str:
    """Returns what stands for a table in its schema's ledger."""
    return digest(dialect.fold(table.name))


def column_key(column: str) -> str:
    """Returns the `load` of a CHANGED entry whose span is in terms of this column."""
    return digest(column.lower())


class Contents:
    """What a list of entries says. It holds no CHANGED or RAN entry, as those are looked up when they are needed."""

    def __init__(self, entries: Sequence[Entry] = ()) -> None:
        self.entries = entries
        self.number = max((entry.number for entry in entries), default=0)

    def of_kind(self, *kinds: Kind) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind in kinds]

    def newest(self, kind: Kind, load: str | None = None) -> Entry | None:
        fitting = (entry for entry in self.of_kind(kind) if load in (None, entry.load))
        return max(fitting, key=attrgetter("number"), default=None)

    @cached_property
    def landed(self) -> Spans:
        return self._standing(self.of_kind(Kind.LANDED))

    @cached_property
    def current(self) -> Spans:
        return self._standing([entry for entry in self.of_kind(Kind.LANDED) if entry.seen], self.of_kind(Kind.ASKED))

    @cached_property
    def stale(self) -> Spans:
        """What has landed and is owed again."""
        return self.landed - self.current

    @cached_property
    def inherited(self) -> Spans:
        """The time of which the table may hold rows that no entry explains."""
        return self._standing(self.of_kind(Kind.INHERITED)) - self.landed

    @cached_property
    def earlier(self) -> Spans:
        """What an earlier definition has loaded, unless the user has chosen to keep it."""
        kept = self.newest(Kind.KEPT)
        marks = [entry for entry in self.of_kind(Kind.EARLIER) if not kept or entry.number > kept.number]
        spans = (Spans([mark.span]) - self.landed_after(mark.number) for mark in marks)
        return Spans(span for left in spans for span in left) & self.landed

    @property
    def rebuilding(self) -> Spans:
        return self.earlier & self.stale

    @property
    def undecided(self) -> Spans:
        return self.earlier - self.stale

    @property
    def awaits_sweep(self) -> bool:
        return bool((mark := self.newest(Kind.FOLLOWED, SWEEP)) and mark.seen)

    def asked_by(self, key: str) -> Spans:
        return Spans(entry.span for entry in self.of_kind(Kind.ASKED, Kind.GONE) if entry.load == key)

    def landed_after(self, number: int) -> Spans:
        return Spans(entry.span for entry in self.of_kind(Kind.LANDED) if entry.number > number)

    def ask(self, spans: Spans, key: str, kind: Kind = Kind.ASKED) -> list[Entry]:
        """Returns the entries that ask for the spans again, or say that they are GONE. Each key does so only once."""
        new = spans - self.asked_by(key)
        return [*(Entry(kind, span, key) for span in new), *self.changes_in(new)]

    def changes_in(self, spans: Iterable[TZInterval]) -> list[Entry]:
        """Returns the entries that tell readers of a change, for the part of the spans that they can have read."""
        return [Entry(Kind.CHANGED, span) for span in Spans(spans) & (self.landed | self.inherited)]

    def merged(self) -> list[Entry]:
        """Returns few entries that say the same. Only the memory of old requests is lost."""
        requests = sorted(self.of_kind(Kind.ASKED, Kind.GONE), key=attrgetter("number"))
        emptied = [entry for entry in requests[:-_REQUESTS_KEPT] if entry.kind is Kind.GONE and entry.span == ALL_TIME]
        followed = {entry.load: entry for entry in sorted(self.of_kind(Kind.FOLLOWED), key=attrgetter("number"))}
        return [
            *self._merged_landings(self.current, seen=self.number),
            *self._merged_landings(self.stale, seen=0),
            *(Entry(Kind.INHERITED, span, number=self.number) for span in self.inherited),
            *(Entry(Kind.EARLIER, span, number=self.number) for span in self.earlier),
            *filter(None, [self.newest(Kind.DEFINED), self.newest(Kind.ALTERED)]),
            *emptied[-1:],
            *requests[-_REQUESTS_KEPT:],
            *followed.values(),
        ]

    def _standing(self, entries: Sequence[Entry], asked: Sequence[Entry] = ()) -> Spans:
        """Returns what the entries cover, less what is gone since and less what was `asked` for unseen."""
        gone = self.of_kind(Kind.GONE)
        standing: list[TZInterval] = []
        for entry in entries:
            lost = [it.span for it in gone if it.number > entry.number]
            lost += [it.span for it in asked if it.number > entry.seen]
            standing += Spans(lost).gaps(entry.span) if lost else [entry.span]
        return Spans(standing)

    def _merged_landings(self, spans: Spans, seen: int) -> Iterator[Entry]:
        """Yields an entry for each span. It keeps the number of the span's newest load, which step 3 goes by."""
        pieces = list(spans)
        starts, ends = [piece.start for piece in pieces], [piece.end for piece in pieces]
        loads: list[list[Entry]] = [[] for _ in pieces]
        for entry in self.of_kind(Kind.LANDED):
            for index in range(bisect_right(ends, entry.span.start), bisect_left(starts, entry.span.end)):
                loads[index].append(entry)
        for piece, entries in zip(pieces, loads, strict=True):
            newest = max(entries, key=attrgetter("number"))
            yield newest._replace(span=piece, seen=seen, rows=max(entry.rows for entry in entries))


class Ledger:
    """One table's ledger on one connection. Every value in its statements is a digest, a UUID or an integer of ours.

    With `pretend` it writes nothing, and `contents` is what it would then say. That needs no `backend` either.
    """

    def __init__(self, backend: Backend | None, target: Target, *, pretend: bool = False) -> None:
        self.contents = Contents()
        self._connection, self._target, self.pretends = backend, target, pretend
        self._name = TableName(target.table.schema, LEDGER)
        dialect = backend.dialect if backend else target.dialect
        self._table, self._key = dialect.table(self._name), ledger_key(dialect, target.table)
        self._mine = f"FROM {self._table} WHERE target = '{self._key}'"
        self._lock = f"ledger {self._name.schema} {self._key}"
        self._pretended: list[Entry] = []

    def read(self) -> Contents:
        """Reads the ledger anew: step 1."""
        if not self._pretended:
            self.contents = Contents(self._select(f"kind NOT IN ('{Kind.CHANGED}', '{Kind.RAN}')"))
        return self.contents

    def changes_after(self, number: int) -> list[Entry]:
        """Returns the CHANGED entries from just after `number` up to what `read` last saw."""
        stored = self._select(f"kind = '{Kind.CHANGED}' AND number > {number} AND number <= {self.contents.number}")
        return stored + [entry for entry in self._pretended if entry.kind is Kind.CHANGED and entry.number > number]

    def has_run(self, key: str) -> bool:
        return bool(self._select(f"kind = '{Kind.RAN}' AND load_key = '{key}'"))

    def landing(self, entries: Sequence[Entry], seen: int, guarded: Iterable[TZInterval]) -> list[Statement]:
        """Returns the statements of step 3. They fail if, after number `seen`, a load has landed on a guarded span.

        They also fail after a DEFINED or ALTERED entry, or if the run of a RAN entry has landed.
        """
        values: list[str] = []

        def given(value: int | str) -> str:
            values.append(f"'{value}'" if isinstance(value, str) else str(value))
            return f"CAST(${len(values)} AS {'VARCHAR(64)' if isinstance(value, str) else 'BIGINT'})"

        rivals = [f"kind IN ('{Kind.DEFINED}', '{Kind.ALTERED}')"]
        for span in guarded:
            overlaps = f"since_us < {given(to_micros(span.end))} AND until_us > {given(to_micros(span.start))}"
            rivals.append(f"kind = '{Kind.LANDED}' AND {overlaps}")
        rivals += [f"kind = '{Kind.RAN}' AND load_key = {given(it.load)}" for it in entries if it.kind is Kind.RAN]
        # SQL has no portable way to raise an error, but the column refuses the NULL that this gives for a rival.
        last_seen = given(seen)
        count = f"SUM(CASE WHEN number > {last_seen} AND ({' OR '.join(rivals)}) THEN 1 ELSE 0 END)"
        number = f"(SELECT CASE WHEN {count} = 0 THEN MAX(number) + 1 END {self._mine} AND number >= {last_seen})"
        insert = self._insert_sql(entries, number, spell=given)
        return [Statement(self._backend.lock_sql(self._lock)), Statement(insert, values)]

    def landing_sql(self, entries: Sequence[Entry], seen: int, guarded: Iterable[TZInterval]) -> str:
        return "; ".join(map(str, self.landing(entries, seen, guarded)))

    def add(self, decide: Callable[[Contents], Sequence[Entry]], along: Callable[[], None] | None = None) -> None:
        """Adds the entries that `decide` returns. It is asked again under the lock, as another worker may be ahead.

        If there are any, `along` is called in the same transaction.
        """

        def add_under_lock() -> None:
            if entries := decide(self.read()):
                self._append(entries)
                if along:
                    along()

        if not (entries := decide(self.contents)):
            return
        if self.pretends:
            self.suppose(entries)
        else:
            self.create_table()
            self._locked(add_under_lock)

    def suppose(self, entries: Sequence[Entry]) -> None:
        """Adds entries to `contents` alone, for a plan."""
        numbered = [entry._replace(number=self.contents.number + 1) for entry in entries]
        self._pretended += numbered
        self._take_in(numbered)

    def tidy(self, landings: int) -> None:
        """Merges the entries, if it is worth it now that this many loads have landed since the last `read`."""
        spare = len(self.contents.entries) + landings - _SLACK
        if not self.pretends and spare > 0 and spare > len(self.contents.merged()):
            self._locked(self._rewrite)

    @property
    def _backend(self) -> Backend:
        assert self._connection, "a ledger with no connection can only pretend"
        return self._connection

    def _locked(self, work: Callable[[], None]) -> None:
        def in_transaction() -> None:
            with nullcontext() if self._backend.in_transaction else self._backend.transaction():
                self._backend.lock(self._lock)
                work()

        if self._backend.in_transaction:
            in_transaction()
        else:
            self._backend.retry_on_conflict(in_transaction)

    def _append(self, entries: Sequence[Entry]) -> None:
        # The clock is a floor, so that a target which is restored does not hand out numbers that readers have seen.
        number = max(self.contents.number + 1, time.time_ns() // 1000)
        numbered = [entry._replace(number=number) for entry in entries]
        self._insert(numbered)
        self._take_in(numbered)

    def _take_in(self, entries: Sequence[Entry]) -> None:
        kept = [entry for entry in entries if entry.kind not in (Kind.CHANGED, Kind.RAN)]
        self.contents = Contents([*self.contents.entries, *kept])

    def _rewrite(self) -> None:
        merged = self.read().merged()
        [(changes,)] = self._backend.rows(f"SELECT COUNT(*) {self._mine} AND kind = '{Kind.CHANGED}'")
        outdated, coarse = f"kind <> '{Kind.CHANGED}'", []
        if changes > 2 * _CHANGES_KEPT:
            outdated, coarse = "1 = 1", _coarsened(self._select(f"kind = '{Kind.CHANGED}'"))
        expired = to_micros(datetime.now(UTC) - _RUNS_KEPT)
        self._backend.execute(f"DELETE {self._mine} AND {outdated} AND (kind <> '{Kind.RAN}' OR as_of_us < {expired})")
        self._insert([*merged, *coarse])
        self.contents = Contents(merged)

    def _select(self, condition: str) -> list[Entry]:
        if self._connection is None or not self._connection.has_table(self._name):
            return []
        rows = self._backend.rows_of_frequent_query(
            f"SELECT {_COLUMNS}, number FROM {self._table} WHERE target = $1 AND {condition}", self._key
        )
        return [_entry(*row) for row in rows]

    def _insert(self, entries: Sequence[Entry]) -> None:
        in_order = sorted(entries, key=attrgetter("number"))
        for first in range(0, len(in_order), _ROWS_IN_A_STATEMENT):
            self._backend.execute(self._insert_sql(in_order[first : first + _ROWS_IN_A_STATEMENT], None, first))

    def _insert_sql(
        self,
        entries: Sequence[Entry],
        number: str | None,
        first_place: int = 0,
        spell: Callable[[int | str], str] = repr,
    ) -> str:
        """Returns an INSERT of the entries. `number` is SQL for one number that they all get instead of their own."""

        def row(place: int, it: Entry) -> str:
            since, until, as_of = map(to_micros, (it.span.start, it.span.end, it.as_of))
            values: list[int | str] = [since, until, it.load, it.seen, as_of, it.rows]
            return f"({it.number}, {place}, '{it.kind}', {', '.join(map(spell, values))})"

        rows = ", ".join(row(place, entry) for place, entry in enumerate(entries, first_place))
        # As a subquery, VALUES may have more than SQL Server's 1,000 rows.
        return (
            f"INSERT INTO {self._table} (target, number, place, {_COLUMNS}) "
            f"SELECT '{self._key}', {number or 'own_number'}, place, {_COLUMNS} "
            f"FROM (VALUES {rows}) AS entries (own_number, place, {_COLUMNS})"
        )

    def create_table(self) -> None:
        """Creates the schema's table of entries, if it is missing. Call it outside a transaction."""
        columns = (
            "target CHAR(16) NOT NULL, number BIGINT NOT NULL, place INT NOT NULL, kind VARCHAR(16) NOT NULL, "
            "since_us BIGINT NOT NULL, until_us BIGINT NOT NULL, load_key VARCHAR(64) NOT NULL, seen BIGINT NOT NULL, "
            "as_of_us BIGINT NOT NULL, row_count BIGINT NOT NULL, PRIMARY KEY (target, number, kind, place)"
        )
        ensure_own_table(self._backend, self._name, self._target.suffix, columns)

    def move_to(self, other: Ledger) -> None:
        """Gives all the entries to a table that has been renamed. Call it inside a transaction."""
        self._backend.execute(f"{self._backend.lock_sql(self._lock)}; DELETE {other._mine}")
        self._backend.execute(
            f"INSERT INTO {other._table} (target, number, place, {_COLUMNS}) "
            f"SELECT '{other._key}', number, place, {_COLUMNS} {self._mine}; DELETE {self._mine}"
        )


def ledgers_in_schema(backend: Backend, schema: str) -> dict[str, tuple[Contents, int]]:
    """Returns each ledger of a schema by its key, with the number of its last CHANGED entry."""
    table, entries = backend.dialect.table(TableName(schema, LEDGER)), defaultdict(list)
    where = f"kind NOT IN ('{Kind.CHANGED}', '{Kind.RAN}')"
    for key, *row in backend.rows(f"SELECT target, {_COLUMNS}, number FROM {table} WHERE {where}"):
        entries[key].append(_entry(*row))
    last = dict(backend.rows(f"SELECT target, MAX(number) FROM {table} WHERE kind = '{Kind.CHANGED}' GROUP BY target"))
    return {key: (Contents(found), last.get(key, 0)) for key, found in entries.items()}


def changes_in_schema(backend: Backend, table: TableName, *, after: int) -> list[TZInterval]:
    """Returns the spans of a table's CHANGED entries after a number."""
    rows = backend.rows(
        f"SELECT since_us, until_us FROM {backend.dialect.table(TableName(table.schema, LEDGER))} "
        f"WHERE target = '{ledger_key(backend.dialect, table)}' AND kind = '{Kind.CHANGED}' AND number > {after}"
    )
    return [_span(since, until) for since, until in rows]


def _entry(kind: str, since: int, until: int, load: str, seen: int, as_of: int, rows: int, number: int) -> Entry:
    return Entry(Kind(kind), _span(since, until), load, seen, from_micros(as_of), rows, number)


def _span(since: int, until: int) -> TZInterval:
    return ALL_TIME if (since, until) == _ALL_TIME_IN_MICROS else TZInterval(from_micros(since), from_micros(until))


def _coarsened(changes: Sequence[Entry]) -> list[Entry]:
    """Returns the newest changes as they are, and the older ones merged by ages that double in length.

    A reader that is so far behind loads more than it had to, and never less.
    """
    newest_first = sorted(changes, key=attrgetter("number"), reverse=True)
    kept, older, length = newest_first[:_CHANGES_KEPT], newest_first[_CHANGES_KEPT:], 2 * _SPANS_IN_AN_AGE
    while older:
        age, older, length = older[:length], older[length:], 2 * length
        columns = {entry.load for entry in age}
        for column in columns:
            spans = [entry.span for entry in age if entry.load == column]
            starts, ends = [to_micros(it.start) for it in spans], [to_micros(it.end) for it in spans]
            for start, end in bridged(starts, ends, most=max(1, _SPANS_IN_AN_AGE // len(columns))):
                kept.append(age[0]._replace(span=TZInterval(from_micros(start), from_micros(end)), load=column))
    return kept
