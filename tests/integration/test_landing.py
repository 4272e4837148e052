"""Ordinary operations, none of which may double or lose a window."""

import dataclasses
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pandas as pd
import psycopg
import pytest

from bollhav import api
from bollhav.definition.checks import Check
from bollhav.engine.loaders import loader_for
from bollhav.engine.session import Session
from bollhav.engine.turn import run_model
from bollhav.model import (
    BollhavError,
    Curfew,
    Source,
    SourceFile,
    State,
    StateMode,
    WriteMode,
    model_lifecycle,
)
from bollhav.postgres import PostgresColumn, PostgresStaging, PostgresType
from tests.integration.test_decorators import execute, planned
from tests.integration.test_decorators import run_model as pipeline
from tests.kit import BEGIN, UNPARTITIONED, Warehouse, day, days, model, on, one_row

REPLACES = {"write_mode": WriteMode.RECREATE_PARTITION}
PLAIN = {"columns": UNPARTITIONED}
STOCKHOLM = ZoneInfo("Europe/Stockholm")
REDOS = [{"state_mode": StateMode.TORCH}, {"state_mode": StateMode.BULLDOZER}, {"tags": "r:[all]"}]


def first(count):
    return [day(number) for number in range(count)]


def giving(number):
    return lambda run, interval: [{"at": interval.since if interval else BEGIN, "n": number}]


def numbers(dw, name="t"):
    return [n for (n,) in dw.sql(f"SELECT n FROM s.{name} ORDER BY at")]


def copy_tables(dw, source, destination):
    """Backs up, or restores, the table with its ledger."""
    dw.sql(f"DROP SCHEMA IF EXISTS {destination} CASCADE; CREATE SCHEMA {destination}")
    for table in ("t", "z_bollhav_ledger"):
        dw.sql(f"CREATE TABLE {destination}.{table} (LIKE {source}.{table} INCLUDING ALL)")
        dw.sql(f"INSERT INTO {destination}.{table} SELECT * FROM {source}.{table}")


@pytest.mark.parametrize("target", [{}, PLAIN])
def test_a_shell_without_state_dsn_appends_nothing_twice(dsn, postgres, target):
    usual, shell = Warehouse(dsn, postgres.create_database()), Warehouse(dsn)
    for dw, now in ((usual, 2), (shell, 4), (usual, 5)):
        dw.load(model(target=target), now=day(now))
    assert (usual.loaded(), usual.state()) == (first(5), ["applied"] * 5)


def test_lost_state_after_a_killed_run_appends_nothing_twice(any_dw):
    def killed_on_day_4(run, interval):
        if interval.since == day(4):
            raise SystemExit
        return one_row(run, interval)

    with pytest.raises(SystemExit):
        any_dw.run(model(target=PLAIN, read=killed_on_day_4), now=day(6))
    any_dw.lose_state()
    assert any_dw.load(model(target=PLAIN), now=day(6))["dw.s.t"].applied == days(4, 6)
    assert any_dw.loaded() == first(6)


def test_lost_state_does_not_append_a_whole_table_again(dw):
    log = model(chunk=None, target={"write_mode": WriteMode.APPEND})
    dw.load(log)
    dw.lose_state()
    dw.load(log)
    assert dw.loaded() == [BEGIN]


def test_with_no_begin_the_ledger_knows_where_a_model_started(dw):
    for now in (1, 2):
        dw.load(model(begin=None), now=day(now))
    dw.lose_state()
    dw.load(model(begin=None), now=day(6))
    assert dw.loaded() == first(6)


@pytest.mark.parametrize("stateless", [False, True])
@pytest.mark.parametrize("redo", REDOS)
def test_a_redo_replaces_appended_rows(dw, redo, stateless):
    dw.load(model())
    dw.load(model(read=giving(2)), state_disabled=stateless, **redo)
    assert (dw.loaded(), numbers(dw)[-1]) == (first(3), 2)


def test_a_model_whose_own_mode_is_bulldozer_holds_each_row_once(dw):
    for number in (1, 2):
        dw.load(model(state=State(StateMode.BULLDOZER), read=giving(number)))
    assert numbers(dw) == [2]


