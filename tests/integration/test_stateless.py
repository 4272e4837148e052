"""Runs with no state, where an orchestrator owns ordering and retries."""

import threading

import pytest

from bollhav.model import Curfew, Source, StateMode, Temporality, TZInterval, UpstreamContract, WriteMode
from tests.kit import Warehouse, day, days, failing_on, model, on, one_row


def stateless(*arguments, **keywords):
    return model(*arguments, state=None, **keywords)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, days(2, 3)),
        ({"latest": True}, days(2, 3)),
        ({"backfill": True}, days(0, 3)),
        ({"tags": "[r:t]"}, days(0, 3)),
        ({"data_interval": TZInterval(day(0, hours=6), day(2, hours=6))}, days(0, 2)),
    ],
)
def test_run_modes(dw, options, expected):
    assert dw.load(stateless(), **options)["dw.s.t"].applied == expected
    assert dw.schemas() == {"s"}


def test_an_append_window_lands_once_and_its_ledger_stays_short(dw):
    dw.run(stateless(read=failing_on(day(5))), now=day(20), backfill=True)
    report = dw.load(stateless(), now=day(20), backfill=True)["dw.s.t"]
    assert (report.applied, len(report.landed_before)) == (days(5, 6), 19)
    dw.load(stateless(), now=day(20), interval_override="@hourly")
    assert dw.loaded() == [day(n) for n in range(20)]
    assert dw.sql("SELECT count(*) FROM s.z_bollhav_ledger")[0][0] < 8


def test_two_runs_that_race_for_a_window_land_it_once(dw):
    both_have_written = threading.Barrier(2, timeout=20)

    def read(run, interval):
        yield one_row(run, interval)
        both_have_written.wait()

    other = threading.Thread(target=Warehouse(dw.dsn).load, args=[stateless(read=read)])
    other.start()
    dw.load(stateless(read=read))
    other.join()
    assert dw.loaded() == [day(2)]


def test_a_deliberate_redo_replaces_the_rows_once_for_each_run(dw):
    dw.load(stateless())
    reports = [dw.load(stateless(), state_mode=StateMode.BULLDOZER, run_key=key) for key in "aaba"]
    assert ([report.totals()["applied"] for report in reports], dw.loaded()) == ([1, 0, 1, 0], [day(2)])


def test_a_snapshot_appends_once_for_each_run(dw):
    snapshot = stateless(chunk=None, temporality=Temporality.TIMELESS, target={"write_mode": WriteMode.APPEND})
    for key in ("a", "a", "b"):
        dw.load(snapshot, run_key=key)
    assert len(dw.loaded()) == 2


@pytest.mark.parametrize("statement", ["DROP TABLE s.t", "TRUNCATE s.t"])
def test_a_table_that_is_dropped_or_emptied_is_loaded_again(dw, statement):
    dw.load(stateless())
    dw.sql(statement)
    dw.load(stateless())
    assert dw.loaded() == [day(2)]


def test_lookback_walks_back(dw):
    late = stateless(time={"lookback": 1}, target={"write_mode": WriteMode.RECREATE_PARTITION})
    assert dw.load(late)["dw.s.t"].applied == days(1, 3)


def test_dependants_of_a_failure_are_skipped_and_the_others_run(dw):
    report = dw.run(
        stateless("a", read=failing_on(day(2))),
        stateless("b", upstream=[Source("s.a")]),
        stateless("c", upstream=[on("b")]),
        stateless("d"),
    )
    assert [report[f"dw.s.{name}"].blocked_reason for name in "bc"] == [
        f"STATE_002: upstream 'dw.s.{name}' (encapsulate)" for name in "ab"
    ]
    assert report.totals()["applied"] == 1


def test_a_dependant_does_not_run_ahead_of_a_curfew(dw):
    report = dw.run(stateless("a", curfew=Curfew()), stateless("b", upstream=[on("a")]))
    assert (report.totals()["applied"], report["dw.s.b"].blocked, report.ok) == (0, 1, False)


def test_a_model_that_reads_itself_stops_at_its_first_failure(dw):
    dw.run(stateless(upstream=[on("t", UpstreamContract.THROUGH)], read=failing_on(day(1))), backfill=True)
    assert dw.loaded() == [day(0)]
