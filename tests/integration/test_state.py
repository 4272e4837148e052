"""What a stateful model owes, and what happens to a unit that fails."""

import threading
import time
from functools import partial
from zoneinfo import ZoneInfo

import pytest

from bollhav.engine import runner
from bollhav.model import ChunkFlex, Rigidity, State, StateMode, Temporality, WriteMode
from bollhav.state.library import state_table_name
from tests.kit import BEGIN, KEYED, Warehouse, day, days, failing_on, model, on, one_row

REPLACES = {"write_mode": WriteMode.RECREATE_PARTITION}


def test_every_window_is_loaded_once_and_missed_ones_are_filled(any_dw):
    assert any_dw.load(model())["dw.s.t"].applied == days(0, 3)
    assert any_dw.load(model())["dw.s.t"].applied == []
    assert any_dw.load(model(), now=day(6, hours=23))["dw.s.t"].applied == days(3, 6)
    assert any_dw.loaded() == [day(n) for n in range(6)]
    assert any_dw.state() == ["applied"] * 6


def test_a_closed_contract_stops_at_its_end(dw):
    dw.load(model(end=day(2)), now=day(9))
    assert dw.loaded() == [day(0), day(1)]


def test_a_contract_that_has_not_begun_owes_nothing(dw):
    assert dw.load(model(begin=day(30)))["dw.s.t"].applied == []


def test_with_no_begin_it_starts_at_the_first_window_it_ever_recorded(dw):
    dw.load(model(begin=None))
    dw.load(model(begin=None), now=day(6))
    assert dw.loaded() == [day(n) for n in range(2, 6)]


def test_a_unit_that_raises_leaves_no_rows_and_succeeds_on_the_next_run(any_dw):
    report = any_dw.run(model(read=failing_on(day(1))), model("other"))
    assert not report.ok
    assert any_dw.loaded() == [day(0), day(2)]
    assert len(any_dw.loaded("other")) == 3
    assert any_dw.state() == ["applied", "error", "applied"]
    [(name, kind, message, trace, status)] = any_dw.state_sql(
        "SELECT full_name, error_type, error_message, traceback, status FROM z_bollhav.errors "
        f"JOIN {any_dw.state_table()} USING (since, until, run_id)"
    )
    assert (name, kind, message, status) == ("dw.s.t", "RuntimeError", "the source is down", "error")
    assert "in read" in trace

    any_dw.load(model())
    assert any_dw.loaded() == [day(0), day(1), day(2)]
    assert any_dw.state_sql("SELECT count(*) FROM z_bollhav.errors") == [(1,)]


def test_a_unit_is_running_while_its_body_runs(any_dw):
    seen = []
    any_dw.load(model(read=lambda run, interval: seen.append(any_dw.state()) or []), now=day(2))
    assert seen == [["running", "pending"], ["applied", "running"]]


def test_retries_run_a_unit_again_in_place(dw):
    tries = []

    def flaky(run, interval):
        tries.append(interval)
        yield one_row(run, interval)
        if len(tries) < 3:
            raise OSError("again")

    dw.load(model(read=flaky, retries=2), now=day(1))
    assert (len(tries), dw.loaded()) == (3, [day(0)])


def test_a_dead_source_is_left_after_a_few_failures(dw):
    report = dw.run(model(read=failing_on(*map(day, range(100)))), now=day(100))
    assert len(report.failures) == 4
    assert dw.state().count("pending") == 96


def test_windows_that_always_fail_do_not_starve_the_rest(dw):
    broken = model(read=failing_on(*map(day, range(5))))
    dw.run(broken, now=day(20))
    assert dw.loaded() == [day(19)]
    dw.run(broken, now=day(20))
    assert dw.loaded() == [day(n) for n in range(5, 20)]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"latest": True}, days(4, 5)),
        ({"since": "2024-01-02", "until": "2024-01-04"}, days(1, 3)),
        ({"backfill": True, "until": "2024-01-03"}, days(0, 2)),
        ({"since": "2024-01-04"}, days(3, 5)),
        ({"since": "2023-01-01", "until": "2030-01-01"}, days(0, 5)),
        ({"latest": True, "window_override": "0 0 */2 * *"}, days(2, 4)),
    ],
)
def test_run_modes(dw, options, expected):
    assert dw.load(model(), now=day(5, hours=1), **options)["dw.s.t"].applied == expected
    assert dw.load(model(), now=day(5, hours=1), **options)["dw.s.t"].applied == []
    dw.load(model(), now=day(5, hours=1))
    assert dw.loaded() == [day(n) for n in range(5)]


