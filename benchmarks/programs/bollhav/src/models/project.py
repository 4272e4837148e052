"""Hourly models, described by BENCH. This project runs unchanged on PyPI's bollhav and on ours."""

import json
import os
from datetime import UTC, datetime, timedelta

from bollhav.model import (
    Batch,
    Contract,
    Database,
    Model,
    Source,
    SourceModel,
    Staging,
    State,
    Target,
    TimeChunking,
    UpstreamContract,
    WriteMode,
)
from bollhav.postgres import PostgresColumn, PostgresType

BENCH = json.loads(os.environ["BENCH"])
END = datetime(2025, 1, 1, tzinfo=UTC)


def hourly(name, *upstream):
    key = BENCH.get("key")
    columns = [
        PostgresColumn(column, data_type=PostgresType[kind], **({"unique": True} if column == key else {}))
        for column, kind in BENCH.get("columns", {"at": "TIMESTAMPTZ", "n": "BIGINT"}).items()
    ]
    target = Target(
        name,
        schema="s",
        catalog="dw",
        database=Database.POSTGRES,
        columns=columns,
        write_mode=WriteMode.UPSERT_NO_DELETE if key else WriteMode.APPEND,
        staging=Staging() if BENCH.get("staged") else None,
    )
    return Model(
        target,
        Contract(END - timedelta(hours=BENCH["hours"]), END),
        Batch(TimeChunking("@hourly")),
        state=State(),
        upstream=[Source(it, type=SourceModel(), contract=UpstreamContract.ENCAPSULATE) for it in upstream],
    )


gates = ["dw.s.up"] if BENCH.get("gated") else []
models = [hourly(f"m{number}", *gates) for number in range(BENCH.get("models", 1))] + [hourly("up") for _ in gates]
