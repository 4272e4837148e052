from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from bollhav.model import StateMode
from tests.contract.kit import APPEND, RECREATE, UPSERT, giving, rows_at
from tests.kit import day

STOCKHOLM = ZoneInfo("Europe/Stockholm")


@pytest.mark.parametrize(("mode", "after_redo"), [(APPEND, [2, 4]), (UPSERT, [1, 2, 3, 4]), (RECREATE, [2, 4])])
def test_a_unit_lands_all_its_frames_or_none(db, staging, mode, after_redo):
    db.load(db.model(mode=mode, target=staging, read=giving([1, 2], [], [3])))
    assert db.values() == [1, 2, 3]

    broken = db.model(mode=mode, target=staging, read=giving([7], RuntimeError("the source is down")))
    assert "the source is down" in db.error(broken, state_mode=StateMode.BULLDOZER)
    assert db.values() == [1, 2, 3]

    db.load(db.model(mode=mode, target=staging, read=giving([2], [4])), state_mode=StateMode.BULLDOZER)
    assert db.values() == after_redo
    assert db.tables() == {"t"}


def test_frames_of_every_library_mix_in_one_unit(db):
    def read(run, interval):
        yield pd.DataFrame(rows_at(interval, 1, None)).assign(extra="dropped")
        yield pl.DataFrame(rows_at(interval, 2))
        yield pa.Table.from_pylist(rows_at(interval, 3))

    assert db.load(db.model(read=read)).models["dw.s.t"].rows == 4
    assert db.values() == [None, 1, 2, 3]


def test_a_missing_column_or_an_unfit_value_fails_the_unit_by_name(db):
    assert "no column 'n'" in db.error(db.holding([{"at": day(0)}]))
    message = db.error(db.model(read=giving([1, 2], [3.5])))
    assert "dw.s.t: column 'n'" in message and "row 3 holds 3.5" in message
    assert db.values() == []


def test_of_two_rows_with_one_key_the_last_wins(db, staging):
    columns = [db.column("k", "text", length=5, unique=True), db.column("j", unique=True), db.column("n")]

    def merge(*frames):
        frames = [[dict(zip("kjn", row, strict=True)) for row in frame] for frame in frames]
        db.load(db.holding(frames, mode=UPSERT, columns=columns, target=staging))
        return db.rows()

    assert merge([("a", 1, 1), ("a", 1, 2), ("a", 2, 3)], [("a", 2, 4), ("b", 1, 5)]) == [
        ("a", 1, 2),
        ("a", 2, 4),
        ("b", 1, 5),
    ]
    assert merge([("a", 1, None), ("c", 1, 6)]) == [("a", 1, None), ("a", 2, 4), ("b", 1, 5), ("c", 1, 6)]
    assert len(merge()) == 4


def test_the_primary_key_comes_before_the_unique_columns(db):
    columns = [db.column("id", primary_key=True), db.column("code", unique=True)]
    for code in (1, 2):
        db.load(db.holding([{"id": 1, "code": code}], mode=UPSERT, columns=columns))
    assert db.rows() == [(1, 2)]


def test_a_null_key_is_refused(db):
    columns = [db.column("k", unique=True), db.column("n")]
    assert "column 'k'" in db.error(db.holding([{"k": 1, "n": 1}, {"k": None, "n": 2}], mode=UPSERT, columns=columns))
    query = "SELECT CAST(NULL AS INT) AS k, 1 AS n"
    assert "column 'k'" in db.error(db.model(chunk=None, mode=UPSERT, columns=columns, query_builder=query))
    assert db.rows() == []


def test_a_table_of_nothing_but_its_key_can_be_merged_into(db):
    for numbers in ([1, 2, 2], [2, 3]):
        db.load(db.model(mode=UPSERT, columns=[db.column("n", primary_key=True)], read=giving(numbers)))
    assert db.values() == [1, 2, 3]


def test_a_duplicate_key_fails_an_append_and_the_next_window_still_lands(db):
    def read(run, interval):
        return rows_at(interval, *([1, 1] if interval.since == day(0) else [2]))

    report = db.run(db.model(columns=db.columns(keyed=True), read=read), since=day(0), until=day(2))
    assert "duplicate key" in report.failures[0].message
    assert db.values() == [2]


