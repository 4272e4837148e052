"""A chain of garden centres: its ERP database, an API of exchange rates, and a file of visitors for each day."""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import parse_qs, urlsplit

import psycopg

FIRST_DAY = date(2026, 3, 1)
CURRENCIES = ("SEK", "NOK", "DKK")
SEGMENTS = ("retail", "trade", "club")
_COLUMNS = {
    "stores": "name text",
    "suppliers": "name text",
    "products": "supplier_id int",
    "customers": "segment text",
    "orders": "day date, store_id int, customer_id int, currency text, status text",
    "order_lines": "order_id int, product_id int, quantity int, price numeric(8,2)",
}

Rows = list[tuple[Any, ...]]


class Business:
    """Keeps all its facts in Python, so that the right marts can be worked out with no database."""

    def __init__(self) -> None:
        self.today = FIRST_DAY
        self.tables: dict[str, dict[int, dict[str, Any]]] = {name: {} for name in _COLUMNS}
        self.rates: dict[tuple[date, str], Decimal] = {}
        self.visits: dict[tuple[date, int], int] = {}
        self._ever_in: defaultdict[str, set[int]] = defaultdict(set)
        self._dice = random.Random(17)
        for number in range(1, 6):
            self._add("stores", name=f"store {number}")
            self._add("suppliers", name=f"supplier {number}")
        for _ in range(40):
            self._add("products", supplier_id=self._any("suppliers"))
        for _ in range(200):
            self._add("customers", segment=self._dice.choice(SEGMENTS))

    @property
    def now(self) -> datetime:
        """One o'clock on the morning after the last day of trade."""
        return datetime(self.today.year, self.today.month, self.today.day, 1, tzinfo=UTC)

    def trade(self, days: int) -> None:
        dice = self._dice
        for _ in range(days):
            self.rates |= {(self.today, it): Decimal(dice.randrange(800, 1400)) / 10_000 for it in CURRENCIES}
            self.visits |= {(self.today, store): dice.randrange(100, 900) for store in self.tables["stores"]}
            for _ in range(100):
                who = {"store_id": self._any("stores"), "customer_id": self._any("customers")}
                order = self._add("orders", day=self.today, **who, currency=dice.choice(CURRENCIES), status="paid")
                for _ in range(dice.randint(1, 4)):
                    what = {"product_id": self._any("products"), "quantity": dice.randint(1, 5)}
                    self._add("order_lines", order_id=order, **what, price=Decimal(dice.randrange(500, 90_000)) / 100)
            self.today += timedelta(days=1)

    def correct_the_past(self) -> None:
        """Updates rows in every table of the ERP, and deletes some orders, lines and customers."""
        self._update("stores", name="the renamed store")
        self._update("suppliers", name="the renamed supplier")
        for _ in range(10):
            self._update("products", supplier_id=self._any("suppliers"))
            self._update("customers", segment=self._dice.choice(SEGMENTS))
            self._update("orders", status="cancelled")
            self._update("orders", day=FIRST_DAY)
            self._update("order_lines", quantity=9)
            for table in ("orders", "order_lines", "customers"):
                del self.tables[table][self._any(table)]

    def publish(self, erp_dsn: str, drops: list[Path]) -> None:
        """Makes the ERP's database and the folders of files show the present."""
        with psycopg.connect(erp_dsn) as conn:
            conn.execute("DROP SCHEMA IF EXISTS erp CASCADE; CREATE SCHEMA erp")
            for table, columns in _COLUMNS.items():
                conn.execute(f"CREATE TABLE erp.{table} (id int PRIMARY KEY, {columns}, updated_at timestamptz)")
                with conn.cursor().copy(f"COPY erp.{table} FROM STDIN") as copy:
                    for key, row in self.tables[table].items():
                        copy.write_row((key, *row.values()))
        for key, customer in self.tables["customers"].items():
            self._ever_in[customer["segment"]].add(key)
        for drop in drops:
            drop.mkdir(exist_ok=True)
            for day in sorted({day for day, _ in self.visits}):
                if not (file := drop / f"{day}.csv").exists():
                    lines = [f"{day},{store},{self.visits[day, store]}\n" for store in self.tables["stores"]]
                    file.write_text("".join(["day,store,n\n", *lines]))

    @contextmanager
    def api(self) -> Iterator[str]:
        """Serves `/rates?since=&until=` on 127.0.0.1, and yields the address."""
        rates = self.rates

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                asked = parse_qs(urlsplit(self.path).query)
                since, until = asked["since"][0], asked.get("until", ["9999"])[0]
                rows = [{"day": str(day), "currency": it, "rate": str(rate)} for (day, it), rate in rates.items()]
                self.send_response(200)
                self.end_headers()
                self.wfile.write(json.dumps([row for row in rows if since <= row["day"] < until]).encode())

            def log_message(self, *_: Any) -> None:
                pass

        with HTTPServer(("127.0.0.1", 0), Handler) as server:
            Thread(target=server.serve_forever).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()

    def marts(self) -> dict[str, Rows]:
        """Returns the rows that each mart must have."""
        tables = self.tables
        by_store_day: defaultdict[tuple[date, int], Decimal] = defaultdict(Decimal)
        by_supplier: defaultdict[str, list[Decimal]] = defaultdict(list)
        for line in tables["order_lines"].values():
            order = tables["orders"].get(line["order_id"])
            if order and order["status"] == "paid":
                exact = line["quantity"] * line["price"] * self.rates[order["day"], order["currency"]]
                euros = exact.quantize(Decimal("0.01"), ROUND_HALF_UP)
                by_store_day[order["day"], order["store_id"]] += euros
                supplier = tables["suppliers"][tables["products"][line["product_id"]]["supplier_id"]]
                by_supplier[supplier["name"]].append(euros)
        now_in = Counter(customer["segment"] for customer in tables["customers"].values())
        return {
            "store_days": [
                (day, tables["stores"][store]["name"], visitors, by_store_day[day, store])
                for (day, store), visitors in self.visits.items()
            ],
            "supplier_totals": [(name, len(euros), sum(euros)) for name, euros in by_supplier.items()],
            "segments": [(segment, len(ever), now_in[segment]) for segment, ever in self._ever_in.items()],
        }

    def _any(self, table: str) -> int:
        return self._dice.choice(list(self.tables[table]))

    def _add(self, table: str, **values: Any) -> int:
        key = max(self.tables[table], default=0) + 1
        self.tables[table][key] = {**values, "updated_at": self.now + timedelta(hours=11)}
        return key

    def _update(self, table: str, **values: Any) -> None:
        self.tables[table][self._any(table)].update(values, updated_at=self.now + timedelta(hours=11))
