"""The outer loop of a pipeline with the three decorators."""

import json
import os

import psycopg

from bollhav.model import load_models

BENCH = json.loads(os.environ["BENCH"])


def run_pipeline(run_model):
    @load_models(folder="src/models")
    def main(runs, debug):
        with psycopg.connect(os.environ["TARGET_DSN"], autocommit=True) as data_conn:
            second = BENCH.get("second_connection") and psycopg.connect(os.environ["TARGET_DSN"], autocommit=True)
            for run in runs:
                run_model(run, data_conn, second or data_conn)

    main()


def answer(value):
    print("RESULT", json.dumps(value), flush=True)
