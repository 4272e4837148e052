"""Printing and asking. Data goes to standard output, and everything else to standard error."""

import json
import re
import select
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from typing import TextIO

from bollhav.errors import BollhavError
from bollhav.masking import printable

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_json_out: ContextVar[TextIO] = ContextVar("json_out")


def plain(text: str) -> str:
    """The text with no password, and nothing that a terminal would obey."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", printable(text))


def show(text: str, file: TextIO | None = None) -> None:
    print("\n".join(map(plain, text.split("\n"))), file=file, flush=True)


def tell(text: str) -> None:
    show(text, sys.stderr)


@contextmanager
def only_json() -> Iterator[None]:
    """Keeps standard output for `show_json`. All else, the models' own printing too, goes to standard error."""
    token = _json_out.set(sys.stdout)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _json_out.reset(token)


def show_json(value: object) -> None:
    print(json.dumps(value, indent=2), file=_json_out.get(), flush=True)


def place(suffix: str | None) -> str:
    return f"in the sandbox {suffix}" if suffix else "in production"


def interactive() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()


def confirm(question: str, patience: float | None = None) -> None:
    """Returns only on a yes, given within `patience` seconds."""
    if not interactive():
        raise BollhavError("nothing was changed: there is no terminal to ask at, so say --yes")
    print(f"{plain(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    if not select.select([sys.stdin], [], [], patience)[0]:
        raise BollhavError("nothing was changed: there was no answer; say --yes to run unattended")
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise BollhavError("nothing was changed")