def test_a_bound_inside_a_cell_widens_to_the_cell_and_the_run_says_so(dw):
    report = dw.load(model(), since="2024-01-01T12:00", until="2024-01-02T01:00")["dw.s.t"]
    assert report.applied == days(0, 2)
    assert "widened" in report.notes[0]


@pytest.mark.parametrize(
    ("options", "again"),
    [
        ({"state_mode": StateMode.DISCOVER, "since": "2024-01-01"}, []),
        ({"state_mode": StateMode.BULLDOZER}, days(2, 3)),
        ({"state_mode": StateMode.BULLDOZER, "since": "2024-01-02"}, days(1, 3)),
        ({"state_mode": StateMode.TORCH}, days(0, 3)),
        ({"tags": "r:[t]"}, days(0, 3)),
    ],
)
def test_a_redo_replaces_what_was_appended(any_dw, options, again):
    any_dw.load(model())
    assert any_dw.load(model(), **options)["dw.s.t"].applied == again
    assert any_dw.loaded() == [day(0), day(1), day(2)]


def test_a_redo_happens_once_for_all_tries_of_a_run(dw):
    dw.load(model())
    tries = [dw.load(model(), tags="r:[t]", run_key="manual 1")["dw.s.t"].applied for _ in range(2)]
    assert (tries, len(dw.loaded())) == ([days(0, 3), []], 3)


def test_a_model_can_name_its_own_state_mode(dw):
    for _ in range(2):
        assert dw.load(model(state=State(StateMode.BULLDOZER), target=REPLACES))["dw.s.t"].applied == days(2, 3)


@pytest.mark.parametrize("change", [{"interval_override": "@hourly"}, {"timezone_override": ZoneInfo("Asia/Tokyo")}])
def test_another_grid_is_refused_until_torch_or_a_suffix_forks_it(dw, change):
    rigid = model(target=REPLACES)
    dw.load(rigid)
    assert "torch" in (message := dw.error(rigid, **change))
    assert "SCHEMA_SUFFIX" in message
    assert dw.state() == ["applied"] * 3
    assert dw.load(rigid, schema_suffix="try", **change)["dw.s.t"].applied
    torched = dw.load(rigid, state_mode=StateMode.TORCH, **change)["dw.s.t"].applied
    assert dw.state(column="since") == [unit.start for unit in torched]


def test_an_alias_and_its_cron_are_one_grid(dw):
    dw.load(model())
    assert dw.load(model(chunk="0 0 * * *", time={"tz": ZoneInfo("UTC")}))["dw.s.t"].applied == []


def test_lookback_owes_earlier_windows_once_when_a_new_one_completes(dw):
    late = model(time={"lookback": 2}, target=REPLACES)
    dw.load(late, now=day(5))
    assert dw.load(late, now=day(5, hours=7))["dw.s.t"].applied == []
    assert dw.load(late, now=day(6))["dw.s.t"].applied == days(3, 6)
    assert dw.load(late, now=day(6))["dw.s.t"].applied == []
    assert dw.load(late, now=day(7), latest=True, lookback_override=1)["dw.s.t"].applied == days(5, 7)
    assert len(dw.loaded()) == 7


def test_lookback_precedes_a_latest_window_of_several_chunks(dw):
    late = model(chunk="@hourly", time={"lookback": 2, "latest_window": "@daily"}, target=REPLACES)
    dw.load(late, now=day(1, hours=5), latest=True)
    assert dw.load(late, now=day(2, hours=5), latest=True)["dw.s.t"].applied[0].start == day(0, hours=22)


@pytest.mark.parametrize("begin", [BEGIN, None])
def test_lookback_stops_at_the_beginning(dw, begin):
    late = model(begin=begin, time={"lookback": 5}, target=REPLACES)
    dw.load(late, now=day(1))
    first = dw.loaded()[0]
    dw.load(late, now=day(1))
    dw.load(late, now=day(2))
    assert dw.loaded()[0] == first == (begin or day(-5))


def test_a_fluid_model_mixes_grains_with_no_reset(any_dw):
    fluid = model(chunk="@hourly", time={"rigidity": Rigidity.FLUID}, target=REPLACES)
    assert any_dw.load(fluid, now=day(2, hours=3), interval_override="@daily")["dw.s.t"].applied == days(0, 2)
    hourly = any_dw.load(fluid, now=day(2, hours=3))["dw.s.t"].applied
    assert [unit.start for unit in hourly] == [day(2, hours) for hours in range(3)]
    [rest, whole] = any_dw.load(fluid, now=day(4), interval_override="@daily")["dw.s.t"].applied
    assert (rest.start, rest.end, whole) == (day(2, hours=3), day(3), days(3, 4)[0])


