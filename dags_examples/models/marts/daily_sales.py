from shop import DATA_TEAM, OPENING_DAYS

from bollhav.model import Batch, Model, Source, State, Target, TimeChunking, UpstreamContract, WriteMode
from bollhav.postgres import PostgresColumn, PostgresType

daily_sales = Model(
    Target(
        "daily_sales",
        schema="marts",
        catalog="shop",
        write_mode=WriteMode.RECREATE_PARTITION,
        columns=[
            PostgresColumn("day", data_type=PostgresType.DATE, partition_on=True),
            PostgresColumn("category"),
            PostgresColumn("orders", data_type=PostgresType.INTEGER),
            PostgresColumn("revenue", data_type=PostgresType.NUMERIC, precision=12, scale=2),
        ],
    ),
    OPENING_DAYS,
    Batch(TimeChunking("@daily")),
    query_builder="""
        SELECT (placed_at AT TIME ZONE 'UTC')::date AS day, category, count(*) AS orders, sum(amount) AS revenue
        FROM {{ ref('clean.sales') }}
        WHERE placed_at >= {{ since }} AND placed_at < {{ until }}
        GROUP BY 1, 2
    """,
    upstream=[Source("clean.sales", contract=UpstreamContract.ENCAPSULATE)],
    state=State(),
    description="Revenue by day and category. A day waits for all 24 of its hours.",
    people=DATA_TEAM,
)
