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
    CARTS = "carts"  # rows change and go, and some are committed hours after their `updated_at`


class Kind(Enum):
    """What a model computes."""

    EXTRACT = "a feed's rows in the window"
    DIMENSION = "all products, refreshed on a schedule"
    MIRROR = "a copy of the carts, by `updated_at` or by whole snapshots"
    AS_OF = "the orders that were not small at the window's end, as a snapshot for HISTORY"
    RUNNING = "the input's rows in the window, each with the sum so far of its product"
    COPY = "the input's rows in the window, perhaps joined to the dimension"
    TOTALS = "the count and sum of the input's rows in the window"
    BALANCE = "the totals, with the sum added to that of its own previous window"
    SNAPSHOT = "the count and sum of all that the input holds just now, stamped with the window"
    SUMMARY = "the count and sum of the whole input, with no windows"
    VIEW = "the input's rows, but for those of one product and for past versions"


class Write(Enum):
    APPEND = "APPEND with no partition_on"
    APPEND_PARTITIONED = "APPEND with partition_on"
    UPSERT = "UPSERT_NO_DELETE"
    RECREATE = "RECREATE_PARTITION"
    TRUNCATE = "batched truncate_table"
    REBUILD = "the whole table"
    HISTORY = "HISTORY"


class Running(Enum):
    """How a query reaches the rows of earlier windows."""

    OVER_ALL = "a window function over the whole input"
    OVER_EARLIER = "a window function over the rows before `until`"
    SELF_JOIN = "a join of the input with itself"


class Edit(Enum):
    VALUE = "a number is added to each amount"
    FILTER = "the odd products are left out"
    TYPE = "the ids and amounts become decimals"
    COLUMN_NAME = "`amount` gets another name"
    MODEL_NAME = "the model gets another name"


HIDDEN_PRODUCT = 2  # the one that views leave out
SMALL_ORDER = 300
ADDED_BY_AN_EDIT = 1000
RENAMED_AMOUNT = "worth"


@dataclass(frozen=True, kw_only=True)
class Spec:
    """One model. The simulator knows it and its columns by their first names, whatever an edit calls them."""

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
    running: Running | None = None
    from_files: bool = False  # it loads a file for each window
    other_connection: bool = False  # a mirror reads its source on a connection of its own
    short_form: bool = False  # it is made with `define`, which finds its columns and inputs
    spells_out_input: bool = False  # its query has a plain `FROM schema.table`, and it has no Source for that
    selects_star: bool = False
    edits: frozenset[Edit] = frozenset()

    @property
    def table_name(self) -> str:
        return self.names[Edit.MODEL_NAME in self.edits]

    @property
    def names(self) -> tuple[str, str]:
        """What its table is called at first, and once it is renamed."""
        return self.name, f"{self.name}b"

    @property
    def amount_name(self) -> str:
        return RENAMED_AMOUNT if Edit.COLUMN_NAME in self.table.edits else "amount"

    @property
    def stored_columns(self) -> list[str]:
        return [*self.columns, "valid_from", "valid_to"] if self.write is Write.HISTORY else self.columns

    @property
    def columns(self) -> list[str]:
        match self.kind:
            case Kind.VIEW:
                return self.input.stored_columns
            case Kind.DIMENSION:
                return ["product", "amount"]
            case Kind.SUMMARY:
                return ["n", "amount"]
            case Kind.TOTALS | Kind.BALANCE | Kind.SNAPSHOT:
                return ["starts_at", "n", "amount"]
        if self.kind is Kind.MIRROR or (self.cut_by == "updated_at" and not self.drops_updated_at):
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
        return None if self.table.kind is Kind.MIRROR else self.table.cut_by

    @property
    def table(self) -> Spec:
        """The model itself, or for a view the table behind it."""
        if self.kind is Kind.VIEW:
            return self.input.table
        return self

    @property
    def follows_deletes(self) -> bool:
        """Whether, as an upsert, it is written with a key alone, and so loses the rows that its input has lost."""
        return self.short_form and self.input is not None and self.kind is not Kind.SNAPSHOT

    @property
    def ancestors(self) -> list[Spec]:
        """All that it reads, however indirectly."""
        found = []
        for parent in (self.input, self.dimension):
            if parent:
                found += [*parent.ancestors, parent]
        return found


Project = tuple[Spec, ...]  # producers first
