"""The things that can happen to a project, as plain data.

Times are absolute, so a history from which steps are dropped is still one that could have happened.
"""

from dataclasses import dataclass
from datetime import datetime

from harness.drift.clock import Span
from harness.drift.project import Edit, Feed, Project


@dataclass(frozen=True)
class SourceRow:
    """A row that is written to a feed. It replaces the one with its id, and an order is also added to the log."""

    feed: Feed
    id: int
    placed_at: datetime
    updated_at: datetime
    product: int
    amount: int
    is_deleted: bool = False


@dataclass(frozen=True)
class TimePasses:
    """The clock moves on, and the source writes `rows` meanwhile."""

    until: datetime
    rows: tuple[SourceRow, ...] = ()


@dataclass(frozen=True)
class Outage:
    """From now on the model fails in the windows that start within `span`. A model with no windows always fails.

    For one that loads files, those windows' files are not there.
    """

    model: str
    span: Span


@dataclass(frozen=True)
class OutagesEnd:
    """No model fails any more."""


@dataclass(frozen=True)
class Run:
    models: tuple[str, ...] | None = None  # None is the whole project
    latest: bool = False
    bounds: Span | None = None
    data_interval: Span | None = None
    redo: str | None = None  # "bulldozer", "torch" or "reload"
    state_disabled: bool = False
    dry_state: bool = False
    history: str | None = None  # "rebuild", for what an earlier definition has loaded
    old_code: bool = False  # its worker still has the code from before the last deploy

    def selects(self, name: str) -> bool:
        return self.models is None or name in self.models

    @property
    def records_state(self) -> bool:
        return not (self.state_disabled or self.dry_state)


@dataclass(frozen=True)
class TwoWorkers:
    """Two runs at once."""

    first: Run
    second: Run


@dataclass(frozen=True)
class Reset:
    model: str
    bounds: Span | None = None
    downstream: bool = False
    changed: bool = False


@dataclass(frozen=True)
class Deploy:
    """Runs get code in which the model has this edit, or no longer has it."""

    model: str
    edit: Edit


@dataclass(frozen=True)
class StateIsLost:
    """z_bollhav is dropped from the store in use."""


@dataclass(frozen=True)
class OtherStore:
    """Runs go over to the other of two state stores."""


Step = TimePasses | Outage | OutagesEnd | Run | TwoWorkers | Reset | Deploy | StateIsLost | OtherStore


@dataclass(frozen=True)
class History:
    project: Project
    start: datetime
    state_in_target: bool  # on Postgres, whether the first store is the target's own database
    steps: tuple[Step, ...]
    groups_early: bool = False  # two owed windows are enough for a group
    decides_by_reset: bool = False  # an edited extract is rebuilt with `reset --changed`, and not by a run's option