@pytest.mark.parametrize("stateless", [False, True])
@pytest.mark.parametrize("redo", REDOS)
def test_a_redo_that_cannot_replace_is_refused_until_the_rows_are_gone(dw, redo, stateless):
    it = model(target=PLAIN)
    dw.load(it)
    assert "cannot tell which rows to replace" in dw.error(it, state_disabled=stateless, **redo)
    assert (dw.load(it).totals()["applied"], dw.state(), dw.loaded()) == (0, ["applied"] * 3, first(3))
    dw.sql("TRUNCATE s.t")
    dw.load(it, state_disabled=stateless, **redo)
    dw.load(it)
    assert dw.loaded() == first(3)


@pytest.mark.parametrize("how", ["reset", "run", "stateless run"])
def test_rows_that_the_user_says_are_gone_are_appended_again_once(dw, how):
    it, bounds = model(target=PLAIN), {"since": day(1), "until": day(2), "include_append": True}
    dw.load(it)
    dw.sql("DELETE FROM s.t WHERE at = %s", day(1))
    if how == "reset":
        dw.reset("t", **bounds)
    else:
        for _ in range(2):
            dw.load(it, state_disabled=how != "run", run_key="one", **bounds)
    dw.load(it)
    assert dw.loaded() == first(3)


def test_a_load_goes_on_when_the_target_is_restored_under_it(dw):
    def read(run, interval):
        if interval.since == day(2) and not restored:
            restored.append(dw.sql("DELETE FROM s.t WHERE at = %s", day(1)))
            dw.sql("DELETE FROM s.z_bollhav_ledger WHERE number > %s", backed_up)
        return [{"at": interval.since, "n": 1}]

    restored = []
    dw.load(model(), now=day(1))
    [(backed_up,)] = dw.sql("SELECT max(number) FROM s.z_bollhav_ledger")
    dw.load(model(), now=day(2))
    dw.load(model(read=read))
    dw.load(model())
    assert dw.loaded() == first(3)


def test_a_reset_while_state_has_no_window_is_done_by_the_next_run_alone(dw):
    dw.load(model(), now=day(0, hours=5))
    dw.load(model(), state_disabled=True, since=day(0), until=day(1))
    dw.reset("t")
    assert [dw.load(model()).totals()["applied"] for _ in range(2)] == [3, 0]
    assert dw.loaded() == first(3)


def test_a_window_that_is_reset_and_then_appended_is_there_once(dw):
    dw.load(model(target=REPLACES))
    dw.reset("t", since=day(1), until=day(2))
    dw.load(model(read=giving(2)))
    assert numbers(dw) == [1, 2, 1]

    dw.reset("t", since=day(1), until=day(2))
    assert "STATE_MARK_APPLIED" in dw.error(model(target=PLAIN), now=day(4))
    dw.load(model(target=PLAIN), mark_applied=True)
    assert (dw.load(model(target=PLAIN), now=day(4)).totals()["applied"], dw.loaded()) == (0, first(4))


@pytest.mark.parametrize("target", [{}, PLAIN])
@pytest.mark.parametrize(
    "condition",
    [
        "at BETWEEN {{ since }} AND {{ until }}",
        "at >= {{ since }}",
        "at < {{ until }}",
        "at >= {{ since }} AND {{ until }} >= at",
    ],
)
def test_an_append_query_whose_windows_overlap_is_refused(dw, condition, target):
    dw.sql("CREATE TABLE source AS SELECT at, 1 AS n FROM generate_series(%s, %s, '1 day') AS at", day(0), day(2))
    assert "would append the same rows" in dw.error(
        model(target=target, query_builder=f"SELECT * FROM source WHERE {condition}")
    )
    assert dw.loaded() == []


@pytest.mark.parametrize(
    "body",
    [
        {"read": lambda run, interval: [{"at": day(0), "n": 1}]},
        {"query_builder": "SELECT least({{ since }}, '2024-01-01Z') AS at, 1 AS n"},
    ],
)
def test_an_appended_row_outside_its_window_is_refused(dw, body):
    assert "outside the window" in dw.error(model(**body))
    assert dw.loaded() == [day(0)]


def test_two_targets_that_share_one_state_are_both_whole(postgres):
    state = postgres.create_database()
    one, other = (Warehouse(postgres.create_database(), state) for _ in range(2))
    one.load(model(), now=day(1))
    assert "is gone" in other.error(model(), now=day(2))
    other.sql("CREATE SCHEMA s; CREATE TABLE s.t (at timestamptz, n int)")
    for now in (2, 4):
        other.load(model(), now=day(now))
        one.load(model(), now=day(now + 1))
    assert (one.loaded(), other.loaded()) == (first(5), first(4))


