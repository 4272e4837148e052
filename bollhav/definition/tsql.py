"""Reading T-SQL text: its tokens, and what a query compares a moment with."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from bollhav.definition.sql_text import end_of_comment

PARAMETER = re.compile(r"\?|%(?:\([^()]+\))?[sd]\b")

_TOKEN = re.compile(
    r"""--[^\n]*|/\*|N?'(?:[^']|'')*'|"(?:[^"]|"")*"|\[(?:[^\]]|\]\])*\]|\{\{.*?\}\}|[<>!=]+"""
    rf"|{PARAMETER.pattern}|[\w@#$]+|\S",
    re.DOTALL,
)
_CLOSERS = {"(": ")", "CASE": "END"}
_COMPARISONS = {"=", "<>", "!=", "<", "<=", ">", ">=", "!<", "!>", "BETWEEN"}
_BEFORE_A_CONDITION = {"WHERE", "ON", "HAVING", "WHEN", "AND", "OR", "NOT"}
_OUTSIDE_AN_OPERAND = {
    *_BEFORE_A_CONDITION,
    *_COMPARISONS,
    *(",", ";", "SELECT", "SET", "FROM", "THEN", "ELSE", "GROUP", "ORDER", "WINDOW", "FOR", "OPTION"),
    *("UNION", "EXCEPT", "INTERSECT", "JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "OUTER", "ALL", "ANY", "SOME"),
}


def tokens(query: str) -> Iterator[re.Match[str]]:
    """Yields each word, literal, quoted name, placeholder and sign, and no comment."""
    position = 0
    while token := _TOKEN.search(query, position):
        position = token.end()
        if token[0] == "/*":
            position = end_of_comment(query, position)
        elif not token[0].startswith("--"):
            yield token


def words(query: str) -> set[str]:
    """Returns the tokens in lower case, with the quotes taken off names."""

    def unquoted(token: str) -> str:
        return token[1:-1].replace(token[-1] * 2, token[-1]) if token[0] in '["' else token

    return {unquoted(token[0]).casefold() for token in tokens(query)}


@dataclass
class _Part:
    """A token, or a pair of parentheses or a CASE with the parts that it holds."""

    word: str
    start: int
    end: int
    inside: list["_Part"] = field(default_factory=list)


_Operand = Sequence[_Part]


def compare_in_zone(query: str, moments: Collection[int]) -> str:
    """Has each of these DATETIMEOFFSETs count as its wall clock where it is compared with a time that has no zone.

    `moments` are the places in the query where their placeholders start. SQL Server would take the zoneless time for
    UTC. Only the server knows the other side's type, so the moment goes through ISNULL, which converts to the type of
    its first argument: a NULL that is a DATETIMEOFFSET if the other side is one, and else a DATETIME2.
    """
    if not moments:
        return query
    insertions = []
    for operand, other in _comparisons(_parse(query)):
        if _is_moment(operand, moments) and not _is_moment(other, moments) and not _is_constant(other):
            typed_null = f"CASE WHEN 1 = 0 THEN {_copy(query, other)} ELSE CAST(NULL AS DATETIME2) END"
            insertions += [(operand[0].start, f" ISNULL({typed_null}, "), (operand[-1].end, ")")]
    for position, text in sorted(insertions, reverse=True):
        query = query[:position] + text + query[position:]
    return query


def _parse(query: str) -> list[_Part]:
    whole = _Part("", 0, len(query))
    open_parts = [whole]
    for token in tokens(query):
        word = token[0].upper()
        if word == _CLOSERS.get(open_parts[-1].word):
            open_parts.pop().end = token.end()
            continue
        part = _Part(word, token.start(), token.end())
        open_parts[-1].inside.append(part)
        if word in _CLOSERS:
            open_parts.append(part)
    return whole.inside


def _comparisons(parts: Sequence[_Part]) -> Iterator[tuple[_Operand, _Operand]]:
    """Yields each operand of each comparison, at any depth, with what it is compared with."""
    # What separates the operands, each with the operand that follows it. A condition may begin a pair of parentheses.
    pieces: list[tuple[str, list[_Part]]] = [("WHERE", [])]
    for part, following in zip(parts, [*parts[1:], None], strict=False):
        yield from _comparisons(part.inside)
        is_function = part.word in ("LEFT", "RIGHT") and following and following.word == "("
        if part.word == "NOT" and following and following.word == "BETWEEN":
            continue
        if part.word in _OUTSIDE_AN_OPERAND and not is_function:
            pieces.append((part.word, []))
        else:
            pieces[-1][1].append(part)
    for at, (sign, right) in enumerate(pieces[1:], 1):
        before, left = pieces[at - 1]
        # After SELECT or a comma, `name = value` names a column.
        if sign in _COMPARISONS and before in _BEFORE_A_CONDITION and left and right:
            yield left, right
            yield right, left
            if sign == "BETWEEN" and at + 1 < len(pieces) and (upper := pieces[at + 1][1]):
                yield upper, left


def _is_moment(operand: _Operand, moments: Collection[int]) -> bool:
    """Whether it is one of the moments, perhaps in parentheses or moved by DATEADD."""
    words = [part.word for part in operand]
    if words == ["("]:
        return _is_moment(operand[0].inside, moments)
    if words == ["DATEADD", "("]:
        arguments = operand[1].inside
        commas = [at for at, part in enumerate(arguments) if part.word == ","]
        return bool(commas) and _is_moment(arguments[commas[-1] + 1 :], moments)
    return len(operand) == 1 and operand[0].start in moments


def _is_constant(operand: _Operand) -> bool:
    """Whether it is a lone string or parameter, which takes its type from the moment."""
    word = operand[0].word
    return len(operand) == 1 and (word.endswith("'") or word == "?" or word.startswith("%"))


def _copy(query: str, operand: _Operand) -> str:
    """Returns its text with NULL for each parameter, as the copy is never evaluated and must add none."""
    text = query[operand[0].start : operand[-1].end]
    for token in reversed(list(tokens(text))):
        if PARAMETER.fullmatch(token[0]):
            text = f"{text[: token.start()]}NULL{text[token.end() :]}"
    return text
