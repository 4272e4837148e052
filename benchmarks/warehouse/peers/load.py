import os

import dlt
from dlt.sources.filesystem import filesystem, read_csv
from dlt.sources.helpers import requests
from dlt.sources.sql_database import sql_database

erp = sql_database(os.environ["ERP_DSN"], "erp")
erp.customers.apply_hints(primary_key=[], write_disposition={"disposition": "merge", "strategy": "scd2"})
for it in ("stores", "suppliers", "products", "orders", "order_lines"):
    erp.resources[it].apply_hints(write_disposition="replace")


@dlt.resource
def rates(day=dlt.sources.incremental("day", initial_value="2026-03-01")):
    yield requests.get(f"{os.environ['API_URL']}/rates?since={day.start_value}").json()


visits = filesystem("drop", file_glob="*.csv", incremental=dlt.sources.incremental("modification_date")) | read_csv()
pipeline = dlt.pipeline(destination=dlt.destinations.postgres(os.environ["TARGET_DSN"]), dataset_name="raw")
pipeline.run([erp, rates, visits.with_name("visits")])
