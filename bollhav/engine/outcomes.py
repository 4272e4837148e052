"""What became of a model's windows, and the one rule for whether a run succeeded."""

from __future__ import annotations

import traceback
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from bollhav.engine.explaining import explained, is_from_database, quotes_no_data
from bollhav.errors import BollhavError
from bollhav.intervals import ALL_TIME, TZInterval
from bollhav.masking import printable, without_values
from bollhav.planning.run import ModelRun


@dataclass(frozen=True)
class Failure:
    """An exception, with texts that hold no password. `window` is None where the model failed outside its windows."""

    window: TZInterval | None
    error: BaseException
    kind: str
    message: str
    traceback: str
    is_plain: bool = False  # the message says all that there is to say, so the traceback is only for debugging

    @classmethod
    def of(cls, window: TZInterval | None, error: BaseException, run: ModelRun | None = None) -> Failure:
        """Describes an exception. With the `run` that raised it, the texts hold no sensitive value either."""
        described = traceback.TracebackException.from_exception(error)  # it copes with a broken __str__
        in_query = explained(error, run.model) if run else None
        texts = [in_query or str(described), "".join(described.format())]
        if run and (names := _names_if_sensitive(run)) and _may_quote_data(error):
            texts = [without_values(text, names) for text in texts]
        is_plain = isinstance(error, BollhavError) or in_query is not None
        return cls(window, error, type(error).__name__, printable(texts[0]), printable(texts[1]), is_plain)

    def __str__(self) -> str:
        first_line = self.message.partition("\n")[0][:500]
        where = f"{self.window}: " if self.window and self.window != ALL_TIME else ""
        return where + (first_line if self.is_plain else f"{self.kind}: {first_line}")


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


def _may_quote_data(error: BaseException) -> bool:
    """Returns False for our own errors, which hide sensitive values themselves, and for those about a statement."""
    is_our_own = isinstance(error, BollhavError) and not is_from_database(error) and error.__cause__ is None
    return not (is_our_own or quotes_no_data(error))


def _names_if_sensitive(run: ModelRun) -> set[str]:
    """Returns the names of the model's tables and columns, if it or one of its inputs has a sensitive column."""
    targets = [run.model.target, *run.model.producers.values()]
    if not any(column.sensitive for target in targets for column in target.columns):
        return set()
    names = {name for target in targets for name in (target.name, *(column.name for column in target.columns))}
    return names | {check.name for check in run.model.checks}


def succeeded(outcomes: Iterable[Outcome]) -> bool:
    """Returns whether nothing failed, and no window was left that a later run would not load."""
    return not any(outcome.fate is Fate.FAILED or outcome.forgotten for outcome in outcomes)
