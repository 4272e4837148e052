from shop import DATA_TEAM

from bollhav.model import Materialization, Model, Source, State, Target, UpstreamContract

category_totals = Model(
    Target("category_totals", schema="marts", catalog="shop"),
    materialization=Materialization.VIEW,
    query_builder="""
        SELECT category, sum(orders) AS orders, sum(revenue) AS revenue
        FROM {{ ref('marts.daily_sales') }}
        GROUP BY category
    """,
    upstream=[Source("marts.daily_sales", contract=UpstreamContract.EXISTS)],
    state=State(),
    description="All-time revenue by category, as a view.",
    people=DATA_TEAM,
)
