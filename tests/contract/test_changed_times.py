"""A write that touches rows of other times has the readers' windows of those times loaded again, and no others."""

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from bollhav.intervals import Spans
from bollhav.model import ModelRun, State, StateMode, TZInterval
from bollhav.writing.ledger import Entry, Kind, Ledger, column_key
from tests.contract.kit import APPEND, RECREATE, UPSERT
from tests.kit import day, days, on

SECOND = timedelta(seconds=1)
STOCKHOLM = ZoneInfo("Europe/Stockholm")


def orders(db, by_day, *, mode=UPSERT, kind="instant", as_query=False, **keywords):
    """`by_day` has, for each day, the id, `placed` and amount of the orders that were changed on it."""
    columns = [
        db.column("id", primary_key=mode is UPSERT),
        db.column("at", "instant", partition_on=mode is not UPSERT),
        db.column("placed", kind),
        db.column("n"),
    ]
    rows = [(key, day(number), placed, n) for number in by_day for key, placed, n in by_day[number]]

    def read(run, interval):
        mine = [row for row in rows if interval.start <= row[1] < interval.end]
        return [dict(zip(("id", "at", "placed", "n"), row, strict=True)) for row in mine]

    def literal(time):
        if isinstance(time, datetime) and time.tzinfo:
            return db.backend.dialect.instant(time)
        return f"CAST({'NULL' if time is None else repr(str(time))} AS {db.type(kind)})"

    body = {"read": read}
    if as_query:
        values = ", ".join(f"({key}, {literal(at)}, {literal(placed)}, {n})" for key, at, placed, n in rows)
        query = f"SELECT * FROM (VALUES {values}) AS v (id, at, placed, n) "
        body = {"query_builder": query + "WHERE at >= {{ since }} AND at < {{ until }}"}
    return db.model(mode=mode, columns=columns, **body, **keywords)


def mart(db, **keywords):
    query = "SELECT placed AS at, n FROM {{ ref('t') }} WHERE placed >= {{ since }} AND placed < {{ until }}"
    return db.model("mart", mode=RECREATE, upstream=[on("t")], query_builder=query, **keywords)


def ledger_of(db):
    ledger = Ledger(db.backend, db.model().target)
    ledger.read()
    return ledger


def changes(db, column="placed", after=0):
    return sorted(it.span for it in ledger_of(db).changes_after(after) if it.load == column_key(column))


def moment(time):
    return TZInterval(time, time + SECOND)


@pytest.mark.parametrize("as_query", [False, True])
def test_an_old_order_that_changes_reopens_only_the_days_that_hold_it(hybrid, as_query):
    source = {0: [(1, day(0, 5), 10)], 1: [(2, day(1, 5), 20)], 3: [(1, day(0, 5), 11)], 4: [(2, day(2, 5), 20)]}
    models = orders(hybrid, source, as_query=as_query, state=State()), mart(hybrid, state=State())
    hybrid.load(*models)
    assert hybrid.load(*models, now=day(4))["dw.s.mart"].applied == days(0, 1) + days(3, 4)
    assert hybrid.load(*models, now=day(5))["dw.s.mart"].applied == days(1, 3) + days(4, 5)
    assert hybrid.rows("at, n", "mart") == [(day(0, 5), 11), (day(2, 5), 20)]


def test_history_that_is_loaded_in_two_steps_reaches_the_mart(db):
    models = orders(db, {3: [(1, day(0, 5), 11)]}), mart(db)
    db.load(*models, backfill=True)
    db.load(*models, now=day(4))
    assert db.values("n", "mart") == [11]


@pytest.mark.parametrize("as_query", [False, True])
@pytest.mark.parametrize("mode", [APPEND, RECREATE, UPSERT])
def test_a_redo_tells_of_the_times_that_go_and_that_come(db, staging, mode, as_query):
    def load(placed):
        source = {2: [(1, placed, 1), (2, day(2, 3), 1), (3, None, 1)]}
        report = db.load(
            orders(db, source, mode=mode, as_query=as_query, target=staging), state_mode=StateMode.BULLDOZER
        )
        assert report["dw.s.t"].rows == 3

    load(day(-900, 1))
    assert changes(db) == [moment(day(-900, 1))]
    seen = ledger_of(db).contents.number
    load(day(1, 2))
    assert changes(db, after=seen) == [moment(day(-900, 1)), moment(day(1, 2))]
    assert changes(db, "at") == []


