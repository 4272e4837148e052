"""Two ways for another team's DAG to follow the warehouse. Neither needs the models' code."""

from airflow.sdk import DAG, task

from airflow_provider_bollhav import BollhavStateSensor, model_asset

with DAG("shop_report_on_load", schedule=[model_asset("shop.marts.daily_sales")], tags={"bollhav"}):

    @task
    def report_new_days(triggering_asset_events):
        for events in triggering_asset_events.values():
            for event in events:
                print(f"{event.extra['rows']} rows for {event.extra['windows']}")

    report_new_days()


with DAG("shop_report_daily", schedule="@daily", tags={"bollhav"}):
    # The example's shop has closed, so this waits for all of its days. With no contract it would wait for yesterday.
    sales_are_loaded = BollhavStateSensor(
        task_id="sales_are_loaded",
        model="marts.daily_sales",
        contract="whole",
        state_conn_id="live_warehouse",
        deferrable=True,
    )

    @task
    def report():
        print("the sales are complete")

    sales_are_loaded >> report()
