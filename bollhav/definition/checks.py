"""Conditions that a window's rows must meet before they are published."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Self

from bollhav.definition.dialect import Dialect
from bollhav.definition.validated import Validated
from bollhav.errors import DefinitionError

ROWS = "{{ rows }}"


@dataclass(frozen=True)
class Check(Validated):
    """A condition on a window's rows. If it fails, the window is rolled back and recorded as an error.

    Give either a `condition` or a `query`, or use one of the ready-made checks.
    """

    name: str
    """What messages call it."""
    condition: str | None = None
    """SQL that no row may make false, such as `amount > 0`. NULL passes, as in a CHECK constraint."""
    _: KW_ONLY
    query: str | Callable[[Dialect], str] | None = None
    """A SELECT that returns the bad rows. `{{ rows }}` is the window's rows, and the other placeholders work too."""
    warn: bool = False
    """True only adds a note to the run, and lets the window land."""
    at_least: int | None = None
    """Says that the query returns the good rows instead, and must find this many."""

    @classmethod
    def not_null(cls, *columns: str, warn: bool = False) -> Self:
        """Returns a check that fails on NULL.

        :param columns: the columns that must each have a value
        :param warn: True only adds a note to the run, and lets the window land
        """
        return cls(_named("not_null", columns), query=partial(_with_nulls, columns), warn=warn)

    @classmethod
    def unique(cls, *columns: str, warn: bool = False) -> Self:
        """Returns a check that fails on a repeat within one window.

        :param columns: the columns that together must not repeat
        :param warn: True only adds a note to the run, and lets the window land
        """
        return cls(_named("unique", columns), query=partial(_with_twins, columns), warn=warn)

    @classmethod
    def accepted_values(cls, column: str, values: Iterable[object], *, warn: bool = False) -> Self:
        """Returns a check that fails on any other value. NULL passes; `not_null` is there to refuse it.

        :param column: the column to look at
        :param values: the values that it may have
        :param warn: True only adds a note to the run, and lets the window land
        """
        texts = [str(int(value) if isinstance(value, bool) else value) for value in values if value is not None]
        if isinstance(values, str) or not texts:
            raise DefinitionError(f"accepted_values({column!r}) takes a list of values, not {values!r}")
        return cls(
            _named("accepted_values", [column]), query=partial(_with_other_values, column, tuple(texts)), warn=warn
        )

    @classmethod
    def min_rows(cls, count: int, *, warn: bool = False) -> Self:
        """Returns a check that fails on a window with too few rows.

        :param count: the fewest rows that a window may have
        :param warn: True only adds a note to the run, and lets the window land
        """
        return cls(f"min_rows({count})", query=_where("1 = 1"), warn=warn, at_least=count)

    def rows_sql(self, dialect: Dialect) -> str:
        """Returns the rows that it finds, as a subquery with a name."""
        query = self.query(dialect) if callable(self.query) else self.query or _where(f"NOT (\n{self.condition}\n)")
        return f"(\n{query.strip().rstrip(';')}\n) AS checked"

    def complaint(self, count: int) -> str | None:
        """What is wrong, given the number of rows that it has found."""
        noun = "bad row" if self.at_least is None else "row"
        rows = f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
        failed = count > 0 if self.at_least is None else count < self.at_least
        return f"check {self.name!r} found {rows}" if failed else None

    def _validate(self) -> None:
        if (self.condition is None) == (self.query is None):
            raise DefinitionError(f"check {self.name!r} takes either a condition or a query")


# These are no closures, so that the cache of SQL models can pickle them.
def _with_nulls(columns: Sequence[str], dialect: Dialect) -> str:
    return _where(" OR ".join(f"{dialect.quote(column)} IS NULL" for column in columns))


def _with_twins(columns: Sequence[str], dialect: Dialect) -> str:
    key = ", ".join(map(dialect.quote, columns))
    counted = f"SELECT {key}, COUNT(*) OVER (PARTITION BY {key}) AS z_bollhav_twins FROM {ROWS} AS unit"
    return f"SELECT {key} FROM ({counted}) AS counted WHERE z_bollhav_twins > 1"


def _with_other_values(column: str, texts: Sequence[str], dialect: Dialect) -> str:
    return _where(f"{dialect.quote(column)} NOT IN ({', '.join(map(dialect.text, texts))})")


def _where(condition: str) -> str:
    return f"SELECT * FROM {ROWS} AS unit WHERE {condition}"


def _named(kind: str, columns: Iterable[str]) -> str:
    if not columns:
        raise DefinitionError(f"Check.{kind} needs a column")
    return f"{kind}({', '.join(columns)})"
