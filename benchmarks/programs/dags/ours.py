"""The stateless Airflow DAG."""

from pathlib import Path

from airflow_provider_bollhav import BollhavDagFactory

dag = BollhavDagFactory(Path(__file__).parent / "models", "warehouse").stateless(
    "ours", schedule="@daily", max_active_runs=1
)
