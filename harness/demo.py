"""`make demo`: the example warehouse through both DAG forms, with Airflow's `dag.test()` and a throwaway Postgres."""

import logging
import runpy
import sys
import tempfile
from contextlib import redirect_stdout
from datetime import timedelta
from pathlib import Path
from typing import Any

import psycopg
from rich.console import Console
from rich.table import Table

from harness import airflow_home
from harness.postgres import ThrowawayPostgres

TABLES = ("raw.products", "raw.orders", "clean.sales", "clean.customers", "marts.daily_sales", "marts.category_totals")

console = Console(file=sys.stdout, highlight=False, markup=False)


def main() -> None:
    with ThrowawayPostgres() as postgres, tempfile.TemporaryDirectory(prefix="bollhav-demo-") as home:
        dsns = {name: postgres.create_database(name) for name in ("warehouse", "live_warehouse")}
        quiet = {"AIRFLOW__LOGGING__LOGGING_LEVEL": "ERROR"}
        airflow_home.adopt(airflow_home.settings(Path(home), airflow_home.EXAMPLES, dsns) | quiet)
        console.print(f"Postgres is on 127.0.0.1:{postgres.port}. Setting up Airflow ...")
        airflow_home.run_cli("db", "migrate")

        console.print("\nThe stateless DAG: a task for each model, a run for each day", style="bold")
        stateless = _load("stateless_dag.py")
        for number in range((stateless.timetable.end_date - stateless.start_date).days):
            day = stateless.start_date + timedelta(days=number)
            _run(stateless, f"{day:%Y-%m-%d}", logical_date=day + timedelta(days=1))

        console.print("\nThe timer DAG, into another database: workers load what is owed", style="bold")
        timer = _load("timer_dag.py")
        counts = {"stateless": _counts(dsns["warehouse"])}
        for tick in ("first tick", "second tick"):
            _run(timer, tick)
            counts[f"timer, {tick}"] = _counts(dsns["live_warehouse"])

        _show("Rows", ["", *counts], list(zip(TABLES, *counts.values(), strict=True)))
        totals = _query(dsns["live_warehouse"], "SELECT * FROM marts.category_totals ORDER BY revenue DESC")
        _show("marts.category_totals", ["category", "orders", "revenue"], totals)
        if len(set(counts.values())) > 1:
            raise SystemExit("The row counts differ, and they should not.")
        console.print("\nBoth forms agree, and the second tick loaded nothing.\n`make ui` shows them in Airflow.")


def _load(file: str) -> Any:
    return runpy.run_path(str(airflow_home.EXAMPLES / file))["dag"]


def _run(dag: Any, label: str, **arguments: Any) -> None:
    with redirect_stdout(sys.stderr):
        run = dag.test(**arguments)
    if run.state != "success":
        raise SystemExit(f"{dag.dag_id} ended as {run.state}")
    reports = [report for ti in run.get_task_instances() if (report := ti.xcom_pull(task_ids=ti.task_id))]
    windows, rows = (sum(report[total] for report in reports) for total in ("applied", "rows"))
    console.print(f"  {label}: {windows} windows loaded, {rows:,} rows")


def _counts(dsn: str) -> tuple[int, ...]:
    return tuple(_query(dsn, f"SELECT count(*) FROM {table}")[0][0] for table in TABLES)


def _query(dsn: str, sql: str) -> list[tuple[Any, ...]]:
    with psycopg.connect(dsn) as conn:
        return conn.execute(sql).fetchall()


def _show(title: str, header: list[str], rows: list[tuple[Any, ...]]) -> None:
    table = Table(*header, title=f"\n{title}", title_justify="left", title_style="bold")
    for column in table.columns[1:]:
        column.justify = "right"
    for name, *numbers in rows:
        table.add_row(name, *(f"{number:,}" for number in numbers))
    console.print(table)


if __name__ == "__main__":
    main()
    # At exit Airflow closes its async connections without an event loop, and logs a traceback for it.
    logging.disable(logging.ERROR)
