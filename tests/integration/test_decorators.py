"""A hand-written pipeline: three nested functions, each under its decorator."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import time

import pandas as pd
import polars as pl
import psycopg
import pyarrow as pa
import pytest
import time_machine
from psycopg.rows import dict_row

from bollhav.model import (
    Curfew,
    DefinitionError,
    ModelLockedError,
    ModelRun,
    State,
    TargetError,
    TZInterval,
    execute_lifecycle,
    model_lifecycle,
)
from bollhav.planning.options import RunOptions
from bollhav.planning.planner import plan_runs
from bollhav.postgres import write
from tests.kit import day, days, failing_on, model, on, one_row

MAIN = """
import os, psycopg
from bollhav.model import ModelRun, execute_lifecycle, load_models, model_lifecycle
from bollhav.postgres import write

@execute_lifecycle
def execute(run: ModelRun, interval, data_conn, state_conn=None):
    if run.model.target.name == os.environ.get("BREAK") and interval.since.day == 2:
        raise OSError(f"no route to {os.environ['TARGET_DSN']}")
    write(conn=data_conn, run=run, df_gen=iter([[{"at": interval.since, "n": 1}]]))

@model_lifecycle
def run_model(run: ModelRun, data_conn, state_conn=None):
    for interval in run.intervals:
        execute(run, interval, data_conn, state_conn)

@load_models(folder="src/models")
def main(runs: list[ModelRun], debug: bool) -> None:
    print([run.model.target.name for run in runs], debug)
    dsn = os.environ["TARGET_DSN"]
    with psycopg.connect(dsn, autocommit=True) as data_conn, psycopg.connect(dsn, autocommit=True) as state_conn:
        for run in runs:
            run_model(run, data_conn, state_conn)

