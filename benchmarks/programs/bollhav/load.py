"""Loads each Parquet file that is named on the input as one window, and answers how long that took."""

import sys
import time
from importlib import import_module

from pipeline import BENCH, answer, run_pipeline

from bollhav.model import execute_lifecycle, model_lifecycle
from bollhav.postgres import write

LIBRARY = import_module(BENCH["library"])
read = getattr(LIBRARY, "read_parquet", None) or LIBRARY.read_table


@execute_lifecycle
def execute(run, interval, data_conn, state_conn, frames):
    write(conn=data_conn, run=run, df_gen=iter(frames))


@model_lifecycle
def run_model(run, data_conn, state_conn=None):
    for interval, line in zip(run.intervals, sys.stdin, strict=False):
        whole = read(line.strip())
        size = BENCH.get("frame_rows") or len(whole)
        frames = [whole[first : first + size] for first in range(0, len(whole), size)]
        start = time.perf_counter()
        execute(run, interval, data_conn, state_conn, frames)
        answer(time.perf_counter() - start)


run_pipeline(run_model)
