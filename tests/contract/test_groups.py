"""Catching up lands many windows in one transaction, and each keeps its own meaning."""

from collections import Counter

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from bollhav.model import Check, NotReady, Source, State, StateMode, TZInterval
from tests.contract.kit import APPEND, RECREATE, UPSERT, execute
from tests.kit import day, on

HOURS = 72
WITHIN = "at >= {{ since }} AND at < {{ until }}"


def hour(interval):
    return int((interval.start - day(0)).total_seconds() // 3600)


def rows_of(number):
    return [{"at": day(0, number), "n": 100 * number + it} for it in range(number % 3)]


def hourly(db, read=None, **keywords):
    body = {} if "query_builder" in keywords else {"read": read or (lambda run, interval: rows_of(hour(interval)))}
    return db.model(keywords.pop("name", "t"), "@hourly", **{"state": State(), **body, **keywords})


def all_rows(but=()):
    return sorted(((it["at"], it["n"]) for n in range(HOURS) if n not in but for it in rows_of(n)), key=repr)


def transactions(report, name="dw.s.t"):
    return len([it for it in report[name].outcomes if it.windows])


@pytest.mark.parametrize("frame", [list, pd.DataFrame, pl.DataFrame, pa.Table.from_pylist])
def test_frames_land_in_a_few_transactions_with_a_row_of_state_for_each_window(hybrid, frame):
    report = hybrid.load(hourly(hybrid, lambda run, interval: frame(rows_of(hour(interval)))))
    assert hybrid.rows() == all_rows()
    assert transactions(report) < HOURS / 4
    assert hybrid.state(column="(status, row_count)::text") == [f"(applied,{n % 3})" for n in range(HOURS)]


@pytest.mark.parametrize("mode", [APPEND, RECREATE])
def test_a_query_is_run_for_each_window_by_itself(hybrid, mode):
    query = "SELECT {{ since }} AS at, COUNT(*) AS n FROM {{ ref('dw.s.raw') }} WHERE " + WITHIN
    project = hourly(hybrid, name="raw"), hourly(hybrid, query_builder=query, upstream=[on("raw")], mode=mode)
    for options in ({}, {"state_mode": StateMode.BULLDOZER, "backfill": True}):
        assert transactions(hybrid.load(*project, **options)) < HOURS / 4
        assert hybrid.rows() == sorted(((day(0, n), n % 3) for n in range(HOURS)), key=repr)


def test_a_query_that_cannot_be_run_over_a_list_still_lands(hybrid):
    query = "SELECT MAX({{ since }}) AS at, COUNT(*) AS n FROM (SELECT 1 AS one) AS source"
    hybrid.load(hourly(hybrid, query_builder=query, mode=RECREATE))
    assert hybrid.rows() == sorted(((day(0, n), 1) for n in range(HOURS)), key=repr)


@pytest.mark.parametrize("as_query", [False, True])
def test_a_row_in_a_neighbours_window_fails_its_own(hybrid, as_query):
    def read(run, interval):
        return [{"at": day(0, 41), "n": 0}] if hour(interval) == 40 else rows_of(hour(interval))

    if as_query:
        hybrid.load(hourly(hybrid, name="raw"))
        stray, later = (hybrid.backend.dialect.instant(day(0, it)) for it in (40, 41))
        query = f"SELECT CASE WHEN at = {stray} THEN {later} ELSE at END AS at, n FROM s.raw WHERE {WITHIN}"
    report = hybrid.run(hourly(hybrid, query_builder=query) if as_query else hourly(hybrid, read))
    assert [(hour(it.window), "outside the window" in it.message) for it in report.failures] == [(40, True)]
    assert hybrid.rows() == all_rows(but=[40])


def test_no_window_is_read_twice_when_others_fail(hybrid):
    reads = Counter()

    def read(run, interval):
        reads[hour(interval)] += 1
        yield rows_of(hour(interval))
        if hour(interval) == 20:
            raise RuntimeError("the source is down")
        if hour(interval) == 31:
            raise NotReady("no file yet")
        if hour(interval) == 50:
            yield [{"at": interval.since, "n": "many"}]

    report = hybrid.run(hourly(hybrid, read))
    assert ([hour(it.window) for it in report.failures], report["dw.s.t"].blocked) == ([20, 50], 1)
    assert (set(reads.values()), hybrid.rows()) == ({1}, all_rows(but=[20, 31, 50]))
    assert Counter(hybrid.state()) == {"applied": HOURS - 3, "error": 2, "blocked": 1}


def test_a_frame_that_its_maker_reuses_is_kept_as_it_was(hybrid):
    rows = []

    def read(run, interval):
        rows[:] = rows_of(hour(interval))
        return rows

    hybrid.load(hourly(hybrid, read))
    assert hybrid.rows() == all_rows()


def test_checks_go_by_each_window(hybrid):
    def read(run, interval):
        return [] if hour(interval) == 30 else [{"at": interval.since, "n": 1}]

    report = hybrid.run(hourly(hybrid, read, checks=[Check.min_rows(1), Check.unique("n")]))
    assert ([hour(it.window) for it in report.failures], len(hybrid.rows())) == ([30], HOURS - 1)


def test_an_upsert_knows_afterwards_which_window_wrote_each_key(hybrid):
    def read(run, interval):
        return [{"at": interval.since, "n": hour(interval) // 10}] if hour(interval) % 4 else []

    newest = {n // 10: day(0, n) for n in range(HOURS) if n % 4}
    assert transactions(hybrid.load(hourly(hybrid, read, mode=UPSERT))) < HOURS / 2
    hybrid.reset("t", since=day(0, 33), until=day(0, 34))
    report = hybrid.load(hourly(hybrid, read, mode=UPSERT))
    assert (report["dw.s.t"].applied, report["dw.s.t"].notes) == ([TZInterval(day(0, 33), day(0, 34))], [])
    assert dict(hybrid.rows("n, at")) == newest


def test_a_body_that_takes_the_connection_has_a_transaction_of_its_own(hybrid):
    hybrid.prepare("CREATE TABLE s.audit (n INT)")

    def read(run, interval):
        if hour(interval) >= 30:
            execute(run.conn, f"INSERT INTO s.audit VALUES ({hour(interval)})")
        if hour(interval) == 40:
            raise RuntimeError("the source is down")
        return rows_of(hour(interval))

    hybrid.run(hourly(hybrid, read))
    assert hybrid.values(name="audit") == [n for n in range(30, HOURS) if n != 40]
    assert hybrid.rows() == all_rows(but=[40])


def test_a_model_that_reads_itself_sees_each_window_before_the_next(hybrid):
    query = "SELECT {{ since }} AS at, COUNT(*) AS n FROM {{ ref('dw.s.t') }} WHERE at < {{ since }}"
    hybrid.load(hourly(hybrid, query_builder=query, mode=RECREATE, upstream=[Source("dw.s.t")]), now=day(1))
    assert hybrid.values() == list(range(24))


def test_with_no_state_too(db):
    report = db.load(hourly(db, state=None), backfill=True)
    assert (transactions(report) < HOURS / 4, db.rows()) == (True, all_rows())
    assert db.load(hourly(db, state=None), backfill=True)["dw.s.t"].rows == 0


def test_the_time_columns_of_tables_that_were_there_get_an_index(db):
    db.prepare(f"CREATE TABLE s.raw (at {db.type('instant')}, n INT, paid_at {db.type('instant')})")
    raw = db.model("raw", columns=[*db.columns(), db.column("paid_at", "instant")], read=lambda run, interval: [])
    query = "SELECT paid_at AS at, n FROM {{ ref('dw.s.raw') }} WHERE paid_at >= {{ since }} AND paid_at < {{ until }}"
    db.load(raw, db.model(query_builder=query, upstream=[on("raw")]))
    assert (sorted(db.describe("raw").indexed), list(db.describe().indexed)) == (["at", "paid_at"], ["at"])