def test_a_restored_target_is_brought_up_to_date(any_dw):
    any_dw.load(model(target=PLAIN), now=day(2))
    copy_tables(any_dw, "s", "backup")
    any_dw.load(model(target=PLAIN), now=day(4))
    copy_tables(any_dw, "backup", "s")
    assert any_dw.plan(model(target=PLAIN), now=day(4))["dw.s.t"].applied == days(2, 4)
    any_dw.load(model(target=PLAIN), now=day(4))
    assert any_dw.loaded() == first(4)


def test_history_comes_back_after_a_stateless_run_has_made_a_dropped_table_anew(dw):
    dw.load(model())
    dw.sql("DROP TABLE s.t")
    dw.load(model(), state_disabled=True)
    dw.load(model())
    assert dw.loaded() == first(3)


def test_a_pipeline_and_the_command_keep_one_state_for_a_model_with_its_own_target(dw, postgres, monkeypatch):
    dw.dsns["OWN_DSN"] = own = postgres.create_database()
    monkeypatch.setenv("TARGET_DSN", dw.dsn)
    it = model(target={"dsn_env_var": "OWN_DSN"})
    with psycopg.connect(own, autocommit=True) as conn:
        pipeline(planned(it), conn)
    assert dw.state() == ["applied"] * 3
    assert dw.load(it)["dw.s.t"].summary() == "nothing to do"
    assert dw.sql("SELECT to_regnamespace('z_bollhav')", dsn=own) == [(None,)]


def test_eight_threads_that_share_the_state_connection_land_every_window(dsn, postgres, conn, monkeypatch):
    dw, own = Warehouse(dsn, postgres.create_database()), threading.local()
    monkeypatch.setenv("STATE_DSN", dw.state_dsn)
    connections = []

    def load(run, interval):
        if not hasattr(own, "conn"):
            own.conn = psycopg.connect(dsn, autocommit=True)
            connections.append(own.conn)
        execute(run, interval, own.conn)

    @model_lifecycle
    def in_threads(run, data_conn):
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda interval: load(run, interval), run.intervals))

    in_threads(planned(model(chunk="@hourly", begin=day(3, hours=-400))), conn)
    [it.close() for it in connections]
    assert (dw.loaded(), dw.state()) == ([day(3, hours) for hours in range(-400, 0)], ["applied"] * 400)
    assert dw.sql("SELECT count(*) FROM s.z_bollhav_ledger")[0][0] < 50


@pytest.mark.parametrize(
    ("models", "options"),
    [
        ([model(state=None)], {"time_budget": 0}),
        ([model(state=None, curfew=Curfew())], {}),
        ([model(upstream=[on("up")]), model("up")], {"tags": "[t]", "state_disabled": True}),
    ],
)
def test_a_stateless_run_that_leaves_a_window_fails(dw, models, options):
    report = dw.run(*models, **options)
    assert not report.ok and "nothing remembers 2024-01-03" in report.trouble()[0]


def test_a_pipeline_with_nobody_to_report_it_raises_for_a_window_that_it_leaves(conn):
    with pytest.raises(BollhavError, match="nothing remembers"):
        pipeline(planned(model(state=None, curfew=Curfew())), conn)


def test_a_torch_that_one_model_refuses_changes_no_other(dw):
    models = model("a", target=REPLACES), model("b", target=PLAIN), model("c", target=REPLACES)
    dw.load(*models)
    report = dw.run(*models, state_mode=StateMode.TORCH, since=day(1), until=day(2))
    assert [bool(it.failures) for it in report.models.values()] == [False, True, False]
    assert [dw.state(name) for name in "abc"] == [["applied"] * 3] * 3
    assert dw.load(*models).totals()["applied"] == 0


def test_a_day_that_starts_at_one_keeps_its_row_and_its_neighbours(dw):
    zone = ZoneInfo("America/Santiago")
    it = model(
        begin=datetime(2026, 9, 5, tzinfo=zone),
        end=datetime(2026, 9, 8, tzinfo=zone),
        time={"tz": zone},
        target={**REPLACES, "columns": [PostgresColumn("at", data_type=PostgresType.DATE, partition_on=True)]},
        read=lambda run, interval: [{"at": interval.since.date()}],
    )
    now = datetime(2026, 9, 9, tzinfo=UTC)
    dw.load(it, now=now)
    dw.load(it, now=now, state_mode=StateMode.BULLDOZER, since="2026-09-05", until="2026-09-05T12:00")
    assert dw.loaded() == [date(2026, 9, number) for number in (5, 6, 7)]


