"""What a model that `mirror` has made keeps a copy of."""

from dataclasses import dataclass
from datetime import timedelta

from bollhav.definition.validated import Validated
from bollhav.errors import DefinitionError
from bollhav.intervals import Grid


@dataclass(frozen=True)
class Mirror(Validated):
    """The table itself is the model's only source."""

    changed_at: str | None  # the column that a change to a row moves; with None, whole snapshots are compared
    deletes: str | None  # a cron at whose ticks it looks for rows that are gone
    overlap: timedelta  # how far before its window each load reads, for rows that were committed late

    def _validate(self) -> None:
        if self.deletes is not None:
            Grid(self.deletes)
        if self.overlap < timedelta():
            raise DefinitionError(f"mirror: overlap cannot be negative, as {self.overlap} is")
