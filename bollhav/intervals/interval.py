"""One half-open window of time."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from bollhav.errors import DefinitionError


def is_aware(moment: object) -> bool:
    return isinstance(moment, datetime) and moment.utcoffset() is not None


def usable_zone(tz: tzinfo) -> tzinfo:
    """The standard library's equal of a zone. A pytz zone would give wall times the offset of 1879."""
    if isinstance(tz, ZoneInfo):
        return tz
    if (offset := tz.utcoffset(None)) is not None:
        return timezone(offset)
    if not isinstance(name := getattr(tz, "zone", None), str):
        raise DefinitionError(f"the zone {tz!r} has no name to record; use zoneinfo.ZoneInfo('Area/City')")
    return ZoneInfo(name)


def _as_utc(moment: datetime) -> datetime:
    if type(moment) is datetime and moment.tzinfo is not None:
        return moment.astimezone(UTC)
    if not is_aware(moment):
        raise DefinitionError(f"a window's bounds are datetimes with a time zone, not {moment!r}")
    # By arithmetic, so that a pendulum or pandas value becomes a plain datetime.
    wall = datetime.combine(moment.date(), moment.time(), UTC)
    return wall - (moment.utcoffset() or timedelta())


@dataclass(frozen=True, slots=True, order=True)
class TZInterval:
    """A window of time, from `since` up to but not including `until`.

    Use `start`, `end` and `duration` for arithmetic. Python compares two datetimes of one zone by their wall clocks,
    which would make the repeated autumn hour empty.
    """

    since: datetime = field(compare=False)
    """Its first instant, in the model's zone."""
    until: datetime = field(compare=False)
    """The first instant after it, in the model's zone."""
    start: datetime = field(init=False, repr=False)
    """`since` in UTC."""
    end: datetime = field(init=False, repr=False)
    """`until` in UTC."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "start", _as_utc(self.since))
        object.__setattr__(self, "end", _as_utc(self.until))
        if self.start >= self.end:
            raise DefinitionError(f"a window must end after it starts, but got {self}")

    def __hash__(self) -> int:
        return hash(self.start)

    @staticmethod
    def between(since: datetime, until: datetime) -> TZInterval | None:
        """The window, or None where it would be empty."""
        return TZInterval(since, until) if _as_utc(since) < _as_utc(until) else None

    @property
    def duration(self) -> timedelta:
        """The time that really passes in it, such as 23 hours on the day when the clocks go forward."""
        return self.end - self.start

    def astimezone(self, tz: tzinfo) -> TZInterval:
        if self.since.tzinfo is tz and self.until.tzinfo is tz:
            return self
        return TZInterval(self.start.astimezone(tz), self.end.astimezone(tz))

    def overlaps(self, other: TZInterval) -> bool:
        return self.start < other.end and other.start < self.end

    def covers(self, other: TZInterval) -> bool:
        return self.start <= other.start and other.end <= self.end

    def __and__(self, other: TZInterval) -> TZInterval | None:
        return TZInterval.between(max(self.start, other.start), min(self.end, other.end))

    def __str__(self) -> str:
        if self.start == _BEGINNING and self.end == _END:
            return "the whole table"
        return f"{_brief(self.since)} → {_brief(self.until)}"


def _brief(moment: datetime) -> str:
    return moment.isoformat(" ", "auto" if moment.second or moment.microsecond else "minutes")


_BEGINNING, _END = datetime(2, 1, 1, tzinfo=UTC), datetime(9998, 1, 1, tzinfo=UTC)

# The one window of a model with no batching. Users see it as None, and state stores it as NULL bounds.
ALL_TIME = TZInterval(_BEGINNING, _END)

_EPOCH, _MICROSECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)


def to_micros(moment: datetime) -> int:
    """Returns an instant as an integer, which means the same to every database and driver."""
    return (moment - _EPOCH) // _MICROSECOND


def from_micros(micros: int) -> datetime:
    return _EPOCH + micros * _MICROSECOND
