"""The errors of both drivers, as one class that says what the server said."""

import re
from typing import Any

from bollhav.errors import TargetError

FREETDS_NUMBERS = range(20_000, 21_000)  # the client library's own errors, which no server sent
LOCK_TIMEOUT = 1222

_DB_LIB_HEADING = re.compile(r"DB-Lib error message (\d+), severity \d+:\n")
_SERVER_SAID_SOMETHING = 20018
_REASON_LOST = "the server refused, and this release of pymssql kept only the reason for an earlier refusal"
_ODBC_RECORD = re.compile(
    r"(?:\[\w{5}\] (?:\[[^\]]*\])*)(.*?) \((-?\d+)\)(?: \(SQL\w+\))?(?:; (?=\[\w{5}\] )|$)", re.DOTALL
)


class ServerError(TargetError):
    """SQL Server refused a statement or a login, or could not be reached."""

    def __init__(self, message: str, numbers: frozenset[int] = frozenset(), sqlstate: str | None = None) -> None:
        super().__init__(message)
        self.numbers = numbers
        """The server's error numbers, and the client library's."""
        self.sqlstate = sqlstate
        """ODBC's code for the kind of error. pymssql has none."""


def as_server_error(error: BaseException) -> ServerError | None:
    """Returns a driver's error in readable form, and None for any other exception."""
    if isinstance(error, ServerError):
        return error
    library = type(error).__module__.partition(".")[0]
    if library == "pymssql" and error.args:
        return _from_pymssql(error)
    if library == "pyodbc" and error.args:
        return _from_pyodbc(error)
    return None


def _from_pymssql(error: BaseException) -> ServerError:
    # The number and the text are the arguments or a tuple in them, and the text is bytes in older releases.
    parts: Any = error.args[0] if isinstance(error.args[0], tuple) else error.args
    text = parts[-1].decode(errors="replace") if isinstance(parts[-1], bytes) else str(parts[-1])
    number = parts[0] if isinstance(parts[0], int) else 0
    # After the server's own text, if there is any, come DB-Lib's numbers and texts by turns.
    servers_text, *db_lib = _DB_LIB_HEADING.split(text)
    db_lib_numbers = [int(it) for it in db_lib[::2]]
    if messages := getattr(error, "messages", ()):
        numbers = [number, *(it.number for it in messages), *db_lib_numbers]
        return _combined([it.text for it in messages], numbers, None)
    if servers_text:
        return _combined([servers_text], [number, *db_lib_numbers], None)
    # pymssql 2.3 never forgets a refused login: later failures in the process come with its number and no text.
    if _SERVER_SAID_SOMETHING in db_lib_numbers:
        return _combined([_REASON_LOST], [number, *db_lib_numbers], None)
    return _combined("".join(db_lib[1::2]).splitlines(), db_lib_numbers, None)


def _from_pyodbc(error: BaseException) -> ServerError:
    text = str(error.args[-1])
    records = _ODBC_RECORD.findall(text)
    from_server = [record for record in records if int(record[1]) and int(record[1]) not in FREETDS_NUMBERS]
    texts = [message for message, _ in from_server or records] or [text]
    sqlstate = next((part for part in error.args if re.fullmatch(r"[0-9A-Z]{5}", str(part))), None)
    return _combined(texts, [int(number) for _, number in records], sqlstate)


def _combined(texts: list[str], numbers: list[int], sqlstate: str | None) -> ServerError:
    lines = dict.fromkeys(text.strip() for text in texts if text.strip())
    message = "; ".join(lines)
    if of_server := [number for number in numbers if number > 0 and number not in FREETDS_NUMBERS]:
        message += f" (error {of_server[0]})"
    if LOCK_TIMEOUT in numbers:
        message += "; another session holds the lock, or this run does, on another of its connections"
    return ServerError(message, frozenset(numbers), sqlstate)
