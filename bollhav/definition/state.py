"""A model's choice to have its progress tracked."""

from dataclasses import KW_ONLY, dataclass
from datetime import timedelta
from enum import Enum

from bollhav.definition.validated import Validated
from bollhav.errors import DefinitionError
from bollhav.intervals import Grid


class StateMode(Enum):
    """What a run does with the windows that have landed."""

    DISCOVER = "discover"
    """It leaves them alone."""
    BULLDOZER = "bulldozer"
    """It loads again those within its bounds. With no bounds it loads the latest one again."""
    TORCH = "torch"
    """All are owed again, and state starts afresh. The run loads its bounds, or with none the whole contract."""


@dataclass(frozen=True)
class State(Validated):
    """Gives the model a row for each window in z_bollhav, so that a run loads all that is owed."""

    mode: StateMode = StateMode.DISCOVER
    """What a run does with the windows that have landed."""
    allow_concurrent_runs: bool = True
    """False lets one runner at a time work on the model. Another gets `ModelLockedError`, and skips the model."""
    _: KW_ONLY
    refresh: str | None = None
    """A cron at whose ticks a model with no windows is owed again."""
    follow_upstream: bool | None = None
    """By default a window is owed again when what it read changes, but old windows do not follow a dimension.

    True makes them follow dimensions too, and False turns following off.
    """
    late_after: timedelta | None = None
    """How long a window may be owed, curfews aside, before the model is late.

    By default it is three of its windows, but at least an hour and at most a day.
    """

    def _validate(self) -> None:
        if self.late_after is not None and self.late_after <= timedelta():
            raise DefinitionError(f"State: late_after must be positive, not {self.late_after}")
        if self.refresh is not None:
            Grid(self.refresh)
