"""A project as plain data. `definitions.py` makes models of it, and `oracle.py` works out what they must hold."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from enum import Enum

from harness.drift.clock import Grid


class Feed(Enum):
    """A table of the source system."""

    EVENTS = "events"  # `updated_at` is when the event arrived; a correction does not move it
    ORDERS = "orders"  # the current version of each order
    ORDER_LOG = "order_log"  # every version of each order
    PRODUCTS = "products"  # it only gains rows


class Kind(Enum):
    """What a model computes."""

    EXTRACT = "a feed's rows in the window"
    DIMENSION = "all products, refreshed on a schedule"
    COPY = "the input's rows in the window, perhaps joined to the dimension"
    TOTALS = "the count and sum of the input's rows in the window"
    BALANCE = "the totals, with the sum added to that of its own previous window"
    SNAPSHOT = "the count and sum of all that the input holds just now, stamped with the window"
    SUMMARY = "the count and sum of the whole input, with no windows"
    VIEW = "the input's rows, but for those of one product"


class Write(Enum):
    APPEND = "APPEND with no partition_on"
    APPEND_PARTITIONED = "APPEND with partition_on"
    UPSERT = "UPSERT_NO_DELETE"
    RECREATE = "RECREATE_PARTITION"
    TRUNCATE = "batched truncate_table"
    REBUILD = "the whole table"


HIDDEN_PRODUCT = 2  # the one that views leave out


@dataclass(frozen=True, kw_only=True)
class Spec:
    """One model."""

    name: str
    kind: Kind
    feed: Feed | None = None
    input: Spec | None = None
    contract: str | None = None  # the name of its UpstreamContract on `input`
    cut_by: str | None = None  # the column of its feed or input that it compares with the window
    dimension: Spec | None = None
    dimension_contract: str | None = None
    write: Write | None = None  # None for a view
    grid: Grid | None = None
    begin: datetime | None = None
    lookback: int = 0
    refresh: Grid | None = None
    drops_updated_at: bool = False  # it cuts by that column, but its table does not have it
    python: bool = False
    stateful: bool = True

    @property
    def columns(self) -> list[str]:
        match self.kind:
            case Kind.VIEW:
                return self.input.columns
            case Kind.DIMENSION:
                return ["product", "amount"]
            case Kind.SUMMARY:
                return ["n", "amount"]
            case Kind.TOTALS | Kind.BALANCE | Kind.SNAPSHOT:
                return ["starts_at", "n", "amount"]
        if self.cut_by == "updated_at" and not self.drops_updated_at:
            return ["id", "placed_at", "updated_at", "product", "amount"]
        return ["id", "placed_at", "product", "amount"]

    @property
    def key(self) -> str:
        """The column on which it merges, if it upserts."""
        return self.columns[0]

    @property
    def window_column(self) -> str | None:
        """The column that says which of its windows wrote a row."""
        if "starts_at" in self.columns:
            return "starts_at"
        return self.table.cut_by

    @property
    def table(self) -> Spec:
        """The model itself, or for a view the table behind it."""
        if self.kind is Kind.VIEW:
            return self.input.table
        return self

    @property
    def ancestors(self) -> list[Spec]:
        """All that it reads, however indirectly."""
        found = []
        for parent in (self.input, self.dimension):
            if parent:
                found += [*parent.ancestors, parent]
        return found


Project = tuple[Spec, ...]  # producers first
