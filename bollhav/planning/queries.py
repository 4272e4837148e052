"""How a model's query uses its window: which columns it compares with `since` and `until`.

The query is rendered for three windows, and the literals that differ are the bounds, however the model spells them.
The parser is imported only here, and only when a run needs an answer.
"""

from __future__ import annotations

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto
from functools import lru_cache
from typing import Any

from bollhav.definition.dialect import Database
from bollhav.definition.sources import UpstreamContract
from bollhav.definition.target import WriteMode
from bollhav.planning.run import ModelRun


class Bound(Enum):
    SINCE = auto()
    UNTIL = auto()
    COMPUTED = auto()  # some other time that follows from the window


@dataclass(frozen=True)
class Cut:
    """One comparison of a column with the window. Names are in lower case."""

    table: str | None  # None where it is not plain which table the column is from
    column: str
    is_lower: bool  # it leaves out the rows before some time
    is_upper: bool
    reaches_back: bool = False  # its lower bound may lie before `since`
    includes_bound: bool = False  # it takes the rows that are exactly at `since` or `until`


@dataclass(frozen=True)
class WindowUse:
    tables: frozenset[str]
    cuts: Sequence[Cut]
    stamps: bool  # a bound is among the values that it selects
    passes_on: bool  # it hands a bound to a function that returns rows

    def cuts_of(self, table: str) -> list[Cut]:
        return [cut for cut in self.cuts if cut.table in (None, table.lower())]

    def overlap(self) -> str | None:
        """Returns why two windows would get the same rows, if they would."""
        has_lower, has_upper = any(cut.is_lower for cut in self.cuts), any(cut.is_upper for cut in self.cuts)
        if has_lower and not has_upper and not self.passes_on:
            return "takes all rows from since on"
        if has_upper and not has_lower and not (self.stamps or self.passes_on):
            return "takes all rows before until"
        closed = [cut for cut in self.cuts if cut.includes_bound]
        if {it.column for it in closed if it.is_lower} & {it.column for it in closed if it.is_upper}:
            return "includes until, where the next window starts"
        return None


def window_use(run: ModelRun) -> WindowUse | None:
    """Returns how the model's query uses its window. None if it has neither, or the parser cannot read it."""
    model = run.model
    if model.read or model.query is None or model.batching is None:
        return None
    since, until = datetime(2024, 2, 13, 4, 5, tzinfo=model.tz), datetime(2024, 3, 17, 6, 7, tzinfo=model.tz)
    shift = timedelta(days=400, minutes=61)
    try:
        texts = tuple(map(run.query_text, (since, since - shift, since), (until, until, until + shift)))
    except Exception:  # the user's function may take only its real windows
        return None
    dialects = ("tsql", "postgres") if model.target.database is Database.MSSQL else ("postgres", "tsql")
    return _parsed(texts, dialects)


@lru_cache(maxsize=4096)
def _parsed(texts: tuple[str, ...], dialects: tuple[str, ...]) -> WindowUse | None:
    import sqlglot
    from sqlglot import exp

    logging.getLogger("sqlglot").setLevel(logging.ERROR)
    for dialect in dialects:  # a source on another connection may speak the other one
        try:
            trees = [sqlglot.parse_one(text, dialect=dialect) for text in texts]
        except (sqlglot.errors.SqlglotError, RecursionError):
            continue
        literals = [list(tree.find_all(exp.Literal)) for tree in trees]
        if isinstance(trees[0], exp.Query) and len(set(map(len, literals))) == 1:
            bounds = {id(it[0]): bound for it in zip(*literals, strict=True) if (bound := _bound_in(*it))}
            return _Reader(trees[0], bounds).use()
    return None


def _bound_in(plain: Any, other_since: Any, other_until: Any) -> Bound | None:
    digits = "".join(filter(str.isdigit, plain.name))
    if plain.name != other_since.name:
        return Bound.SINCE if digits.startswith("20240213") else Bound.COMPUTED
    if plain.name != other_until.name:
        return Bound.UNTIL if digits.startswith("20240317") else Bound.COMPUTED
    return None


