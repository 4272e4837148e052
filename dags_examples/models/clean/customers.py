from shop import DATA_TEAM, OPENING_DAYS

from bollhav.model import Batch, Model, Source, State, Target, TimeChunking, UpstreamContract, WriteMode
from bollhav.postgres import PostgresColumn, PostgresType

customers = Model(
    Target(
        "customers",
        schema="clean",
        catalog="shop",
        write_mode=WriteMode.UPSERT_NO_DELETE,
        columns=[
            PostgresColumn("email", primary_key=True, sensitive=True),
            PostgresColumn("orders", data_type=PostgresType.INTEGER),
            PostgresColumn("last_order_at", data_type=PostgresType.TIMESTAMPTZ),
        ],
    ),
    OPENING_DAYS,
    Batch(TimeChunking("@daily")),
    query_builder="""
        SELECT email, count(*) AS orders, max(placed_at) AS last_order_at
        FROM {{ ref('clean.sales') }}
        WHERE placed_at < {{ until }}
        GROUP BY email
        HAVING max(placed_at) >= {{ since }}
    """,
    upstream=[
        # The totals reach back to the first sale, so a day needs every hour before it too.
        Source("clean.sales", contract=UpstreamContract.THROUGH),
        # Days run in order, so that an older total never overwrites a newer one.
        Source("clean.customers", contract=UpstreamContract.THROUGH),
    ],
    state=State(),
    description="One row for each customer, updated on the days when they order.",
    people=DATA_TEAM,
)
