"""Data in SQL Server and state in Postgres. One model also reads from SQL Server and writes to Postgres."""

from pathlib import Path

from airflow_provider_bollhav import BollhavDagFactory

warehouse = BollhavDagFactory(
    folder=Path(__file__).parent / "models",
    target_conn_id="mssql_live_warehouse",
    state_conn_id="live_warehouse",
    conn_ids={"REPORTS_DSN": "live_warehouse"},
)

dag = warehouse.timer("bikes_hybrid", schedule="*/5 * * * *", workers=2)