class _Reader:
    """Walks one parsed query. `literals` says which of its literals are bounds, by their identity."""

    def __init__(self, tree: Any, literals: Mapping[int, Bound]) -> None:
        from sqlglot import exp

        self._exp, self._tree, self._literals = exp, tree, literals
        self._ctes = {cte.alias.lower() for cte in tree.find_all(exp.CTE)}
        # What subqueries call their values, so that a name can be followed to a column or to a bound.
        inner = [alias for alias in tree.find_all(exp.Alias) if alias.find_ancestor(exp.CTE, exp.Subquery)]
        self._aliases = {alias.alias.lower(): alias.this for alias in inner}

    def use(self) -> WindowUse:
        exp, tree = self._exp, self._tree
        bounds = [literal for literal in tree.find_all(exp.Literal) if id(literal) in self._literals]
        places = [it.find_ancestor(exp.Predicate, exp.From, exp.Join, exp.Where, exp.Select) for it in bounds]
        cuts = [cut for test in tree.find_all(exp.Predicate) for cut in self._cuts(test)]
        return WindowUse(
            frozenset(table.name.lower() for table in tree.find_all(exp.Table) if table.name) - self._ctes,
            cuts,
            stamps=any(self._bounds(value) for select in self._outermost() for value in select.expressions),
            passes_on=any(isinstance(place, exp.From | exp.Join | exp.Where) for place in places) or self._is_odd(cuts),
        )

    def _outermost(self) -> Iterator[Any]:
        exp = self._exp
        return (it for it in self._tree.find_all(exp.Select) if not it.find_ancestor(exp.Where, exp.Select))

    def _is_odd(self, cuts: Sequence[Cut]) -> bool:
        """Returns whether it tests a bound in a way that is not understood, such as by a range operator."""
        exp = self._exp
        known = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.EQ, exp.Between)
        return not cuts and any(
            not isinstance(it, known) and self._bounds(it) for it in self._tree.find_all(exp.Predicate)
        )

    def _cuts(self, test: Any) -> Iterator[Cut]:
        exp = self._exp
        if isinstance(test, exp.Between):
            yield from self._compared(test.this, test.args["low"], lower=True, upper=False, inclusive=True)
            yield from self._compared(test.this, test.args["high"], lower=False, upper=True, inclusive=True)
        elif isinstance(test, exp.GT | exp.GTE | exp.LT | exp.LTE | exp.EQ):
            is_equal, is_greater = isinstance(test, exp.EQ), isinstance(test, exp.GT | exp.GTE)
            inclusive = isinstance(test, exp.GTE | exp.LTE)
            for value, limit, is_above in (
                (test.this, test.expression, is_greater),
                (test.expression, test.this, not is_greater),
            ):
                yield from self._compared(value, limit, is_equal or is_above, is_equal or not is_above, inclusive)

    def _compared(self, value: Any, limit: Any, lower: bool, upper: bool, inclusive: bool) -> Iterator[Cut]:
        exp, bounds = self._exp, self._bounds(limit)
        if not bounds or any(id(it) in self._literals for it in value.find_all(exp.Literal)):
            return
        changes = (exp.Sub, exp.DateAdd, exp.DateSub, exp.DateTrunc, exp.TimestampTrunc, exp.Anonymous)
        is_changed = any(isinstance(node, changes) for node in self._expanded(limit)) or Bound.COMPUTED in bounds
        reaches_back = lower and (is_changed or value.find(exp.Add) is not None)
        includes_bound = inclusive and bounds == {Bound.UNTIL if upper else Bound.SINCE} and not is_changed
        for column in self._expanded(value):
            if isinstance(column, exp.Column):
                yield Cut(self._table_of(column), column.name.lower(), lower, upper, reaches_back, includes_bound)

    def _bounds(self, expression: Any) -> set[Bound]:
        return {self._literals[id(node)] for node in self._expanded(expression) if id(node) in self._literals}

    def _expanded(self, expression: Any) -> Iterator[Any]:
        """Yields the nodes of an expression, and those of the subqueries' values that its names stand for."""
        pending, followed = [expression], set()
        while pending:
            for node in pending.pop().walk(prune=lambda it: isinstance(it, self._exp.Where)):
                yield node
                name = node.name.lower() if isinstance(node, self._exp.Column) else None
                if name in self._aliases and name not in followed and self._table_of(node) is None:
                    followed.add(name)
                    pending.append(self._aliases[name])

    def _table_of(self, column: Any) -> str | None:
        exp, select = self._exp, column.find_ancestor(self._exp.Select)
        clauses = [it for it in select.find_all(exp.From, exp.Join) if it.parent is select] if select else []
        sources = [it.this for it in clauses if column.table.lower() in ("", it.this.alias_or_name.lower())]
        if len(sources) == 1 and isinstance(sources[0], exp.Table) and sources[0].name.lower() not in self._ctes:
            return str(sources[0].name.lower()) or None
        return None


def is_snapshot(run: ModelRun) -> bool:
    """Returns whether the model stamps its inputs' present contents with each window, and so cannot redo one."""
    model = run.model
    if model.batching is None or model.is_view:
        return False
    if any(source.snapshot for source in model.upstream):
        return True
    if model.follow_upstream or any(source.by for source in model.upstream):
        return False
    inputs = [(source, it) for source, it in run.graph.inputs(model) if it.name != model.name] if run.graph else []
    if (use := window_use(run)) is None:
        whole_tables = [it for _, it in inputs if it.is_table and not it.batching]
        return 0 < len(whole_tables) == len(model.upstream)
    own_name = model.target.name.lower()
    cuts = [cut for cut in use.cuts if cut.table != own_name]
    if use.passes_on or use.tables <= {own_name} or any(cut.is_lower for cut in cuts):
        return False
    # A total up to `until` can be built again from an input that keeps its history.
    keeps_history = [
        source.contract is UpstreamContract.THROUGH or (it.batching and it.write_mode is not WriteMode.UPSERT_NO_DELETE)
        for source, it in inputs
    ]
    return not (cuts and any(keeps_history))
