"""Making an exception's text fit to be logged and stored."""

import re
from urllib.parse import quote, quote_plus

_MAX_CHARACTERS = 20_000
_IN_A_DSN = re.compile(
    r"(://[^\s:/@]{0,200}:)\S{1,500}(?=@)|(\b(?:password|pwd)\s?=\s?)('(?:[^'\\]|\\.)*'|\{[^}]*\}|[^\s;&]+)",
    re.IGNORECASE,
)
_passwords: set[str] = set()


def remember(password: str | None) -> None:
    """Has `printable` mask this password wherever it stands. One of a few letters would only garble the text."""
    if password and len(password) > 3:
        _passwords.update((password, quote(password, safe=""), quote(password), quote_plus(password)))


def printable(text: str) -> str:
    """The text with no password, no character that Postgres refuses, and at most a few pages long."""
    for password in sorted(_passwords, key=len, reverse=True):
        text = text.replace(password, "***")
    text = _IN_A_DSN.sub(lambda match: f"{match[1] or match[2]}***", text)
    if len(text) > _MAX_CHARACTERS:
        half = _MAX_CHARACTERS // 2
        text = f"{text[:half]}\n[{len(text) - 2 * half:,} characters cut]\n{text[-half:]}"
    return text.replace("\0", "\\x00").encode(errors="backslashreplace").decode()
