"""The options of a run, and the one place that reads them from the environment."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from bollhav.definition.state import StateMode
from bollhav.errors import DefinitionError
from bollhav.intervals import Grid, TZInterval, is_aware

Bound = str | date | datetime


def environment() -> Mapping[str, str]:
    """A copy of the environment, without its blank values. Nothing else in bollhav reads it, and nothing writes it."""
    return {name: value.strip() for name, value in os.environ.items() if value.strip()}


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    tags: str | None = None
    latest: bool = False
    backfill: bool = False
    since: Bound | None = None
    until: Bound | None = None
    data_interval: TZInterval | None = None  # an orchestrator's interval, which each model rounds to its own grid
    run_key: str | None = None  # the same on every try and worker of one run, so that a redo happens once
    state_mode: StateMode | None = None  # None leaves it to each model
    state_disabled: bool = False
    mark_applied: bool = False
    dry_run: bool = False
    dry_state: bool = False
    schema_suffix: str | None = None
    suffix_appendix: str | None = None
    interval_override: str | None = None
    window_override: str | None = None
    lookback_override: int | None = None
    timezone_override: tzinfo | None = None
    time_budget: float | None = None  # seconds after which no further unit starts
    debug: bool = False

    def __post_init__(self) -> None:
        bounded = self.backfill or self.since is not None or self.until is not None
        object.__setattr__(self, "backfill", bounded)
        for bound in filter(None, (self.since, self.until)):
            read_bound(bound, UTC)
        for cron in filter(None, (self.interval_override, self.window_override)):
            Grid(cron)
        if self.schema_suffix is not None:
            check_suffix(self.schema_suffix)
        for wrong, why in (
            (self.latest and bounded, "LATEST_ENABLED contradicts a backfill and its bounds"),
            (self.data_interval and (self.latest or bounded), "a data interval contradicts latest and backfill"),
            (self.window_override and bounded, "WINDOW_OVERRIDE is for latest mode and contradicts a backfill"),
            (self.mark_applied and self.state_disabled, "STATE_MARK_APPLIED contradicts STATE_DISABLED"),
            (self.mark_applied and self.dry_state, "STATE_MARK_APPLIED contradicts DRY_STATE"),
            (self.dry_run and self.dry_state, "DRY_RUN writes no data and DRY_STATE does; choose one"),
            (self.suffix_appendix and not self.schema_suffix, "SCHEMA_SUFFIX_APPENDIX needs a SCHEMA_SUFFIX"),
        ):
            if wrong:
                raise DefinitionError(why)

    @classmethod
    def from_env(cls, env: Mapping[str, str] | None = None) -> RunOptions:
        """The options that `env` spells, by default the process's own environment."""
        env = environment() if env is None else env
        values = {option: _read(env, parse, *names) for option, (parse, *names) in VARIABLES.items()}
        use_suffix = _read(env, _flag, "USE_SCHEMA_SUFFIX")
        if use_suffix and not values["schema_suffix"]:
            raise DefinitionError("USE_SCHEMA_SUFFIX is true, but SCHEMA_SUFFIX is not set")
        if env.get("TABLE_SUFFIX") and _read(env, _flag, "USE_TABLE_SUFFIX") is not False:
            raise DefinitionError(
                "TABLE_SUFFIX is not supported, and the run would write production; use SCHEMA_SUFFIX"
            )
        if use_suffix is False:
            values.update(schema_suffix=None, suffix_appendix=None)
        if _read(env, _flag, "BACKFILL_ENABLED") is False and (values["since"] or values["until"]):
            raise DefinitionError("BACKFILL_ENABLED is false, but backfill bounds are set")
        return cls(**{option: value for option, value in values.items() if value is not None})

    def to_env(self) -> dict[str, str]:
        """The variables from which `from_env` reads these options back."""
        values = {names[0]: getattr(self, option) for option, (_, *names) in VARIABLES.items()}
        return {name: _spell(value) for name, value in values.items() if value is not None and value is not False}


