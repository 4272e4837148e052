"""Millions of rows in one window."""

from collections.abc import Iterator
from typing import Any

from benchmarks.datasets import columns_of, orders
from benchmarks.environments import DLT, NAMESAKE, OURS
from benchmarks.hourly import hourly_project
from benchmarks.loading import Load, contender_loading, plain_copy, saved
from benchmarks.report import Figure, side_by_side
from benchmarks.rig import Rig, expect, sql

ROWS = 1_000_000
_LIBRARIES = {"pandas": "pandas", "Polars": "polars", "Arrow": "pyarrow.parquet"}
_KEYLESS = "dlt, with no index on the key"


def append(rig: Rig) -> Iterator[Figure]:
    load = Load.of(rig, orders(rig.size(ROWS)))
    copy, peers = plain_copy(rig, load), {}
    if rig.peers:
        peers[NAMESAKE] = _times(rig, NAMESAKE, [load], library="polars")[0]
        peers[DLT] = min(_times(rig, DLT, [load], format=it)[0] for it in ("csv", "parquet"))
    for name, library in _LIBRARIES.items():
        [ours] = _times(rig, OURS, [load], library=library)
        work = f"append {load.rows.num_rows:,} rows from {name}"
        if peers:
            yield from side_by_side(work, {OURS: ours, **peers}, {DLT: 2.5, NAMESAKE: 5})
        for limit in (1.2, 1.5) if name == "pandas" else (1.2,):  # the goal, and what is promised at the least
            yield Figure(work, ours, "pre-encoded COPY", copy, within=limit)


def upsert(rig: Rig) -> Iterator[Figure]:
    count = rig.size(ROWS)
    there = orders(count)
    loads = {
        "all new, into an empty table": Load.of(rig, there),
        "all new": Load.of(rig, orders(count, count, seed=1), there),
        "half new, half changed": Load.of(rig, orders(count, count // 2, seed=1), there),
        "none changed": Load.of(rig, there, there),
    }
    each = list(loads.values())
    times = {name: _times(rig, name, each, library="polars", key="id") for name in rig.contenders(NAMESAKE)}
    if rig.peers:
        for name, indexed in ((DLT, True), (_KEYLESS, False)):
            times[name] = _times(rig, DLT, each, key="id", indexed=indexed, format="parquet", strategy="upsert")
        # Its other strategy can keep up only where the table is empty.
        [other] = _times(rig, DLT, each[:1], key="id", indexed=True, format="parquet", strategy="delete-insert")
        times[DLT][0] = min(times[DLT][0], other)
    for place, (name, load) in enumerate(loads.items()):
        work, is_mixed = f"upsert {count:,} rows: {name}", name.startswith("half")
        found = {contender: seconds[place] for contender, seconds in times.items()}
        yield from side_by_side(work, found, {NAMESAKE: 2, DLT: 1 if is_mixed else 2})
        if is_mixed:
            changes = ", ".join(f"{it} = excluded.{it}" for it in there.column_names[1:])
            merge = f"INSERT INTO s.m0 TABLE incoming ON CONFLICT (id) DO UPDATE SET {changes}"
            yield Figure(work, found[OURS], "pre-encoded COPY, then ON CONFLICT", plain_copy(rig, load, merge))


def memory(rig: Rig) -> Iterator[Figure]:
    frame = orders(100_000)
    settings = {"frame": str(saved(rig, frame)), "columns": columns_of(frame)}

    def peak(frames: int) -> float:
        with rig.database() as dsn:
            kib = hourly_project(rig, OURS, dsn, hours=1, frames=frames, **settings).answer("long_window.py")
            expect("rows", sql(dsn, "SELECT count(*) FROM s.m0"), [(frames * frame.num_rows,)])
        return float(kib) / 1024

    few = rig.size(20)
    work = f"peak memory, a {few}M-row window in 100,000-row pandas frames"
    yield Figure(work, peak(10 * few), f"{few / 10:g}M rows", peak(few), within=1.2, unit="MiB")


def _times(rig: Rig, contender: str, loads: list[Load], **settings: Any) -> list[float]:
    with contender_loading(rig, contender, loads[0].rows, **settings) as best:
        return list(map(best, loads))
