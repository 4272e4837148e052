"""What the engine asks of a loader."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from bollhav.intervals import TZInterval
from bollhav.writing.writer import Writer


class Loader(ABC):
    """It is called with each window's writer. A run that catches up gives it a group of windows for one transaction."""

    takes_groups = True
    """Whether several windows may share a transaction."""
    writes_as_one = False
    """Whether `write_as_one` may be called."""
    takes_any_span = False
    """Whether one load of a long span costs what one of a single window does, so that no group is too large."""

    @abstractmethod
    def __call__(self, writer: Writer) -> None:
        """Writes one window."""

    def prepare(self, windows: Sequence[TZInterval], is_enough: Callable[[], bool]) -> Sequence[TZInterval]:
        """Is called before a group's transaction. Returns the first of its windows, as far as it is ready for them."""
        return windows

    def write_in_group(self, writer: Writer) -> None:
        """Writes one of the windows that it has prepared. That may have to be done again."""
        self(writer)

    def write_as_one(self, writer: Writer, windows: Sequence[TZInterval]) -> Sequence[int]:
        """Writes windows that follow one another with one writer for them all. Returns each one's number of rows."""
        raise TypeError(f"{type(self).__name__} writes one window at a time")

    def forget(self, windows: Sequence[TZInterval]) -> None:  # noqa: B027
        """Is told that the windows are over with, however that went."""
