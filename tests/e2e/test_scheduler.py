"""A real scheduler, API server, DAG processor and triggerer, on Postgres with the LocalExecutor."""

import html
import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote, urlsplit

import psutil
import psycopg
import pytest
from fastapi.testclient import TestClient

from bollhav.gui.app import create_app
from bollhav.gui.databases import Databases
from harness.airflow_stack import AirflowStack
from tests.e2e.mail import mail_server
from tests.e2e.scheduled_projects import PROJECTS
from tests.kit import Warehouse, day, days, model
from tests.provider.project import IS_AIRFLOW_3_2, Project, needs_airflow_3_3

PASSWORD = "s3cr@t/with spaces"
SLEEPING = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()"


@pytest.fixture(scope="module")
def dw(postgres):
    return Warehouse(postgres.create_database())


@pytest.fixture(scope="module")
def on_call(postgres):
    """A warehouse of its own, so that `bollhav status` and the page show only the project with the troubles."""
    return Warehouse(postgres.create_database())


@pytest.fixture(scope="module")
def mailbox():
    with mail_server() as it:
        yield it


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    dags = tmp_path_factory.mktemp("dags")
    (dags / ".airflowignore").write_text("*_models/\n")
    projects = {name: Project(dags, name, conn_id=name) for name in PROJECTS}
    for name, project in projects.items():
        project.write(*PROJECTS[name])
    return projects


@pytest.fixture(scope="module")
def airflow(postgres, dw, on_call, mailbox, projects):
    with psycopg.connect(dw.dsn, autocommit=True) as conn:
        conn.execute(f"CREATE ROLE keeper SUPERUSER LOGIN PASSWORD '{PASSWORD}'")
    connections = dict.fromkeys(projects.keys() - {"waiting"}, dw.dsn)
    connections["secrets"] = f"postgres://keeper:{quote(PASSWORD, safe='')}@{dw.dsn.partition('@')[2]}"
    connections.update(on_call=on_call.dsn, away=f"{on_call.dsn}_away")
    connections["smtp_default"] = f"smtp://127.0.0.1:{mailbox.port}?disable_ssl=true&disable_tls=true"
    env = {
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "CRM_DSN": "postgresql://crm:from-the-environment@127.0.0.1/crm",
        "AIRFLOW__WORKERS__MIN_HEARTBEAT_INTERVAL": "1",
        "AIRFLOW__DAG_PROCESSOR__REFRESH_INTERVAL": "300",
    }
    with AirflowStack(postgres, projects["waiting"].home.parent, connections, env=env, parallelism=6) as stack:
        # In Airflow's database, from where the triggerer can only fetch it asynchronously.
        at = urlsplit(dw.dsn)
        fields = {"host": at.hostname, "port": at.port, "login": at.username, "password": at.password}
        stack.api(
            "POST",
            "/connections",
            {"connection_id": "waiting", "conn_type": "postgres", "schema": at.path[1:], **fields},
        )
        yield stack


@pytest.fixture(scope="module", autouse=True)
def started(airflow, on_call):
    """Whatever needs no hand from its test starts at once, since most of a run's time is Airflow's own waiting."""
    on_call.load(model("edited", end=day(2), query_builder="SELECT {{ since }} AS at, 1 AS n"))
    airflow.wait_for_dag("taken_by_hand")
    body = {"logical_date": day(1).isoformat(), "conf": {"sandbox": "trial"}}
    airflow.api("POST", "/dags/taken_by_hand/dagRuns", body)
    airflow.wait_for_dag("on_tick")
    airflow.api("POST", "/dags/on_tick/dagRuns", {"logical_date": day(1).isoformat()})
    airflow.api("POST", "/pools", {"name": "one_slot", "slots": 1, "include_deferred": True})
    for name in ("catch_up", "stuck", "taken_by_hand", "backfilled", "on_tick", "rescheduled", "one_place", "one_slot"):
        airflow.unpause(name)
    airflow.api("POST", "/backfills", {"dag_id": "backfilled", "from_date": f"{day(1)}", "to_date": f"{day(2)}"})
    return {
        "curfew": airflow.trigger("curfew", {"since": "2024-01-01", "until": "2024-01-04"}),
        **{name: airflow.trigger(name) for name in ("waiting", "crashed", "secrets", "on_call")},
    }


def state_of(airflow, dag_id, run_id, task_id):
    return airflow.tasks(dag_id, run_id)[task_id]["state"]


def events(airflow, dag_id):
    found = airflow.api("GET", "/assets/events", source_dag_id=dag_id)["asset_events"]
    return sorted((event["name"], event["extra"]["units"]) for event in found)


