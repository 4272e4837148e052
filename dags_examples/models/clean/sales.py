from shop import DATA_TEAM, OPENING_DAYS

from bollhav.model import Batch, Model, Source, State, Target, TimeChunking, UpstreamContract, WriteMode
from bollhav.postgres import PostgresColumn, PostgresType

sales = Model(
    Target(
        "sales",
        schema="clean",
        catalog="shop",
        write_mode=WriteMode.RECREATE_PARTITION,
        columns=[
            PostgresColumn("order_id", data_type=PostgresType.BIGINT, primary_key=True),
            PostgresColumn("placed_at", data_type=PostgresType.TIMESTAMPTZ, partition_on=True),
            PostgresColumn("email", sensitive=True),
            PostgresColumn("category"),
            PostgresColumn("amount", data_type=PostgresType.NUMERIC, precision=10, scale=2),
        ],
    ),
    OPENING_DAYS,
    Batch(TimeChunking("@hourly")),
    query_builder="""
        SELECT order_id, placed_at, lower(trim(email)) AS email, category, quantity * price AS amount
        FROM {{ ref('raw.orders') }} JOIN {{ ref('raw.products') }} USING (sku)
        WHERE status = 'paid' AND placed_at >= {{ since }} AND placed_at < {{ until }}
    """,
    upstream=[
        Source("raw.orders", contract=UpstreamContract.EXACT),
        Source("raw.products", contract=UpstreamContract.WHOLE),
    ],
    state=State(),
    description="Paid orders with their prices. The query runs inside the database.",
    people=DATA_TEAM,
)
