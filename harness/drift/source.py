"""The source system, in memory: what each feed holds, what it held before, and which models it fails."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from harness.drift.history import Outage, SourceRow
from harness.drift.project import Feed

Row = dict[str, Any]

FEED_COLUMNS = ("id", "placed_at", "updated_at", "product", "amount")


class SourceSystem:
    """Each time that the clock moves there is a new version of the source. No run sees the source between two."""

    def __init__(self, start: datetime) -> None:
        self.outages: list[Outage] = []
        self.times = [start]  # when each version began
        self._versions: list[dict[Feed, list[Row]]] = [{feed: [] for feed in Feed}]

    @property
    def now(self) -> datetime:
        return self.times[-1]

    @property
    def version(self) -> int:
        return len(self.times) - 1

    def first_version_at(self, moment: datetime) -> int:
        """Returns the oldest version that a run at `moment` or later can have read."""
        return next(version for version, time in enumerate(self.times) if time >= moment)

    def rows(self, feed: Feed, version: int = -1) -> list[Row]:
        return self._versions[version][feed]

    def rows_ever(self, feed: Feed) -> list[Row]:
        return [row for version in self._versions for row in version[feed]]

    def advance(self, until: datetime, written: tuple[SourceRow, ...]) -> None:
        feeds = dict(self._versions[-1])
        for source_row in written:
            row = asdict(source_row)
            feed, is_deleted = row.pop("feed"), row.pop("is_deleted")
            others = [old for old in feeds[feed] if old["id"] != row["id"]]
            feeds[feed] = others if is_deleted else [*others, row]
            if feed is Feed.ORDERS:
                feeds[Feed.ORDER_LOG] = [*feeds[Feed.ORDER_LOG], row]
        self.times.append(until)
        self._versions.append(feeds)

    def fails(self, model: str, since: datetime | None = None) -> bool:
        """Whether the model fails in the window that starts at `since`, or with None in any."""
        return any(it.model == model and (since is None or it.span.holds(since)) for it in self.outages)
