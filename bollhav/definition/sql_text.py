"""Looking into a query's text with no parser, which is quick enough for a DAG that is being parsed."""

import re
from collections.abc import Iterator
from functools import lru_cache

REF = re.compile(r"""\{\{\s*ref\(\s*(?P<quote>['"])(?P<name>.+?)(?P=quote)\s*\)\s*\}\}""")
BOUND = re.compile(r"""(?P<quoted>')?\{\{\s*(?P<bound>since|until)\s*\}\}(?(quoted)')""")  # it brings its own quotes

_TOKEN = re.compile(
    r"""--[^\n]*|/\*|\{\{.*?\}\}|[eE]'(?:[^'\\]|\\.|'')*'|[nN]?'(?:[^']|'')*'|"(?:[^"]|"")*"|\[\w[\w ]*\]"""
    r"|\$(?P<tag>[A-Za-z_]*)\$.*?\$(?P=tag)\$|[\w@#]+|\S",
    re.DOTALL,
)
_COMMENT_MARK = re.compile(r"/\*|\*/")


def tokens(query: str) -> Iterator[str]:
    """Yields each word, literal, quoted name, placeholder and sign, and no comment."""
    position = 0
    while token := _TOKEN.search(query, position):
        position = token.end()
        if token[0] == "/*":
            position = end_of_comment(query, position)
        elif not token[0].startswith("--"):
            yield token[0]


def end_of_comment(query: str, position: int) -> int:
    """Returns where the comment ends whose `/*` stands just before `position`. Comments nest."""
    depth = 1
    for mark in _COMMENT_MARK.finditer(query, position):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    return len(query)


@lru_cache(maxsize=4096)
def refs_in(query: str) -> tuple[str, ...]:
    """Returns the names in the query's `{{ ref('name') }}`s, each once. One in a comment does not count."""
    if "--" in query or "/*" in query:
        query = " ".join(tokens(query))
    return tuple(dict.fromkeys(ref["name"] for ref in REF.finditer(query)))


@lru_cache(maxsize=4096)
def tables_named(query: str) -> frozenset[str]:
    """Returns, in lower case, each `schema.table` that follows FROM, JOIN or a comma. Some may be `alias.column`."""
    if "." not in REF.sub("", query):
        return frozenset()
    words = [token.strip('"[]').lower() for token in tokens(query)]
    found, is_in_from = set(), [False]
    for at, word in enumerate(words):
        if word == "(":
            is_in_from.append(False)
        elif word == ")" and len(is_in_from) > 1:
            is_in_from.pop()
        elif word in ("from", "join", "select", "where", "group", "order", "having", "window"):
            is_in_from[-1] = word in ("from", "join")
        if word in ("from", "join", ",") and is_in_from[-1] and words[at + 2 : at + 3] == ["."]:
            has_database = words[at + 4 : at + 5] == ["."]
            found.add("".join(words[at + 3 : at + 6] if has_database else words[at + 1 : at + 4]))
    return frozenset(found)
