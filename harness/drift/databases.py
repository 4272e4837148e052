"""The databases in which histories are played, one after another, and the simulator's own SQL on them."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from harness.drift import product
from harness.drift.history import Outage
from harness.drift.pool import Pool
from harness.drift.project import RENAMED_AMOUNT, Feed, Spec
from harness.drift.queries import SCHEMA, SOURCE_SCHEMA
from harness.drift.source import FEED_COLUMNS, Row
from harness.postgres import ThrowawayPostgres

_UP_OR_ZERO = (
    f"SELECT CASE WHEN COUNT(*) = 0 THEN 1 ELSE 0 END FROM {SOURCE_SCHEMA}.outages "
    "WHERE model = {name} AND ({moment} IS NULL OR (since <= {moment} AND {moment} < until))"
)
_POSTGRES_IS_UP = (
    f"CREATE FUNCTION {SOURCE_SCHEMA}.is_up(text, timestamptz) RETURNS int STABLE LANGUAGE plpgsql "
    f"AS $$ BEGIN RETURN 1 / ({_UP_OR_ZERO.format(name='$1', moment='$2')}); END $$"
)
_MSSQL_IS_UP = (
    f"CREATE FUNCTION {SOURCE_SCHEMA}.is_up(@name VARCHAR(50), @moment DATETIMEOFFSET) RETURNS INT "
    f"AS BEGIN RETURN 1 / ({_UP_OR_ZERO.format(name='@name', moment='@moment')}) END"
)


def throwaway_server() -> ThrowawayPostgres:
    """Returns a server that keeps nothing safe, and on which workers that wait for each other soon fail."""
    return ThrowawayPostgres(
        fsync="off",
        synchronous_commit="off",
        full_page_writes="off",
        jit="off",
        lock_timeout="30s",
        autovacuum_naptime="5s",  # each history leaves dead rows in the catalog
    )


def instant(moment: datetime, *, mssql: bool) -> str:
    return f"CAST('{moment.isoformat(' ')}' AS {_time_type(mssql)})"


def _time_type(mssql: bool) -> str:
    return "DATETIMEOFFSET" if mssql else "TIMESTAMPTZ"


@dataclass(frozen=True)
class Dsns:
    target: str
    stores: tuple[str, str]
    mssql: bool

    @classmethod
    def create(cls, server: ThrowawayPostgres, mssql_target: str | None = None) -> "Dsns":
        stores = (server.create_database(), server.create_database())
        return cls(mssql_target or server.create_database(), stores, mssql=bool(mssql_target))


class Databases:
    """A target with the source's raw tables in it, and two state stores."""

    def __init__(self, dsns: Dsns) -> None:
        self.dsns, self.mssql = dsns, dsns.mssql
        self._connections = {dsn: product.open_connection(dsn) for dsn in (dsns.target, *dsns.stores)}
        if not self.mssql:  # a table's columns differ from one history to the next
            self._connections[dsns.target].prepare_threshold = None
        self._pools = {dsn: Pool(partial(product.open_connection, dsn)) for dsn in self._connections}
        self._create_source()

    def close(self) -> None:
        for connection in self._connections.values():
            connection.close()
        for pool in self._pools.values():
            pool.close()

    def openers(self, store: str) -> product.Openers:
        """Returns the connections for a run that keeps its state in the database at `store`."""
        target = self.dsns.target
        openers = {"TARGET_DSN": partial(product.open_connection, target) if self.mssql else self._pools[target].take}
        openers[product.SOURCE_DSN] = openers["TARGET_DSN"]
        if store != target:
            openers["STATE_DSN"] = self._pools[store].take
        return openers

    def clear(self) -> None:
        """Removes all that the last history left."""
        for dsn in self._connections:
            if self.mssql and dsn == self.dsns.target:
                product.drop_mssql_schemas(dsn, [SCHEMA])
                continue
            ours = f"^(pg_|public$|information_schema$|{SOURCE_SCHEMA}$)"
            for (schema,) in self._sql(f"SELECT nspname FROM pg_namespace WHERE nspname !~ '{ours}'", dsn):
                self._sql(f'DROP SCHEMA "{schema}" CASCADE', dsn)
        for feed in Feed:
            self.write_feed(feed, [])
        self.write_outages([])

    def drop_state(self, dsn: str) -> None:
        self._sql("DROP SCHEMA IF EXISTS z_bollhav CASCADE", dsn)

    def write_feed(self, feed: Feed, rows: list[Row]) -> None:
        self._replace(feed.value, [[row[column] for column in FEED_COLUMNS] for row in rows])

    def write_outages(self, outages: list[Outage]) -> None:
        self._replace("outages", [[outage.model, *outage.span] for outage in outages])

    def read(self, spec: Spec) -> list[Row]:
        """Returns a model's rows, or none if its table is not there yet."""
        table = next(filter(self.exists, spec.names), None)
        if table is None:
            return []
        cursor = self._connections[self.dsns.target].cursor()
        cursor.execute(f"SELECT * FROM {SCHEMA}.{table}")
        names = ["amount" if it[0] == RENAMED_AMOUNT else it[0] for it in cursor.description]
        return [dict(zip(names, map(_in_utc, row), strict=True)) for row in cursor.fetchall()]

    def exists(self, table: str) -> bool:
        look_up = "OBJECT_ID" if self.mssql else "to_regclass"
        [(found,)] = self._sql(f"SELECT {look_up}('{SCHEMA}.{table}')")
        return found is not None

    def _create_source(self) -> None:
        if self.mssql:
            self._sql(f"DROP FUNCTION IF EXISTS {SOURCE_SCHEMA}.is_up")
            product.drop_mssql_schemas(self.dsns.target, [SOURCE_SCHEMA])
        time = _time_type(self.mssql)
        self._sql(f"CREATE SCHEMA {SOURCE_SCHEMA}")
        for feed in Feed:
            columns = f"id BIGINT, placed_at {time}, updated_at {time}, product BIGINT, amount BIGINT"
            self._sql(f"CREATE TABLE {SOURCE_SCHEMA}.{feed.value} ({columns})")
        self._sql(f"CREATE TABLE {SOURCE_SCHEMA}.outages (model VARCHAR(50), since {time}, until {time})")
        self._sql(_MSSQL_IS_UP if self.mssql else _POSTGRES_IS_UP)

    def _replace(self, table: str, rows: list[list]) -> None:
        self._sql(f"DELETE FROM {SOURCE_SCHEMA}.{table}")
        if rows:
            values = ", ".join(f"({', '.join(map(self._literal, row))})" for row in rows)
            self._sql(f"INSERT INTO {SOURCE_SCHEMA}.{table} VALUES {values}")

    def _literal(self, value: datetime | int | str) -> str:
        return instant(value, mssql=self.mssql) if isinstance(value, datetime) else repr(value)

    def _sql(self, statement: str, dsn: str | None = None) -> list[tuple]:
        cursor = self._connections[dsn or self.dsns.target].cursor()
        cursor.execute(statement)
        return cursor.fetchall() if cursor.description else []


def _in_utc(value: object) -> object:
    return value.astimezone(UTC) if isinstance(value, datetime) else value
