"""Measures the CPU time that this process spends on rows from the server in BOLLHAV_TEST_MSSQL_DSN."""

import time
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import Any
from uuid import uuid4
from zoneinfo import ZoneInfo

import pyarrow as pa

from benchmarks.mssql_load import COLUMNS
from bollhav.engine.connections import backend_for, connect
from bollhav.model import Model, ModelRun, Target, WriteMode
from bollhav.mssql import MssqlColumn, MssqlType, write
from bollhav.values.frames import conform
from bollhav.values.types import LiveColumn
from harness.mssql import throwaway_database

MORE = [
    MssqlColumn("uid", data_type=MssqlType.UNIQUEIDENTIFIER),
    MssqlColumn("seen", data_type=MssqlType.DATETIMEOFFSET),
]
FRAME_SIZE = 20_000


def fill(conn: Any, count: int) -> list[LiveColumn]:
    start, zone = datetime(2026, 1, 1, microsecond=1), ZoneInfo("Europe/Stockholm")
    times = [start + timedelta(minutes=5 * n) for n in range(count)]
    rows = [
        (n, at, f"kund åäö {n}", Decimal(n) / 100, n / 7, str(uuid4()), at.replace(tzinfo=UTC).astimezone(zone))
        for n, at in enumerate(times)
    ]
    target = Target("source", columns=[*COLUMNS, *MORE], write_mode=WriteMode.APPEND)
    write(conn, ModelRun(Model(target)), pa.table(list(zip(*rows, strict=True)), [it.name for it in target.columns]))
    live = backend_for(conn).describe(target.table)
    assert live
    return list(live.columns.values())


def fetch(conn: Any, query: str) -> int:
    cursor = conn.cursor()
    cursor.execute(query)
    return sum(map(len, iter(partial(cursor.fetchmany, FRAME_SIZE), [])))


def read(conn: Any, query: str, columns: Sequence[LiveColumn]) -> int:
    """Makes frames of the target's types, ready to be loaded."""
    frames = backend_for(conn).stream_for_loading(query, FRAME_SIZE, is_target=False)
    return sum(conform(frame, columns, UTC, model="copy").num_rows for frame in frames)


def cpu_seconds(work: Callable[[], int], count: int) -> float:
    started = time.process_time()
    assert work() == count
    return time.process_time() - started


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.mssql_read", description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3, help="take the best of this many, in turns")
    options = parser.parse_args()
    print("| columns | pymssql's fetch, seconds of CPU | with bollhav's frames | times |\n| --- | ---: | ---: | ---: |")
    with throwaway_database() as dsn, closing(connect(dsn)) as conn:
        every = fill(conn, options.rows)
        shapes = {
            "five plain ones": every[: len(COLUMNS)],
            "and a UUID and a DATETIMEOFFSET, for Postgres": [
                replace(it, type=replace(it.type, keeps_offset=False)) for it in every
            ],
            "the same for SQL Server, which keeps the offsets": every,
        }
        for name, columns in shapes.items():
            query = f"SELECT {', '.join(it.name for it in columns)} FROM dbo.source"
            ways = partial(fetch, conn, query), partial(read, conn, query, columns)
            turns = [[cpu_seconds(way, options.rows) for way in ways] for _ in range(options.repeats)]
            bare, ours = map(min, zip(*turns, strict=True))
            print(f"| {name} | {bare:.2f} | {ours:.2f} | {ours / bare:.1f} |")


if __name__ == "__main__":
    main()
