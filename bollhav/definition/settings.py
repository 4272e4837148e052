"""The keys of a SQL file's comment, of `defaults.toml`, and of `define` and `mirror`, with their values checked."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from bollhav.definition.dialect import Database
from bollhav.definition.target import WriteMode
from bollhav.errors import DefinitionError, did_you_mean

DEFAULTS = "defaults.toml"

Settings = dict[str, Any]

_DURATION = re.compile(r"(\d+(?:\.\d+)?) ?(second|minute|hour|day|week|s|m|h|d|w)s?")
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_WRITE_MODES = {
    "append": WriteMode.APPEND,
    "upsert": WriteMode.UPSERT_NO_DELETE,
    "recreate_partition": WriteMode.RECREATE_PARTITION,
    "history": WriteMode.HISTORY,
}


class SettingError(DefinitionError):
    """One key is wrong. Whoever knows the file adds the key's line."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(problem)
        self.key = key


def _of_type(kind: type, wanted: str) -> Callable[[Any], Any]:
    def check(value: Any) -> Any:
        if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
            raise ValueError(wanted)
        return value

    return check


_text, _switch = _of_type(str, "a text in quotes"), _of_type(bool, "true or false")
_number, _table = _of_type(int, "a whole number"), _of_type(Mapping, "a table")


def names(value: Any) -> list[str]:
    """Returns one name, or a list of them, as a list."""
    listed = [value] if isinstance(value, str) else value
    if not (isinstance(listed, list | tuple | set) and all(isinstance(name, str) for name in listed)):
        raise ValueError("a name in quotes, or a list of names")
    return list(listed)


def duration(value: Any) -> timedelta:
    if isinstance(value, timedelta):
        return value
    if not (isinstance(value, str) and (parts := _DURATION.fullmatch(value.strip()))):
        raise ValueError('a length of time, such as "30 minutes", "2 hours" or "1 day"')
    return timedelta(**{_UNITS[parts[2][0]]: float(parts[1])})


def zone(value: Any) -> tzinfo:
    try:
        return value if isinstance(value, tzinfo) else ZoneInfo(value)
    except (KeyError, ValueError, TypeError, OSError):
        raise ValueError('the name of a time zone, such as "Europe/Stockholm"') from None


def one_of(choices: Mapping[str, Any]) -> Callable[[Any], Any]:
    def choose(value: Any) -> Any:
        if any(value is choice for choice in choices.values()):
            return value
        if not (isinstance(value, str) and value.lower() in choices):
            raise ValueError(" or ".join(f'"{choice}"' for choice in choices))
        return choices[value.lower()]

    return choose


def _moment(value: Any) -> datetime:
    """Returns a date or a time. One with no offset is later read in the model's zone."""
    if isinstance(value, date):
        return value if isinstance(value, datetime) else datetime.combine(value, time())
    try:
        return datetime.fromisoformat(value)
    except (ValueError, TypeError):
        raise ValueError("a date or a time, such as 2026-04-03 or 2026-04-03T12:00:00") from None


def _cron_or_off(value: Any) -> str | None:
    return None if value is False else _text(value)


def _anything(value: Any) -> Any:
    return value


# What a folder's models can share.
_SHARED: dict[str, Callable[[Any], Any]] = {
    "catalog": _text,
    "schema": _text,
    "database": one_of({"postgres": Database.POSTGRES, "mssql": Database.MSSQL}),
    "dsn_env_var": _text,
    "begin": _moment,
    "end": _moment,
    "tz": zone,
    "chunk": _cron_or_off,
    "lookback": _number,
    "settle": duration,
    "retries": _number,
    "together": _number,
    "state": _switch,
    "refresh": _cron_or_off,
    "late_after": duration,
    "follow_upstream": _switch,
    "curfew": _anything,
    "enabled": _switch,
    "tags": names,
    "owners": names,
}
_OWN: dict[str, Callable[[Any], Any]] = {
    "name": _text,
    "description": _text,
    "view": _switch,
    "partition_on": _text,
    "key": names,
    "write_mode": one_of(_WRITE_MODES),
    "truncate_table": _switch,
    "recreate_table": _switch,
    "columns": _table,
    "indexes": _of_type(Sequence, "a list of columns, or of lists of columns"),
    "checks": _anything,
    "inputs": _table,
    "source_dsn_env_var": _text,
    "renamed_from": _text,
    "kept_columns": names,
    "dropped_columns": names,
}
KEYS = (*_SHARED, *_OWN)


def checked(given: Mapping[str, Any], *, shared_only: bool = False) -> Settings:
    """Returns the settings with each value in the form that a model takes. None stays None."""
    known = _SHARED if shared_only else _SHARED | _OWN
    settings = {}
    for key, value in given.items():
        if key not in known:
            raise SettingError(key, _unknown(key, known))
        try:
            settings[key] = None if value is None else known[key](value)
        except ValueError as wanted:
            raise SettingError(key, f"{key} must be {wanted}, not {value!r}") from None
    return settings


def read_settings(text: str, path: Path, first_line: int = 1, *, shared_only: bool = False) -> Settings:
    """Returns the settings in a TOML text that begins on that line of a file."""
    try:
        return checked(tomllib.loads(text), shared_only=shared_only)
    except tomllib.TOMLDecodeError as error:
        problem, _, place = str(error).rpartition(" (at ")
        line = re.match(r"line (\d+)", place)
        number = int(line[1]) if line else text.count("\n") + 1
        # As a repr, since the cause may be a character that does not show, such as a no-break space.
        shown = f", in {text.split(chr(10))[number - 1].strip(' ')!r}" if line else ""
        raise DefinitionError(f"{path}, line {first_line + number - 1}: this is not TOML: {problem}{shown}") from None
    except SettingError as error:
        raise DefinitionError(f"{path}, line {first_line + line_of(error.key, text)}: {error}") from None


def line_of(key: str, text: str) -> int:
    """Returns the number of lines before the one that sets a key."""
    found = re.search(rf"""(?m)^[ \t]*\[*["']?{re.escape(key)}\b""", text)
    return text.count("\n", 0, found.start()) if found else 0


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise DefinitionError(f"{path}, line {line}: the file is not UTF-8; save it in that encoding") from None


def defaults_for(folder: Path) -> Settings:
    """Returns the defaults of a folder's models: those of each `defaults.toml` from the project's top down to it.

    The top is the highest folder, up to the one that holds `.git` or `pyproject.toml`, that has such a file.
    """
    is_top = folder.parent == folder or (folder / ".git").exists() or (folder / "pyproject.toml").exists()
    above, file = {} if is_top else defaults_for(folder.parent), folder / DEFAULTS
    if not file.is_file():
        return above
    own = _defaults_in(file, read_text(file))
    return {**above, **own, "tags": [*above.get("tags", ()), *own.get("tags", ())]}


@lru_cache(maxsize=256)
def _defaults_in(file: Path, text: str) -> Settings:
    return read_settings(text, file, shared_only=True)


def _unknown(key: str, known: Mapping[str, object]) -> str:
    if key in _OWN:
        return f"{key} is about one model, so it cannot be a default"
    return f"there is no key {key!r}{did_you_mean(key, known)}"
