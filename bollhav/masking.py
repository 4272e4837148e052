"""Making an exception's text fit to be logged and stored."""

import re
from collections.abc import Collection
from urllib.parse import quote, quote_plus

HIDDEN = "***"

_MAX_CHARACTERS = 20_000
_NAME = r"(?:pass(?:word|wd)|pwd|secret|token|api[_-]?key|access[_-]?key|account[_-]?key|signature|\bsig)"
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# In each, the first group is what announces a secret, and the rest of the match is the secret.
_SECRETS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(://[^\s:/@]{0,200}:)\S{1,500}(?=@)",  # a URL's password
        r"(https?://)[^\s:/@]{1,500}(?=@)",  # a token in place of a URL's user
        rf"({_NAME}\s?=\s?)(?:{_QUOTED}|\{{[^}}]*\}}|[^\s;&]+)",  # a DSN's, a query string's or a variable's
        rf"""({_NAME}['"]\s?:\s?)(?:{_QUOTED})""",  # a dict's or JSON's
        r"(\bBearer |\bAuthorization['\"]?: ['\"]?(?:Basic|Token) )[\w.~+/=-]{6,}",
    )
]
# Where messages quote a value: Postgres's and SQL Server's keys and rows, and anything in quotes.
_VALUE = re.compile(rf"(?:(?<=\)=)|(?<=row contains )|(?<=key value is ))\(.*\)|{_QUOTED}")
_passwords: set[str] = set()


def remember(password: str | None) -> None:
    """Has `printable` mask this password wherever it stands. One of a few letters would only garble the text."""
    if password and len(password) > 3:
        _passwords.update((password, quote(password, safe=""), quote(password), quote_plus(password)))


def printable(text: str) -> str:
    """Returns the text with no password or token, no character that Postgres refuses, and at most a few pages."""
    if len(text) > _MAX_CHARACTERS:
        # More is masked than is kept, so that no secret is cut in two first.
        half = _MAX_CHARACTERS // 2
        head, tail = _masked(text[:_MAX_CHARACTERS])[:half], _masked(text[-_MAX_CHARACTERS:])[-half:]
        text = f"{head}\n[{len(text) - 2 * half:,} characters cut]\n{tail}"
    else:
        text = _masked(text)
    return text.replace("\0", "\\x00").encode(errors="backslashreplace").decode()


def without_values(text: str, names: Collection[str]) -> str:
    """Returns a message or a traceback with every value hidden that it quotes. These `names` and its code stay."""

    def hidden(quoted: re.Match[str]) -> str:
        return quoted[0] if quoted[0][1:-1] in names else HIDDEN

    return "\n".join(line if line.startswith("  ") else _VALUE.sub(hidden, line) for line in text.split("\n"))


def _masked(text: str) -> str:
    # All are found before any is masked: a password may be the very word that announces another secret.
    places = [(match.end(1), match.end()) for secret in _SECRETS for match in secret.finditer(text)]
    places += [match.span() for password in _passwords for match in re.finditer(re.escape(password), text)]
    pieces, done = [], 0
    for start, end in sorted(places):
        if start >= done:
            pieces += [text[done:start], HIDDEN]
        done = max(done, end)
    return "".join([*pieces, text[done:]])
