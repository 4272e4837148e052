"""The files that a `SourceFile` means for one window."""

import glob
import re
from datetime import datetime
from pathlib import Path

from bollhav.errors import DefinitionError

_BOUND = re.compile(r"\{(since|until)(?::([^{}]*))?\}")
_UNFINISHED = (".part", ".partial", ".tmp", ".filepart", ".crdownload")  # what uploads are called while they last


def path_for(pattern: str, since: datetime | None, until: datetime | None) -> str:
    """Returns a path with the bounds in it. One with no format is a date."""

    def fill(bound: re.Match[str]) -> str:
        moment = since if bound[1] == "since" else until
        if moment is None:
            raise DefinitionError(f"the path {pattern} needs a window for {bound[0]}")
        return moment.strftime(bound[2] or "%Y-%m-%d")

    return _BOUND.sub(fill, pattern)


def files_at(path: Path) -> list[Path]:
    """Returns the file at a path, or in order of name those that match its `*` and `?`."""
    if path.exists() or not re.search(r"[*?]", str(path)):
        return [path] if path.exists() else []
    matches = map(Path, glob.glob(str(path).replace("[", "[[]"), recursive=True))  # noqa: PTH207
    return sorted(
        it for it in matches if it.is_file() and not it.name.startswith("~$") and it.suffix not in _UNFINISHED
    )
