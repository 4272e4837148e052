"""Tracing a query's comparisons with its window down to the tables that it reads, through subqueries and views."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

Name = tuple[str, str]  # a schema, which may be empty, and a table, in lower case


@dataclass(frozen=True)
class Cut:
    """One comparison of a column with the window. Names are in lower case."""

    table: str | None  # None where it is not plain which table the column is from
    column: str
    is_lower: bool  # it leaves out the rows before some time
    is_upper: bool
    reaches_back: bool = False  # its lower bound may lie before `since`
    includes_bound: bool = False  # it takes the rows that are exactly at `since` or `until`
    reaches_ahead: bool = False  # its upper bound may lie after `until`
    in_other_zone: bool = False


def untraceable(column: Any, reaches_ahead: bool = False) -> Placed:
    """Returns the cut by which a column has a part in what the window takes, though rows of any time may count."""
    return column, Cut(None, column.name.lower(), is_lower=False, is_upper=False, reaches_ahead=reaches_ahead)


class Access(NamedTuple):
    """One place where a query reads a table, with the cuts that hold for the rows read there."""

    name: Name
    cuts: Sequence[Cut]


Placed = tuple[Any, Cut]  # a cut, with the parser's column that it is on


class Tracer:
    """`cuts_in` gives the cuts that one condition makes, and `views` has the parsed query of each known view."""

    def __init__(self, cuts_in: Callable[[Any], Iterable[Placed]], views: Mapping[Name, Any]) -> None:
        from sqlglot import exp

        self._exp, self._cuts_in, self._views = exp, cuts_in, views
        self._open: list[Any] = []  # the definitions that are being traced, of which a recursive one names itself

    def accesses(self, query: Any, outer: Sequence[Cut] = ()) -> Iterator[Access]:
        """Yields each read of a table in a query. `outer` are the cuts that its reader makes on its columns."""
        exp, query = self._exp, query.unnest()
        if isinstance(query, exp.SetOperation):
            names = dict(zip(query.this.named_selects, query.expression.named_selects, strict=False))
            yield from self.accesses(query.this, outer)
            renamed = [replace(cut, column=names.get(cut.column, cut.column).lower()) for cut in outer]
            yield from self.accesses(query.expression, renamed)
        elif isinstance(query, exp.Select):
            yield from self.from_clause(query, outer)
            for inner in query.find_all(exp.Select):
                if inner.parent_select is query and not self._is_in_from(inner, query):
                    yield from self.accesses(inner)

    def from_clause(self, select: Any, outer: Sequence[Cut] = ()) -> Iterator[Access]:
        """Yields the reads of the tables in one SELECT's FROM and JOINs."""
        sources, conditions = self._sources(select), self._conditions(select)
        placed = [*self._pushed_down(select, outer), *(it for test in conditions for it in self._cuts_in(test))]
        placed += self._carried_across(conditions, placed)
        for source in sources:
            alias = source.alias_or_name.lower()
            cuts = [
                replace(cut, table=alias if column.table or len(sources) == 1 else None)
                for column, cut in placed
                if column.table.lower() in ("", alias)
            ]
            yield from self._read(source, cuts)

    def _read(self, source: Any, cuts: list[Cut]) -> Iterator[Access]:
        exp = self._exp
        if not (isinstance(source, exp.Table) and source.name):
            if query := source.find(exp.SetOperation, exp.Select):
                yield from self.accesses(query, cuts)
            return
        name = (source.db.lower(), source.name.lower())
        common = {("", cte.alias.lower()): cte.this for cte in source.root().find_all(exp.CTE)}
        definition = common.get(name) or self._views.get(name)
        if definition is None or any(definition is it for it in self._open):
            yield Access(name, cuts)
            return
        self._open.append(definition)
        yield from self.accesses(definition, cuts)
        self._open.pop()

    def _pushed_down(self, select: Any, outer: Sequence[Cut]) -> Iterator[Placed]:
        """Yields what its reader's cuts on a SELECT's results mean for the rows that go into it."""
        exp = self._exp
        distinct = select.args.get("distinct")
        picks_rows = select.args.get("limit") or (distinct and distinct.args.get("on"))
        mixes_rows = picks_rows or any(value.find(exp.Window) for value in select.expressions)
        values = {value.alias_or_name.lower(): value for value in select.expressions}
        for cut in outer:
            value = values.get(cut.column, exp.column(cut.column) if select.is_star else None)
            if value is None:
                continue
            if mixes_rows or value.find(exp.AggFunc, exp.Add, exp.Sub, exp.DateAdd):
                looks_ahead = cut.reaches_ahead or self._sees_later_rows(select, value)
                yield from (untraceable(it, looks_ahead) for it in value.find_all(exp.Column))
            else:
                moved = replace(cut, in_other_zone=cut.in_other_zone or value.find(exp.AtTimeZone) is not None)
                yield from ((it, replace(moved, column=it.name.lower())) for it in value.find_all(exp.Column))

    def _sees_later_rows(self, select: Any, time: Any) -> bool:
        """Returns whether a result of a SELECT may change when rows come that are later than its `time`."""
        exp = self._exp
        names = {time.alias_or_name.lower(), *(it.name.lower() for it in time.find_all(exp.Column))}
        distinct = select.args.get("distinct")
        same_for_all = [*(distinct.find_all(exp.Column) if distinct else ())]

        def runs_forward(node: Any, groups: Sequence[Any]) -> bool:
            """Returns whether each of its groups is of one time, or is taken in order of time."""
            order = node.args.get("order")
            grouped = {it.name.lower() for group in groups for it in group.find_all(exp.Column)}
            keys = [it for it in order.expressions if it.this.name.lower() not in grouped] if order else []
            return bool(
                grouped & names or (keys and keys[0].this.name.lower() in names and not keys[0].args.get("desc"))
            )

        if (select.args.get("limit") or same_for_all) and not runs_forward(select, same_for_all):
            return True
        for window in (it for value in select.expressions for it in value.find_all(exp.Window)):
            named = [it for it in select.args.get("windows") or () if it.name == window.text("alias")]
            definition = named[0] if named else window
            frame = window.args.get("spec") or definition.args.get("spec")
            needs_the_rest = window.find(exp.Lead, exp.Ntile, exp.PercentRank, exp.CumeDist)
            if needs_the_rest or (frame and "FOLLOWING" in frame.sql().upper()):
                return True
            if not runs_forward(definition, definition.args.get("partition_by") or ()):
                return True
        # A group is placed by its first row, but its other totals count the later ones.
        totals = [it for value in select.expressions for it in value.find_all(exp.AggFunc)]
        return time.find(exp.AggFunc) is not None and not all(isinstance(it, exp.Min) for it in totals)

    def _carried_across(self, conditions: Sequence[Any], placed: Sequence[Placed]) -> list[Placed]:
        """Returns the cuts that hold for a column because it is joined to one that is cut."""
        exp, carried = self._exp, []
        for test in conditions:
            sides = (test.this, test.expression) if isinstance(test, exp.EQ) else ()
            if sides and all(isinstance(side, exp.Column) for side in sides):
                for one, other in (sides, sides[::-1]):
                    on_one = [cut for column, cut in placed if column == one]
                    carried += [(other, replace(cut, column=other.name.lower())) for cut in on_one]
        return carried

    def _sources(self, select: Any) -> list[Any]:
        return [it.this for it in select.iter_expressions() if isinstance(it, self._exp.From | self._exp.Join)]

    def _conditions(self, select: Any) -> list[Any]:
        """Returns the tests that each row must pass."""
        clauses = [clause.this for key in ("where", "having") if (clause := select.args.get(key))]
        clauses += [join.args["on"] for join in select.args.get("joins") or () if join.args.get("on")]
        return [test for clause in clauses for test in self._conjuncts(clause)]

    def _conjuncts(self, condition: Any) -> list[Any]:
        while isinstance(condition, self._exp.Paren):
            condition = condition.this
        if isinstance(condition, self._exp.And):
            return [*self._conjuncts(condition.this), *self._conjuncts(condition.expression)]
        return [condition]

    def _is_in_from(self, inner: Any, select: Any) -> bool:
        """Returns whether a subquery is reached as one of the SELECT's sources, and not from one of its values."""
        if (cte := inner.find_ancestor(self._exp.CTE)) and cte.parent_select is select:
            return True
        return any(node is inner for source in self._sources(select) for node in source.find_all(self._exp.Select))
