"""A query's date and time parameters, written as we write a window's bounds.

pymssql would send them as text, which a DATETIME column refuses or reads by the login's language.
pyodbc would drop their offsets.
"""

import re
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

from bollhav.definition.dialect import DIALECTS, Database
from bollhav.definition.tsql import PARAMETER, compare_in_zone, tokens

_TSQL = DIALECTS[Database.MSSQL]


def inline_moments(query: str, params: Any) -> tuple[str, Any]:
    """Returns the query with those parameters as literals, and the other parameters, which stay the driver's."""
    if params is None:
        return query, None
    marks = _marks(query)
    if isinstance(params, Mapping):
        values = [params.get(mark[0][2:-2]) for mark in marks]
    else:
        values = list(params) if isinstance(params, list | tuple) else [params]
    if len(values) != len(marks) or not any(isinstance(value, date) for value in values):
        return query, params  # where they do not match, the driver says so

    zoned = {
        mark.start() for mark, it in zip(marks, values, strict=True) if isinstance(it, datetime) and it.utcoffset()
    }
    query = compare_in_zone(query, zoned)
    for mark, value in reversed(list(zip(_marks(query), values, strict=True))):
        if isinstance(value, date):
            query = query[: mark.start()] + _literal(value) + query[mark.end() :]
    others = tuple(value for value in values if not isinstance(value, date))
    if not others:
        return query, None
    return query, params if isinstance(params, Mapping) else others


def _marks(query: str) -> list[re.Match[str]]:
    return [token for token in tokens(query) if PARAMETER.fullmatch(token[0])]


def _literal(value: date) -> str:
    if not isinstance(value, datetime):
        return f"CAST('{value.isoformat()}' AS DATE)"
    return _TSQL.wall_clock(value) if value.utcoffset() is None else _TSQL.instant(value)
