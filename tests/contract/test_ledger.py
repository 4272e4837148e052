"""The ledger in each target database: with state elsewhere, and with none."""

import threading

import pytest

from bollhav import api
from bollhav.intervals import Spans
from bollhav.model import State, StateMode, TZInterval
from bollhav.state.claims import Claims
from tests.contract.kit import APPEND, RECREATE, UPSERT, giving, rows_at
from tests.kit import day, days, failing_on, on


def entries(db):
    return db.sql("SELECT COUNT(*) FROM s.z_bollhav_ledger WHERE kind <> 'changed'")[0][0]


def test_a_stateless_retry_appends_only_what_is_missing(db):
    bounds = {"since": day(0), "until": day(3)}
    db.error(db.model(read=failing_on(day(1))), **bounds)
    for _ in range(2):
        db.load(db.model(), **bounds)
        assert db.values("at") == [day(0), day(1), day(2)]


@pytest.mark.parametrize("mode", [APPEND, UPSERT, RECREATE])
def test_the_ledger_stays_short_however_many_windows_land(db, mode):
    db.load(db.model(mode=mode), now=day(30), backfill=True)
    assert entries(db) < 5


def test_a_deliberate_redo_replaces_the_rows_once_for_each_run(db):
    db.load(db.model())
    for run_key, number, expected in (("a", 2, [2]), ("a", 3, [2]), ("b", 4, [4]), ("a", 5, [4])):
        db.load(db.model(read=giving([number])), state_mode=StateMode.BULLDOZER, run_key=run_key)
        assert db.values() == expected


def test_an_append_with_no_windows_lands_once_for_each_run(db):
    for run_key in "aaba":
        db.load(db.model(chunk=None, mode=APPEND), run_key=run_key)
    assert db.values() == [1, 1]


@pytest.mark.parametrize("partitioned", [True, False])
@pytest.mark.parametrize("statement", ["DROP TABLE s.t", "DELETE FROM s.t"])
def test_a_table_that_is_dropped_or_emptied_is_loaded_again(db, statement, partitioned):
    model = db.model(columns=[db.column("at", "instant", partition_on=partitioned), db.column("n")])
    db.load(model)
    db.sql(statement)
    db.load(model)
    assert db.values() == [1]


def test_a_day_whose_rows_were_deleted_is_loaded_again_and_no_other(db):
    db.load(db.model(), backfill=True)
    db.sql(f"DELETE FROM s.t WHERE at = {db.backend.dialect.instant(day(1))}")
    assert db.load(db.model(), backfill=True)["dw.s.t"].applied == days(1, 2)
    assert db.values("at") == [day(0), day(1), day(2)]


@pytest.mark.parametrize("mode", [APPEND, RECREATE])
def test_of_two_loads_of_one_window_only_one_commits(db, mode):
    db.load(db.model(mode=mode), now=day(1))
    both_have_begun, reports = threading.Barrier(2, timeout=60), []

    def read(run, interval):
        both_have_begun.wait()
        return rows_at(interval, 2)

    workers = [
        threading.Thread(target=lambda: reports.append(db.load(db.model(mode=mode, read=read), now=day(2))))
        for _ in range(2)
    ]
    [worker.start() for worker in workers]
    [worker.join() for worker in workers]
    assert (sorted(report.totals()["applied"] for report in reports), db.values()) == ([0, 1], [1, 2])


def test_plan_dry_run_and_status_go_by_the_ledger_with_no_state(db):
    db.run(db.model(read=failing_on(day(2), day(4))), now=day(7), backfill=True)
    missing = days(2, 3) + days(4, 5)
    assert db.plan(db.model(), now=day(7), backfill=True)["dw.s.t"].applied == missing
    assert db.load(db.model(), now=day(7), backfill=True, dry_run=True)["dw.s.t"].applied == missing
    [held] = db.run(db.model(), now=day(7), using=lambda context, runs: api.status(context.connections, runs))
    assert (held.holes, held.landed) == (Spans(missing), Spans([TZInterval(day(0), day(7))]) - Spans(missing))


def test_a_reader_waits_for_its_input_and_follows_it_with_no_state(db):
    query = "SELECT at, n FROM {{ ref('up') }} WHERE at >= {{ since }} AND at < {{ until }}"
    down = db.model("down", upstream=[on("up")], query_builder=query)
    assert not db.run(db.model("up", read=failing_on(day(1))), down, backfill=True).ok
    assert db.values("at", "down") == [day(0), day(2)]
    db.load(db.model("up"), down, backfill=True)
    redo = {"tags": "[up]", "since": day(0), "until": day(1), "state_mode": StateMode.BULLDOZER}
    db.load(db.model("up", read=giving([7])), down, **redo)
    assert db.load(db.model("up"), down)["dw.s.down"].applied == days(0, 1)
    assert db.values("n", "down") == [1, 1, 7]


def test_state_elsewhere_runs_what_is_owed(hybrid):
    hybrid.error(hybrid.model(state=State(), read=failing_on(day(1))))
    assert hybrid.state() == ["applied", "error", "applied"]
    hybrid.load(hybrid.model(state=State()), now=day(4))
    assert hybrid.values("at") == [day(number) for number in range(4)]


def test_a_crash_between_the_rows_and_their_state_loads_nothing_twice(hybrid, monkeypatch):
    def crash(*_):
        raise SystemExit

    model = hybrid.model(state=State())
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Claims, "seal", crash)
        patch.setattr(Claims, "give_up", crash)
        hybrid.run(model)
    assert hybrid.values("at") == [day(0)] and hybrid.state()[0] == "running"

    assert hybrid.load(model)["dw.s.t"].landed_before == days(0, 1)
    assert hybrid.values("at") == [day(0), day(1), day(2)]
    assert hybrid.state() == ["applied"] * 3


def test_state_takes_over_what_stateless_runs_appended(hybrid):
    hybrid.load(hybrid.model())
    hybrid.load(hybrid.model(state=State()))
    assert hybrid.values("at") == [day(0), day(1), day(2)]


def test_with_no_postgres_stateful_models_run_stateless_and_the_run_says_so_once(sql_server, caplog):
    models = [sql_server.model(name, state=State()) for name in "ab"]
    assert [model.applied for model in sql_server.load(*models, dry_run=True).models.values()] == [days(2, 3)] * 2
    caplog.clear()
    assert [model.applied for model in sql_server.load(*models).models.values()] == [days(2, 3)] * 2
    assert caplog.text.count("run stateless") == 1
