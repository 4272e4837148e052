"""Making a plain SQL statement fail on purpose.

SQL has no RAISE, and a function that raises would have to be installed in every database that we write to. But Postgres
refuses to read a setting that does not exist, and its error repeats the name. So a message that is given as the name
of a setting stops the statement, in the same round trip, and comes back to us.
"""

import re

from psycopg.errors import UndefinedObject

RaisedOnPurpose = UndefinedObject
"""What such a statement raises. `message_of` tells it from a real unknown object."""

_MARK = "bollhav: "


def raising_sql(message_sql: str) -> str:
    """Returns an expression of type text that fails when it is evaluated. `message_sql` is one too."""
    return f"current_setting('{_MARK}' || {message_sql})"


def message_of(error: RaisedOnPurpose) -> str | None:
    """Returns the message of a `raising_sql`, or None for any other error. The server's language is of no account."""
    found = re.search(rf'{_MARK}(.*?)\s?["«»][^"«»]*$', error.diag.message_primary or "", re.DOTALL)
    return found[1] if found else None
