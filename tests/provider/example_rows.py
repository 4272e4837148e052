"""The rows of the example warehouse, worked out in plain Python."""

import csv
import runpy
from collections import Counter
from datetime import UTC, datetime
from decimal import Decimal

from harness.airflow_home import EXAMPLES

DAYS = [datetime(2026, 3, number, tzinfo=UTC) for number in (2, 3, 4, 5)]


def all_orders():
    return runpy.run_path(str(EXAMPLES / "shop.py"))["fetch_orders"](DAYS[0], DAYS[-1])


def assert_holds_the_examples_rows(dw):
    orders = all_orders()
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
