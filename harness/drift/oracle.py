"""What a fresh build, in order and from the same inputs, would give. It uses nothing of bollhav."""

from collections import Counter
from datetime import datetime

from harness.drift.clock import ALL_TIME, Span
from harness.drift.project import ADDED_BY_AN_EDIT, HIDDEN_PRODUCT, SMALL_ORDER, Edit, Feed, Kind, Project, Spec, Write
from harness.drift.source import Row, SourceSystem
from harness.drift.versions import dated_versions, mirrored_versions, versions_seen

Tables = dict[str, list[Row]]


def due_windows(spec: Spec, now: datetime) -> list[Span]:
    """Returns the windows of a table that are complete, and whose input is. A whole table has one."""
    if spec.grid is None:
        return [ALL_TIME]
    return spec.grid.windows(spec.begin, _can_load_until(spec, now))


def _can_load_until(spec: Spec, now: datetime) -> datetime:
    if spec.input is None or spec.contract == "EXISTS" or spec.input.table.grid is None:
        return now
    source = spec.input.table
    # With no contract, a window that ends before its input begins has nothing to wait for.
    source_until = max(source.begin, source.grid.floor(_can_load_until(source, now)))
    return min(now, source_until)


def bag(rows: list[Row]) -> Counter:
    """Returns rows in a form that compares them in any order, and counts repeats."""
    return Counter(tuple(row.items()) for row in rows)


def totals(rows: list[Row]) -> Row:
    return {"n": len(rows), "amount": sum(row["amount"] for row in rows)}


def extracted(spec: Spec, window: Span, feed: list[Row]) -> list[Row]:
    """Returns what an extract or a dimension takes from the rows of its feed."""
    rows = _within(feed, spec.cut_by, window)
    if spec.kind is Kind.AS_OF:
        known = _latest([row for row in rows if row["updated_at"] < window.until])
        rows = [row for row in known if row["amount"] > SMALL_ORDER]
    elif spec.feed is Feed.ORDER_LOG and spec.write is not Write.HISTORY:
        rows = _latest(rows)
    return _raised(spec, [_only(spec.columns, row) for row in _filtered(spec, rows)])


def _latest(rows: list[Row]) -> list[Row]:
    return list({row["id"]: row for row in sorted(rows, key=lambda row: row["updated_at"])}.values())


def _filtered(spec: Spec, rows: list[Row]) -> list[Row]:
    return [row for row in rows if Edit.FILTER not in spec.edits or row["product"] % 2 == 0]


def _raised(spec: Spec, rows: list[Row]) -> list[Row]:
    added = ADDED_BY_AN_EDIT if Edit.VALUE in spec.edits else 0
    return [{**row, "amount": row["amount"] + added} for row in rows]


def _within(rows: list[Row], column: str | None, window: Span) -> list[Row]:
    return [row for row in rows if column is None or (row[column] and window.holds(row[column]))]


def _only(columns: list[str], row: Row) -> Row:
    return {column: row[column] for column in columns}


class FreshBuild:
    """Builds every table from nothing.

    Two things depend on when a window ran. A snapshot's rows are given, as they were when they landed. And where the
    source changed with no trace, an extract's window may hold any version from `oldest_allowed(spec, window)` on: the
    build takes the one that is in `found`, and everything downstream must agree with that.
    """

    def __init__(self, source: SourceSystem, oldest_allowed, snapshots: Tables, found: Tables) -> None:
        self.source, self.oldest_allowed, self.snapshots, self.found = source, oldest_allowed, snapshots, found
        self.tables: Tables = {}

    def build(self, project: Project) -> Tables:
        for spec in project:
            self.tables[spec.name] = self.view(spec) if spec.kind is Kind.VIEW else self.table(spec)
        return self.tables

    def view(self, spec: Spec) -> list[Row]:
        rows = _filtered(spec, self.tables[spec.input.name])
        return _raised(spec, [row for row in rows if row.get("product") != HIDDEN_PRODUCT and not row.get("valid_to")])

    def mirror(self, spec: Spec) -> list[Row]:
        present = self.source.rows(spec.feed)
        if spec.write is Write.HISTORY:
            return mirrored_versions(self.found[spec.name], present, self.source.rows_ever(spec.feed))
        return present

    def table(self, spec: Spec) -> list[Row]:
        windows = due_windows(spec, self.source.now)
        if spec.kind is Kind.MIRROR:
            return self.mirror(spec)
        if spec.kind is Kind.AS_OF:
            return versions_seen((window.until, self.extract(spec, window)) for window in windows)
        table: list[Row] = []
        for window in windows:
            rows = self.window(spec, window, table)
            if spec.write is Write.UPSERT:
                keys = {row[spec.key] for row in rows}
                table = [row for row in table if row[spec.key] not in keys]
            table += rows
        return dated_versions(table) if spec.write is Write.HISTORY else table

    def window(self, spec: Spec, window: Span, so_far: list[Row]) -> list[Row]:
        if spec.feed:
            return self.extract(spec, window)
        rows = _filtered(spec, _within(self.tables[spec.input.name], spec.cut_by, window))
        return _raised(spec, self.derived(spec, window, rows, so_far))

    def derived(self, spec: Spec, window: Span, rows: list[Row], so_far: list[Row]) -> list[Row]:
        match spec.kind:
            case Kind.RUNNING:
                return [{**_only(spec.columns, row), "amount": self.sum_up_to(spec, row)} for row in rows]
            case Kind.COPY:
                return [_only(spec.columns, row) for row in self.joined(spec, rows)]
            case Kind.SUMMARY:
                return [totals(rows)]
            case Kind.TOTALS:
                return [{"starts_at": window.since, **totals(rows)}]
            case Kind.BALANCE:
                balance = {"starts_at": window.since, **totals(rows)}
                if so_far:
                    balance["amount"] += so_far[-1]["amount"]
                return [balance]
        # A snapshot's window that was never seen to land is due all the same, whatever it would have held.
        landed = _within(self.snapshots[spec.name], "starts_at", window)
        return landed or [{"starts_at": window.since, **totals(rows)}]

    def sum_up_to(self, spec: Spec, row: Row) -> int:
        alike = [it for it in self.tables[spec.input.name] if it["product"] == row["product"]]
        return sum(it["amount"] for it in alike if it[spec.cut_by] <= row[spec.cut_by])

    def joined(self, spec: Spec, rows: list[Row]) -> list[Row]:
        if spec.dimension is None:
            return rows
        prices = {row["product"]: row["amount"] for row in self.tables[spec.dimension.name]}
        return [{**row, "amount": row["amount"] * prices[row["product"]]} for row in rows if row["product"] in prices]

    def extract(self, spec: Spec, window: Span) -> list[Row]:
        # An order's every change moves its `updated_at`, so only the other feeds change with no trace.
        if spec.feed in (Feed.EVENTS, Feed.PRODUCTS):
            found = bag(_within(self.found[spec.name], spec.cut_by, window))
            for version in range(self.oldest_allowed(spec, window), self.source.version):
                rows = extracted(spec, window, self.source.rows(spec.feed, version))
                if bag(rows) == found:
                    return rows
        return extracted(spec, window, self.source.rows(spec.feed))
