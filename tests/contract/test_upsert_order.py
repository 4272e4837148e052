"""Under UPSERT, a row from an earlier window never replaces one from a later window."""

import threading
from itertools import permutations

import pytest

from bollhav.model import State, StateMode
from bollhav.writing import key_log
from bollhav.writing.modes import Upsert
from tests.contract.kit import UPSERT
from tests.kit import day, days

LIFE = {0: {1: "new"}, 1: {1: "paid"}, 2: {1: "shipped"}}


def orders(db, by_day=LIFE, name="t", chunk="@daily", *, as_query=False, before=None, **keywords):
    """A table with no time column, whose source has these statuses, by id, at the start of each day."""
    columns = [db.column("id", primary_key=True), db.column("status", "text", length=9)]

    def read(run, interval):
        if before:
            before(interval)
        latest = {}
        for number, statuses in sorted(by_day.items()):
            if interval is None or interval.start <= day(number) < interval.end:
                latest |= statuses
        return [{"id": key, "status": status} for key, status in latest.items()]

    body = {"read": read}
    if as_query:
        instant = db.backend.dialect.instant
        rows = [f"({instant(day(at))}, {key}, '{it}')" for at in by_day for key, it in by_day[at].items()]
        body = {
            "query_builder": f"SELECT id, status FROM (VALUES {', '.join(rows)}) AS v (at, id, status) "
            "WHERE at >= {{ since }} AND at < {{ until }}"
        }
    return db.model(name, chunk, mode=UPSERT, columns=columns, **body, **keywords)


def land(db, model, *numbers, **options):
    for number in numbers:
        report = db.load(model, since=day(number), until=day(number + 1), **options)
    return report[model.name]


def log_table(db):
    query = "SELECT TABLE_NAME FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_NAME LIKE 'z_bollhav_keys_%'"
    [(name,)] = db.sql(query)
    return f"s.{name}"


def test_the_latest_window_wins_in_every_order(db):
    for number, order in enumerate(permutations(range(3))):
        land(db, orders(db, name=f"t{number}"), *order)
        assert db.rows(name=f"t{number}") == [(1, "shipped")], order


@pytest.mark.parametrize("as_query", [False, True])
def test_a_redo_replaces_its_own_rows_and_no_later_ones(db, staging, as_query):
    source = {0: {1: "new", 2: "new"}, 1: {1: "paid"}}
    db.load(orders(db, source, as_query=as_query, target=staging), backfill=True)
    source[0] = {1: "mended", 2: "mended", 3: "added"}
    report = db.load(orders(db, source, as_query=as_query, target=staging), since=day(0), until=day(1), history="keep")
    assert db.rows() == [(1, "paid"), (2, "mended"), (3, "added")]
    assert not report["dw.s.t"].notes, "the empty third day is on record too"


def test_a_row_that_a_later_window_left_unchanged_is_still_that_windows(db):
    land(db, orders(db, {0: {1: "new"}, 1: {1: "paid"}, 2: {1: "new"}}), 0, 2, 1)
    assert db.rows() == [(1, "new")]


def test_with_state_a_failed_or_reset_day_does_not_undo_the_later_ones(hybrid):
    def fail_on_the_first(interval):
        if interval.start == day(0):
            raise RuntimeError("the source is down")

    hybrid.error(orders(hybrid, state=State(), before=fail_on_the_first))
    for _ in range(2):
        assert hybrid.load(orders(hybrid, state=State()))["dw.s.t"].applied == days(0, 1)
        assert hybrid.rows() == [(1, "shipped")]
        hybrid.reset("t", since=day(0), until=day(1))


@pytest.mark.parametrize("size", [1, 2500])
def test_a_worker_waits_for_a_later_window_that_has_merged_and_not_committed(db, size):
    source = {0: dict.fromkeys(range(size), "new"), 1: dict.fromkeys(range(size), "paid")}
    land(db, orders(db, source), 2)
    earlier = threading.Thread(target=land, args=(db, orders(db, source), 0))
    model = orders(db, source)

    def hold_the_commit(finish):
        def held(mode, rows):
            if mode.window.start == day(1):
                earlier.start()
                earlier.join(0.7)
            return finish(mode, rows)

        return held

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Upsert, "finish", hold_the_commit(Upsert.finish))
        land(db, model, 1)
        earlier.join()
    assert db.values("status") == ["paid"] * size


