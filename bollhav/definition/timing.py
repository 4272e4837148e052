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
    TEMPORAL = "temporal"
    TIMELESS = "timeless"


class Rigidity(Enum):
    RIGID = "rigid"
    FLUID = "fluid"


@dataclass(frozen=True)
class ChunkFix:
    """Another way to say `Rigidity.RIGID`."""


@dataclass(frozen=True)
class ChunkFlex(Validated):
    """`Rigidity.FLUID`. The newest, partial chunk may end at a tick of `floor_chunk`."""

    floor_chunk: str | None = None


@dataclass(frozen=True)
class Contract(Validated):
    """With no `end` the model keeps up with the latest complete window."""

    begin: datetime | None = None
    end: datetime | None = None

    def _validate(self) -> None:
        for bound in (self.begin, self.end):
            if bound is not None and not is_aware(bound):
                raise DefinitionError(f"Contract: {bound} has no time zone; give it one, such as tzinfo=UTC")
        if self.begin and self.end and not TZInterval.between(self.begin, self.end):
            raise DefinitionError(f"Contract: end {self.end} is not after begin {self.begin}")


@dataclass(frozen=True)
class TimeChunking(Validated):
    chunk: str = "@daily"
    latest_window: str | None = None
    tz: tzinfo = UTC
    lookback: int | None = None
    rigidity: Rigidity = Rigidity.RIGID
    _: KW_ONLY
    flexibility: ChunkFix | ChunkFlex | None = None
    settle: timedelta = timedelta()
    """How long after its end a window is held back, for a source whose rows come in late."""

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.chunk, self.tz)

    @property
    def fluid(self) -> bool:
        return self.rigidity is Rigidity.FLUID

    @property
    def floor_chunk(self) -> str | None:
        return self.flexibility.floor_chunk if isinstance(self.flexibility, ChunkFlex) else None

    def complete_at(self, moment: datetime) -> datetime:
        """The end of the last window that is complete at `moment`."""
        moment = moment.astimezone(UTC) - self.settle
        tick = self.grid.floor(moment)
        return max(tick, Grid(self.floor_chunk, self.tz).floor(moment)) if self.floor_chunk else tick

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
    """`size` is the rows in a frame that we stream; `retries` runs a failed unit again in place."""

    time: TimeChunking = field(default_factory=TimeChunking)
    size: int = 20_000
    retries: int | None = None
    _: KW_ONLY
    together: int | None = None
    """The most windows that one transaction may land when a run catches up. With 1, each has its own."""

    def _validate(self) -> None:
        if self.together is not None and self.together < 1:
            raise DefinitionError(f"Batch: together is at least 1, not {self.together}")
        if self.size < 1 or (self.retries or 0) < 0:
            raise DefinitionError(f"Batch: size={self.size} must be positive and retries={self.retries} not negative")
