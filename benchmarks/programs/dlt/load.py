"""Loads each Parquet file that is named on the input, and answers how long that took."""

import json
import os
import sys
import time

import dlt
import pyarrow.parquet

BENCH = json.loads(os.environ["BENCH"])
os.environ["DATA_WRITER__DISABLE_COMPRESSION"] = "true"

destination = dlt.destinations.postgres(os.environ["TARGET_DSN"])
pipeline = dlt.pipeline("bench", destination=destination, dataset_name="s", pipelines_dir="pipelines")
how = {"loader_file_format": BENCH["format"], "write_disposition": "append"}
if key := BENCH.get("key"):
    how |= {"primary_key": key, "write_disposition": {"disposition": "merge", "strategy": BENCH["strategy"]}}

for line in sys.stdin:
    frame = pyarrow.parquet.read_table(line.strip())
    start = time.perf_counter()
    pipeline.run(frame, table_name="m0", **how)
    print("RESULT", time.perf_counter() - start, flush=True)
