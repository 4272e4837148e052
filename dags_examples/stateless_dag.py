"""A task for each model. Airflow's runs remember what is loaded, so this form needs no state database."""

from datetime import UTC, datetime
from pathlib import Path

from airflow_provider_bollhav import BollhavDagFactory

warehouse = BollhavDagFactory(
    folder=Path(__file__).parent / "models",
    target_conn_id="warehouse",
    operator_args={"retries": 2},
    group_by_schema=True,
)

# It starts where the models' contracts begin, and catches up from there. `end_date` only keeps the example short.
dag = warehouse.stateless("shop_stateless", schedule="@daily", end_date=datetime(2026, 3, 5, tzinfo=UTC))