def test_a_staging_table_may_keep_the_last_of_each_key_for_an_append(db):
    target = {"staging": db.Staging(write_mode=UPSERT)}
    db.load(db.model(mode=APPEND, columns=db.columns(keyed=True), target=target, read=giving([1, 2], [1])))
    assert db.values() == [1, 2]


def test_a_kept_staging_table_holds_one_units_rows(db):
    target = {"staging": db.Staging(schema="side", table_prefix="kept_", keep_after_apply=True)}
    db.load(db.model(target=target, read=giving([1], [2])), since=day(0), until=day(2))
    assert [db.values(name=name, schema="side") for name in db.tables("side")] == [[1, 2], [1, 2]]
    assert all(name.startswith("kept_") for name in db.tables("side"))
    assert db.values() == [1, 1, 2, 2]


def test_a_named_staging_table_is_gone_after_success_and_after_failure(db):
    target = {"staging": db.Staging(table_prefix="passing_")}
    db.error(db.model(target=target, read=giving([1], RuntimeError())))
    db.load(db.model(target=target))
    assert db.tables() == {"t"}


def test_an_empty_rerun_leaves_its_window_empty_and_the_others_alone(db, staging):
    db.load(db.model(mode=RECREATE, target=staging), since=day(0), until=day(3))
    db.load(db.model(mode=RECREATE, target=staging, read=giving()), since=day(1), until=day(2))
    assert db.values("at") == [day(0), day(2)]


def test_a_row_outside_the_window_is_refused(db):
    db.load(db.holding([{"at": day(3) - timedelta(microseconds=1), "n": 1}], mode=APPEND))
    for outsider in (day(3), day(2) - timedelta(microseconds=1), None):
        model = db.model(mode=RECREATE, read=lambda run, interval, at=outsider: [{"at": at, "n": 2}])
        assert "outside the window" in db.error(model)
    assert "outside the window" in db.error(db.model(mode=RECREATE, query_builder="SELECT {{ until }} AS at, 2 AS n"))
    assert db.values() == [1]
    db.load(db.model(mode=RECREATE, read=giving([3])))
    assert db.values() == [3]


@pytest.mark.parametrize("kind", ["date", "clock"])
def test_a_column_with_no_zone_is_cut_in_the_models_zone(db, kind):
    def edges(interval):
        first = interval.since.replace(tzinfo=None)
        return [first.date()] if kind == "date" else [first, first + timedelta(hours=23, minutes=59)]

    def load(number, **bounds):
        model = db.model(
            mode=RECREATE,
            begin=datetime(2024, 3, 30, tzinfo=STOCKHOLM),
            time={"tz": STOCKHOLM},
            columns=[db.column("at", kind, partition_on=True), db.column("n")],
            read=lambda run, interval: [{"at": at, "n": number} for at in edges(interval)],
        )
        db.load(model, now=day(100), **bounds)

    load(1, since="2024-03-30", until="2024-04-02")
    load(2, since="2024-03-31", until="2024-04-01")  # the day of 23 hours
    by_day = [(date(at.year, at.month, at.day).isoformat(), n) for at, n in db.rows()]
    assert sorted(by_day) == sorted([("2024-03-30", 1), ("2024-03-31", 2), ("2024-04-01", 1)] * (1 + (kind == "clock")))


@pytest.mark.parametrize(("chunk", "mode"), [(None, None), ("@daily", RECREATE)])
def test_replacing_rows_never_cascades_into_another_table(db, chunk, mode):
    model = db.model(chunk=chunk, mode=mode, columns=db.columns(keyed=True))
    db.load(model)
    db.sql("CREATE TABLE s.fact (n INT REFERENCES s.t (n) ON DELETE CASCADE)")
    db.sql("INSERT INTO s.fact SELECT n FROM s.t")
    assert "rows of s.fact through a foreign key" in db.error(model)
    assert db.values(name="fact") == [1]
