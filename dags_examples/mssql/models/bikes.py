"""A bike-sharing scheme's rides, from a simulated API to a report."""

import random
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from uuid import UUID

from bollhav.model import (
    Batch,
    Contract,
    Model,
    Source,
    SourceApi,
    SourceHardcoded,
    SourceModel,
    State,
    Target,
    Temporality,
    TimeChunking,
    UpstreamContract,
    WriteMode,
)
from bollhav.mssql import MssqlColumn, MssqlIndex, MssqlType
from bollhav.postgres import PostgresColumn, PostgresType

SEASON = Contract(begin=datetime(2026, 3, 2, tzinfo=UTC), end=datetime(2026, 3, 5, tzinfo=UTC))
DAILY = Batch(TimeChunking("@daily"))
STATIONS = [{"station_id": 1, "name": "Slottsparken"}, {"station_id": 2, "name": "Östra torget"}]


def read_rides(run, interval):
    """Five hundred a day. Asking again gives the same answer."""
    dice = random.Random(interval.since.timestamp())
    return [
        {
            "ride_id": UUID(int=dice.getrandbits(128), version=4),
            "started_at": interval.since + dice.random() * (interval.until - interval.since - timedelta(seconds=1)),
            "station_id": dice.choice(STATIONS)["station_id"],
            "fare": Decimal(dice.randrange(100, 900)) / 100,
        }
        for _ in range(500)
    ]


stations = Model(
    Target(
        "stations",
        schema="bikes",
        write_mode=WriteMode.UPSERT_NO_DELETE,
        columns=[MssqlColumn("station_id", data_type=MssqlType.INT, primary_key=True), MssqlColumn("name", length=50)],
    ),
    temporality=Temporality.TIMELESS,
    upstream=[Source("station list", SourceHardcoded(rows=STATIONS))],
    state=State(),
)

rides = Model(
    Target(
        "rides",
        schema="bikes",
        write_mode=WriteMode.APPEND,
        columns=[
            MssqlColumn("ride_id", data_type=MssqlType.UNIQUEIDENTIFIER),
            MssqlColumn("started_at", data_type=MssqlType.DATETIMEOFFSET, partition_on=True),
            MssqlColumn("station_id", data_type=MssqlType.INT),
            MssqlColumn("fare", data_type=MssqlType.DECIMAL, precision=6, scale=2),
        ],
        indexes=[MssqlIndex("rides_by_station", ["station_id"], included=["fare"])],
    ),
    SEASON,
    DAILY,
    read=read_rides,
    upstream=[Source("bike API", SourceApi())],
    state=State(),
)

station_days = Model(
    Target(
        "station_days",
        schema="bikes",
        write_mode=WriteMode.RECREATE_PARTITION,
        columns=[
            MssqlColumn("day", data_type=MssqlType.DATE, partition_on=True),
            MssqlColumn("station", length=50),
            MssqlColumn("rides", data_type=MssqlType.INT),
            MssqlColumn("fares", data_type=MssqlType.DECIMAL, precision=12, scale=2),
        ],
    ),
    SEASON,
    DAILY,
    query_builder="""
        SELECT CAST({{ since }} AS DATE) AS day, s.name AS station, COUNT(*) AS rides, SUM(r.fare) AS fares
        FROM {{ ref('bikes.rides') }} AS r JOIN {{ ref('bikes.stations') }} AS s ON s.station_id = r.station_id
        WHERE r.started_at >= {{ since }} AND r.started_at < {{ until }}
        GROUP BY s.name
    """,
    upstream=[
        Source("bikes.rides", contract=UpstreamContract.ENCAPSULATE),
        Source("bikes.stations", contract=UpstreamContract.WHOLE),
    ],
    state=State(),
)

# Its target is a Postgres and its source is not, so the query runs in SQL Server and the rows are streamed over.
daily_fares = Model(
    Target(
        "daily_fares",
        schema="reports",
        dsn_env_var="REPORTS_DSN",
        write_mode=WriteMode.UPSERT_NO_DELETE,
        columns=[
            PostgresColumn("day", data_type=PostgresType.DATE, primary_key=True),
            PostgresColumn("fares", data_type=PostgresType.NUMERIC, precision=12, scale=2),
        ],
    ),
    SEASON,
    DAILY,
    query_builder="""
        SELECT day, SUM(fares) AS fares FROM {{ ref('bikes.station_days') }}
        WHERE day = CAST({{ since }} AS DATE) GROUP BY day
    """,
    upstream=[Source("bikes.station_days", SourceModel(dsn_env_var="TARGET_DSN"), UpstreamContract.ENCAPSULATE)],
    state=State(),
)
