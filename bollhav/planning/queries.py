"""How a model's query uses its window: which columns it compares with `since` and `until`.

The query is rendered for three windows, and the literals that differ are the bounds, however the model spells them.
The parser is imported only here, and only when a run needs an answer.
"""

from __future__ import annotations

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto
from functools import lru_cache
from typing import Any

from bollhav.definition.dialect import Database
from bollhav.planning.accesses import Access, Cut, Name, Placed, Tracer, untraceable
from bollhav.planning.graph import reachable
from bollhav.planning.run import ModelRun


class Bound(Enum):
    SINCE = auto()
    UNTIL = auto()
    COMPUTED = auto()  # some other time that follows from the window


@dataclass(frozen=True)
class WindowUse:
    tables: frozenset[str]
    cuts: Sequence[Cut]
    stamps: bool  # a bound is among the values that it selects
    passes_on: bool  # it hands a bound to a function that returns rows
    accesses: Sequence[Access]
    summed_up: frozenset[str]  # the tables whose whole present contents go into a total that it selects
    zones: frozenset[str]  # that it or its views name after AT TIME ZONE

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
    return _parsed(texts, tuple(_views(run)), dialects)


def _views(run: ModelRun) -> Iterator[tuple[Name, str]]:
    """Yields the name and query of each view of the project that the model may read."""
    if run.graph is None:
        return
    for name in sorted(reachable(run.graph.upstreams[run.model.name], run.graph.upstreams)):
        view = run.graph.models[name]
        if view.is_view and not view.batching and view.query:
            table = view.target.table
            with suppress(Exception):  # a view whose query cannot be built fails in its own run
                yield ((table.schema or "").lower(), table.name.lower()), ModelRun(view).query_text(None, None)


@lru_cache(maxsize=4096)
def _parsed(texts: tuple[str, ...], views: tuple[tuple[Name, str], ...], dialects: tuple[str, ...]) -> WindowUse | None:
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
            parsed_views = {}
            for name, text in views:
                with suppress(sqlglot.errors.SqlglotError, RecursionError):
                    parsed_views[name] = sqlglot.parse_one(text, dialect=dialect)
            return _Reader(trees[0], bounds).use(parsed_views)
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

    def use(self, views: Mapping[Name, Any]) -> WindowUse:
        exp, tree, tracer = self._exp, self._tree, Tracer(self._cuts_of_condition, views)
        bounds = [literal for literal in tree.find_all(exp.Literal) if id(literal) in self._literals]
        places = [it.find_ancestor(exp.Predicate, exp.From, exp.Join, exp.Where, exp.Select) for it in bounds]
        cuts = [cut for test in tree.find_all(exp.Predicate) for _, cut in self._cuts(test)]
        return WindowUse(
            frozenset(table.name.lower() for table in tree.find_all(exp.Table) if table.name) - self._ctes,
            cuts,
            stamps=any(self._bounds(value) for select in self._outermost() for value in select.expressions),
            passes_on=any(isinstance(place, exp.From | exp.Join | exp.Where) for place in places) or self._is_odd(cuts),
            accesses=list(tracer.accesses(tree)),
            summed_up=frozenset(self._summed_up(tracer)),
            zones=frozenset(
                it.text("zone") for query in (tree, *views.values()) for it in query.find_all(exp.AtTimeZone)
            ),
        )

    def _cuts_of_condition(self, test: Any) -> list[Placed]:
        """Returns the cuts of one test that every row must pass, on the columns as the test names them."""
        exp = self._exp
        columns = [it for it in test.walk(prune=lambda it: isinstance(it, exp.Query)) if isinstance(it, exp.Column)]
        placed = [(column, cut) for column, cut in self._cuts(test) if any(column is it for it in columns)]
        if placed and not test.find(exp.AggFunc):
            return placed
        # A test of a group's total places the group, whose other totals count its later rows too.
        totals = test.parent_select.find_all(exp.AggFunc) if test.find(exp.AggFunc) else ()
        looks_ahead = any(not isinstance(it, exp.Min) for it in totals)
        return [untraceable(column, looks_ahead) for column in columns] if self._bounds(test) else []

    def _summed_up(self, tracer: Tracer) -> Iterator[str]:
        exp = self._exp
        for top in self._outermost():
            for select in (top, *(it for value in top.expressions for it in value.find_all(exp.Select))):
                totals = [it for it in select.find_all(exp.Sum, exp.Count, exp.Avg) if it.parent_select is select]
                totals = [it.parent if isinstance(it.parent, exp.Filter) else it for it in totals]
                are_windowed = all(any(map(self._bounds, total.walk())) for total in totals)
                accesses = list(tracer.from_clause(select))
                own_names = {"", *(it.alias_or_name for it in select.find_all(exp.Table, exp.Subquery))}
                is_correlated = any(column.table not in own_names for column in select.find_all(exp.Column))
                if not (is_correlated or any(it.cuts for it in accesses) or are_windowed):
                    yield from (table for (_, table), _ in accesses)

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

    def _cuts(self, test: Any) -> Iterator[Placed]:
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

    def _compared(self, value: Any, limit: Any, lower: bool, upper: bool, inclusive: bool) -> Iterator[Placed]:
        exp, bounds = self._exp, self._bounds(limit)
        if not bounds or any(id(it) in self._literals for it in value.find_all(exp.Literal)):
            return
        changes = (exp.Sub, exp.DateAdd, exp.DateSub, exp.DateTrunc, exp.TimestampTrunc, exp.Anonymous)
        is_changed = any(isinstance(node, changes) for node in self._expanded(limit)) or Bound.COMPUTED in bounds
        reaches_back = lower and (is_changed or value.find(exp.Add) is not None)
        includes_bound = inclusive and bounds == {Bound.UNTIL if upper else Bound.SINCE} and not is_changed
        is_later = Bound.UNTIL in bounds and any(isinstance(node, exp.Add) for node in self._expanded(limit))
        reaches_ahead = upper and (is_later or value.find(exp.Sub) is not None)
        traits = (reaches_back, includes_bound, reaches_ahead, value.find(exp.AtTimeZone) is not None)
        for column in self._expanded(value):
            if isinstance(column, exp.Column):
                yield column, Cut(self._table_of(column), column.name.lower(), lower, upper, *traits)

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
