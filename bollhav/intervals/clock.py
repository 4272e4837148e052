"""What the changes of a zone's clock do to wall times."""

from bisect import bisect_left
from datetime import UTC, datetime, timedelta, tzinfo

from bollhav.intervals.interval import TZInterval

_MICROSECOND = timedelta(microseconds=1)


def clock_change_between(before: int, after: int, tz: tzinfo) -> int:
    """Returns the instant between two others at which the clock changes. All are in epoch seconds."""
    offset = datetime.fromtimestamp(after, tz).utcoffset()
    candidates = range(before, after + 1)
    return candidates[
        bisect_left(candidates, True, key=lambda at: datetime.fromtimestamp(at, tz).utcoffset() == offset)
    ]


def wall_time(moment: datetime, tz: tzinfo) -> datetime:
    """Returns the zoneless time that the clock reaches at an instant: where it jumps, the time that it jumps from."""
    return (moment.astimezone(UTC) - _MICROSECOND).astimezone(tz).replace(tzinfo=None) + _MICROSECOND


def repeated_around(moment: datetime, tz: tzinfo) -> TZInterval | None:
    """Returns the span in which the clock shows each time twice, if the instant is inside one and not at its start."""
    local = moment.astimezone(tz)
    first, second = (int(local.replace(fold=fold).timestamp()) for fold in (0, 1))
    if first >= second:
        return None
    change, length = datetime.fromtimestamp(clock_change_between(first, second, tz), UTC), second - first
    repeated = TZInterval(change - timedelta(seconds=length), change + timedelta(seconds=length))
    return repeated if moment > repeated.start else None
