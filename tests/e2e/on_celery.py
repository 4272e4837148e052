"""`make test-celery`: the example warehouse from a Git bundle, on two Celery workers of which one is killed.

The workers listen only to a queue of their own, so a task that is not sent there never runs.
"""

import json
import shutil
import subprocess
from pathlib import Path

import psutil
import pytest

from harness.airflow_home import EXAMPLES
from harness.airflow_stack import AirflowStack
from harness.redis import throwaway_redis
from tests.kit import Warehouse
from tests.provider.example_rows import assert_holds_the_examples_rows

QUEUE, WORKERS = "models", ("worker_a", "worker_b")

DAGS = f"""
from datetime import UTC, datetime, timedelta
from pathlib import Path

from airflow_provider_bollhav import BollhavDagFactory


def factory(folder, conn_id, retries=2):
    arguments = {{"queue": {QUEUE!r}, "retries": retries, "retry_delay": timedelta(seconds=1)}}
    return BollhavDagFactory(Path(__file__).parent / folder, conn_id, conn_id, operator_args=arguments)


factory("models", "stateless").stateless("stateless", schedule="@daily", end_date=datetime(2026, 3, 4, tzinfo=UTC))
factory("models", "timer").timer("timer", schedule=None, workers=2)
factory("mended_models", "stateless", retries=0).stateless("mended", schedule=None)
"""

# Once it is armed, one window says which process has it, and then hangs with its first rows written.
HANGING = """
import os, time
from pathlib import Path

def hanging(run, interval):
    yield read(run, interval)
    armed = Path(os.environ["ARMED"])
    if (interval.since.day, interval.since.hour) == (2, 12) and armed.exists():
        armed.unlink()
        armed.with_suffix(".new").write_text(str(os.getpid()))
        armed.with_suffix(".new").rename(armed.with_suffix(".pid"))
        time.sleep(3600)
"""

ONE_NUMBER = """
from bollhav.model import Model, Target
from bollhav.postgres import PostgresColumn, PostgresType

columns = [PostgresColumn("n", data_type=PostgresType.INTEGER)]
number = Model(Target("number", schema="s", columns=columns), query_builder="SELECT %s AS n")
"""


def commit(repository):
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["add", "."], [*author, "commit", "--quiet", "--message", "Change the models"]):
        subprocess.run(["git", *arguments], cwd=repository, check=True)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(EXAMPLES / "models", folder / "models", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(EXAMPLES / "shop.py", folder)
    orders = folder / "models/raw/orders.py"
    orders.write_text(HANGING + orders.read_text().replace("read=read", "read=hanging"))
    (folder / "mended_models").mkdir()
    (folder / "mended_models/number.py").write_text(ONE_NUMBER % "1 / 0")
    (folder / "dags.py").write_text(DAGS)
    (folder / ".airflowignore").write_text("models/\nmended_models/\nshop.py\n")
    subprocess.run(["git", "init", "--quiet", "--initial-branch", "main"], cwd=folder, check=True)
    commit(folder)
    return folder


@pytest.fixture(scope="module")
def warehouses(postgres):
    return {name: Warehouse(postgres.create_database()) for name in ("stateless", "timer")}


@pytest.fixture(scope="module")
def airflow(postgres, repository, warehouses, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("scratch")
    bundle = {
        "name": "warehouse",
        "classpath": "airflow.providers.git.bundles.git.GitDagBundle",
        "kwargs": {"repo_url": str(repository), "tracking_ref": "main", "refresh_interval": 5},
    }
    with throwaway_redis() as broker:
        env = {
            "ARMED": str(scratch / "armed"),
            "AIRFLOW__CORE__EXECUTOR": "CeleryExecutor",
            "AIRFLOW__CELERY__BROKER_URL": broker,
            "AIRFLOW__CELERY__SYNC_PARALLELISM": "1",
            "AIRFLOW__DAG_PROCESSOR__DAG_BUNDLE_CONFIG_LIST": json.dumps([bundle]),
            "AIRFLOW__DAG_PROCESSOR__DAG_BUNDLE_STORAGE_PATH": str(scratch / "bundles"),
            "AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT": "30",
        }
        connections = {name: it.dsn for name, it in warehouses.items()}
        with AirflowStack(postgres, scratch / "no_dags", connections, env=env) as stack:
            for name in WORKERS:
                start_worker(stack, name)
            yield stack


def start_worker(airflow, name):
    """Each has a clone of its own, as it would on its own machine."""
    command = ["celery", "worker", "--queues", QUEUE, "--concurrency", "1", "--skip-serve-logs"]
    command += ["--celery-hostname", f"{name}@127.0.0.1", "--pid", str(airflow.home / f"{name}.pid")]
    (airflow.home / f"{name}.pid").unlink(missing_ok=True)
    airflow.start(name, command, {"AIRFLOW__DAG_PROCESSOR__DAG_BUNDLE_STORAGE_PATH": str(airflow.home / name)})


@pytest.mark.parametrize(("dag_id", "runs"), [("timer", 1), ("stateless", 3)])
def test_each_form_gives_the_demos_rows_although_a_worker_is_killed_in_mid_load(airflow, warehouses, dag_id, runs):
    armed = Path(airflow.env["ARMED"])
    hanging = armed.with_suffix(".pid")
    hanging.unlink(missing_ok=True)
    armed.touch()
    if dag_id == "timer":
        airflow.trigger(dag_id)
    else:
        airflow.unpause(dag_id)

    airflow.wait_for(hanging.exists, "the window that hangs", timeout=600)
    parents = {process.pid for process in psutil.Process(int(hanging.read_text())).parents()}
    [victim] = [name for name in WORKERS if airflow.pid(name) in parents]
    airflow.stop(victim)

    finished = airflow.finished_runs(dag_id, runs, timeout=900)
    start_worker(airflow, victim)
    assert [run["state"] for run in finished] == ["success"] * runs
    tasks = [task for run in finished for task in airflow.tasks(dag_id, run["dag_run_id"]).values()]
    assert {task["state"] for task in tasks} == {"success"}
    assert max(task["try_number"] for task in tasks) > 1
    assert_holds_the_examples_rows(warehouses[dag_id])


def test_a_task_that_is_cleared_after_its_model_was_mended_runs_the_new_commit(airflow, repository, warehouses):
    run_id = airflow.trigger("mended")
    assert [run["state"] for run in airflow.finished_runs("mended", timeout=600)] == ["failed"]
    (repository / "mended_models/number.py").write_text(ONE_NUMBER % "7")
    commit(repository)
    airflow.api("POST", "/dags/mended/clearTaskInstances", {"dag_run_id": run_id, "dry_run": False})
    assert [run["state"] for run in airflow.finished_runs("mended", timeout=600)] == ["success"]
    assert warehouses["stateless"].sql("SELECT n FROM s.number") == [(7,)]
