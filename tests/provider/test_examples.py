"""The example warehouse, against figures that are worked out here in plain Python."""

import csv
import runpy
import shutil
import subprocess
import sys
from collections import Counter
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from harness.airflow_home import EXAMPLES

DAYS = [datetime(2026, 3, number, tzinfo=UTC) for number in (2, 3, 4, 5)]


@pytest.fixture(scope="module")
def orders():
    return runpy.run_path(str(EXAMPLES / "shop.py"))["fetch_orders"](DAYS[0], DAYS[-1])


@pytest.mark.parametrize(("file", "dates"), [("stateless_dag.py", DAYS[1:]), ("timer_dag.py", [None, None])])
def test_each_form_loads_the_right_rows(project, run, dw, orders, monkeypatch, file, dates):
    for name in ("WAREHOUSE", "LIVE_WAREHOUSE"):
        monkeypatch.setenv(f"AIRFLOW_CONN_{name}", dw.dsn)
    shutil.copytree(EXAMPLES / "models", project.home / "models")
    shutil.copy(EXAMPLES / "shop.py", project.home)
    shutil.copy(EXAMPLES / file, project.file)
    for date in dates:
        run(date)

    with (EXAMPLES / "models/raw/products.csv").open() as price_list:
        products = {row["sku"]: row for row in csv.DictReader(price_list)}
    revenue, totals, bought, last_seen = Counter(), Counter(), Counter(), {}
    for order in (order for order in orders if order["status"] == "paid"):
        product, email = products[order["sku"]], order["email"].strip().lower()
        amount = order["quantity"] * Decimal(product["price"])
        revenue[order["placed_at"].date(), product["category"]] += amount
        totals[product["category"]] += amount
        bought[email] += 1
        last_seen[email] = order["placed_at"]

    assert dw.sql("SELECT * FROM raw.orders ORDER BY order_id") == [tuple(order.values()) for order in orders]
    assert sorted(dw.sql("SELECT day, category, revenue FROM marts.daily_sales")) == sorted(
        (*key, amount) for key, amount in revenue.items()
    )
    assert dict(dw.sql("SELECT category, revenue FROM marts.category_totals")) == totals
    assert sorted(dw.sql("SELECT * FROM clean.customers")) == sorted((it, bought[it], last_seen[it]) for it in bought)


def test_the_demo_shows_that_a_second_tick_loads_nothing(orders):
    done = subprocess.run([sys.executable, "-m", "harness.demo"], cwd=EXAMPLES.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "second tick: 0 units loaded" in done.stdout
    assert done.stdout.count(f"{len(orders):,}") == 3
