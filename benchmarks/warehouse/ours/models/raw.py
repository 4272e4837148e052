import os

import requests

from bollhav.model import define, mirror

erp = {"dsn_env_var": "ERP_DSN", "schema": "raw", "changed_at": "updated_at"}
tables = [mirror(f"erp.{it}", **erp) for it in ("stores", "suppliers", "products", "orders", "order_lines")]
customers = mirror("erp.customers", history=True, **erp)


def read_rates(run, window):
    return requests.get(f"{os.environ['API_URL']}/rates?since={window.since:%F}&until={window.until:%F}").json()


daily = {"chunk": "@daily", "partition_on": "day"}
rates = define("raw.rates", read=read_rates, columns={"day": "date", "currency": "text", "rate": "numeric"}, **daily)
visits = define("raw.visits", file="../drop/{since}.csv", columns={"day": "date", "store": "int", "n": "int"}, **daily)