def test_rows_that_an_upsert_leaves_as_they_are_are_no_change(db):
    def load(note):
        columns = [db.column("id", primary_key=True), db.column("placed", "instant"), db.column("note", "text")]
        rows = [{"id": 1, "placed": day(0), "note": None}, {"id": 2, "placed": day(1), "note": note}]
        seen = ledger_of(db).contents.number
        db.load(db.model(mode=UPSERT, columns=columns, read=lambda run, interval: rows))
        return changes(db, after=seen)

    load("a")
    assert [load(note) for note in ("a", "A", "A ", None, None)] == [[], *[[moment(day(1))]] * 3, []]


@pytest.mark.parametrize("as_query", [False, True])
@pytest.mark.parametrize(
    ("kind", "placed", "start", "length"),
    [
        ("date", date(2023, 10, 29), datetime(2023, 10, 28, 22, tzinfo=UTC), timedelta(hours=25)),
        ("clock", datetime.fromisoformat("1969-07-01T12:00:00.5"), datetime(1969, 7, 1, 11, tzinfo=UTC), SECOND),
        ("clock", datetime.fromisoformat("2023-10-29T02:30"), datetime(2023, 10, 29, 0, 30, tzinfo=UTC), 3601 * SECOND),
        ("instant", datetime(2023, 7, 1, 12, tzinfo=STOCKHOLM), datetime(2023, 7, 1, 10, tzinfo=UTC), SECOND),
    ],
)
def test_zoneless_times_are_read_in_the_models_zone(db, as_query, kind, placed, start, length):
    db.load(orders(db, {2: [(1, placed, 1)]}, mode=APPEND, kind=kind, as_query=as_query, time={"tz": STOCKHOLM}))
    assert changes(db) == [TZInterval(start, start + length)]


@pytest.mark.parametrize("as_query", [False, True])
def test_times_at_the_ends_of_the_calendar_reopen_nothing(db, as_query):
    extremes = [datetime(1, 1, 1, tzinfo=UTC), datetime(9999, 12, 31, tzinfo=UTC)]
    if as_query and not db.is_mssql:
        extremes += ["infinity", "-infinity", "200000-01-01"]
    source = {3: [(key, placed, 1) for key, placed in enumerate(extremes)]}
    models = orders(db, source, mode=APPEND, as_query=as_query), mart(db, time={"tz": STOCKHOLM})
    db.load(*models, backfill=True)
    assert len(db.load(*models, now=day(4))["dw.s.mart"].applied) == 1
    assert [span.start.year for span in changes(db)] == [4, 9995]


@pytest.mark.parametrize("mode", [APPEND, UPSERT])
def test_scattered_times_take_few_entries_and_keep_their_widest_gaps(db, mode):
    times = [day(-3 * number) for number in range(1, 250)] + [day(-5000)]
    db.load(orders(db, {2: [(key, placed, 1) for key, placed in enumerate(times)]}, mode=mode))
    spans = changes(db)
    assert len(spans) == 48 and spans[0] == moment(day(-5000))
    assert all(Spans(spans).covers(moment(time)) for time in times)


def test_a_write_outside_a_run_tells_of_its_times(db):
    with db.own_connection() as conn:
        rows = [{"id": 1, "at": day(2), "placed": day(0), "n": 1}]
        db.write(conn, ModelRun(orders(db, {})), [rows], since=day(2), until=day(3))
    assert changes(db) == [moment(day(0))]


def test_a_reader_that_is_one_busy_run_behind_is_told_of_no_more_than_changed(db):
    def run(number):
        spans = [moment(day(-2 * (1500 * number + place))) for place in range(1, 1501)]
        ledger = ledger_of(db)
        entries = [Entry(Kind.CHANGED, span, column_key("placed")) for span in spans]
        with db.backend.transaction():
            db.backend.execute(ledger.landing_sql([Entry(Kind.LANDED), *entries], ledger.contents.number, ()))
        ledger.tidy(landings=100)
        return sorted(spans)

    db.load(db.model())
    older = run(0) + run(1)
    seen = ledger_of(db).contents.number
    assert run(2) == changes(db, after=seen)
    everything = changes(db)
    assert len(everything) < 3000 and all(map(Spans(everything).covers, older))
