"""Catches up a model whose `read` gives ten rows for each window. It answers with the seconds that the run took."""

import json
import os
import time
from datetime import UTC, datetime, timedelta

# These are imported before the clock starts, as they are no part of what a window costs.
import pandas  # noqa: F401
import psycopg  # noqa: F401
import pyarrow.compute  # noqa: F401

from bollhav import api
from bollhav.model import define

END = datetime(2025, 1, 1, tzinfo=UTC)


def read(run, interval):
    return [{"at": interval.since, "n": n} for n in range(10)]


begin = END - timedelta(hours=json.loads(os.environ["BENCH"])["hours"])
columns = {"at": "timestamptz", "n": "bigint"}
model = define("s.m0", read=read, chunk="@hourly", begin=begin, end=END, partition_on="at", columns=columns)

start = time.perf_counter()
runs = api.plan_runs([model], api.RunOptions(tags="[all]"))
with api.Connections() as connections:
    assert api.run(api.RunContext(runs[0].options, connections), runs).ok
print("RESULT", time.perf_counter() - start)