@pytest.mark.parametrize("kind", ["bigint", "text"])
def test_many_new_keys_of_two_columns_are_on_record(db, kind):
    def read(run, interval):
        spell = str if kind == "text" else int
        return [{"a": spell(key), "b": key % 7, "n": interval.start.day} for key in range(2100)]

    sizes = {"length": 9} if kind == "text" else {}
    columns = [db.column("a", kind, primary_key=True, **sizes), db.column("b", primary_key=True), db.column("n")]
    land(db, db.model(mode=UPSERT, columns=columns, read=read), 1, 0)
    assert db.values() == [2] * 2100


def test_with_no_windows_the_last_load_wins(db):
    for status in ("b", "a"):
        db.load(orders(db, {0: {1: status}}, chunk=None))
    assert db.rows() == [(1, "a")]


def test_a_torch_with_a_finer_grid_replaces_the_rows_in_one_run(hybrid):
    source = {0: {1: "new", 2: "new"}, 0.5: {1: "paid"}}
    hybrid.load(orders(hybrid, source, state=State()), now=day(1))
    source[0][2] = "mended"
    finer = orders(hybrid, source, chunk="0 */12 * * *", state=State())
    hybrid.load(finer, now=day(1), state_mode=StateMode.TORCH)
    assert hybrid.rows() == [(1, "paid"), (2, "mended")]
    assert hybrid.load(finer, now=day(1))["dw.s.t"].applied == []


def test_a_redo_of_part_of_a_longer_window_has_the_rest_loaded_again(db):
    source = {0: {1: "new"}, 0.5: {1: "paid"}}
    land(db, orders(db, source), 0)
    finer = orders(db, source, chunk="0 */12 * * *")
    db.load(finer, since=day(0), until=day(0.5))
    db.load(finer)
    assert db.rows() == [(1, "paid")]


@pytest.mark.parametrize("stateful", [False, True])
def test_later_windows_that_are_not_on_record_are_loaded_again(hybrid, stateful):
    model = orders(hybrid, state=State() if stateful else None)
    hybrid.load(model, backfill=True)
    hybrid.sql(f"DROP TABLE {log_table(hybrid)}")
    [note] = land(hybrid, model, 0, state_mode=StateMode.BULLDOZER).notes
    assert "the next run loads 2024-01-02 00:00+00:00 → 2024-01-04 00:00+00:00 again" in note
    assert hybrid.load(model)["dw.s.t"].applied == days(1, 3)
    assert hybrid.rows() == [(1, "shipped")]
    assert not hybrid.load(model)["dw.s.t"].notes


def test_rows_from_before_the_ledger_are_not_replaced_in_silence(db):
    create = f"CREATE TABLE s.t (id INT PRIMARY KEY, status {db.type('text')}(9))"
    db.prepare(create, "INSERT INTO s.t VALUES (1, 'shipped')")
    [note] = land(db, orders(db), 0).notes
    assert "load 2024-01-02 00:00+00:00 → 2024-01-04 00:00+00:00 again" in note


def test_with_no_record_partition_on_tells_which_row_is_later(db):
    model = db.model(mode=UPSERT)
    db.load(model, backfill=True)
    db.sql(f"DELETE FROM {log_table(db)}")
    assert not land(db, model, 0).notes
    assert db.values("at") == [day(2)]


def test_a_table_that_is_keyed_by_time_is_never_loaded_again_unasked(db):
    def stock(count):
        columns = [db.column("at", "instant", primary_key=True), db.column("n")]
        return db.model(mode=UPSERT, columns=columns, read=lambda run, it: [{"at": it.since, "n": count}])

    db.load(stock(1), backfill=True)
    db.sql(f"DELETE FROM {log_table(db)}")
    [note] = land(db, stock(2), 0).notes
    assert "if they can share keys" in note
    assert db.load(stock(2), now=day(4))["dw.s.t"].applied == days(3, 4)


@pytest.mark.parametrize("statement", ["DROP TABLE s.t", "DELETE FROM s.t"])
def test_the_record_goes_with_the_rows(db, statement):
    db.load(orders(db), backfill=True)
    db.sql(statement)
    db.load(orders(db, {0: {1: "new"}, 1: {1: "lost"}}), backfill=True)
    assert db.rows() == [(1, "lost")]


def test_the_log_is_pruned_and_the_latest_window_still_wins(db, monkeypatch):
    monkeypatch.setattr(key_log, "_KEYS_ALWAYS_KEPT", 0)
    monkeypatch.setattr(key_log, "_KEYS_BETWEEN_PRUNINGS", 1)
    model = orders(db, {number: {1: str(number)} for number in range(12)})
    db.load(model, now=day(12), backfill=True)
    assert db.sql(f"SELECT COUNT(*) FROM {log_table(db)}") == [(5,)]
    land(db, model, 0, now=day(12))
    assert db.rows() == [(1, "11")]
