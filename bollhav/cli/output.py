"""Printing and asking. Data goes to standard output, and everything else to standard error."""

import json
import re
import select
import sys
from typing import TextIO

from bollhav.engine.secrets import printable
from bollhav.errors import BollhavError

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    """The text with no password, and nothing that a terminal would obey."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", printable(text))


def show(text: str, file: TextIO | None = None) -> None:
    print("\n".join(map(plain, text.split("\n"))), file=file, flush=True)


def tell(text: str) -> None:
    show(text, sys.stderr)


def show_json(value: object) -> None:
    print(json.dumps(value, indent=2, default=lambda it: it.isoformat() if hasattr(it, "isoformat") else str(it)))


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
