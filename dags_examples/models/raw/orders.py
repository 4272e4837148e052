"""A model that is written out in full. The others are short forms of the same thing."""

from shop import DATA_TEAM, OPENING_DAYS, fetch_orders

from bollhav.model import Batch, Model, Source, SourceApi, State, Target, TimeChunking, WriteMode
from bollhav.postgres import PostgresColumn, PostgresType


def read(run, interval):
    """Returns, or yields, the window's rows: lists of dicts, or pandas, Polars or Arrow frames."""
    return fetch_orders(interval.since, interval.until)


orders = Model(
    Target(
        "orders",
        schema="raw",
        catalog="shop",
        write_mode=WriteMode.APPEND,
        columns=[
            PostgresColumn("order_id", data_type=PostgresType.BIGINT),
            PostgresColumn("placed_at", data_type=PostgresType.TIMESTAMPTZ, partition_on=True),
            PostgresColumn("email", sensitive=True),
            PostgresColumn("sku"),
            PostgresColumn("quantity", data_type=PostgresType.INTEGER),
            PostgresColumn("status"),
        ],
    ),
    OPENING_DAYS,
    Batch(TimeChunking("@hourly")),
    read=read,
    upstream=[Source("shop API", SourceApi())],
    state=State(),
    description="Orders as the shop reports them, appended hour by hour.",
    people=DATA_TEAM,
)
