"""The models under fire, and what their tables must hold in the end."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from bollhav.model import (
    Batch,
    Contract,
    Database,
    Model,
    Rigidity,
    Source,
    Staging,
    State,
    Target,
    TimeChunking,
    UpstreamContract,
    WriteMode,
)
from bollhav.postgres import PostgresColumn, PostgresType

STOCKHOLM = ZoneInfo("Europe/Stockholm")
BEGIN = datetime(2024, 10, 25, 22, tzinfo=UTC)  # midnight in Stockholm, the day before its 25-hour day
HOUR = timedelta(hours=1)
PARTS = 3  # each hour of a source table is this many rows, in as many frames

SOURCES = {
    "append": {},
    "append_by_arrival": {},  # it has no partition_on, so nothing can mend a doubled window
    "append_staged": {"staging": Staging("chaos_stage")},
    "upsert": {"write_mode": WriteMode.UPSERT_NO_DELETE},
    "upsert_staged": {"write_mode": WriteMode.UPSERT_NO_DELETE, "staging": Staging()},
    "replace": {"write_mode": WriteMode.RECREATE_PARTITION},
    "replace_staged": {"write_mode": WriteMode.RECREATE_PARTITION, "staging": Staging()},
    "fluid": {"write_mode": WriteMode.RECREATE_PARTITION},
}
COPIES = {"copy_upsert": SOURCES["upsert"], "copy_replace": SOURCES["replace"]}  # SQL that can run in groups
NAMES = [*SOURCES, *COPIES, "daily", "daily_fluid", "running"]
REPEATABLE = [name for name in NAMES if name != "append_by_arrival"]

_COPY = "SELECT moment, part, n FROM {{ ref('upsert') }} WHERE moment >= {{ since }} AND moment < {{ until }}"
_DAILY_SUM = (
    "SELECT {{ since }} AS moment, 0 AS part, COALESCE(SUM(n), 0) AS n FROM {{ ref('%s') }} "
    "WHERE moment >= {{ since }} AND moment < {{ until }}"
)
_RUNNING_SUM = (
    "SELECT {{ since }} AS moment, 0 AS part, "
    "(SELECT COALESCE(MAX(n), 0) FROM {{ ref('running') }} WHERE moment < {{ since }}) + "
    "(SELECT COALESCE(SUM(n), 0) FROM {{ ref('replace') }} WHERE moment >= {{ since }} AND moment < {{ until }}) AS n"
)


def value(hour: int, part: int) -> int:
    return hour * 10 + part


def read(run: object, interval):
    hours = range((interval.start - BEGIN) // HOUR, (interval.end - BEGIN) // HOUR)
    for part in range(PARTS):
        yield [{"moment": BEGIN + hour * HOUR, "part": part, "n": value(hour, part)} for hour in hours]


def models(database: Database) -> list[Model]:
    column, instant, number = PostgresColumn, PostgresType.TIMESTAMPTZ, PostgresType.BIGINT
    if database is Database.MSSQL:
        from bollhav.mssql import MssqlColumn, MssqlType

        column, instant, number = MssqlColumn, MssqlType.DATETIMEOFFSET, MssqlType.BIGINT

    def table(name, chunk, target, **keywords):
        keyed = target.get("write_mode") is WriteMode.UPSERT_NO_DELETE  # no key elsewhere: it would hide a double
        columns = [
            column("moment", data_type=instant, partition_on=name != "append_by_arrival", primary_key=keyed),
            column("part", data_type=number, primary_key=keyed),
            column("n", data_type=number),
        ]
        time = TimeChunking(chunk, tz=STOCKHOLM, rigidity=Rigidity.FLUID if name == "fluid" else Rigidity.RIGID)
        target = Target(name, schema="chaos", columns=columns, **target)
        return Model(target, Contract(BEGIN), Batch(time), state=State(), **keywords)

    def on(name, contract=UpstreamContract.ENCAPSULATE):
        return Source(f"chaos.{name}", contract=contract)

    return [
        *(table(name, "@hourly", target, read=read) for name, target in SOURCES.items()),
        *(table(name, "@hourly", it, query_builder=_COPY, upstream=[on("upsert")]) for name, it in COPIES.items()),
        table("daily", "@daily", {}, query_builder=_DAILY_SUM % "append", upstream=[on("append")]),
        table("daily_fluid", "@daily", SOURCES["replace"], query_builder=_DAILY_SUM % "fluid", upstream=[on("fluid")]),
        table(
            "running",
            "@hourly",
            {},
            query_builder=_RUNNING_SUM,
            upstream=[on("replace", UpstreamContract.EXACT), on("running", UpstreamContract.THROUGH)],
        ),
    ]


def expected(hours: int) -> dict[str, list[tuple[datetime, int, int]]]:
    """Each table's rows once this many hours are complete, worked out with no help from the product."""
    moments = [BEGIN + hour * HOUR for hour in range(hours)]
    totals = [sum(value(hour, part) for part in range(PARTS)) for hour in range(hours)]
    midnights = [hour for hour in range(hours + 1) if (BEGIN + hour * HOUR).astimezone(STOCKHOLM).hour == 0]
    daily = [(moments[first], 0, sum(totals[first:stop])) for first, stop in pairwise(midnights)]
    rows = [(moment, part, value(hour, part)) for hour, moment in enumerate(moments) for part in range(PARTS)]
    running = [(moment, 0, sum(totals[: hour + 1])) for hour, moment in enumerate(moments)]
    return {**dict.fromkeys([*SOURCES, *COPIES], rows), "daily": daily, "daily_fluid": daily, "running": running}
