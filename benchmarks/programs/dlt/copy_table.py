"""Copies `shop.orders` from SOURCE_DSN. With `merges`, a later run takes only what has changed."""

import json
import os

import dlt
from dlt.sources.sql_database import sql_table

BENCH = json.loads(os.environ["BENCH"])
os.environ["DATA_WRITER__DISABLE_COMPRESSION"] = "true"

how = {"incremental": dlt.sources.incremental("updated_at"), "write_disposition": "merge"} if BENCH["merges"] else {}
orders = sql_table(os.environ["SOURCE_DSN"], "orders", "shop", backend="connectorx", **how)
destination = dlt.destinations.postgres(os.environ["TARGET_DSN"])
pipeline = dlt.pipeline("bench", destination=destination, dataset_name="raw", pipelines_dir="pipelines")
pipeline.run(orders, loader_file_format="parquet")
