"""The same Airflow DAG, of tasks that do nothing."""

import json
from pathlib import Path

from airflow.providers.standard.operators.python import PythonOperator
from airflow.sdk import DAG

with DAG("by_hand") as dag:
    for name, upstream in json.loads(Path(__file__).with_name("upstreams.json").read_text()).items():
        task = PythonOperator(task_id=f"s.{name}", python_callable=lambda: None)
        task.set_upstream([dag.get_task(f"s.{it}") for it in upstream])
