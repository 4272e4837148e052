import psycopg
import pytest
from hypothesis import HealthCheck, settings

from harness.postgres import ThrowawayPostgres

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=50, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def postgres():
    with ThrowawayPostgres(fsync="off") as server:
        yield server


@pytest.fixture
def dsn(postgres):
    """The DSN of a new, empty database."""
    return postgres.create_database()


@pytest.fixture
def conn(dsn):
    with psycopg.connect(dsn, autocommit=True) as connection:
        yield connection
