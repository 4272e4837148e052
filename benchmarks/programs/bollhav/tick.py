"""Runs what is owed. It answers with the moment at which each window began."""

import time

from pipeline import BENCH, answer, run_pipeline

from bollhav.model import execute_lifecycle, model_lifecycle
from bollhav.postgres import write

if ROWS := BENCH.get("rows"):
    import polars

    NUMBERS = polars.Series("n", range(ROWS))
starts = []


@execute_lifecycle
def execute(run, interval, data_conn, state_conn=None):
    starts.append(time.time())
    if wait := BENCH.get("wait"):
        time.sleep(wait)
    if ROWS:
        write(conn=data_conn, run=run, df_gen=iter([polars.DataFrame({"at": [interval.since] * ROWS, "n": NUMBERS})]))


@model_lifecycle
def run_model(run, data_conn, state_conn=None):
    for interval in run.intervals:
        execute(run, interval, data_conn, state_conn)


run_pipeline(run_model)
answer(starts)