def test_a_fluid_window_that_failed_is_cut_at_the_next_runs_chunk(dw):
    keywords = {"time": {"rigidity": Rigidity.FLUID}, "target": REPLACES}
    dw.run(model(read=failing_on(day(1)), **keywords))
    assert len(dw.load(model(**keywords), interval_override="@hourly")["dw.s.t"].applied) == 24
    assert dw.state() == ["applied"] * 26


def test_a_fluid_backfill_runs_exactly_its_bounds(dw):
    fluid = model(time={"rigidity": Rigidity.FLUID}, target=REPLACES)
    [unit] = dw.load(fluid, since="2024-01-01T06:00", until="2024-01-01T09:30")["dw.s.t"].applied
    assert (unit.start, unit.end) == (day(0, 6), day(0, 9.5))
    assert [unit.end for unit in dw.load(fluid, now=day(1))["dw.s.t"].applied] == [day(0, 6), day(1)]


def test_floor_chunk_lets_the_newest_chunk_end_early(dw):
    fluid = model(time={"flexibility": ChunkFlex(floor_chunk="@hourly")}, target=REPLACES)
    assert [unit.end for unit in dw.load(fluid, now=day(1, 5.5))["dw.s.t"].applied] == [day(1), day(1, 5)]


def test_a_timeless_model_is_one_unit_that_refresh_owes_again(any_dw):
    dimension = model(chunk=None, temporality=Temporality.TIMELESS, state=State(refresh="@daily"))
    ticks = [day(3), day(3, hours=23), day(4), day(4, hours=1)]
    assert [len(any_dw.load(dimension, now=now)["dw.s.t"].applied) for now in ticks] == [1, 0, 1, 0]
    assert any_dw.state(column="since") == [None]
    assert any_dw.loaded() == [BEGIN]


def test_mark_applied_runs_nothing(dw):
    assert dw.load(model(read=failing_on(day(0))), mark_applied=True, until="2024-01-03")["dw.s.t"].marked == 2
    dw.sql("CREATE TABLE s.t (at timestamptz, n int)")
    assert dw.load(model())["dw.s.t"].applied == days(2, 3)


def test_a_dropped_target_stops_the_model_and_names_torch(any_dw):
    any_dw.load(model())
    any_dw.sql("DROP TABLE s.t")
    assert "torch" in any_dw.error(model(), now=day(4))
    assert "torch" in any_dw.error(model(), now=day(4), dry_state=True)
    assert any_dw.sql("SELECT to_regclass('s.t')") == [(None,)]
    any_dw.load(model(), now=day(4), state_mode=StateMode.TORCH)
    assert len(any_dw.loaded()) == 4


@pytest.mark.parametrize("deleted", [0, 1, 2])
def test_a_state_row_deleted_by_hand_comes_back_from_the_ledger(dw, deleted):
    dw.load(model(target=REPLACES))
    dw.state_sql(f"DELETE FROM {dw.state_table()} WHERE since = '{day(deleted)}'")
    while dw.state_sql("SELECT pg_stat_get_tuples_deleted(%s::regclass)", dw.state_table()) == [(0,)]:
        time.sleep(0.05)  # the server counts it a moment later
    assert dw.load(model(target=REPLACES))["dw.s.t"].applied == []
    assert dw.state() == ["applied"] * 3


def test_an_idle_tick_writes_nothing(dw):
    models = [model("up", end=day(1)), model(upstream=[on("up")]), model("waits", upstream=[on("absent")])]
    dw.load(*models, now=day(60))
    tables = ["z_bollhav.library", "z_bollhav.progress", *map(dw.state_table, ["up", "t", "waits"])]
    row_versions = " UNION ALL ".join(f"SELECT ctid::text, xmin::text, xmax::text FROM {table}" for table in tables)
    before = dw.sql(row_versions)
    assert dw.load(*models, now=day(60)).totals()["blocked"] == 59 + 60
    assert dw.sql(row_versions) == before


def test_state_disabled_leaves_no_state(dw):
    assert dw.load(model(), state_disabled=True)["dw.s.t"].applied == days(2, 3)
    assert dw.schemas() == {"s"}


