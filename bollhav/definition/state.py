"""A model's choice to have its progress tracked."""

from dataclasses import KW_ONLY, dataclass
from enum import Enum

from bollhav.definition.validated import Validated
from bollhav.intervals import Grid


class StateMode(Enum):
    DISCOVER = "discover"
    BULLDOZER = "bulldozer"
    TORCH = "torch"


@dataclass(frozen=True)
class State(Validated):
    """`refresh` is a cron at whose ticks a model with no windows is owed again."""

    mode: StateMode = StateMode.DISCOVER
    allow_concurrent_runs: bool = True
    _: KW_ONLY
    refresh: str | None = None

    def _validate(self) -> None:
        if self.refresh is not None:
            Grid(self.refresh)
