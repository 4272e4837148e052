"""`create` writes the models that BENCH describes and deploys them; `windows` runs them and times that."""

import json
import os
import sys
import time
from datetime import datetime, timedelta
from pathlib import Path

from sqlmesh import Context

BENCH = json.loads(os.environ["BENCH"])
END = datetime(2025, 1, 1)
BEGIN = END - timedelta(hours=BENCH["hours"])


def write_model(name, rows, extra=""):
    Path(f"models/{name}.sql").write_text(f"""
        MODEL (
            name s.{name}, kind INCREMENTAL_BY_TIME_RANGE (time_column "at", batch_size 1),
            cron '@hourly', start '{BEGIN}', end '{END}', {extra}
        );
        SELECT @start_dt::timestamptz AS "at", n::bigint AS n FROM generate_series(0, {rows - 1}) AS numbers (n)
    """)


def create():
    Path("models").mkdir()
    for number in range(BENCH.get("models", 1)):
        write_model(f"m{number}", BENCH.get("rows", 0), "depends_on (s.up)" if BENCH.get("gated") else "")
    if BENCH.get("gated"):
        write_model("up", 0)
    context = Context()
    context.plan(auto_apply=True, no_prompts=True, empty_backfill=True)
    return context


def windows():
    """The time of a run of one window is taken off, so that what a run costs does not count as the windows' cost."""
    context = create()
    [snapshot] = [it for it in context.snapshots.values() if "m0" in it.name]
    context.state_sync.remove_intervals([(snapshot, snapshot.inclusive_exclusive(BEGIN, END))])
    times = []
    for end in (BEGIN + timedelta(hours=1), BEGIN + timedelta(hours=2), END):
        start = time.perf_counter()
        assert context.run(end=end, skip_janitor=True).is_success
        times.append(time.perf_counter() - start)
    print("RESULT", (times[2] - times[1]) / (BENCH["hours"] - 3))


if __name__ == "__main__":
    {"create": create, "windows": windows}[sys.argv[1]]()
