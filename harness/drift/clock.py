"""The simulator's own arithmetic of windows. Every instant is a whole hour in UTC."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

HOUR = timedelta(hours=1)

# Finest first. Each of the last two has only ticks that daily has, but neither has all of the other's.
CRONS = {
    "6-hourly": "0 */6 * * *",
    "12-hourly": "0 */12 * * *",
    "daily": "@daily",
    "2-daily": "0 0 */2 * *",
    "weekly": "@weekly",
}


class Span(NamedTuple):
    """The half-open stretch of time from `since` to `until`."""

    since: datetime
    until: datetime

    def holds(self, moment: datetime) -> bool:
        return self.since <= moment < self.until

    def overlaps(self, other: "Span") -> bool:
        return self.since < other.until and other.since < self.until


ALL_TIME = Span(datetime(2000, 1, 1, tzinfo=UTC), datetime(2100, 1, 1, tzinfo=UTC))


@dataclass(frozen=True)
class Grid:
    """A grain in a zone. It finds its ticks by reading the wall clock hour by hour."""

    grain: str
    zone: str = "UTC"

    def ticks_at(self, moment: datetime) -> bool:
        local = moment.astimezone(ZoneInfo(self.zone))
        match self.grain:
            case "6-hourly":
                return local.hour % 6 == 0
            case "12-hourly":
                return local.hour % 12 == 0
            case "daily":
                return local.hour == 0
            case "2-daily":
                return local.hour == 0 and local.day % 2 == 1
            case "weekly":
                return local.hour == 0 and local.isoweekday() == 7
        raise ValueError(f"unknown grain {self.grain!r}")

    def floor(self, moment: datetime) -> datetime:
        while not self.ticks_at(moment):
            moment -= HOUR
        return moment

    def ceil(self, moment: datetime) -> datetime:
        while not self.ticks_at(moment):
            moment += HOUR
        return moment

    def windows(self, begin: datetime, until: datetime) -> list[Span]:
        """Returns the windows from the tick `begin` that are complete at `until`."""
        windows = []
        while (end := self.ceil(begin + HOUR)) <= until:
            windows.append(Span(begin, end))
            begin = end
        return windows

    def has_every_tick_of(self, other: "Grid") -> bool:
        if self == other:
            return True
        if self.zone != other.zone or self.grain in ("2-daily", "weekly"):
            return False
        grains = list(CRONS)
        return grains.index(self.grain) < grains.index(other.grain)
