"""How a file is laid out, and which of its names is which column."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TextIO

from bollhav.errors import DataError, did_you_mean

BLOCK_ROWS = 50_000
HEADER_WITHIN_ROWS = 50


@dataclass(frozen=True, slots=True)
class FileLayout:
    path: Path
    encoding: str
    separator: str | None
    remove_top_rows: int
    dateformat: str | None
    decimal: str | None
    sheet: str | None

    def open_text(self) -> TextIO:
        return self.path.open(encoding=self.encoding, newline="")


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """A name apart from case, padding, and spaces or hyphens for underscores."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).strip().casefold())


def positions_of(wanted: str, names: Sequence[str]) -> list[int]:
    """Where the name is: as written, or else folded."""
    folded = fold(wanted)
    exact = [position for position, name in enumerate(names) if name == wanted]
    return exact or [position for position, name in enumerate(names) if fold(name) == folded]


def find_column(wanted: str, names: Sequence[str], where: str) -> int:
    positions = positions_of(wanted, names)
    if len(positions) > 1:
        raise DataError(f"{where} has {len(positions)} columns named {wanted!r}; rename all but one")
    if not positions:
        hint = did_you_mean(wanted, names) or f" (it has {list_names(names)})"
        raise DataError(f"{where} has no column {wanted!r}{hint}")
    return positions[0]


def list_names(names: Sequence[str]) -> str:
    """Returns the first few names, quoted, for a message."""
    return ", ".join(repr(name[:40]) for name in names[:20]) or "none"


def numbered_place(unit: str, numbers: Sequence[int], index: int) -> str:
    """Names the place in the file of a block's row, such as "line 7"."""
    return f"{unit} {numbers[index]}"
