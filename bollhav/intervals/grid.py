"""A cron expression in a time zone, as the ticks that cut time into cells.

cronsim says which dates and wall times match. Turning those into instants happens here, block by block, so that
walking forwards and backwards always meets the same ticks and the cells tile time across every clock change.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache, lru_cache
from itertools import count, islice, pairwise, takewhile

from cronsim import CronSim, CronSimError

from bollhav.errors import DefinitionError
from bollhav.intervals.clock import clock_change_between
from bollhav.intervals.interval import TZInterval

MAX_WINDOWS = 1_000_000

_ALIASES = {
    "@minutely": "* * * * *",
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}
_EPOCH = datetime(1970, 1, 1)
_DAY = timedelta(days=1)
_BLOCK_DAYS = 8
_BLOCK_SECONDS = _BLOCK_DAYS * 86400


@dataclass(frozen=True, slots=True)
class Grid:
    """All methods take aware datetimes and return UTC ones."""

    cron: str
    tz: tzinfo = UTC

    def __post_init__(self) -> None:
        object.__setattr__(self, "cron", _five_fields(self.cron))

    def __str__(self) -> str:
        """The grid's identity in state: equal for every spelling of UTC and for an alias and its cron."""
        zone = str(getattr(self.tz, "key", None) or self.tz)
        return f"{self.cron} in {'UTC' if zone == 'Etc/UTC' else zone}"

    def floor(self, moment: datetime) -> datetime:
        """The last tick at or before `moment`."""
        return _instant(next(self._backwards(moment.timestamp())))

    def ceil(self, moment: datetime) -> datetime:
        """The first tick at or after `moment`."""
        return _instant(next(self._forwards(moment.timestamp())))

    def after(self, moment: datetime) -> datetime:
        """The first tick after `moment`."""
        return _instant(next(self._forwards(moment.timestamp() + 1e-3)))

    def latest(self, moment: datetime) -> TZInterval:
        """The last cell that is over at `moment`."""
        end = self.floor(moment)
        return TZInterval(self.back(end, 1), end)

    def back(self, moment: datetime, ticks: int) -> datetime:
        """The tick that is `ticks` before `moment`."""
        if ticks == 0:
            return moment.astimezone(UTC)
        return _instant(next(islice(self._backwards(moment.timestamp() - 1e-3), ticks - 1, None)))

    def widen(self, window: TZInterval) -> TZInterval:
        """The whole cells that `window` touches."""
        return TZInterval(self.floor(window.start), self.ceil(window.end))

    def is_cell(self, window: TZInterval) -> bool:
        return self.floor(window.end) == window.end and self.back(window.end, 1) == window.start

    def bounds(self, window: TZInterval) -> list[datetime]:
        """The window's start, every tick inside it, and its end."""
        start, end = window.start.timestamp(), window.end.timestamp()
        inside = (tick for tick in takewhile(lambda tick: tick < end, self._forwards(start)) if tick > start)
        ticks = list(islice(inside, MAX_WINDOWS))
        if len(ticks) == MAX_WINDOWS:
            raise DefinitionError(
                f"'{self}' cuts {window} into more than {MAX_WINDOWS:,} windows; "
                "begin later, use a coarser chunk, or backfill a part at a time"
            )
        return [window.start, *map(_instant, ticks), window.end]

    def cut(self, window: TZInterval) -> list[TZInterval]:
        """The window in cells. The first and last are partial where its bounds are not ticks."""
        return [TZInterval(*pair) for pair in pairwise(self.bounds(window))]

    def _forwards(self, at_or_after: float) -> Iterator[int]:
        for number in count(int(at_or_after // _BLOCK_SECONDS)):
            block = _block(self, number)
            yield from block[bisect_left(block, at_or_after) :]

    def _backwards(self, at_or_before: float) -> Iterator[int]:
        for number in count(int(at_or_before // _BLOCK_SECONDS), -1):
            block = _block(self, number)
            yield from reversed(block[: bisect_right(block, at_or_before)])


def _instant(tick: int) -> datetime:
    return datetime.fromtimestamp(tick, UTC)


@cache
def _five_fields(expression: str) -> str:
    fields = _ALIASES.get(str(expression).strip(), str(expression)).split()
    cron = " ".join(fields)
    try:
        if len(fields) != 5:
            raise CronSimError("it does not have five fields")
        next(CronSim(cron, _EPOCH))
    except (CronSimError, StopIteration) as error:
        raise DefinitionError(
            f"{expression!r} is not a cron expression ({str(error).lower() or 'it never fires'}); "
            f"use five fields or one of {', '.join(_ALIASES)}"
        ) from None
    return cron


@cache
def _seconds_of_day(cron: str) -> list[int]:
    minute, hour = cron.split()[:2]
    times = CronSim(f"{minute} {hour} * * *", _EPOCH - timedelta(seconds=1))
    return [int((time - _EPOCH).total_seconds()) for time in takewhile(lambda time: time < _EPOCH + _DAY, times)]


@lru_cache(maxsize=2048)
def _block(grid: Grid, number: int) -> list[int]:
    """The ticks in one fixed stretch of UTC, as sorted epoch seconds."""
    try:
        first = _EPOCH + (number * _BLOCK_DAYS - 1) * _DAY
        last = first + (_BLOCK_DAYS + 1) * _DAY
        dates = CronSim("0 0 " + grid.cron.split(maxsplit=2)[2], first - timedelta(seconds=1))
        ticks = {tick for day in takewhile(lambda day: day <= last, dates) for tick in _ticks_on(day, grid)}
    except OverflowError:
        raise DefinitionError(f"'{grid}' was asked for a window outside the years 2 to 9998") from None
    return sorted(tick for tick in ticks if tick // _BLOCK_SECONDS == number)


def _ticks_on(day: datetime, grid: Grid) -> Iterator[int]:
    def instants(second: int) -> tuple[int, int]:
        wall = (day + timedelta(seconds=second)).replace(tzinfo=grid.tz)
        return int(wall.timestamp()), int(wall.replace(fold=1).timestamp())

    seconds = _seconds_of_day(grid.cron)
    midnight = instants(0)[0]
    if instants(86400)[1] - midnight == 86400:
        yield from (midnight + second for second in seconds)
        return
    every_hour = len({second // 3600 for second in seconds}) == 24
    for first, second in map(instants, seconds):
        if first <= second:
            # A wall time that happens twice ticks twice only on a grid that ticks every hour.
            yield from (first, second) if every_hour else (first,)
        elif not every_hour:
            yield clock_change_between(second, first, grid.tz)  # a wall time that is skipped ticks at the jump
