"""Seeded rows to load, and the least that Postgres needs to take them."""

from collections.abc import Iterable

import numpy as np
import psycopg
import pyarrow as pa
import pyarrow.compute as pc
from pgpq import ArrowToPostgresBinaryEncoder

_POSTGRES_TYPES = {
    pa.int32(): "INTEGER",
    pa.int64(): "BIGINT",
    pa.float64(): "DOUBLE_PRECISION",
    pa.bool_(): "BOOLEAN",
    pa.string(): "TEXT",
    pa.timestamp("us", "UTC"): "TIMESTAMPTZ",
}


def orders(count: int, first_id: int = 0, seed: int = 0) -> pa.Table:
    """Eight everyday columns. The ids run upwards; a seed of its own changes every row."""
    random = np.random.default_rng(seed)
    ids = np.arange(first_id, first_id + count)
    return pa.table(
        {
            "id": ids,
            "at": pa.array(1_704_067_200_000_000 + ids * 1000, pa.timestamp("us", "UTC")),
            "customer": random.integers(0, 10**6, count),
            "quantity": random.integers(1, 100, count, np.int32),
            "amount": random.integers(0, 10**6, count) / 100,
            "paid": random.random(count) < 0.5,
            "country": pa.array(["SE", "NO", "DK", "FI", "IS"]).take(random.integers(0, 5, count)),
            "note": pc.binary_join_element_wise("order", pa.array(random.integers(0, 10**12, count)).cast("str"), " "),
        }
    )


def columns_of(rows: pa.Table) -> dict[str, str]:
    """Each column's `PostgresType`, by name."""
    return {field.name: _POSTGRES_TYPES[field.type] for field in rows.schema}


def create_table(name: str, rows: pa.Table, manner: str = "") -> str:
    columns = ", ".join(f"{column} {kind.replace('_', ' ')}" for column, kind in columns_of(rows).items())
    return f"CREATE {manner} TABLE {name} ({columns})"


def encode(rows: pa.Table) -> list[bytes]:
    """As binary COPY, in pieces that a socket holds."""
    encoder = ArrowToPostgresBinaryEncoder(rows.schema)
    size = max(1, 2**17 * rows.num_rows // max(rows.nbytes, 1))
    return [encoder.write_header(), *map(encoder.write_batch, rows.to_batches(size)), encoder.finish()]


def copy_encoded(conn: psycopg.Connection[object], table: str, pieces: Iterable[bytes]) -> None:
    with conn.cursor().copy(f"COPY {table} FROM STDIN (FORMAT binary)") as copy:
        for piece in pieces:
            copy.write(piece)
            conn.wait(psycopg.generators.send(conn.pgconn))  # or libpq keeps moving an ever longer buffer
