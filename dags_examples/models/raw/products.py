from shop import DATA_TEAM

from bollhav.model import Model, Source, SourceFile, State, Target, Temporality
from bollhav.postgres import PostgresColumn, PostgresType

products = Model(
    Target(
        "products",
        schema="raw",
        catalog="shop",
        columns=[
            PostgresColumn("sku", primary_key=True),
            PostgresColumn("name"),
            PostgresColumn("category"),
            PostgresColumn("price", data_type=PostgresType.NUMERIC, precision=8, scale=2),
        ],
    ),
    temporality=Temporality.TIMELESS,
    upstream=[Source("price list", SourceFile("products.csv"))],
    state=State(refresh="@daily"),
    description="The price list. It has no windows, so each load replaces the whole table.",
    people=DATA_TEAM,
)