def test_assets_are_there_before_their_first_run(airflow):
    airflow.wait_for_dag("two_workers")
    found = airflow.wait_for(lambda: airflow.api("GET", "/assets", name_pattern="dw.s.heavy")["assets"])
    assert ([task["dag_id"] for task in found[0]["producing_tasks"]], airflow.runs("two_workers")) == (
        ["two_workers"],
        [],
    )


def test_a_curfew_defers_the_task_which_then_runs_what_is_left(airflow, started, projects, dw):
    folder = projects["curfew"].folder
    airflow.wait_for(lambda: state_of(airflow, "curfew", started["curfew"], "s.curfewed") == "deferred")
    assert dw.loaded("curfewed") == [day(0)]
    (folder / "lifted").touch()
    assert [run["state"] for run in airflow.finished_runs("curfew")] == ["success"]
    assert (folder / "reads").read_text().split() == ["1", "2", "3"]
    assert events(airflow, "curfew") == [("dw.s.curfewed", 3)]


def test_a_catch_up_over_mixed_grains_is_right_although_an_early_task_failed_once(airflow, projects, dw):
    airflow.wait_for(lambda: len(airflow.runs("catch_up")) > 1)
    first, second = (run["dag_run_id"] for run in airflow.runs("catch_up")[:2])
    airflow.wait_for(lambda: state_of(airflow, "catch_up", second, "s.daily") == "deferred")
    (projects["catch_up"].folder / "go").touch()

    assert [run["state"] for run in airflow.finished_runs("catch_up", 4)] == ["success"] * 4
    assert airflow.tasks("catch_up", first)["s.hourly"]["try_number"] == 2
    assert dw.loaded("hourly") == [day(0, hour) for hour in range(48)]
    expected = [(day(number), sum(range(24)) + 2400 * (number + 1)) for number in (0, 1)]
    assert dw.sql("SELECT at, n FROM s.daily ORDER BY at") == expected


TROUBLES = {
    "away": ("failing", "cannot connect to AWAY_DSN"),
    "edited": ("undecided", "was loaded by an earlier definition"),
    "failing": ("failing", "RuntimeError: the source is down"),
    "filed": ("late", "the file <orders.csv> has not come"),
    "misspelt": ("late", "did you mean 'dw.s.orders'"),
    "set_up": ("failing", 'relation "public.made_later" does not exist'),
    "with_killer": ("failing", "worker"),
}


def test_each_kind_of_trouble_has_one_cause_everywhere_and_is_mailed_once(airflow, projects, on_call, mailbox):
    assert [run["state"] for run in airflow.finished_runs("on_call")] == ["failed"]
    entries = [json.loads(line) for line in airflow.task_logs("on_call", "health").splitlines()]
    logged = [it["event"] for it in entries if it.get("logger", "").startswith("airflow.task")][: len(TROUBLES) + 1]
    mails = {mail["Subject"]: (mail["To"], html.unescape(mail.get_body().get_content())) for mail in mailbox.mails}
    status = subprocess.run(
        [sys.executable, "-m", "bollhav", "status", "--check"],
        env={**os.environ, "TARGET_DSN": on_call.dsn},
        capture_output=True,
        text=True,
    )
    page = TestClient(create_app(Databases(on_call.openers(), ["TARGET_DSN"], ""), guard=lambda: None))
    causes = {it["name"]: it["health"]["cause"] for it in page.get("/api/status").json()}

    assert (status.returncode, len(mailbox.mails)) == (1, len(TROUBLES))
    for name, (condition, words) in TROUBLES.items():
        cause, subject = causes[f"dw.s.{name}"], f"dw.s.{name} is {condition}"
        [summary] = [line for line in logged if line.startswith(subject)]
        assert words in cause
        assert summary.endswith(cause)
        assert summary in status.stdout
        assert mails[subject][0] == "data@example.com"
        assert cause in mails[subject][1]
    assert any(it.startswith("dw.s.reader is late") and it.endswith(causes["dw.s.failing"]) for it in logged)
    assert "Held up by it: dw.s.reader" in mails["dw.s.failing is failing"][1]
    assert f'href="{airflow.url}/plugin/bollhav/bollhav/?model=dw.s.filed"' in mails["dw.s.filed is late"][1]

    airflow.trigger("on_call")
    assert (airflow.finished_runs("on_call", 2)[-1]["state"], len(mailbox.mails)) == ("failed", len(TROUBLES))

    (projects["on_call"].folder / "mended").touch()
    on_call.sql("CREATE TABLE made_later AS SELECT 1 AS n")
    on_call.sql(f'CREATE DATABASE "{urlsplit(on_call.dsn).path[1:]}_away"')
    airflow.trigger("on_call", {"history": "rebuild"})
    assert airflow.finished_runs("on_call", 3)[-1]["state"] == "success"
    recovered = sorted(mail["Subject"] for mail in mailbox.mails[len(TROUBLES) :])
    assert recovered == [f"dw.s.{name} has recovered" for name in TROUBLES]
    assert {it["health"]["condition"] for it in page.get("/api/status").json()} == {"healthy"}


