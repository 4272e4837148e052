from bollhav.model import define

products = define(
    "raw.products",
    file="products.csv",
    columns={"sku": "text", "name": "text", "category": "text", "price": "numeric(8,2)"},
    refresh="@daily",
    description="The price list. It has no windows, so each load replaces the whole table.",
)
