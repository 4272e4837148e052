"""The span of time that a model covers, and how it is cut into windows."""

from dataclasses import KW_ONLY, dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from enum import Enum
from functools import cached_property

from bollhav.definition.validated import Validated
from bollhav.errors import DefinitionError
from bollhav.intervals import Grid, TZInterval, is_aware, usable_zone

MAX_LOOKBACK = 100_000


class Temporality(Enum):
    """Whether time means anything to a model."""

    TEMPORAL = "temporal"
    """Its rows belong to times."""
    TIMELESS = "timeless"
    """Its rows belong to no time, so it takes no batching."""


class Rigidity(Enum):
    """Whether a model's windows may be cut in another way from one run to the next."""

    RIGID = "rigid"
    """They may not. A run's bounds widen to whole windows, and another chunk or zone is refused until a torch."""
    FLUID = "fluid"
    """Each run may cut what is missing at its own chunk. It is never for aggregations or for APPEND."""


@dataclass(frozen=True)
class ChunkFix:
    """Another way to say `Rigidity.RIGID`."""


@dataclass(frozen=True)
class ChunkFlex(Validated):
    """Another way to say `Rigidity.FLUID`, which can also say where the newest window ends."""

    floor_chunk: str | None = None
    """A cron at whose last tick the newest window ends.

    One that is finer than the chunk lets a part of a chunk be loaded, and one that is coarser holds windows back.
    """


@dataclass(frozen=True)
class Contract(Validated):
    """The span of time that a model covers."""

    begin: datetime | None = None
    """A time with a zone, which lies in the first window. With None the model starts at the first window that it runs.
    """
    end: datetime | None = None
    """A time with a zone, at which the last window ends. With None the model keeps up with the clock."""

    def _validate(self) -> None:
        for bound in (self.begin, self.end):
            if bound is not None and not is_aware(bound):
                raise DefinitionError(f"Contract: {bound} has no time zone; give it one, such as tzinfo=UTC")
        if self.begin and self.end and not TZInterval.between(self.begin, self.end):
            raise DefinitionError(f"Contract: end {self.end} is not after begin {self.begin}")


@dataclass(frozen=True)
class TimeChunking(Validated):
    """How a model's time is cut into windows."""

    chunk: str = "@daily"
    """A cron of five fields, at whose ticks the windows begin and end.

    It may also be `@minutely`, `@hourly`, `@daily`, `@weekly` (from Sunday), `@monthly` or `@yearly`.
    """
    latest_window: str | None = None
    """A cron for how much a run of the latest window takes, such as `@daily` on an hourly model."""
    tz: tzinfo = UTC
    """The zone in which the cron is read, such as `ZoneInfo("Europe/Stockholm")`.

    A local day has 23, 24 or 25 hourly windows, and a fixed time ticks once on the day of a clock change.
    """
    lookback: int | None = None
    """When a window becomes complete, this many before it are owed once more. It is not for APPEND."""
    rigidity: Rigidity = Rigidity.RIGID
    """Whether another run may cut the windows in another way."""
    _: KW_ONLY
    flexibility: ChunkFix | ChunkFlex | None = None
    """Another way to give the rigidity."""
    settle: timedelta = timedelta()
    """How long after its end a window is held back, for a source whose rows come in late."""

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.chunk, self.tz)

    @cached_property
    def newest_grid(self) -> Grid:
        """The grid at whose ticks the newest window may end."""
        return Grid(self.floor_chunk, self.tz) if self.floor_chunk else self.grid

    @property
    def fluid(self) -> bool:
        return self.rigidity is Rigidity.FLUID

    @property
    def floor_chunk(self) -> str | None:
        return self.flexibility.floor_chunk if isinstance(self.flexibility, ChunkFlex) else None

    def complete_at(self, moment: datetime) -> datetime:
        """The end of the last window that is complete at `moment`."""
        return self.newest_grid.floor(moment.astimezone(UTC) - self.settle)

    def _validate(self) -> None:
        self._set("tz", usable_zone(self.tz))
        if isinstance(self.flexibility, ChunkFlex):
            self._set("rigidity", Rigidity.FLUID)
        elif self.flexibility and self.fluid:
            raise DefinitionError("TimeChunking: flexibility=ChunkFix() contradicts rigidity=FLUID")
        if self.settle < timedelta():
            raise DefinitionError(f"TimeChunking: settle cannot be negative, as {self.settle} is")
        if not 0 <= (self.lookback or 0) <= MAX_LOOKBACK:
            raise DefinitionError(f"TimeChunking: lookback is 0 to {MAX_LOOKBACK:,} windows, not {self.lookback}")
        for cron in (self.chunk, *filter(None, (self.floor_chunk, self.latest_window))):
            Grid(cron)


@dataclass(frozen=True)
class Batch(Validated):
    """How a model's work is divided."""

    time: TimeChunking = field(default_factory=TimeChunking)
    """How its time is cut into windows."""
    size: int = 20_000
    """The number of rows in each frame that bollhav streams."""
    retries: int | None = None
    """How many more times a window that fails is tried in the same run."""
    _: KW_ONLY
    together: int | None = None
    """The most windows that one transaction may land when a run catches up. With 1, each has its own."""

    def _validate(self) -> None:
        if self.together is not None and self.together < 1:
            raise DefinitionError(f"Batch: together is at least 1, not {self.together}")
        if self.size < 1 or (self.retries or 0) < 0:
            raise DefinitionError(f"Batch: size={self.size} must be positive and retries={self.retries} not negative")
