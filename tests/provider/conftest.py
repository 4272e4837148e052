import logging
import shutil

import pytest

from harness import airflow_home
from tests.conftest import AIRFLOW_HOME
from tests.kit import Warehouse
from tests.provider.project import Project


class Outcome:
    """What Airflow's database says of one `dag.test()`."""

    def __init__(self, run):
        from airflow.models.asset import AssetEvent
        from airflow.utils.session import create_session
        from sqlalchemy import select

        self.state, self.tasks = run.state, {ti.task_id: ti for ti in run.get_task_instances()}
        self.states = {task_id: ti.state for task_id, ti in self.tasks.items()}
        with create_session() as session:
            found = select(AssetEvent).filter_by(source_dag_id=run.dag_id, source_run_id=run.run_id)
            self.events = [(it.asset.name, it.extra, it.partition_key) for it in session.scalars(found)]
        self.announced = {name: extra for name, extra, _ in self.events}

    def report(self, task_id):
        return self.tasks[task_id].xcom_pull(task_ids=task_id)


@pytest.fixture(scope="session")
def airflow_database():
    airflow_home.run_cli("db", "migrate")
    yield
    # At exit Airflow closes its async connections without an event loop, and logs a traceback for it.
    logging.getLogger("sqlalchemy.pool.impl.AsyncAdaptedQueuePool").disabled = True


@pytest.fixture
def project():
    project = Project(AIRFLOW_HOME / "dags")
    yield project
    shutil.rmtree(project.home, ignore_errors=True)


@pytest.fixture
def dw(dsn, monkeypatch):
    """An empty database behind the connection `dw`."""
    monkeypatch.setenv("AIRFLOW_CONN_DW", dsn)
    return Warehouse(dsn)


@pytest.fixture
def run(airflow_database, project, dw):
    """Runs the project's DAG by hand. A run that is dated on a tick gets the interval that ends there."""

    def run(logical_date=None, *, ends="success", **conf):
        outcome = Outcome(project.parse().test(logical_date=logical_date, run_conf=conf))
        assert outcome.state == ends, outcome.states
        return outcome

    return run


@pytest.fixture
def task_log(monkeypatch):
    """The errors that our own code writes to a task's log."""
    lines = []
    monkeypatch.setattr(logging.getLogger("airflow.task"), "error", lambda text, *values: lines.append(text % values))
    return lines


@pytest.fixture
def run_as_scheduled(run, monkeypatch):
    """Runs the project's DAG over the period that ends at a tick, as a run of the kind that the scheduler makes."""
    from airflow.serialization.definitions.dag import SerializedDAG
    from airflow.utils.types import DagRunType

    create = SerializedDAG.create_dagrun

    def create_scheduled(dag, **arguments):
        start, end = arguments["data_interval"]
        kind = {"run_type": DagRunType.SCHEDULED, "run_id": f"scheduled__{end.isoformat()}", "logical_date": start}
        return create(dag, **{**arguments, **kind})

    def run_as_scheduled(tick, **keywords):
        with monkeypatch.context() as patch:
            patch.setattr(SerializedDAG, "create_dagrun", create_scheduled)
            return run(tick, **keywords)

    return run_as_scheduled
