"""`make ui`: the examples in a real Airflow, until Ctrl-C. PORT chooses the port."""

import os
import signal
from contextlib import suppress

from harness.airflow_home import EXAMPLES
from harness.airflow_stack import AirflowStack
from harness.postgres import ThrowawayPostgres

DAGS = ("shop_report_on_load", "shop_report_daily", "shop_stateless", "shop_timer")


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print("Starting Postgres and Airflow ...", flush=True)
    with suppress(KeyboardInterrupt), ThrowawayPostgres() as postgres:
        dsns = {name: postgres.create_database(name) for name in ("warehouse", "live_warehouse")}
        lineage_page = {"AIRFLOW__BOLLHAV__STATE_CONN_ID": "live_warehouse"}
        with AirflowStack(postgres, EXAMPLES, dsns, env=lineage_page, port=int(os.environ.get("PORT", 0))) as airflow:
            for dag_id in DAGS:
                airflow.unpause(dag_id)
            print(f"Open {airflow.url} and log in as {airflow.user} with the password {airflow.password}")
            for name, dsn in dsns.items():
                print(f"{name}: {dsn}")
            print(f"Logs are in {airflow.home}. Ctrl-C stops everything and deletes it.", flush=True)
            airflow.wait_for(lambda: False, timeout=float("inf"))


if __name__ == "__main__":
    main()
