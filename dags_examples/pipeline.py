"""A pipeline with no Airflow, whose loop is your own. With TARGET_DSN set: TAGS='[raw.orders]' python pipeline.py"""

import os
from pathlib import Path

import psycopg
from shop import fetch_orders

from bollhav.model import execute_lifecycle, load_models, model_lifecycle
from bollhav.postgres import write


@execute_lifecycle
def load_orders(run, interval, data_conn):
    """One window, in one transaction. It may call `write` many times, and run SQL of its own on `data_conn`."""
    write(data_conn, run, fetch_orders(interval.since, interval.until))


@model_lifecycle
def load_model(run, data_conn):
    """`run.intervals` holds the windows that are owed and can run."""
    for interval in run.intervals:
        load_orders(run, interval, data_conn)


@load_models(folder=Path(__file__).parent / "models")
def main(runs, debug):
    if [run.model.name for run in runs] != ["shop.raw.orders"]:
        raise SystemExit("This pipeline loads only the orders. Set TAGS='[raw.orders]'.")
    with psycopg.connect(os.environ["TARGET_DSN"], autocommit=True) as conn:
        load_model(runs[0], conn)


if __name__ == "__main__":
    main()
