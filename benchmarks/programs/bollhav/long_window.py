"""Writes one window of many frames, and answers with the process's peak memory in KiB."""

import re
from pathlib import Path

import pyarrow.parquet
from pipeline import BENCH, answer, run_pipeline

from bollhav.model import execute_lifecycle, model_lifecycle
from bollhav.postgres import write


@execute_lifecycle
def execute(run, interval, data_conn, state_conn=None):
    write(data_conn, run, (pyarrow.parquet.read_table(BENCH["frame"]).to_pandas() for _ in range(BENCH["frames"])))


@model_lifecycle
def run_model(run, data_conn, state_conn=None):
    for interval in run.intervals:
        execute(run, interval, data_conn, state_conn)


run_pipeline(run_model)
# Not ru_maxrss, which starts at the size of the parent process.
answer(int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]))
