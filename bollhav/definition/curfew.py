"""The hours and weekdays in which a model must not start a window."""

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
    """Hours in which a model must not start a window. What it holds back stays owed.

    It is in effect when the weekday is in `days` and the time is in one of `windows`.
    """

    windows: Sequence[tuple[time, time]] = ()
    """Pairs of a start and an end, as in `[(time(9), time(17))]`. A pair may cross midnight. None given is all day."""
    days: Set[int] | None = None
    """The weekdays, from 0 for Monday to 6 for Sunday. None is every day."""
    tz: tzinfo = UTC
    """The zone of its times and days."""
    allowed: bool = False
    """True turns it round, so that the model runs only then."""

    @classmethod
    def work_hours(cls, tz: tzinfo = UTC, allowed: bool = False) -> Self:
        """Returns a curfew from 09:00 to 17:00 on every day.

        :param tz: the zone of those times
        :param allowed: True runs the model only then
        """
        return cls([_OFFICE_HOURS], None, tz, allowed)

    @classmethod
    def business_hours(cls, tz: tzinfo = UTC, allowed: bool = False) -> Self:
        """Returns a curfew from 09:00 to 17:00 on Monday to Friday.

        :param tz: the zone of those times
        :param allowed: True runs the model only then
        """
        return cls([_OFFICE_HOURS], {0, 1, 2, 3, 4}, tz, allowed)

    @classmethod
    def after_work(cls, tz: tzinfo = UTC, allowed: bool = False) -> Self:
        """Returns a curfew from 17:00 to midnight.

        :param tz: the zone of those times
        :param allowed: True runs the model only then
        """
        return cls([(time(17), time(0))], None, tz, allowed)

    @classmethod
    def overnight(cls, tz: tzinfo = UTC, allowed: bool = False) -> Self:
        """Returns a curfew from 22:00 to 06:00.

        :param tz: the zone of those times
        :param allowed: True runs the model only then
        """
        return cls([(time(22), time(6))], None, tz, allowed)

    @classmethod
    def weekend(cls, tz: tzinfo = UTC, allowed: bool = False) -> Self:
        """Returns a curfew on Saturday and Sunday.

        :param tz: the zone of those times
        :param allowed: True runs the model only then
        """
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
        """Returns the first instant at which a window may start, in UTC, or None if there never is one.

        :param moment: the instant from which to look
        """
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
