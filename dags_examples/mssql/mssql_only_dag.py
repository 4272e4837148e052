"""SQL Server and nothing else. The ledger in the target keeps a retried or cleared task from appending a day twice."""

from datetime import UTC, datetime
from pathlib import Path

from airflow_provider_bollhav import BollhavDagFactory

warehouse = BollhavDagFactory(
    folder=Path(__file__).parent / "models",
    target_conn_id="mssql_warehouse",
    operator_args={"retries": 2},
)

# `end_date` only keeps the example short.
dag = warehouse.stateless(
    "bikes_mssql_only", tags="[all & not:reports]", schedule="@daily", end_date=datetime(2026, 3, 5, tzinfo=UTC)
)