@pytest.mark.parametrize("stateless", [False, True])
@pytest.mark.parametrize("mode", [WriteMode.APPEND, WriteMode.RECREATE_PARTITION])
@pytest.mark.parametrize(("chunk", "windows"), [("@hourly", 4), ("*/15 * * * *", 16)])
def test_a_zoneless_column_keeps_every_row_of_the_repeated_hour(dw, chunk, windows, mode, stateless):
    begin = datetime(2024, 10, 26, 23, tzinfo=UTC)
    columns = [PostgresColumn("at", data_type=PostgresType.TIMESTAMP, partition_on=True), UNPARTITIONED[1]]

    def read(run, interval):
        return [{"at": interval.since.replace(tzinfo=None), "n": (interval.start - begin) // interval.duration}]

    it = model(
        chunk=chunk, begin=begin, time={"tz": STOCKHOLM}, target={"columns": columns, "write_mode": mode}, read=read
    )
    options = {"now": begin + timedelta(hours=4), "state_disabled": stateless}
    dw.load(it, backfill=True, **options)
    assert sorted(numbers(dw)) == list(range(windows))
    for hour in (1, 2):
        since = begin + timedelta(hours=hour)
        dw.load(it, state_mode=StateMode.BULLDOZER, since=since, until=since + timedelta(minutes=15), **options)
        assert sorted(numbers(dw)) == list(range(windows))


@pytest.mark.parametrize("target", [{}, {"truncate_table": True}, {"recreate_table": True}])
def test_a_rebuilt_table_reads_its_own_old_rows(dw, target):
    query = "SELECT now() AS at, coalesce(max(n), 0) + 1 AS n FROM {{ ref('t') }}"
    for _ in range(3):
        dw.load(model(chunk=None, state=None, target=target, query_builder=query))
    assert numbers(dw) == [3]


def test_two_stateless_runs_with_other_grids_at_once_leave_one_row(dw):
    both_have_written, tries = threading.Barrier(2, timeout=30), []

    def read(run, interval):
        yield [{"at": day(2, hours=23), "n": 1}]
        tries.append(interval)
        if len(tries) <= 2:
            both_have_written.wait()

    it = model(state=None, target=REPLACES, read=read)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda chunk: Warehouse(dw.dsn).load(it, interval_override=chunk), [None, "@hourly"]))
    assert dw.loaded() == [day(2, hours=23)]


@pytest.mark.parametrize("policy", ["FOR SELECT USING (true)", "FOR DELETE USING (n > 1)", "FOR UPDATE USING (true)"])
def test_row_policies_that_hide_rows_from_delete_are_refused(dw, postgres, policy):
    it, role = model(state=None, target=REPLACES), f"loader_{dw.dsn.rpartition('_')[2]}"
    dw.load(it)
    dw.sql(
        f"CREATE ROLE {role}; GRANT USAGE ON SCHEMA s TO {role}; GRANT ALL ON ALL TABLES IN SCHEMA s TO {role}; "
        "ALTER TABLE s.t ENABLE ROW LEVEL SECURITY; CREATE POLICY adds ON s.t FOR INSERT WITH CHECK (true); "
        f"CREATE POLICY other ON s.t {policy}"
    )
    if "DELETE" in policy:
        dw.sql("CREATE POLICY sees ON s.t FOR SELECT USING (true)")
    assert "row policies" in Warehouse(f"{dw.dsn}?options=-crole%3D{role}").error(it)
    assert dw.loaded() == [day(2)]


@pytest.mark.parametrize("stateless", [False, True])
def test_the_databases_clock_decides_whether_a_window_is_over(dw, stateless):
    today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    it = model(begin=today - timedelta(days=1))
    report = dw.run(it, now=today + timedelta(days=2), backfill=True, state_disabled=stateless)
    assert (dw.loaded()[0], report.ok) == (today - timedelta(days=1), not stateless)
    assert dw.loaded()[-1] + timedelta(days=1) <= datetime.now(UTC)


def test_a_suffix_never_writes_a_schema_that_lacks_its_mark(dw):
    dw.sql("CREATE SCHEMA s_eu; CREATE TABLE s_eu.t AS SELECT TIMESTAMPTZ '2024-01-02Z' AS at, 7 AS n")
    assert "which no such sandbox created" in dw.error(model(target=REPLACES), schema_suffix="eu")
    assert dw.sql("SELECT n FROM s_eu.t") == [(7,)]
    assert dw.sql("SELECT count(*) FROM pg_tables WHERE schemaname = 's_eu'") == [(1,)]


