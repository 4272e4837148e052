"""The files that a `SourceFile` means for one window."""

import fnmatch
import glob
import re
from collections.abc import Set
from contextlib import suppress
from datetime import UTC, datetime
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


def path_for_any_window(pattern: str) -> str:
    """Returns a path with `*` in place of the bounds, and one for each folder that a bound's format names."""
    with_stars = _BOUND.sub(lambda bound: "*" + "/*" * (bound[2] or "").count("/"), pattern.replace("**", "\0"))
    return re.sub(r"\*+", "*", with_stars).replace("\0", "**")


def has_wildcards(path: str) -> bool:
    return "*" in path or "?" in path


def files_at(path: Path) -> list[Path]:
    """Returns the file at a path, or in order of name those that match its `*` and `?`."""
    if path.exists() or not has_wildcards(str(path)):
        return [path] if path.exists() else []
    matches = map(Path, glob.glob(_as_glob(path), recursive=True))  # noqa: PTH207
    return sorted(
        it for it in matches if it.is_file() and not it.name.startswith("~$") and it.suffix not in _UNFINISHED
    )


def arrivals(path: Path) -> dict[str, datetime]:
    """Returns when each of the `files_at` a path was last written or moved there. A copy may keep an old mtime."""
    found = {}
    for file in files_at(path):
        with suppress(FileNotFoundError):  # it has just been moved away
            found[str(file)] = datetime.fromtimestamp(file.stat().st_ctime, UTC)
    return found


def matching(files: Set[str], path: Path) -> list[str]:
    """Returns those of the files that a path means."""
    if not has_wildcards(str(path)):
        return [str(path)] if str(path) in files else []
    return fnmatch.filter(files, _as_glob(path).replace("**/", "*"))


def _as_glob(path: Path) -> str:
    return str(path).replace("[", "[[]")
