"""Each shape and source of rows, at the usual size and at ten times it."""

import json
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import psycopg
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from benchmarks.datasets import columns_of, copy_encoded, create_table, encode, orders
from benchmarks.hourly import END
from benchmarks.in_process import feature_growth, model, tick
from benchmarks.report import Figure
from benchmarks.rig import Rig, checksum, expect
from bollhav.model import Source, SourceFile, SourceModel, WriteMode

ROWS = 100_000
_PARSED = {"amount": "NUMERIC", "address": "INET", "token": "UUID", "facts": "JSONB"}
Make = Callable[[int], pa.Table]


def frames(rig: Rig) -> Iterator[Figure]:
    upserting: dict[str, Any] = {"key": "id", "target": {"write_mode": WriteMode.UPSERT_NO_DELETE}}
    for work, usual, feature in (
        ("append {} rows in 20,000-row pandas frames", ROWS, partial(_written, _orders, _in_small_frames)),
        ("upsert {} rows in 20,000-row pandas frames", ROWS, partial(_written, _orders, _in_small_frames, **upserting)),
        ("append {} rows of 200 columns from pandas", ROWS // 20, partial(_written, _wide, pa.Table.to_pandas)),
        ("append {} rows with 1.5 kB of text from pandas", ROWS // 10, partial(_written, _texts, pa.Table.to_pandas)),
        ("append {} rows from dicts", ROWS // 2, partial(_written, _orders, pa.Table.to_pylist)),
        ("append {} rows with a NUMERIC", ROWS, partial(_written, _orders, pa.table, types={"amount": "NUMERIC"})),
        (
            "append {} rows with NUMERIC, INET, UUID, JSONB",
            ROWS // 2,
            partial(_written, _mixed, pa.table, types=_PARSED),
        ),
    ):
        yield feature_growth(rig, work, usual, feature)


def sources(rig: Rig) -> Iterator[Figure]:
    writers = {"csv": pyarrow.csv.write_csv, "parquet": pyarrow.parquet.write_table, "jsonl": _write_json_lines}
    for suffix, write in writers.items():
        usual = ROWS // 4 if suffix == "jsonl" else ROWS
        yield feature_growth(rig, f"SourceFile: {{}} rows of {suffix}", usual, partial(_from_file, suffix, write))
    by_window = partial(_from_file, "csv", pyarrow.csv.write_csv, rows_an_hour=1000)
    yield feature_growth(rig, "SourceFile: {} rows of csv, 1,000 to each window", ROWS // 10, by_window)
    yield feature_growth(rig, "read_query: {} rows from another connection", ROWS, _from_query)


@cache
def _orders(count: int) -> pa.Table:
    return orders(count, seed=7)


def _in_last_hours(count: int, hours: int) -> pa.Table:
    micros = int(END.timestamp()) * 10**6 - (np.arange(count) % hours + 1) * 3600 * 10**6
    return _orders(count).set_column(1, "at", pa.array(micros, pa.timestamp("us", "UTC")))


def _wide(count: int) -> pa.Table:
    rows = _orders(count)
    return pa.table({f"{name}_{copy}": rows[name] for copy in range(25) for name in rows.column_names})


def _texts(count: int) -> pa.Table:
    rows = _orders(count)
    return rows.append_column("body", pc.binary_repeat(pc.binary_join_element_wise(rows["note"], 'å\t"\\\n', ""), 60))


def _mixed(count: int) -> pa.Table:
    rows, numbers = _orders(count), range(count)
    rows = rows.append_column("address", [[f"10.{n >> 16}.{n >> 8 & 255}.{n & 255}" for n in numbers]])
    rows = rows.append_column("token", [[f"{n:08x}-0000-4000-8000-000000000000" for n in numbers]])
    return rows.append_column("facts", [[f'{{"n": {n}, "tags": ["a", "b"]}}' for n in numbers]])


def _in_small_frames(rows: pa.Table) -> list[Any]:
    return [batch.to_pandas() for batch in rows.to_batches(20_000)]


def _write_json_lines(rows: pa.Table, path: Path) -> None:
    rows = rows.set_column(1, "at", rows["at"].cast(pa.string()))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows.to_pylist()))


def _written(make: Make, to_frames: Callable[[pa.Table], object], dsn: str, count: int, **keywords: Any) -> float:
    rows = make(count)
    given = to_frames(rows)
    return _load(dsn, rows, read=lambda run, interval: given, **keywords)


def _from_file(
    suffix: str, write: Callable[[pa.Table, Path], None], dsn: str, count: int, rows_an_hour: int | None = None
) -> float:
    hours = max(1, count // (rows_an_hour or count))
    rows = _in_last_hours(count, hours)
    with tempfile.TemporaryDirectory() as folder:
        write(rows, path := Path(folder, f"rows.{suffix}"))
        return _load(dsn, rows, hours=hours, partition_on="at", upstream=[Source("file", SourceFile(path))])


def _from_query(dsn: str, count: int) -> float:
    query = "SELECT * FROM wanted WHERE at >= {{ since }} AND at < {{ until }}"
    table = SourceModel(dsn_env_var="SOURCE_DSN", read_query=query)
    return _load(dsn, _in_last_hours(count, 1), partition_on="at", upstream=[Source("wanted", table)])


def _load(dsn: str, rows: pa.Table, hours: int = 1, types: dict[str, str] | None = None, **keywords: Any) -> float:
    columns = columns_of(rows) | (types or {})
    with psycopg.connect(dsn, autocommit=True) as conn:
        conn.execute(create_table("wanted", rows, "UNLOGGED"))
        copy_encoded(conn, "wanted", encode(rows))
    cast = ", ".join(f"{name}::{kind.replace('_', ' ')}" for name, kind in columns.items())
    wanted = checksum(dsn, f"SELECT {cast} FROM wanted")
    seconds = tick(dsn, model("t", hours, columns, **{"partition_on": None, **keywords}))
    expect("the rows", checksum(dsn, "TABLE s.t"), wanted)
    return seconds