def test_a_deferred_sensor_wakes_and_a_watcher_starts_its_dag_once(airflow, started, dw):
    airflow.wait_for(lambda: state_of(airflow, "waiting", started["waiting"], "sensor") == "deferred")
    if not IS_AIRFLOW_3_2:
        [asset] = airflow.api("GET", "/assets", name_pattern="s.outside")["assets"]
        airflow.wait_for(lambda: airflow.api("GET", f"/assets/{asset['id']}/state-store")["total_entries"])
    dw.load(model("outside", "@hourly"))
    assert [run["state"] for run in airflow.finished_runs("waiting")] == ["success"]
    assert "Waiting for upstream 's.outside' (not registered)" in airflow.task_logs("waiting")
    if not IS_AIRFLOW_3_2:
        airflow.finished_runs("watching")
        [event] = airflow.api("GET", "/assets/events", asset_id=asset["id"])["asset_events"]
        assert event["extra"]["payload"]["units"] == 72


def test_two_workers_share_a_model_and_the_consumer_runs_once(airflow, dw):
    run_id = airflow.trigger("two_workers")
    assert [run["state"] for run in airflow.finished_runs("two_workers")] == ["success"]
    assert dw.sql("SELECT count(*), count(DISTINCT at), count(DISTINCT n) FROM s.heavy") == [(24, 24, 2)]
    assert dw.sql("SELECT n FROM s.total") == dw.sql("SELECT sum(n) FROM s.heavy")
    assert sum(airflow.xcom("two_workers", run_id, f"worker_{number}")["applied"] for number in (1, 2)) == 25

    airflow.trigger("two_workers")
    airflow.finished_runs("two_workers", 2)
    assert events(airflow, "two_workers") == [("dw.s.heavy", 24), ("dw.s.total", 1)]
    assert len(airflow.finished_runs("consumer")) == 1
    assert IS_AIRFLOW_3_2 or len(airflow.runs("watching")) <= 1


def test_marking_a_task_failed_cancels_its_query_and_leaves_the_window_owed(airflow, dw):
    run_id = airflow.trigger("killed")
    airflow.wait_for(lambda: dw.sql(SLEEPING) == [(1,)])
    airflow.api("PATCH", f"/dags/killed/dagRuns/{quote(run_id)}/taskInstances/worker_1", {"new_state": "failed"})
    airflow.wait_for(lambda: dw.sql(SLEEPING) == [(0,)] and dw.state("slow") == ["pending"], timeout=300)
    assert [run["state"] for run in airflow.finished_runs("killed")] == ["failed"]
    assert events(airflow, "killed") == [("dw.s.first", 1)]


def test_what_a_worker_loaded_before_it_was_killed_outright_is_announced(airflow):
    assert [run["state"] for run in airflow.finished_runs("crashed")] == ["failed"]
    assert events(airflow, "crashed") == [("dw.s.before", 2)]


def test_a_backfill_loads_the_intervals_that_start_on_its_dates(airflow, dw):
    assert {(run["run_type"], run["state"]) for run in airflow.finished_runs("backfilled", 2)} == {
        ("backfill", "success")
    }
    assert dw.loaded("backfilled") == [day(1, hour) for hour in range(48)]


def test_the_log_names_the_windows_and_clearing_a_finished_append_announces_nothing(airflow, dw):
    run_id = airflow.finished_runs("backfilled", 2)[0]["dag_run_id"]
    assert f"dw.s.backfilled: loaded {days(1, 2)[0]}" in airflow.task_logs("backfilled")
    body = {"dag_run_id": run_id, "dry_run": False, "only_failed": False}
    airflow.api("POST", "/dags/backfilled/clearTaskInstances", body)
    airflow.wait_for(lambda: state_of(airflow, "backfilled", run_id, "s.backfilled") == "success")
    assert airflow.tasks("backfilled", run_id)["s.backfilled"]["try_number"] == 2
    assert events(airflow, "backfilled") == [("dw.s.backfilled", 24)] * 2


def test_a_port_that_is_taken_is_refused_before_anything_is_sent_there(airflow, postgres, tmp_path):
    with pytest.raises(SystemExit, match=f"Port {airflow.port} cannot be used"):
        AirflowStack(postgres, tmp_path, port=airflow.port)


def parse_again(airflow, dag_id):
    airflow.api("PUT", f"/parseDagFile/{airflow.api('GET', f'/dags/{dag_id}')['file_token']}")


