"""Timing one load of a frame into `s.m0`, by any contender."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import psycopg
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from benchmarks.datasets import columns_of, copy_encoded, create_table, encode
from benchmarks.environments import DLT
from benchmarks.hourly import hourly_project
from benchmarks.rig import Rig, checksum, expect, sql, timed

Loader = Callable[[Path], float]


@dataclass(frozen=True)
class Load:
    """Rows to load into a table that holds `before`, and the checksum that it should have afterwards."""

    rows: pa.Table
    file: Path
    before: list[bytes]
    wanted: tuple[Any, ...]

    @classmethod
    def of(cls, rig: Rig, rows: pa.Table, before: pa.Table | None = None) -> "Load":
        before = rows[:0] if before is None else before
        kept = before.filter(pc.invert(pc.is_in(before["id"], rows["id"])))
        with rig.database() as dsn, psycopg.connect(dsn, autocommit=True) as conn:
            conn.execute(create_table("wanted", rows, "UNLOGGED"))
            copy_encoded(conn, "wanted", encode(pa.concat_tables([kept, rows])))
            return cls(rows, saved(rig, rows), encode(before), checksum(dsn, "TABLE wanted"))

    def best(self, rig: Rig, dsn: str, loader: Loader) -> float:
        names = ", ".join(self.rows.column_names)

        def attempt() -> float:
            with psycopg.connect(dsn, autocommit=True) as conn:
                conn.execute("TRUNCATE s.m0")
                copy_encoded(conn, f"s.m0 ({names})", self.before)
                conn.execute("VACUUM ANALYZE s.m0")
                conn.execute("CHECKPOINT")
            return loader(self.file)

        seconds = rig.best(attempt)
        expect("the table", checksum(dsn, f"SELECT {names} FROM s.m0"), self.wanted)
        return seconds


@contextmanager
def contender_loading(rig: Rig, contender: str, like: pa.Table, **settings: Any) -> Iterator[Callable[[Load], float]]:
    """The contender's process, which has made its table and done its imports on a first, small load."""
    with rig.database() as dsn:
        if contender == DLT:
            program = rig.program(DLT, "dlt", dsn, **settings)
        else:
            program = hourly_project(rig, contender, dsn, hours=1000, columns=columns_of(like), **settings)
        with program.serving("load.py") as loader:
            loader(saved(rig, like[:10]))
            if contender == DLT and settings.get("indexed"):
                sql(dsn, f"ALTER TABLE s.m0 ADD UNIQUE ({settings['key']})")
            yield partial(Load.best, rig=rig, dsn=dsn, loader=loader)


def plain_copy(rig: Rig, load: Load, then: str | None = None) -> float:
    """A COPY of bytes encoded beforehand: into the table, or into `incoming` for the statement `then`."""
    pieces = encode(load.rows)
    with rig.database() as dsn, psycopg.connect(dsn, autocommit=True) as conn:
        conn.execute(f"CREATE SCHEMA s; {create_table('s.m0', load.rows)}")
        if then:
            conn.execute("ALTER TABLE s.m0 ADD UNIQUE (id)")

        def copy() -> None:
            with conn.transaction():
                if then:
                    conn.execute("CREATE TEMPORARY TABLE incoming (LIKE s.m0) ON COMMIT DROP")
                copy_encoded(conn, "incoming" if then else "s.m0", pieces)
                if then:
                    conn.execute(then)

        return load.best(rig, dsn, lambda _: timed(copy))


def saved(rig: Rig, rows: pa.Table) -> Path:
    file = Path(tempfile.mkdtemp(dir=rig.scratch)) / "rows.parquet"
    pyarrow.parquet.write_table(rows, file)
    return file