def test_state_lives_at_state_dsn(dsn, postgres):
    dw = Warehouse(dsn, postgres.create_database())
    dw.load(model())
    assert dw.sql("SELECT to_regnamespace('z_bollhav')") == [(None,)]
    assert dw.state() == ["applied"] * 3


def test_an_unreachable_state_store_is_an_error_and_no_fall_back(dsn):
    dw = Warehouse(dsn, dsn + "_absent")
    assert "cannot connect to STATE_DSN" in dw.error(model())
    assert dw.sql("SELECT to_regnamespace('s')") == [(None,)]


def test_workers_share_a_models_windows(any_dw):
    meet = threading.Barrier(3, timeout=20)
    reports = []

    def read(run, interval):
        meet.wait()
        return one_row(run, interval)

    def work():
        reports.append(Warehouse(any_dw.dsn, any_dw.dsns.get("STATE_DSN")).load(model(read=read)))

    workers = [threading.Thread(target=work) for _ in range(3)]
    [worker.start() for worker in workers]
    [worker.join() for worker in workers]
    assert [len(report["dw.s.t"].applied) for report in reports] == [1, 1, 1]
    assert any_dw.loaded() == [day(0), day(1), day(2)]


def test_a_row_left_running_by_a_crash_is_recovered(dw):
    dw.run(model(read=failing_on(day(1))))
    dw.state_sql(f"UPDATE {dw.state_table()} SET status = 'running' WHERE status = 'error'")
    assert dw.load(model())["dw.s.t"].applied == days(1, 2)


def test_a_time_budget_stops_between_units(dw):
    slow = model(read=lambda run, interval: run.conn.execute("SELECT pg_sleep(0.6)") and [])
    report = dw.load(slow, model("z"), time_budget=0.5)
    assert dw.state() == ["applied", "pending", "pending"]
    assert report["dw.s.z"].held == "the time budget is spent"


def test_stop_cancels_the_query_and_leaves_the_window_owed(any_dw):
    def read(run, interval):
        yield one_row(run, interval)
        threading.Timer(0.1, any_dw.context.stop).start()
        run.conn.execute("SELECT pg_sleep(30)")

    assert any_dw.load(model(read=read))["dw.s.t"].left == days(0, 3)
    assert (any_dw.state(), any_dw.loaded()) == (["pending"] * 3, [])


def test_a_stateless_history_is_adopted(any_dw):
    any_dw.load(model(), state_disabled=True, since="2024-01-01", until="2024-01-03")
    assert any_dw.load(model())["dw.s.t"].applied == days(2, 3)


def test_the_library_describes_the_model(dw):
    dw.load(model("up"), model(upstream=[on("up")], target={"columns": KEYED}, description="Hello"))
    [(upstream, kind, table, temporality, fixed, metadata)] = dw.sql(
        "SELECT upstream, model_type, state_table, temporality, fixed_intervals, metadata FROM z_bollhav.library "
        "WHERE full_name = 'dw.s.t'"
    )
    assert (upstream, kind, temporality, fixed) == (["dw.s.up"], "TABLE", "temporal", True)
    assert table == state_table_name("dw.s.t")
    assert metadata["description"] == "Hello"
    assert metadata["upstreams"][0]["contract"] == "encapsulate"
    assert metadata["batching"]["chunk"] == "@daily"
    assert [column["primary_key"] for column in metadata["columns"]] == [True, False]


def test_state_from_a_later_release_is_refused(dw):
    dw.load(model())
    assert dw.sql("UPDATE z_bollhav.format SET version = version + 1 RETURNING version") == [(4,)]
    assert "later release" in dw.error(model())


def test_a_worker_that_keeps_up_takes_what_another_unblocks(dw):
    upstream_started, downstream_meets = threading.Event(), threading.Barrier(2, timeout=20)

    def slow(run, interval):
        upstream_started.set()
        run.conn.execute("SELECT pg_sleep(0.5)")
        return []

    def needs_two_workers(run, interval):
        downstream_meets.wait()
        return one_row(run, interval)

    models = model("up", None, read=slow), model(upstream=[on("up")], read=needs_two_workers)
    first = threading.Thread(target=Warehouse(dw.dsn).load, args=models, kwargs={"now": day(2)})
    first.start()
    upstream_started.wait(20)
    report = dw.load(*models, now=day(2), using=partial(runner.execute, keep_up=True))
    first.join()
    assert (len(report["dw.s.t"].applied), dw.loaded()) == (1, [day(0), day(1)])