@pytest.mark.parametrize("precision", [None, 20])
@pytest.mark.parametrize("value", [2**53 + 1, 10**17 + 1])
def test_large_floats_are_refused_by_numeric(dw, precision, value):
    columns = [PostgresColumn("id", data_type=PostgresType.NUMERIC, precision=precision)]
    it = model(chunk=None, target={"columns": columns}, read=lambda run, interval: pd.DataFrame({"id": [value, None]}))
    assert "may have lost digits" in dw.error(it)


@pytest.mark.parametrize("name", ["rows.jsonl", "rows.csv", "rows.parquet"])
def test_a_file_of_no_bytes_empties_no_table(dw, tmp_path, name):
    (tmp_path / name).touch()
    dw.load(model(chunk=None, state=None))
    assert name in dw.error(
        model(chunk=None, state=None, read=None, upstream=[Source("f", SourceFile(tmp_path / name))])
    )
    assert dw.loaded() == [BEGIN]


@pytest.mark.parametrize("inserted", [1, 3])
def test_a_state_row_that_other_sql_inserts_is_noticed(dw, inserted):
    for number in (0, 2):
        dw.load(model(), since=day(number), until=day(number + 1))
    dw.state_sql(
        f"INSERT INTO {dw.state_table()} (model_name, run_id, since, until, status) "
        "VALUES ('dw.s.t', gen_random_uuid(), %s, %s, 'pending')",
        day(inserted),
        day(inserted + 1),
    )
    dw.load(model(), now=day(5))
    assert dw.loaded() == first(5)


def test_a_replaced_model_has_its_own_tags_zone_and_file():
    original = model("old", tags={"mine"}, time={"tz": STOCKHOLM})
    copy = dataclasses.replace(original, target=dataclasses.replace(original.target, name="new"), batching=None)
    assert ({"new", "mine"} <= copy.tags, "old" in copy.tags, copy.tz, copy.origin[0]) == (True, False, UTC, __file__)


def test_one_transaction_lands_a_list_of_windows_or_none(any_dw):
    def all_at_once(context, runs):
        def work(session):
            session.load_group(session.agenda.windows, loader_for(session.committer.host, session.run), lambda: False)

        run_model(context, runs[0], work)
        return context.report

    any_dw.run(model(checks=[Check("early", "at < '2024-01-03'")]), using=all_at_once)
    assert (any_dw.loaded(), any_dw.state()) == ([], ["pending"] * 3)
    any_dw.load(model(), using=all_at_once)
    assert any_dw.sql("SELECT count(*), count(DISTINCT xmin::text) FROM s.t") == [(3, 1)]
    assert (any_dw.state(), any_dw.load(model(), using=api.run).totals()["applied"]) == (["applied"] * 3, 0)


def test_an_append_that_is_overtaken_by_a_later_window_and_a_second_worker_is_not_owed_again(any_dw):
    def overtaken(run, interval):
        for _ in range(2):
            Warehouse(*any_dw.dsns.values()).load(model(target=PLAIN))
        return one_row(run, interval)

    any_dw.load(model(target=PLAIN, read=overtaken), now=day(1))
    assert (any_dw.load(model(target=PLAIN)).totals()["applied"], any_dw.loaded()) == (0, first(3))


@pytest.mark.parametrize(
    ("chunk", "target"), [("@daily", {}), ("@daily", PLAIN), (None, {"write_mode": WriteMode.APPEND})]
)
def test_a_table_that_has_lost_its_ledger_is_not_appended_to_again(dw, chunk, target):
    appends = model("t", chunk, target=target)
    dw.load(appends)
    before = dw.loaded()
    dw.sql("DROP TABLE s.z_bollhav_ledger")
    assert "rows of which nothing is known" in dw.error(appends)
    dw.load(appends, mark_applied=True)
    dw.load(appends)
    assert dw.loaded() == before


def test_a_connection_that_is_lost_after_a_models_last_window_does_not_stop_the_run(dw, monkeypatch):
    close = Session.close

    def close_and_be_cut_off(self):
        close(self)
        dw.sql(f"SELECT pg_terminate_backend({self.committer.data.conn.info.backend_pid}, 5000)")

    monkeypatch.setattr(Session, "close", close_and_be_cut_off)
    staged = {"staging": PostgresStaging()}
    dw.load(model("a", target=staged), model("b", target=staged))
    assert dw.loaded("a") == dw.loaded("b") == first(3)
