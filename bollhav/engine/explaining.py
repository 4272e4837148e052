"""Putting a database's error in a user's terms: its own message, and the place in the model's query."""

import re

from bollhav.definition.model import Model

_LINE = re.compile(r"^LINE (\d+):", re.MULTILINE)
_QUOTED_NAME = re.compile(r"""['"]([\w.]+)['"]""")
_ABOUT_THE_STATEMENT = "42"  # the class of SQLSTATEs for errors of syntax, names and rights, which quote no data


def is_from_database(error: BaseException) -> bool:
    return type(error).__module__.startswith(("psycopg", "bollhav.mssql"))


def quotes_no_data(error: BaseException) -> bool:
    return str(getattr(error, "sqlstate", "")).startswith(_ABOUT_THE_STATEMENT)


def explained(error: BaseException, model: Model) -> str | None:
    """Returns the server's message with its place, if it is about a query that we have run for the model."""
    if not is_from_database(error) or model.read or model.query is None:
        return None
    diagnosis = getattr(error, "diag", None)
    if diagnosis is None:
        message = str(error)
    elif diagnosis.message_primary:
        message = "; ".join(filter(None, (diagnosis.message_primary, diagnosis.message_detail, diagnosis.message_hint)))
    else:
        return None  # the client's own, such as a lost connection
    lines = model.query.split("\n") if isinstance(model.query, str) else []
    number = _line_number(error, message, lines)
    if number is None:
        return f"{model.place}: {message}"
    place = f"{model.origin[0]}, line {number}" if model.is_sql_file else f"{model.place}, line {number} of its query"
    return f"{place}: {message}\n  {lines[number - 1].strip()}"


def _line_number(error: BaseException, message: str, lines: list[str]) -> int | None:
    """Returns the query's line by Postgres's pointer, or else by a name that the message quotes."""
    if pointer := _LINE.search(str(error)):
        number = int(pointer[1]) - 1  # our statements give the query a line of its own
        if 0 < number <= len(lines):
            return number
    for name in _QUOTED_NAME.findall(message):
        word = re.compile(rf"(?i)\b{re.escape(name.rpartition('.')[2])}\b")
        if found := next((number for number, line in enumerate(lines, 1) if word.search(line)), None):
            return found
    return None
