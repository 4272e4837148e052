import atexit
import shutil
import tempfile
from pathlib import Path

import psycopg
import pytest
from hypothesis import HealthCheck, settings

from harness import airflow_home
from harness.postgres import ThrowawayPostgres

# Airflow reads its settings when it is first imported, which may be while the tests are collected.
AIRFLOW_HOME = Path(tempfile.mkdtemp(prefix="bollhav-tests-"))
airflow_home.adopt(airflow_home.settings(AIRFLOW_HOME, AIRFLOW_HOME / "dags"))
atexit.register(shutil.rmtree, AIRFLOW_HOME, ignore_errors=True)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=50, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def postgres():
    with ThrowawayPostgres(fsync="off") as server:
        yield server


@pytest.fixture(autouse=True)
def _drop_the_tests_databases(request):
    """Fixtures of a wider scope are set up before this one, so their databases stay."""
    if "postgres" not in request.fixturenames:
        yield
        return
    with request.getfixturevalue("postgres").dropping_new_databases():
        yield


@pytest.fixture
def dsn(postgres):
    """The DSN of a new, empty database."""
    return postgres.create_database()


@pytest.fixture
def conn(dsn):
    with psycopg.connect(dsn, autocommit=True) as connection:
        yield connection
