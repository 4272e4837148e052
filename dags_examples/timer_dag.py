"""Workers that load whatever state says is owed, every five minutes. A missed or failed window stays owed."""

from datetime import timedelta
from pathlib import Path

from airflow_provider_bollhav import BollhavDagFactory

warehouse = BollhavDagFactory(
    folder=Path(__file__).parent / "models",
    target_conn_id="live_warehouse",
    state_conn_id="live_warehouse",
)

dag = warehouse.timer("shop_timer", schedule="*/5 * * * *", workers=2, time_budget=timedelta(minutes=4))