main()
"""
MODELS = """
from tests.kit import day, model, on
models = [model("down", end=day(3), upstream=[on("up")]), model("up", end=day(3))]
"""


@pytest.fixture
def main(tmp_path, dsn):
    (tmp_path / "src/models").mkdir(parents=True)
    (tmp_path / "src/models/all.py").write_text(MODELS)
    (tmp_path / "main.py").write_text(MAIN)

    def run(**env):
        env = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "TAGS": "[all]", "TARGET_DSN": dsn, **env}
        return subprocess.run([sys.executable, "main.py"], cwd=tmp_path, env=env, capture_output=True, text=True)

    return run


def test_a_pipeline_reports_its_failure_at_the_end_and_mends_on_the_next_run(main, dw, postgres):
    failed = main(BREAK="up", DEBUG="true")
    assert (failed.returncode, failed.stdout.splitlines()[0]) == (1, "['up', 'down'] True")
    assert dw.state("down") == ["applied", "blocked", "applied"]
    assert "no route to postgresql://postgres:***@" in failed.stderr
    assert postgres.password not in failed.stderr + str(dw.sql("SELECT * FROM z_bollhav.errors"))
    assert main().returncode == 0
    assert dw.loaded("down") == [day(0), day(1), day(2)]


def test_blocked_work_is_no_failure(main):
    assert (done := main(TAGS="[down]")).returncode == 0
    assert "3 blocked" in done.stdout


def test_a_dry_run_lists_models_and_windows_and_does_not_connect(main):
    done = main(DRY_RUN="true", TARGET_DSN="")
    assert (done.returncode, done.stdout.splitlines()[:2]) == (
        0,
        ["dw.s.up: 2024-01-01 00:00+00:00 → 2024-01-04 00:00+00:00", "dw.s.up: 3 windows would run"],
    )


@execute_lifecycle
def execute(run, interval, data_conn, state_conn=None):
    write(data_conn, run, run.model.read(run, interval))


@model_lifecycle
def run_model(run, data_conn, state_conn=None):
    for interval in run.intervals:
        execute(run, interval, data_conn, state_conn)
    return run.intervals


def planned(it, **options):
    return plan_runs([it], RunOptions(tags="[all]", **options), day(3))[0]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.Table.from_pylist])
def test_any_kind_of_frame_and_intervals_are_narrowed(dw, conn, frame):
    it = model(read=lambda run, interval: frame(one_row(run, interval)))
    run_model(planned(it, latest=True), conn)
    assert list(run_model(run=planned(it), data_conn=conn, state_conn=conn)) == days(0, 2)
    assert dw.loaded() == [day(0), day(1), day(2)]


def test_with_nobody_to_report_it_the_failure_is_raised_when_the_model_is_done(dw, conn):
    with pytest.raises(RuntimeError, match="the source is down"):
        run_model(planned(model(read=failing_on(day(0)))), conn)
    assert dw.loaded() == [day(1), day(2)]


def test_connections_need_not_be_autocommit_or_plain(any_dw):
    settings = {"row_factory": dict_row, "options": "-c TimeZone=Asia/Kathmandu -c DateStyle=SQL,DMY"}
    with psycopg.connect(any_dw.dsn, **settings) as data, psycopg.connect(any_dw.state_dsn, **settings) as state:
        run_model(planned(model("up")), data, state)
        run_model(planned(model(upstream=[on("up")])), data, state)
        assert any_dw.loaded() == [day(0), day(1), day(2)]
        assert (data.autocommit, state.autocommit) == (False, False)
        data.execute("SELECT 1")
        with pytest.raises(TargetError, match="open transaction"):
            run_model(planned(model()), data, state)


def test_state_dsn_is_used_where_no_state_conn_is_passed(dw, conn, postgres, monkeypatch):
    monkeypatch.setenv("STATE_DSN", state_dsn := postgres.create_database())
    run_model(planned(model()), conn)
    assert dw.sql("SELECT count(*) FROM z_bollhav.library", dsn=state_dsn) == [(1,)]
    assert dw.schemas() == {"s"}


def test_execute_alone_is_gated_on_applied(dw, conn):
    run = planned(model())
    for interval in days(0, 2) * 2:
        execute(run, interval, conn)
    assert dw.loaded() == [day(0), day(1)]
    with pytest.raises(DefinitionError, match="not one of its windows"):
        execute(run, TZInterval(day(2), day(2, hours=1)), conn)


def test_a_run_built_by_hand(dw, conn):
    run_model(ModelRun(model(state=None), intervals=days(1, 3)), conn)
    assert dw.loaded() == [day(1), day(2)]


def test_units_can_run_in_threads_with_connections_of_their_own(dw, conn):
    @model_lifecycle
    def in_threads(run, data_conn, state_conn=None):
        def on_own_connection(interval):
            with psycopg.connect(dw.dsn, autocommit=True) as own:
                execute(run, interval, own)

        with ThreadPoolExecutor(3) as pool:
            list(pool.map(on_own_connection, run.intervals))

    in_threads(planned(model(state=State(allow_concurrent_runs=False))), conn)
    assert (dw.loaded(), dw.state()) == ([day(0), day(1), day(2)], ["applied"] * 3)


def test_a_write_that_would_escape_the_unit_is_refused(dw, conn):
    @model_lifecycle
    def no_units(run, data_conn):
        write(data_conn, run, one_row(run, None))

    with pytest.raises(TargetError, match="inside an @execute_lifecycle"):
        no_units(planned(model()), conn)
    with psycopg.connect(dw.dsn, autocommit=True) as other, pytest.raises(TargetError, match="outside its transaction"):
        run_model(planned(model(read=lambda run, interval: write(other, run, one_row(run, interval)))), conn)
    assert dw.loaded() == []


def test_a_second_runner_is_locked_out_where_the_model_says_so(dw, conn):
    def read(run, interval):
        with psycopg.connect(dw.dsn, autocommit=True) as other, pytest.raises(ModelLockedError):
            run_model(planned(alone), other)
        assert dw.load(alone)["dw.s.t"].held == "another runner holds it"
        return one_row(run, interval)

    alone = model(state=State(allow_concurrent_runs=False), read=read)
    run_model(planned(alone), conn)
    assert len(dw.loaded()) == 3
    assert dw.sql("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'") == [(0,)]


def test_a_curfew_at_the_start_leaves_the_database_untouched(dw, conn):
    with time_machine.travel(day(3, hours=10), tick=False):
        assert run_model(planned(model(curfew=Curfew.work_hours())), conn) is None
        assert dw.load(model(curfew=Curfew.work_hours()))["dw.s.t"].held == "curfew until Thu 17:00 UTC"
    assert dw.schemas() == set()


def test_a_run_that_crosses_into_a_curfew_leaves_the_rest_pending(dw, conn):
    with time_machine.travel(day(3, hours=8), tick=False) as clock:

        def an_hour_long(run, interval):
            clock.shift(3600)
            return one_row(run, interval)

        it = model(curfew=Curfew([(time(9), time(17))]), read=an_hour_long)
        run_model(planned(it), conn)
        assert dw.state() == ["applied", "pending", "pending"]
        clock.move_to(day(3, hours=17))
        run_model(planned(it), conn)
    assert dw.state() == ["applied"] * 3