def check_suffix(suffix: str) -> None:
    if not re.fullmatch(r"\w[\w.-]*", suffix):
        raise DefinitionError(f"the schema suffix {suffix!r} may hold only letters, digits, '_', '-' and '.'")


def read_bound(bound: Bound, tz: tzinfo) -> datetime:
    """An ISO 8601 date or datetime as an instant in UTC. With no offset it is read in `tz`."""
    try:
        moment = bound if is_aware(bound) else datetime.fromisoformat(str(bound).strip())
        assert isinstance(moment, datetime)
        return datetime.fromtimestamp((moment if moment.tzinfo else moment.replace(tzinfo=tz)).timestamp(), UTC)
    except (ValueError, OverflowError):
        problem = "is ambiguous" if re.match(r"\s*\d\d?[/.-]\d\d?[/.-]\d", str(bound)) else "is not an ISO 8601 date"
        raise DefinitionError(f"the bound {bound!r} {problem}; write it like 2026-04-03 or 2026-04-03T12:00Z") from None


def _read(env: Mapping[str, str], parse: Callable[[str], Any], *names: str) -> Any:
    given = {env[name]: name for name in names if env.get(name)}
    if len(given) > 1:
        raise DefinitionError(f"{' and '.join(given.values())} mean the same but differ")
    for text, name in given.items():
        try:
            return parse(text)
        except (ValueError, KeyError, OSError) as error:
            raise DefinitionError(f"{name}={text!r}: {error.args[0]}") from None
    return None


def _flag(text: str) -> bool:
    if text.lower() not in ("true", "1", "yes", "on", "false", "0", "no", "off"):
        raise ValueError("use true or false")
    return text.lower() in ("true", "1", "yes", "on")


def _state_mode(text: str) -> StateMode:
    if text.upper() not in StateMode.__members__:
        raise ValueError("use discover, bulldozer or torch")
    return StateMode[text.upper()]


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ValueError("use a whole number")
    return int(text)


def _interval(text: str) -> TZInterval:
    since, _, until = text.partition("/")
    return TZInterval(read_bound(since, UTC), read_bound(until, UTC))


def _spell(value: object) -> str:
    match value:
        case True:
            return "true"
        case StateMode():
            return value.value
        case TZInterval():
            return f"{value.start.isoformat()}/{value.end.isoformat()}"
        case date():
            return value.isoformat()
    return str(getattr(value, "key", value))


# Each option's parser, and the variables that set it.
VARIABLES: dict[str, tuple[Callable[[str], Any], *tuple[str, ...]]] = {
    "tags": (str, "TAGS"),
    "latest": (_flag, "LATEST_ENABLED"),
    "backfill": (_flag, "BACKFILL_ENABLED"),
    "since": (str, "BACKFILL_SINCE", "RUN_SINCE"),
    "until": (str, "BACKFILL_UNTIL", "RUN_UNTIL"),
    "data_interval": (_interval, "DATA_INTERVAL"),
    "run_key": (str, "RUN_KEY"),
    "state_mode": (_state_mode, "STATE_MODE"),
    "state_disabled": (_flag, "STATE_DISABLED"),
    "mark_applied": (_flag, "STATE_MARK_APPLIED"),
    "dry_run": (_flag, "DRY_RUN"),
    "dry_state": (_flag, "DRY_STATE"),
    "schema_suffix": (str, "SCHEMA_SUFFIX"),
    "suffix_appendix": (str, "SCHEMA_SUFFIX_APPENDIX"),
    "interval_override": (str, "INTERVAL_OVERRIDE"),
    "window_override": (str, "WINDOW_OVERRIDE"),
    "lookback_override": (_count, "LOOKBACK_OVERRIDE"),
    "timezone_override": (ZoneInfo, "TIMEZONE_OVERRIDE"),
    "time_budget": (float, "TIME_BUDGET"),
    "debug": (_flag, "DEBUG"),
}
