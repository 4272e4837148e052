"""Small models, and a warehouse to run them in."""

from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import psycopg

from bollhav import api
from bollhav.api import Connections, RunContext
from bollhav.engine.connections import connect
from bollhav.model import Batch, Contract, Model, Source, State, Target, TimeChunking, TZInterval, UpstreamContract
from bollhav.planning.options import RunOptions
from bollhav.planning.planner import plan_runs
from bollhav.postgres import PostgresColumn, PostgresType

# A model with no file counts as just edited, so that a test may go back to an earlier definition at once.
NOWHERE = (str(Path(__file__).with_name("<a test>")), 1)
BEGIN = datetime(2024, 1, 1, tzinfo=UTC)
COLUMNS = (
    PostgresColumn("at", data_type=PostgresType.TIMESTAMPTZ, partition_on=True),
    PostgresColumn("n", data_type=PostgresType.INTEGER),
)
KEYED = (PostgresColumn("at", data_type=PostgresType.TIMESTAMPTZ, partition_on=True, primary_key=True), COLUMNS[1])
UNPARTITIONED = (PostgresColumn("at", data_type=PostgresType.TIMESTAMPTZ), COLUMNS[1])


def day(number, hours=0):
    """Day 0 is the first of the models' contract."""
    return BEGIN + timedelta(days=number, hours=hours)


def days(first, stop):
    return [TZInterval(day(number), day(number + 1)) for number in range(first, stop)]


def one_row(run, interval):
    return [{"at": interval.since if interval else BEGIN, "n": 1}]


def failing_on(*starts):
    """A `read` that writes a frame and then raises, in the windows that start at these instants."""

    def read(run, interval):
        yield one_row(run, interval)
        if (interval.start if interval else None) in starts:
            raise RuntimeError("the source is down")

    return read


def on(name, contract=UpstreamContract.ENCAPSULATE, **keywords):
    return Source(f"dw.s.{name}", contract=contract, **keywords)


def model(name="t", chunk="@daily", *, begin=BEGIN, end=None, time=None, target=None, retries=None, **keywords):
    """`dw.s.<name>`: stateful, and one row for each window. A chunk of None makes it one unit."""
    if "query_builder" not in keywords:
        keywords.setdefault("read", one_row)
    keywords.setdefault("state", State())
    batching = chunk and Batch(TimeChunking(chunk, **(time or {})), retries=retries)
    return Model(
        Target(name, **{"schema": "s", "catalog": "dw", "columns": COLUMNS, **(target or {})}),
        Contract(begin, end),
        batching,
        **keywords,
    ).defined_at(NOWHERE)


class Warehouse:
    def __init__(self, dsn, state_dsn=None):
        self.dsn, self.state_dsn = dsn, state_dsn or dsn
        self.dsns = {"TARGET_DSN": dsn, **({"STATE_DSN": state_dsn} if state_dsn else {})}

    def openers(self):
        return {name: partial(connect, dsn) for name, dsn in self.dsns.items()}

    def run(self, *models, now=None, using=api.run, **options):
        """One tick at `now`, by default when three days are complete."""
        runs = plan_runs(models, RunOptions(**{"tags": "[all]", **options}), now or day(3))
        with Connections(self.openers()) as connections:
            self.context = RunContext(runs[0].options, connections)
            return using(self.context, runs)

    def load(self, *models, **options):
        """A tick that must not fail."""
        report = self.run(*models, **options)
        assert report.ok, "\n".join([*report.trouble(), *(failure.traceback for failure in report.failures)])
        return report

    def plan(self, *models, **options):
        return self.run(*models, using=api.plan, **options)

    def reset(self, *names, downstream=False, **options):
        with Connections(self.openers()) as connections:
            store, full_names = api.state_store(connections, None), [f"dw.s.{name}" for name in names]
            return api.reset(store, full_names, RunOptions(**options), downstream=downstream, approve=lambda plan: None)

    def lose_state(self):
        self.state_sql("DROP SCHEMA z_bollhav CASCADE")

    def error(self, *models, **options):
        """The message of a tick's first failure."""
        return self.run(*models, **options).failures[0].message

    def sql(self, query, *values, dsn=None):
        with psycopg.connect(dsn or self.dsn, autocommit=True) as conn:
            cursor = conn.execute(query, values or None)
            return cursor.fetchall() if cursor.description else None

    def state_sql(self, query, *values):
        return self.sql(query, *values, dsn=self.state_dsn)

    def loaded(self, name="t", schema="s"):
        """The `at` of every row, in order."""
        return [at for (at,) in self.sql(f'SELECT at FROM "{schema}"."{name}" ORDER BY at')]

    def state_table(self, name="t", schema="z_bollhav"):
        [(table,)] = self.state_sql(f"SELECT state_table FROM {schema}.library WHERE full_name = %s", f"dw.s.{name}")
        return f'{schema}."{table}"'

    def state(self, name="t", column="status", schema="z_bollhav"):
        return [it for (it,) in self.state_sql(f"SELECT {column} FROM {self.state_table(name, schema)} ORDER BY since")]

    def schemas(self):
        query = "SELECT nspname FROM pg_namespace WHERE nspname !~ '^(pg_|public$|information_schema$)'"
        return {name for (name,) in self.sql(query) + self.state_sql(query)}
