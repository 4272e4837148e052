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
    """`refresh` is a cron at whose ticks a model with no windows is owed again.

    With `follow_upstream` a unit is owed again whenever an input that it was built from has been loaded again.
    """

    mode: StateMode = StateMode.DISCOVER
    allow_concurrent_runs: bool = True
    _: KW_ONLY
    refresh: str | None = None
    follow_upstream: bool = False

    def _validate(self) -> None:
        if self.refresh is not None:
            Grid(self.refresh)
