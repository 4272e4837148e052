"""A user's SELECT as a derived table. T-SQL allows no WITH, OPTION or bare ORDER BY inside one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bollhav.definition import tsql

_EVERY_ROW = f"OFFSET 0 ROWS FETCH NEXT {2**63 - 1} ROWS ONLY"  # with OFFSET alone, the optimiser drops the order


@dataclass(frozen=True)
class Select:
    common_tables: str
    body: str
    hints: str

    def reading(self, common_tables: str) -> "Select":
        """Returns the query with more common table expressions before its own."""
        if not common_tables:
            return self
        own = self.common_tables[len("WITH") :]
        return replace(self, common_tables=f"WITH {common_tables},{own}" if own else f"WITH {common_tables}")

    def within(self, start: str) -> str:
        """The statement that `start` begins, reading the query's rows as `source`."""
        return f"{self.common_tables}\n{start} FROM (\n{self.body}\n) AS source {self.hints}"


def split_select(query: str) -> Select:
    tokens = [token for token in _outermost_tokens(query) if token[0] != ";"]
    if not tokens:
        return Select("", query, "")
    words = [token[0].upper() for token in tokens]
    first = words.index("SELECT") if words[0] == "WITH" and "SELECT" in words else 0
    stop = words.index("OPTION") if "OPTION" in words else len(words)

    def text(part: list[re.Match[str]]) -> str:
        return query[part[0].start() : part[-1].end()] if part else ""

    is_limited = "OFFSET" in words[words.index("ORDER") :] or "TOP" in words if "ORDER" in words else True
    body = text(tokens[first:stop]) + ("" if is_limited else f" {_EVERY_ROW}")
    return Select(text(tokens[:first]), body, text(tokens[stop:]))


def _outermost_tokens(query: str) -> Iterator[re.Match[str]]:
    """All but comments and what stands between parentheses."""
    depth = 0
    for token in tsql.tokens(query):
        depth -= token[0] == ")"
        if depth == 0:
            yield token
        depth += token[0] == "("
