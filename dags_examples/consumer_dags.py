"""Two ways for another team's DAG to follow the warehouse. Neither needs the models' code."""

from datetime import UTC, datetime

from airflow.sdk import DAG, task

from airflow_provider_bollhav import BollhavStateSensor, model_asset

with DAG("shop_report_on_load", schedule=[model_asset("shop.marts.daily_sales")], tags={"bollhav"}):

    @task
    def report_new_days(triggering_asset_events):
        for events in triggering_asset_events.values():
            for event in events:
                print(f"{event.extra['rows']} rows for {event.extra['windows']}")

    report_new_days()


with DAG(
    "shop_report_daily",
    schedule="@daily",
    start_date=datetime(2026, 3, 3, tzinfo=UTC),
    end_date=datetime(2026, 3, 5, tzinfo=UTC),
    catchup=True,
    tags={"bollhav"},
):
    yesterday_is_loaded = BollhavStateSensor(
        task_id="yesterday_is_loaded", model="marts.daily_sales", state_conn_id="live_warehouse", deferrable=True
    )

    @task
    def report_yesterday(ds):
        print(f"the sales before {ds} are complete")

    yesterday_is_loaded >> report_yesterday()
