"""Tag expressions: `[a & b]`, `[a][b]`, `[(a | b) & not:c]`, `r:[a]`, `[+a]`, `[a+]`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from bollhav.errors import DefinitionError, did_you_mean
from bollhav.planning.graph import reachable, reversed_edges

MAX_LENGTH = 100_000
MAX_DEPTH = 50

_TOKEN = re.compile(r"""(?:not|reload|r):|[][()&|+]|"(?:[^"]|"")*"|"|[^][()&|+"\s](?:[^][()&|+"]*[^][()&|+"\s])?""")
_RELOAD = ("r:", "reload:")


@dataclass(frozen=True)
class Selection:
    names: frozenset[str]
    reloads: frozenset[str]


def literal(name: str) -> str:
    """An expression that matches just the model of this full name, whatever characters it holds."""
    return '["' + name.replace('"', '""') + '"]'


def select(expression: str, tags: Mapping[str, Iterable[str]], upstreams: Mapping[str, Iterable[str]]) -> Selection:
    """The models, given as their names with their tags, that the expression matches. None is an error."""
    if len(expression) > MAX_LENGTH:
        raise DefinitionError(f"a tag expression is at most {MAX_LENGTH:,} characters long, not {len(expression):,}")
    parser = _Parser(expression, tags, upstreams)
    selection = parser.groups()
    if not selection.names:
        unknown = [f"no model has the tag {tag!r}{did_you_mean(tag, parser.tagged)}" for tag in parser.unknown[:3]]
        raise DefinitionError(f"{expression[:200]!r} matches no model" + "".join(f"; {line}" for line in unknown))
    return selection


class _Parser:
    """Recursive descent that evaluates as it goes: each rule returns the names that it matches."""

    def __init__(self, text: str, tags: Mapping[str, Iterable[str]], upstreams: Mapping[str, Iterable[str]]) -> None:
        self.text = text
        self.tokens = [(match.group(), match.start()) for match in _TOKEN.finditer(text)][::-1]
        self.everything = set(tags)
        self.upstreams = upstreams
        self.tagged: defaultdict[str, set[str]] = defaultdict(set)
        for name, its_tags in tags.items():
            for tag in (name, *its_tags):
                self.tagged[tag].add(name)
        self.unknown: list[str] = []
        self.marked_for_reload: set[str] = set()

    @cached_property
    def downstreams(self) -> Mapping[str, list[str]]:
        return reversed_edges(self.upstreams)

    def groups(self) -> Selection:
        names: set[str] = set()
        reloads: set[str] = set()
        bare = not any(token == "[" for token, _ in self.tokens)
        while True:
            self.marked_for_reload = set()
            matched = self.conjunction(0) if bare else self.group()
            names |= matched
            reloads |= matched & self.marked_for_reload
            if not self.tokens:
                return Selection(frozenset(names), frozenset(reloads))
            if bare:
                raise self.expected("'&' or '|'")
            self.take("|")

    def group(self) -> set[str]:
        negate, reload = self.prefixes()
        self.require("[")
        matched = self.conjunction(0)
        self.require("]")
        return self.prefixed(matched, negate, reload)

    def conjunction(self, depth: int) -> set[str]:
        matched = self.disjunction(depth)
        while self.take("&"):
            matched = matched & self.disjunction(depth)
        return matched

    def disjunction(self, depth: int) -> set[str]:
        matched = self.term(depth)
        while self.take("|"):
            matched = matched | self.term(depth)
        return matched

    def term(self, depth: int) -> set[str]:
        negate, reload = self.prefixes()
        with_upstreams = self.take("+")
        if self.take("("):
            if depth == MAX_DEPTH:
                raise self.expected(f"at most {MAX_DEPTH} nested brackets")
            matched = self.conjunction(depth + 1)
            self.require(")")
        else:
            matched = self.tag()
        around = reachable(matched, self.upstreams) if with_upstreams else matched
        if self.take("+"):
            around = around | reachable(matched, self.downstreams)
        return self.prefixed(around & self.everything, negate, reload)

    def tag(self) -> set[str]:
        token = self.tokens[-1][0] if self.tokens else '"'
        if token in (*'[]()&|+"', "not:", *_RELOAD):
            raise self.expected("a tag")
        self.tokens.pop()
        tag = token[1:-1].replace('""', '"') if token.startswith('"') else token
        if tag not in self.tagged:
            if re.search(r"[\s,]", token) and not token.startswith('"'):
                raise DefinitionError(f"no model has the tag {tag[:200]!r}; put '&' or '|' between tags")
            self.unknown.append(tag[:200])
            return set()
        return {tag} if token.startswith('"') and tag in self.everything else self.tagged[tag]

    def prefixes(self) -> tuple[bool, bool]:
        negate = reload = False
        while prefix := self.take("not:", *_RELOAD):
            negate ^= prefix == "not:"
            reload |= prefix in _RELOAD
        return negate, reload

    def prefixed(self, matched: set[str], negate: bool, reload: bool) -> set[str]:
        matched = self.everything - matched if negate else matched
        if reload:
            self.marked_for_reload |= matched
        return matched

    def take(self, *wanted: str) -> str | None:
        return self.tokens.pop()[0] if self.tokens and self.tokens[-1][0] in wanted else None

    def require(self, wanted: str) -> None:
        if not self.take(wanted):
            raise self.expected(repr(wanted))

    def expected(self, what: str) -> DefinitionError:
        at = self.tokens[-1][1] if self.tokens else len(self.text)
        around = f"{self.text[max(0, at - 40) : at]}▸{self.text[at : at + 40]}"
        return DefinitionError(f"tag expression: expected {what} at character {at + 1}: {around!r}")
