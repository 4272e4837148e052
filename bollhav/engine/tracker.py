"""How a session knows what is owed, and proves what has landed."""

from abc import ABC, abstractmethod

from bollhav.engine.context import RunContext
from bollhav.engine.report import Failure
from bollhav.errors import DefinitionError
from bollhav.intervals import TZInterval
from bollhav.planning.gates import gates_of
from bollhav.planning.run import ModelRun
from bollhav.writing.backend import Backend
from bollhav.writing.receipts import Receipts


class Superseded(Exception):
    """The unit was reset, or taken over, while it ran. It must roll back."""


class Tracker(ABC):
    """Called in this order: prepare, owed, then per unit claim and one of commit, fail and abandon, and last close."""

    def __init__(self, context: RunContext, run: ModelRun, data: Backend) -> None:
        self.context, self.run, self.data = context, run, data
        self.report = context.report_of(run)
        self.receipts = Receipts(data, run.model.target)
        self.gates = gates_of(run.model)
        self.one_by_one = any(gate.on_itself for gate in self.gates)
        self.scope: TZInterval | None = None

    @abstractmethod
    def prepare(self, target_exists: bool) -> bool:
        """Sets `scope`. Returns whether the target is supposed to hold earlier units."""

    @abstractmethod
    def owed(self, only: TZInterval | None) -> list[TZInterval]:
        """The units that can run, in order. With `only`, just that one is looked at."""

    @abstractmethod
    def claim(self, unit: TZInterval) -> bool:
        """Whether the unit is ours to run now."""

    @abstractmethod
    def commit(self, unit: TZInterval) -> None:
        """Commits the unit's open transaction with its proof. Raises AlreadyLanded or Superseded instead."""

    def mark_applied(self) -> None:
        """Instead of all the other steps: records the run's units as applied."""
        raise DefinitionError(f"{self.run.model.name}: STATE_MARK_APPLIED needs a state store; set STATE_DSN")

    def committed(self, unit: TZInterval) -> None:  # noqa: B027
        """The unit's rows are in the target, from this attempt or an earlier one."""

    def fail(self, failure: Failure) -> None:  # noqa: B027
        pass

    def abandon(self) -> None:  # noqa: B027
        """The claimed unit was interrupted and rolled back."""

    def close(self) -> None:  # noqa: B027
        pass

    def row_lock(self, lock: str | None) -> str | None:
        """The lock under which a unit replaces rows."""
        return lock
