"""APPEND: a window's rows are added once."""

from bollhav.definition.model import Model
from bollhav.errors import StateError
from bollhav.intervals import ALL_TIME, TZInterval
from bollhav.planning.options import RunOptions
from bollhav.planning.run import ModelRun
from bollhav.planning.windows import with_twins
from bollhav.writing.destination import Destination
from bollhav.writing.ledger import Contents
from bollhav.writing.modes.base import Mode


class Append(Mode):
    """A first load deletes nothing. A redo replaces the window's rows by the `partition_on` column."""

    def __init__(self, destination: Destination, run: ModelRun, window: TZInterval, ledger: Contents) -> None:
        super().__init__(destination, run, window, ledger)
        if destination.target.window_column and window != ALL_TIME:
            self.partition = destination.partition(window)

    def make_room(self) -> None:
        model = self.destination.model
        # A table with no windows is a log, to which each refresh adds.
        if self.window == ALL_TIME or not self.ledger.landed.overlaps(with_twins(model, self.window)):
            return
        if self.partition is None:
            raise cannot_redo(model, self.window, RunOptions())
        self._delete_window(self.partition, self.window)


def cannot_redo(model: Model, span: TZInterval, options: RunOptions) -> StateError:
    """Returns the error for a redo whose old rows cannot be told from the others."""
    mend = "give a time column partition_on=True; or delete" if model.batching else "delete"
    return StateError(
        f"{model.name}: it has appended {span.astimezone(model.tz)} already, in whole or in part, and cannot tell "
        f"which rows to replace. To load it again, {mend} those rows and run with "
        f"{options.spell('include_append')}. To keep them, run with {options.spell('mark_applied')}"
    )
