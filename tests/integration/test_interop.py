"""Sharing z_bollhav with `bollhav` 3.2.1 from PyPI, which runs as a black box in an environment of its own."""

import os
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import psycopg
import pytest

from bollhav.api import Read
from bollhav.model import TZInterval, UpstreamContract
from bollhav.state import readers
from bollhav.state.store import StateStore
from bollhav.state.watching import verdicts

NAMESAKE = Path(os.environ.get("BOLLHAV_TEST_NAMESAKE", ".venv-namesake/bin/python")).absolute()
pytestmark = pytest.mark.skipif(not NAMESAKE.exists(), reason="`make test` installs the PyPI bollhav for this")

# One project, which both programs run unchanged.
MODELS = """
import os
from datetime import datetime
from zoneinfo import ZoneInfo
from bollhav.model import *
from bollhav.postgres import *

TZ = ZoneInfo(os.environ["ZONE"])

def table(name, *upstream):
    columns = [PostgresColumn(it, data_type=PostgresType.TIMESTAMPTZ) for it in ("since", "until")]
    return Model(
        Target(name, schema="s", catalog="dw", database=Database.POSTGRES, columns=columns),
        Contract(datetime(2024, 10, 24, tzinfo=TZ), datetime(2024, 11, 1, tzinfo=TZ)),
        Batch(TimeChunking("@daily", tz=TZ)),
        state=State(),
        upstream=[Source("dw.s.up", type=SourceModel(), contract=it) for it in upstream],
    )

models = [table("up"), table("down", UpstreamContract.ENCAPSULATE), table("exact", UpstreamContract.EXACT)]
"""
MAIN = """
import os, polars, psycopg
from bollhav.model import execute_lifecycle, load_models, model_lifecycle
from bollhav.postgres import write

@execute_lifecycle
def execute(run, interval, data_conn, state_conn=None):
    frame = polars.DataFrame({"since": [interval.since], "until": [interval.until]})
    write(conn=data_conn, run=run, df_gen=iter([frame]))

@model_lifecycle
def run_model(run, data_conn, state_conn=None):
    for interval in run.intervals:
        execute(run, interval, data_conn, state_conn)

@load_models(folder="src/models")
def main(runs, debug):
    with psycopg.connect(os.environ["TARGET_DSN"], autocommit=True) as conn:
        for run in runs:
            run_model(run, conn, conn)

main()
"""


@pytest.fixture
def run(tmp_path, dsn):
    (tmp_path / "src/models").mkdir(parents=True)
    (tmp_path / "src/models/all.py").write_text(MODELS)
    (tmp_path / "main.py").write_text(MAIN)

    def run_with(python, tags, until=None, zone="UTC", since="10-24"):
        env = {"TARGET_DSN": dsn, "TAGS": tags, "ZONE": zone, "USE_SCHEMA_SUFFIX": "false", "STATE_MODE": "discover"}
        if until:
            bounds = (datetime.fromisoformat(f"2024-{it}").replace(tzinfo=ZoneInfo(zone)) for it in (since, until))
            env |= dict(zip(("RUN_SINCE", "RUN_UNTIL"), map(datetime.isoformat, bounds), strict=True))
            env["BACKFILL_ENABLED"] = "true"
        done = subprocess.run([python, "main.py"], cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    return run_with


def loaded_once_until(dw, name):
    """Where the table's windows end, given that they follow one another with no gap and no overlap."""
    rows = dw.sql(f"SELECT since, until FROM s.{name} ORDER BY since")
    assert [since for since, _ in rows[1:]] == [until for _, until in rows[:-1]]
    return rows[-1][1].astimezone(UTC)


@pytest.mark.parametrize("first", [NAMESAKE, sys.executable], ids=["theirs first", "ours first"])
def test_the_two_take_turns_on_one_state(dw, run, first):
    second = NAMESAKE if first != NAMESAKE else sys.executable
    for python, until in ((first, "10-26"), (second, "10-28"), (first, "10-30"), (second, "11-01")):
        run(python, "[all]", until)
        for name in ("up", "down", "exact"):
            assert f"{loaded_once_until(dw, name):%m-%d}" == until


@pytest.mark.parametrize("until", ["10-26", "10-29"])
def test_we_take_over_across_a_clock_change(dw, run, until):
    run(NAMESAKE, "[up]", until, "Europe/Stockholm")
    run(sys.executable, "[all]", None, "Europe/Stockholm")
    for name in ("up", "down", "exact"):
        assert loaded_once_until(dw, name) == datetime(2024, 10, 31, 23, tzinfo=UTC)
        assert set(dw.state(name)) == {"applied"}


def test_state_that_they_cut_in_the_zone_of_the_begin_is_not_taken_for_utc(dw, run, tmp_path):
    (tmp_path / "src/models/all.py").write_text(MODELS.replace(", tz=TZ", ""))
    run(NAMESAKE, "[up]", "10-26", "Europe/Stockholm")
    with pytest.raises(AssertionError, match="give TimeChunking that zone"):
        run(sys.executable, "[up]", None, "Europe/Stockholm")


def test_they_go_on_after_we_have_crossed_a_clock_change(dw, run):
    run(NAMESAKE, "[up]", "10-26", "Europe/Stockholm")
    run(sys.executable, "[up]", "10-29", "Europe/Stockholm")
    run(NAMESAKE, "[up]", "10-31", "Europe/Stockholm", since="10-29")
    run(sys.executable, "[up]", None, "Europe/Stockholm")
    assert loaded_once_until(dw, "up") == datetime(2024, 10, 31, 23, tzinfo=UTC)


@pytest.mark.parametrize("producer", [NAMESAKE, sys.executable], ids=["we wait for them", "they wait for us"])
def test_contracts_gate_across_the_two(dw, run, producer):
    consumer = NAMESAKE if producer != NAMESAKE else sys.executable
    for until in ("10-26", "10-29"):
        run(producer, "[up]", until)
        run(consumer, "[down]", "11-01")
        assert f"{loaded_once_until(dw, 'down'):%m-%d}" == until


def test_the_readers_read_a_schema_that_only_they_wrote(conn, run):
    run(NAMESAKE, "[up]", "10-26")
    run(NAMESAKE, "[down]", "10-28")
    store, loaded = StateStore(conn), datetime(2024, 10, 26, tzinfo=UTC)
    found = [(it.light, it.loaded_until) for it in readers.overview(store)]
    assert found == [("blocked", loaded), ("pending", loaded)]  # they give the whole contract rows
    assert [it.cause for it in readers.blockers(store, "down")] == ["waiting", "ready"]
    assert [(it.status.value, it.units) for it in readers.timeline(store, "up")] == [("applied", 2), ("pending", 6)]
    assert [it.contract.value for it in readers.lineage(store).edges] == ["encapsulate"]
    assert [it.outdated for it in readers.health(readers.Picture(store))] == [0, 0]
    assert readers.errors(store) == []


def test_the_sensor_judges_their_state_with_no_right_to_write(dsn, run):
    run(NAMESAKE, "[up]", "10-26")
    loaded, owed = (TZInterval(*(datetime(2024, 10, at + it, tzinfo=UTC) for it in (0, 1))) for at in (25, 26))
    with psycopg.connect(dsn, autocommit=True, options="-c default_transaction_read_only=on") as conn:
        for contract in (UpstreamContract.EXACT, UpstreamContract.ENCAPSULATE, UpstreamContract.THROUGH):
            found = verdicts(StateStore(conn), Read("s.up", contract), [[loaded], [owed]], datetime.now(UTC))
            assert [not it.unmet for it in found] == [True, False]
