"""What became of a model's windows, and the one rule for whether a run succeeded."""

from __future__ import annotations

import traceback
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from bollhav.engine.secrets import printable
from bollhav.errors import BollhavError
from bollhav.intervals import ALL_TIME, TZInterval


@dataclass(frozen=True)
class Failure:
    """An exception, with texts that hold no password. `window` is None where the model failed outside its windows."""

    window: TZInterval | None
    error: BaseException
    kind: str
    message: str
    traceback: str

    @classmethod
    def of(cls, window: TZInterval | None, error: BaseException) -> Failure:
        described = traceback.TracebackException.from_exception(error)  # it copes with a broken __str__
        return cls(
            window, error, type(error).__name__, printable(str(described)), printable("".join(described.format()))
        )

    def __str__(self) -> str:
        first_line = self.message.partition("\n")[0][:500]
        where = f"{self.window}: " if self.window and self.window != ALL_TIME else ""
        return where + (first_line if isinstance(self.error, BollhavError) else f"{self.kind}: {first_line}")


class Fate(Enum):
    LANDED = auto()  # in a plan: would land
    LANDED_BEFORE = auto()  # by an earlier try, or by another worker
    MARKED = auto()  # recorded as applied without being loaded
    FAILED = auto()
    BLOCKED = auto()  # an input is not there
    ELSEWHERE = auto()  # another worker has it, or it was reset while it ran
    LEFT = auto()  # not started
    UNDER_CURFEW = auto()


UNFINISHED = (Fate.BLOCKED, Fate.ELSEWHERE, Fate.LEFT, Fate.UNDER_CURFEW)


class Outcome(NamedTuple):
    fate: Fate
    windows: Sequence[TZInterval] = ()
    unlisted: int = 0  # windows that are only counted
    rows: int = 0
    reason: str | None = None
    failure: Failure | None = None
    forgotten: bool = False  # nothing remembers that these windows are owed

    @classmethod
    def failed(cls, failure: Failure) -> Outcome:
        return cls(Fate.FAILED, failure=failure)


def succeeded(outcomes: Iterable[Outcome]) -> bool:
    """Returns whether nothing failed, and no window was left that a later run would not load."""
    return not any(outcome.fate is Fate.FAILED or outcome.forgotten for outcome in outcomes)
