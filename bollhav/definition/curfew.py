"""The hours and weekdays in which a model must not start a unit."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, tzinfo
from typing import Self

from bollhav.definition.validated import Validated
from bollhav.errors import DefinitionError
from bollhav.intervals import usable_zone

_OFFICE_HOURS = (time(9), time(17))
_QUARTER_HOUR = timedelta(minutes=15)


@dataclass(frozen=True)
class Curfew(Validated):
    """In effect when the weekday is in `days` and the time in one of `windows`. `allowed` means run only then."""

    windows: Sequence[tuple[time, time]] = ()
    days: Set[int] | None = None
    tz: tzinfo = UTC
    allowed: bool = False

    @classmethod
    def work_hours(cls, tz: tzinfo = UTC, allowed: bool = False) -> Self:
        return cls([_OFFICE_HOURS], None, tz, allowed)

    @classmethod
    def business_hours(cls, tz: tzinfo = UTC, allowed: bool = False) -> Self:
        return cls([_OFFICE_HOURS], {0, 1, 2, 3, 4}, tz, allowed)

    @classmethod
    def after_work(cls, tz: tzinfo = UTC, allowed: bool = False) -> Self:
        return cls([(time(17), time(0))], None, tz, allowed)

    @classmethod
    def overnight(cls, tz: tzinfo = UTC, allowed: bool = False) -> Self:
        return cls([(time(22), time(6))], None, tz, allowed)

    @classmethod
    def weekend(cls, tz: tzinfo = UTC, allowed: bool = False) -> Self:
        return cls((), {5, 6}, tz, allowed)

    def in_effect(self, moment: datetime) -> bool:
        local = moment.astimezone(self.tz)
        if self.days is not None and local.weekday() not in self.days:
            return False
        clock = local.time()
        return not self.windows or any(
            start <= clock < end if start < end else clock >= start or clock < end for start, end in self.windows
        )

    def blocks(self, moment: datetime) -> bool:
        return self.in_effect(moment) != self.allowed

    def lifts_at(self, moment: datetime) -> datetime | None:
        """The first instant from `moment` on at which a unit may start, in UTC. None if there never is one."""
        moment = moment.astimezone(UTC)
        today = moment.astimezone(self.tz).date()
        edges = {
            datetime.combine(today + timedelta(days), edge, self.tz).replace(fold=fold).astimezone(UTC)
            for days in range(15)
            for window in self.windows
            for edge in window
            for fold in (0, 1)
        }
        # Midnights and clock changes fall on quarter hours.
        hour = moment.replace(minute=0, second=0, microsecond=0)
        edges.update(hour + step * _QUARTER_HOUR for step in range(15 * 96))
        return next((edge for edge in sorted({moment, *edges}) if edge >= moment and not self.blocks(edge)), None)

    def _validate(self) -> None:
        self._set("tz", usable_zone(self.tz))
        for window in self.windows:
            if len(window) != 2 or not all(isinstance(edge, time) and edge.tzinfo is None for edge in window):
                raise DefinitionError(f"Curfew: a window is a pair of times with no zone (use tz=), not {window!r}")
            if window[0] == window[1]:
                raise DefinitionError(f"Curfew: {window!r} starts where it ends; leave windows out for the whole day")
        if self.days is not None and not self.days <= set(range(7)):
            raise DefinitionError(f"Curfew: days run from Monday=0 to Sunday=6, not {sorted(self.days)}")
