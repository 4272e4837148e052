"""The two SQL Server example DAGs, under a real scheduler."""

from contextlib import closing

import pytest

from bollhav.engine.connections import backend_for, connect
from harness import mssql
from harness.airflow_home import EXAMPLES
from harness.airflow_stack import AirflowStack

pytestmark = pytest.mark.skipif(not mssql.SERVER_DSN, reason=f"{mssql.VARIABLE} names no SQL Server")


def rows(dsn, query):
    with closing(connect(dsn)) as conn:
        return backend_for(conn).rows(query)


def assert_loaded_once(dsn):
    assert rows(dsn, "SELECT COUNT(*), COUNT(DISTINCT ride_id) FROM bikes.rides") == [(1500, 1500)]
    assert rows(dsn, "SELECT COUNT(*), SUM(rides) FROM bikes.station_days") == [(6, 1500)]


@pytest.fixture(scope="module")
def dsns(postgres):
    with mssql.throwaway_database() as first, mssql.throwaway_database() as second:
        yield {"mssql_warehouse": first, "mssql_live_warehouse": second, "live_warehouse": postgres.create_database()}


@pytest.fixture(scope="module")
def airflow(postgres, dsns):
    components = ("api-server", "scheduler", "dag-processor")
    with AirflowStack(postgres, EXAMPLES / "mssql", dsns, components=components, parallelism=2) as stack:
        yield stack


def test_with_no_postgres_a_cleared_task_appends_nothing_twice(airflow, dsns):
    airflow.unpause("bikes_mssql_only")
    runs = airflow.finished_runs("bikes_mssql_only", 3, timeout=300)
    assert {run["state"] for run in runs} == {"success"}, airflow.task_logs()
    assert_loaded_once(dsns["mssql_warehouse"])

    run_id = runs[0]["dag_run_id"]
    airflow.api(
        "POST",
        "/dags/bikes_mssql_only/clearTaskInstances",
        {"dry_run": False, "only_failed": False, "dag_run_id": run_id},
    )
    airflow.finished_runs("bikes_mssql_only", 3)
    rides = airflow.tasks("bikes_mssql_only", run_id)["bikes.rides"]
    assert (rides["state"], rides["try_number"]) == ("success", 2)
    assert_loaded_once(dsns["mssql_warehouse"])


def test_with_state_in_postgres_two_workers_load_each_window_once(airflow, dsns):
    airflow.unpause("bikes_hybrid")
    airflow.finished_runs("bikes_hybrid")
    airflow.trigger("bikes_hybrid")
    assert {run["state"] for run in airflow.finished_runs("bikes_hybrid", 2)} == {"success"}, airflow.task_logs()
    target = dsns["mssql_live_warehouse"]
    assert_loaded_once(target)
    [(fares,)] = rows(target, "SELECT SUM(fare) FROM bikes.rides")
    assert rows(dsns["live_warehouse"], "SELECT count(*), sum(fares) FROM reports.daily_fares") == [(3, fares)]
