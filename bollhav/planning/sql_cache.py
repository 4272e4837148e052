"""Keeping the models of a folder's SQL files beside its bytecode, as every Airflow task reads the folder again.

The file is a pickle. Whoever can write it could as well put a Python file among the models, which would be imported.
"""

import importlib.util
import os
import pickle
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bollhav.definition.dialect import digest
from bollhav.definition.model import Model
from bollhav.definition.settings import Settings

_FEWEST_FILES = 50  # fewer are read in no time
# On a coarse clock, a file that has just changed could change again and keep its times.
_SETTLED_AFTER_NS = 2 * 10**9
_PACKAGE = Path(__file__).parents[1]
_CODE_THAT_MAKES_MODELS = ("definition", "intervals", "planning")


class FileStamp(NamedTuple):
    """What differs after a file has been written. Unlike the time of its content, `changed_ns` cannot be set back."""

    path: str
    size: int
    modified_ns: int
    changed_ns: int

    @classmethod
    def of(cls, path: str) -> "FileStamp":
        stat = os.stat(path)  # noqa: PTH116 (a Path for each of a thousand files costs more than the call)
        return cls(path, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)


class SqlCache:
    """The models of these files, for as long as the files, their folders' defaults and our own code stay the same."""

    def __init__(self, root: Path, files: Sequence[FileStamp], defaults: Callable[[Path], Settings]) -> None:
        self._path = Path(importlib.util.cache_from_source(str(root / "bollhav_sql_models.py"))).with_suffix(".pickle")
        self._key: bytes | None = None
        if len(files) >= _FEWEST_FILES and max(it.changed_ns for it in files) < time.time_ns() - _SETTLED_AFTER_NS:
            folders = dict.fromkeys(it.path.rpartition(os.sep)[0] for it in files)
            code = sorted(str(path) for name in _CODE_THAT_MAKES_MODELS for path in (_PACKAGE / name).glob("*.py"))
            stamps = [tuple(it) for it in (*files, *map(FileStamp.of, code))]
            self._key = digest(repr(stamps), repr([defaults(Path(folder)) for folder in folders])).encode()

    def load(self) -> dict[str, Model] | None:
        """Returns the models that were stored for the same files, each by its file's path, or None."""
        if self._key:
            with suppress(Exception), self._path.open("rb") as file:  # a damaged file is only a miss
                if file.read(len(self._key)) == self._key:
                    return {model.origin[0]: model for model in pickle.load(file)}
        return None

    def store(self, models: list[Model]) -> None:
        """Stores the models that can be pickled, where Python may write bytecode."""
        if self._key is None or sys.dont_write_bytecode:
            return
        unfinished = self._path.with_suffix(f".{os.urandom(8).hex()}")
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with unfinished.open("wb") as file:
                    file.write(self._key + pickle.dumps(list(filter(_can_be_pickled, models))))
                unfinished.replace(self._path)
            finally:
                unfinished.unlink(missing_ok=True)


def _can_be_pickled(model: Model) -> bool:
    try:
        pickle.dumps(model)
    except (pickle.PicklingError, AttributeError, TypeError):  # it holds a function that was made on the spot
        return False
    return True
