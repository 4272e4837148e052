"""The least that an Airflow DAG can ask of a worker."""

from airflow.providers.standard.operators.python import PythonOperator
from airflow.sdk import DAG, chain

with DAG("empty") as dag:
    chain(*(PythonOperator(task_id=f"s.m{number}", python_callable=lambda: None) for number in range(6)))
