"""The web shop that the example warehouse loads from. Its API is simulated, so the examples need no network."""

import random
from datetime import UTC, datetime, timedelta

from bollhav.model import Contact, Contract, People

# A full `Model` does not read models/defaults.toml, so these two say the same for it.
OPENING_DAYS = Contract(begin=datetime(2026, 3, 2, tzinfo=UTC), end=datetime(2026, 3, 5, tzinfo=UTC))
DATA_TEAM = People(owners=[Contact("data-team")])


def fetch_orders(since: datetime, until: datetime) -> list[dict]:
    """The orders placed in `[since, until)`. Asking again gives the same answer."""
    orders = []
    for minute in range(int(since.timestamp()) // 60, int(until.timestamp()) // 60):
        dice = random.Random(minute)
        if dice.random() < 0.4:
            orders.append(
                {
                    "order_id": minute,
                    "placed_at": datetime.fromtimestamp(minute * 60, UTC) + timedelta(seconds=dice.randrange(60)),
                    "email": dice.choice(["customer{}@example.com", " Customer{}@Example.com"]).format(
                        dice.randrange(300)
                    ),
                    "sku": dice.choice(["BEAN-250", "BEAN-1000", "FILTER-100", "GRINDER", "KETTLE", "MUG"]),
                    "quantity": dice.randint(1, 3),
                    "status": "cancelled" if dice.random() < 0.05 else "paid",
                }
            )
    return orders
