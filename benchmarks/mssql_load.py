"""Loads the same rows into SQL Server in several ways, side by side, on the server in BOLLHAV_TEST_MSSQL_DSN."""

import time
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import closing
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

import pyarrow as pa

from bollhav.engine.connections import backend_for, connect
from bollhav.model import Model, ModelRun, Target, WriteMode
from bollhav.mssql import MssqlColumn, MssqlType, write
from harness.mssql import connect_odbc, odbc_driver, throwaway_database

COLUMNS = [
    MssqlColumn("id", data_type=MssqlType.BIGINT),
    MssqlColumn("at", data_type=MssqlType.DATETIME2),
    MssqlColumn("name", length=40),
    MssqlColumn("amount", data_type=MssqlType.DECIMAL, precision=12, scale=2),
    MssqlColumn("score", data_type=MssqlType.FLOAT),
]
RUN = ModelRun(Model(Target("loaded", columns=COLUMNS, write_mode=WriteMode.APPEND)))
INSERT, ROW = "INSERT INTO dbo.loaded VALUES ", "(%s, %s, %s, %s, %s)"
TARGETS = {"1,000-row VALUES": 3, "executemany": 10}
ON_PYODBC, PYODBC_EXECUTEMANY = "bollhav on pyodbc", "executemany on pyodbc"

Rows = list[tuple[Any, ...]]


def by_values(conn: Any, rows: Rows) -> None:
    for first in range(0, len(rows), 1000):
        part = rows[first : first + 1000]
        conn.cursor().execute(INSERT + ", ".join([ROW] * len(part)), tuple(value for row in part for value in row))


def rows_a_second(conn: Any, load: Callable[[], object], count: int, own_transaction: bool) -> float:
    backend = backend_for(conn)
    backend.execute("TRUNCATE TABLE dbo.loaded")
    started = time.perf_counter()
    if own_transaction:
        load()
    else:
        backend.execute("BEGIN TRANSACTION")
        load()
        backend.execute("COMMIT")
    seconds = time.perf_counter() - started
    assert backend.rows("SELECT COUNT(*), SUM(id) FROM dbo.loaded") == [(count, count * (count - 1) // 2)]
    return count / seconds


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.mssql_load", description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3, help="take the best of this many, in turns")
    options = parser.parse_args()
    start = datetime(2026, 1, 1, microsecond=1)
    rows = [(n, start + timedelta(seconds=n), f"kund åäö {n}", Decimal(n) / 100, n / 7) for n in range(options.rows)]
    few = rows[: len(rows) // 5]  # for the slow ways, whose rate does not depend on the count
    frame = pa.table(list(zip(*rows, strict=True)), names=[column.name for column in COLUMNS])

    with throwaway_database() as dsn, closing(connect(dsn)) as conn:
        write(conn, RUN, frame[:10])
        ways = {
            "bollhav on pymssql": (conn, lambda: write(conn, RUN, frame.to_batches(20_000)), len(rows), True),
            "bulk_copy, with no checks": (
                conn,
                lambda: conn.bulk_copy("dbo.loaded", rows, batch_size=20_000),
                len(rows),
                False,
            ),
            "1,000-row VALUES": (conn, lambda: by_values(conn, rows), len(rows), False),
            "executemany": (conn, lambda: conn.cursor().executemany(INSERT + ROW, few), len(few), False),
        }
        if odbc_driver():
            odbc = connect_odbc(dsn)
            marks = INSERT + ROW.replace("%s", "?")
            ways[ON_PYODBC] = (odbc, lambda: write(odbc, RUN, frame.to_batches(20_000)), len(rows), True)
            ways[PYODBC_EXECUTEMANY] = (odbc, lambda: odbc.cursor().executemany(marks, few), len(few), False)
        best = dict.fromkeys(ways, 0.0)
        for _ in range(options.repeats):
            for name, way in ways.items():
                best[name] = max(best[name], rows_a_second(*way))
        print(" ".join(backend_for(conn).rows("SELECT @@VERSION")[0][0].split()), end="\n\n")
        for connection in {id(way[0]): way[0] for way in ways.values()}.values():
            connection.close()

    print("| way | rows a second | bollhav on pymssql is | target |\n| --- | ---: | ---: | ---: |")
    for name, rate in best.items():
        target = f"{TARGETS[name]}x" if name in TARGETS else ""
        print(f"| {name} | {rate:,.0f} | {best['bollhav on pymssql'] / rate:.1f}x | {target} |")
    if ON_PYODBC in best:
        times = best[ON_PYODBC] / best[PYODBC_EXECUTEMANY]
        print(f"\nOn pyodbc ({odbc_driver()}), bollhav is {times:.1f}x its executemany. The target is 5x.")


if __name__ == "__main__":
    main()