def test_the_periods_before_a_backfill_and_that_of_a_dry_one_are_loaded(airflow, dw):
    airflow.wait_for_dag("resumed")
    dry = {"dag_id": "resumed", "from_date": f"{day(3)}", "to_date": f"{day(3)}", "dag_run_conf": {"dry_run": True}}
    airflow.api("POST", "/backfills", dry)
    parse_again(airflow, "resumed")
    airflow.wait_for(lambda: "2024-01-05" in airflow.api("GET", "/dags/resumed")["next_dagrun_logical_date"])
    airflow.unpause("resumed")
    runs = airflow.finished_runs("resumed", 2)
    assert [(run["run_type"], run["state"]) for run in runs] == [("backfill", "success"), ("scheduled", "success")]
    assert dw.sql("SELECT at, n FROM s.so_far ORDER BY at") == [(day(number), number + 1) for number in range(5)]


def test_a_change_of_schedule_leaves_no_gap(airflow, projects, dw):
    airflow.finished_runs("rescheduled", 2)
    models, _ = PROJECTS["rescheduled"]
    projects["rescheduled"].write(models, 'dag = factory().stateless(ID, schedule="@daily", end_date=day(1))')
    parse_again(airflow, "rescheduled")
    assert {run["state"] for run in airflow.finished_runs("rescheduled", 3)} == {"success"}
    assert dw.loaded("rescheduled") == [day(0, hour) for hour in range(48)]


@pytest.mark.parametrize("name", ["one_place", "one_slot"])
def test_a_task_that_waits_gives_its_place_to_the_earlier_retry(airflow, dw, name):
    assert [run["state"] for run in airflow.finished_runs(name, 2)] == ["success"] * 2
    assert f"Waiting for s.{name} in scheduled" in airflow.task_logs(name)
    assert dw.loaded(name) == [day(0), day(1)]


def test_a_model_that_reads_history_does_not_run_past_a_failed_run(airflow, dw):
    _, second = airflow.finished_runs("stuck", 2)
    states = {name: task["state"] for name, task in airflow.tasks("stuck", second["dag_run_id"]).items()}
    assert states == {"s.broken": "success", "s.running": "failed"}
    assert "s.broken in scheduled__2024-01-02T00:00:00+00:00 did not load" in airflow.task_logs("stuck", "s.running")
    assert dw.sql("SELECT to_regclass('s.running')") == [(None,)]


def test_a_tick_whose_date_a_manual_run_has_taken_is_loaded_by_the_next(airflow, dw):
    assert sorted(run["run_type"] for run in airflow.finished_runs("taken_by_hand", 2)) == ["manual", "scheduled"]
    assert dw.loaded("taken") == [day(0), day(1)]


def test_a_manual_run_dated_on_a_coming_tick_neither_stalls_the_schedule_nor_loses_a_window(airflow, dw):
    assert [run["run_type"] for run in airflow.finished_runs("on_tick", 3)] == ["scheduled", "scheduled", "manual"]
    assert dw.loaded("tick") == [day(0), day(1), day(2)]


@needs_airflow_3_3
def test_partition_keys_give_a_partitioned_consumer_a_run_for_each_window(airflow):
    keys = {run["partition_key"] for run in airflow.finished_runs("by_partition", 3)}
    assert keys == {f"2024-01-0{number}T00:00:00" for number in (1, 2, 3)}


def test_no_password_reaches_a_log_a_rendered_field_or_an_xcom(airflow, started):
    airflow.finished_runs("secrets")
    run_id = started["secrets"]
    made = airflow.api("GET", f"/dags/secrets/dagRuns/{quote(run_id)}/taskInstances/s.made")
    report, logs = airflow.xcom("secrets", run_id, "s.leaky"), airflow.task_logs("secrets")
    assert "TARGET_DSN" in made["rendered_fields"]["env"]
    assert "RuntimeError" in report["models"][0]["errors"][0]
    assert "TARGET_DSN=" in logs
    for text in (json.dumps(made), json.dumps(report), logs):
        assert "s3cr" not in text
        assert "from-the-environment" not in text


def test_each_dag_has_one_version_and_nothing_listens_beyond_this_machine(airflow):
    unchanged = PROJECTS.keys() - {"rescheduled", "on_call"}
    assert {
        name for name in unchanged if airflow.api("GET", f"/dags/{name}/dagVersions")["total_entries"] != 1
    } == set()
    listening = {it.laddr.ip for process in psutil.Process().children(recursive=True) for it in _sockets(process)}
    assert listening == {"127.0.0.1"}


def _sockets(process):
    try:
        return [it for it in process.net_connections("tcp") if it.status == psutil.CONN_LISTEN]
    except psutil.NoSuchProcess:
        return []
