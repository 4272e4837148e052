"""Times one DAG file, imports included, in a process that has loaded Airflow as the DAG processor's has."""

import gc
import json
import runpy
import sys
import time

import airflow.dag_processing.processor  # noqa: F401
from airflow.providers.standard.operators.python import PythonOperator
from airflow.sdk import DAG

with DAG("warm"):
    PythonOperator(task_id="warm", python_callable=print)
gc.freeze()  # as it does before it forks

start = time.perf_counter()
dag = runpy.run_path(sys.argv[1])["dag"]
seconds = time.perf_counter() - start


def model(task_id):
    return task_id.removeprefix("s.").removesuffix("_run")


print(
    "RESULT", json.dumps([seconds, {model(it.task_id): sorted(map(model, it.upstream_task_ids)) for it in dag.tasks}])
)
