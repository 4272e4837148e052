"""A project of a thousand models under Airflow."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import quote

from benchmarks.environments import COSMOS, DBT, OURS, python_of
from benchmarks.projects import CHAIN, upstreams, write_projects
from benchmarks.report import Figure, growth, side_by_side
from benchmarks.rig import Program, Rig, expect, sql
from harness import airflow_home
from harness.airflow_stack import AirflowStack

MODELS = 1000
_MOST_OVERHEAD = 0.35  # seconds
_COSMOS_AT_ITS_BEST = {
    "AIRFLOW__COSMOS__ENABLE_MEMORY_OPTIMISED_IMPORTS": "true",
    "AIRFLOW__COSMOS__ENABLE_DAG_VERSIONING": "false",
    "AIRFLOW__LOGGING__LOGGING_LEVEL": "WARNING",
}


def parse(rig: Rig) -> Iterator[Figure]:
    count = rig.size(MODELS)
    work, project = f"parse a stateless DAG of {count:,} SQL files", _project(rig, count)
    ours = _parse(rig, project, count, "ours.py")
    if rig.peers:
        yield from side_by_side(work, {OURS: ours, COSMOS: _cosmos(rig, project, count)}, {COSMOS: 2})
    yield Figure(work, ours, "hand-written tasks", _parse(rig, project, count, "by_hand.py"), within=2)
    yield Figure(f"{work}, the first time after an edit", _parse(rig, project, count, "ours.py", is_edited=True))
    yield growth(
        "parse a stateless DAG of {} models", rig.size(300), lambda it: _parse(rig, _project(rig, it), it, "ours.py")
    )


def task(rig: Rig) -> Iterator[Figure]:
    count = max(rig.size(MODELS), CHAIN)
    project, chain = _project(rig, count), [f"s.m{number}" for number in range(CHAIN)]
    project.run("parse.py", "ours.py")  # leaves the cache of the models
    # Parsing again and again would take one of the cores.
    calm = {"AIRFLOW__DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL": "3600", "PYTHONDONTWRITEBYTECODE": ""}
    with rig.database() as dsn, rig.database() as stateful_dsn:
        connections = {"warehouse": dsn, "stateful": stateful_dsn}
        components = ("api-server", "scheduler", "dag-processor")
        with AirflowStack(rig.server, project.folder, connections, env=calm, components=components) as airflow:
            for dag_id in ("empty", "by_hand", "ours", "stateful"):
                airflow.wait_for_dag(dag_id)
            empty, by_hand, ours = (_durations(airflow, dag_id, chain) for dag_id in ("empty", "by_hand", "ours"))
            stateful = _durations(airflow, "stateful", [f"{it}_{n}" for n in range(3) for it in ("run", "wait")])
        expect("rows of the last model", sql(dsn, f"SELECT count(*) FROM {chain[-1]}"), [(10,)])
        expect("rows of the last stateful model", sql(stateful_dsn, "SELECT count(*) FROM s.m2"), [(20,)])
    work = f"one task of a stateless DAG of {count:,} SQL files"
    yield Figure(work, min(ours), "an empty task", min(empty), over=_MOST_OVERHEAD)
    yield Figure(work, min(ours), f"an empty task among {count:,}", min(by_hand), over=_MOST_OVERHEAD)
    for work, times in (("BollhavOperator with state", stateful[::2]), ("a sensor", stateful[1::2])):
        yield Figure(f"one task in that project: {work}", min(times), "an empty task", min(empty), over=_MOST_OVERHEAD)


def _project(rig: Rig, count: int) -> Program:
    project = rig.program(OURS, "dags")
    write_projects(project.folder, count)
    return replace(project, env=project.env | airflow_home.settings(project.folder / ".airflow", project.folder))


def _parse(rig: Rig, project: Program, count: int, file: str, *, is_edited: bool = False, **env: str) -> float:
    def attempt() -> float:
        if is_edited:
            shutil.rmtree(project.folder / "models/__pycache__", ignore_errors=True)
        seconds, edges = project.answer("parse.py", file, **env)
        expect(f"the edges of {file} are right", edges == {k: sorted(v) for k, v in upstreams(count).items()}, True)
        return float(seconds)

    attempt()  # fills the caches
    return rig.best(attempt)


def _cosmos(rig: Rig, project: Program, count: int) -> float:
    dbt = replace(project, python=python_of(DBT), folder=project.folder / "dbt")
    (dbt.folder / "ls.json").write_text(dbt.run(str(dbt.python.with_name("dbt")), "--quiet", "ls", "--output", "json"))
    cosmos = replace(project, python=python_of(COSMOS), env=project.env | _COSMOS_AT_ITS_BEST)
    return min(_parse(rig, cosmos, count, "with_cosmos.py", LOAD_FROM=it) for it in ("manifest", "ls"))


def _durations(airflow: AirflowStack, dag_id: str, task_ids: list[str]) -> list[float]:
    """As Airflow records them, which includes parsing the DAG file. The run is stopped after these tasks."""
    airflow.unpause(dag_id) if dag_id == "ours" else airflow.trigger(dag_id)
    [run, *_] = airflow.wait_for(partial(airflow.runs, dag_id), f"a run of {dag_id}")
    path = f"/dags/{dag_id}/dagRuns/{quote(run['dag_run_id'])}"

    def finished(task_id: str) -> Any:
        instance = airflow.api("GET", f"{path}/taskInstances/{task_id}")
        if instance["state"] in ("failed", "skipped"):
            raise RuntimeError(f"{dag_id}.{task_id} did not succeed:\n{airflow.task_logs(dag_id, task_id)[-4000:]}")
        return instance["state"] == "success" and instance["duration"]

    durations = [airflow.wait_for(partial(finished, it), it) for it in task_ids]
    airflow.api("PATCH", f"/dags/{dag_id}", {"is_paused": True})
    airflow.api("PATCH", path, {"state": "failed"})
    return durations
