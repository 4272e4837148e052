"""RECREATE_PARTITION: a window's rows replace all that the table has for that window."""

from bollhav.errors import DefinitionError
from bollhav.intervals import ALL_TIME, TZInterval
from bollhav.planning.run import ModelRun
from bollhav.writing.destination import Destination
from bollhav.writing.ledger import Contents
from bollhav.writing.modes.base import Mode


class RecreatePartition(Mode):
    """In a model with no batching, each `write` names the window that it replaces."""

    def __init__(self, destination: Destination, run: ModelRun, window: TZInterval, ledger: Contents) -> None:
        super().__init__(destination, run, window, ledger)
        self._replaced: set[TZInterval] = set()
        if window != ALL_TIME:
            self.partition = destination.partition(window)

    def make_room(self) -> None:
        if self.partition:
            self._delete_window(self.partition, self.window)

    def write_window(self, window: TZInterval | None) -> None:
        if self.window != ALL_TIME or self.destination.model.rebuilds:
            return
        if window is None:
            raise DefinitionError(
                f"{self.destination.model.name}: RECREATE_PARTITION needs a window to replace; give the model batching "
                "or write its since and until, or name no write mode to rebuild the table"
            )
        self.partition = self.destination.partition(window)
        if window not in self._replaced:
            self._replaced.add(window)
            self.destination.delete(self.partition.condition())

    def own_rows(self) -> str | None:
        if self.partition is None or self.window == ALL_TIME:
            return None
        return f"(SELECT * FROM {self.destination.quoted} WHERE {self.partition.condition()})"
