"""An Airflow DAG of operators and sensors on state: each sensor awaits the model before it."""

from pathlib import Path

from airflow.sdk import DAG, chain

from airflow_provider_bollhav import BollhavOperator, BollhavStateSensor

WHERE = {"folder": Path(__file__).parent / "models", "target_conn_id": "stateful", "state_conn_id": "stateful"}


def tasks():
    for number in range(3):
        yield BollhavOperator(task_id=f"run_{number}", tags=f"[m{number}]", **WHERE)
        yield BollhavStateSensor(
            task_id=f"wait_{number}", model=f"m{number}", state_conn_id="stateful", contract="whole"
        )


with DAG("stateful") as dag:
    chain(*tasks())
