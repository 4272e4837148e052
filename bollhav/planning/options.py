"""The options of a run. Each is declared once, here, with its variable, its flag and its help."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from bollhav.definition.state import StateMode
from bollhav.errors import DefinitionError
from bollhav.intervals import Grid, TZInterval, is_aware

Bound = str | date | datetime


def environment() -> Mapping[str, str]:
    """Returns a copy of the environment without its blank values. Nothing else in bollhav reads it."""
    return {name: value.strip() for name, value in os.environ.items() if value.strip()}


def check_suffix(suffix: str) -> None:
    if not re.fullmatch(r"\w[\w.-]*", suffix):
        raise DefinitionError(f"the schema suffix {suffix!r} may hold only letters, digits, '_', '-' and '.'")


def read_bound(bound: Bound, tz: tzinfo) -> datetime:
    """Returns an ISO 8601 date or datetime as an instant in UTC. With no offset it is read in `tz`."""
    try:
        moment = bound if is_aware(bound) else datetime.fromisoformat(str(bound).strip())
        assert isinstance(moment, datetime)
        return datetime.fromtimestamp((moment if moment.tzinfo else moment.replace(tzinfo=tz)).timestamp(), UTC)
    except (ValueError, OverflowError):
        problem = "is ambiguous" if re.match(r"\s*\d\d?[/.-]\d\d?[/.-]\d", str(bound)) else "is not an ISO 8601 date"
        raise DefinitionError(f"the bound {bound!r} {problem}; write it like 2026-04-03 or 2026-04-03T12:00Z") from None


def _switch(text: str) -> bool:
    if text.lower() not in ("true", "1", "yes", "on", "false", "0", "no", "off"):
        raise ValueError("use true or false")
    return text.lower() in ("true", "1", "yes", "on")


def _state_mode(text: str) -> StateMode:
    if text.upper() not in StateMode.__members__:
        raise ValueError("use discover, bulldozer or torch")
    return StateMode[text.upper()]


def _history(text: str) -> str:
    if text.lower() not in ("keep", "rebuild"):
        raise ValueError("use keep or rebuild")
    return text.lower()


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ValueError("use a whole number")
    return int(text)


def _interval(text: str) -> TZInterval:
    since, _, until = text.partition("/")
    return TZInterval(read_bound(since, UTC), read_bound(until, UTC))


@dataclass(frozen=True)
class Option:
    """How one field of `RunOptions` is given in each interface."""

    variables: tuple[str, ...]  # the first is the usual one
    flag: str
    help: str
    value: str | None  # what help calls its value; None for a switch
    parse: Callable[[str], Any]
    overrules: tuple[str, ...] = ()  # options whose variables its flag replaces, as they would contradict it
    form: str | None = None  # its title on the trigger form, if it is there
    templated: bool = False  # whether the operator renders it
    from_dag_run: bool = False  # whether the DAG run sets it, so that the operator has no such argument


def _text(variables: str, flag: str, help: str, parse: Callable[[str], Any] = str, **more: Any) -> Any:
    name, value = flag.split()
    return field(default=None, metadata={"option": Option(tuple(variables.split()), name, help, value, parse, **more)})


def _on_off(variable: str, flag: str, help: str, **more: Any) -> Any:
    return field(default=False, metadata={"option": Option((variable,), flag, help, None, _switch, **more)})


_BACKFILL = ("backfill", "since", "until")
_NOT_BACKFILL = ("latest", "data_interval", "window_override")


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """What a run is asked to do."""

    tags: str | None = _text(
        "TAGS", "--tags EXPR", "the models to take, such as '[all]' or '[shop & not:raw]'",
        form="Models", templated=True,
    )  # fmt: skip
    latest: bool = _on_off(
        "LATEST_ENABLED", "--latest", "only the latest complete window", overrules=(*_BACKFILL, "data_interval")
    )
    backfill: bool = _on_off(
        "BACKFILL_ENABLED", "--backfill", "a range of windows; a missing bound is the contract's",
        overrules=_NOT_BACKFILL,
    )  # fmt: skip
    since: Bound | None = _text(
        "BACKFILL_SINCE RUN_SINCE", "--since WHEN",
        "where the range starts, like 2026-04-03 or 2026-04-03T12:00Z; with no offset, in each model's zone",
        overrules=(*_NOT_BACKFILL, "backfill"), form="Since", templated=True,
    )  # fmt: skip
    until: Bound | None = _text(
        "BACKFILL_UNTIL RUN_UNTIL", "--until WHEN", "where the range ends, itself left out",
        overrules=(*_NOT_BACKFILL, "backfill"), form="Until", templated=True,
    )  # fmt: skip
    data_interval: TZInterval | None = _text(
        "DATA_INTERVAL", "--data-interval FROM/TO", "an orchestrator's interval, which each model rounds to its grid",
        _interval, overrules=(*_BACKFILL, "latest"), from_dag_run=True,
    )  # fmt: skip
    fill_since: Bound | None = _text(
        "FILL_SINCE", "--fill-since WHEN", "also load the windows from here up to the run's own that have not landed",
        from_dag_run=True,
    )  # fmt: skip
    run_key: str | None = _text(
        "RUN_KEY", "--run-key KEY", "the same on every try of one run, so that a redo happens once", from_dag_run=True
    )
    state_mode: StateMode | None = _text(
        "STATE_MODE", "--state-mode MODE",
        "discover loads what is missing, bulldozer loads the windows again, and torch starts the models afresh",
        _state_mode, form="State mode", templated=True,
    )  # fmt: skip
    state_disabled: bool = _on_off("STATE_DISABLED", "--state-disabled", "run every model stateless", from_dag_run=True)
    mark_applied: bool = _on_off(
        "STATE_MARK_APPLIED", "--mark-applied", "record windows as loaded without loading them",
        overrules=("dry_state",),
    )  # fmt: skip
    include_append: bool = _on_off(
        "INCLUDE_APPEND", "--include-append",
        "state that APPEND tables with no partition_on column hold no rows of these windows",
    )  # fmt: skip
    history: str | None = _text(
        "HISTORY_OF_CHANGED", "--history WHAT",
        "keep or rebuild what changed models have loaded by an earlier definition, where that awaits a decision",
        _history, form="History of changed models", templated=True,
    )  # fmt: skip
    dry_run: bool = _on_off(
        "DRY_RUN", "--dry-run", "only show what it would do", overrules=("dry_state",), form="Dry run"
    )
    dry_state: bool = _on_off(
        "DRY_STATE", "--dry-state", "write the data, but no state", overrules=("dry_run", "mark_applied")
    )
    schema_suffix: str | None = _text(
        "SCHEMA_SUFFIX", "--suffix NAME", "the sandbox to write to: every schema gets this ending",
        form="Schema suffix", templated=True,
    )  # fmt: skip
    suffix_appendix: str | None = _text(
        "SCHEMA_SUFFIX_APPENDIX", "--suffix-appendix FORMAT", "a strftime pattern to add to the suffix"
    )
    interval_override: str | None = _text(
        "INTERVAL_OVERRIDE", "--interval CRON", "cut time by this in place of the models' chunk", templated=True
    )
    window_override: str | None = _text(
        "WINDOW_OVERRIDE", "--window CRON", "how much the latest window spans", overrules=_BACKFILL, templated=True
    )
    lookback_override: int | None = _text(
        "LOOKBACK_OVERRIDE", "--lookback N", "load the N windows before a new one again", _count, templated=True
    )
    timezone_override: tzinfo | None = _text(
        "TIMEZONE_OVERRIDE", "--timezone ZONE", "cut time in this zone in place of the models'", ZoneInfo
    )
    time_budget: float | None = _text(
        "TIME_BUDGET", "--time-budget SECONDS", "start no further window after this long", float
    )
    debug: bool = _on_off("DEBUG", "--debug", "show tracebacks")

    names: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    """What the user calls each option, where that is not its usual variable."""

    def __post_init__(self) -> None:
        has_bounds = self.since is not None or self.until is not None
        for bound in filter(None, (self.since, self.until, self.fill_since)):
            read_bound(bound, UTC)
        for cron in filter(None, (self.interval_override, self.window_override)):
            Grid(cron)
        if self.schema_suffix is not None:
            check_suffix(self.schema_suffix)
        if self.suffix_appendix and not self.schema_suffix:
            raise DefinitionError(f"{self.spell('suffix_appendix')} needs {self.spell('schema_suffix')}")
        if self.time_budget is not None and not 0 <= self.time_budget < math.inf:
            raise DefinitionError(f"{self.spell('time_budget')} is a number of seconds, not {self.time_budget:g}")
        for first, second in _CONTRADICTIONS:
            if getattr(self, first) and getattr(self, second):
                raise DefinitionError(f"{self.spell(first)} contradicts {self.spell(second)}")
        object.__setattr__(self, "backfill", self.backfill or has_bounds)

    def spell(self, option: str, value: str | None = None) -> str:
        """Returns an option, with a value if one is given, as this run's user would type it."""
        name = self.names.get(option, OPTIONS[option].variables[0])
        if value is None:
            return name
        return f"{name} {value}" if name.startswith("--") else f"{name}={value}"

    @classmethod
    def from_values(cls, given: Mapping[str, Any], names: Mapping[str, str]) -> RunOptions:
        """Returns the options that are given by field name. A text is parsed, and None or a blank is left out."""
        values: dict[str, Any] = {}
        for option, value in given.items():
            if isinstance(value, timedelta):
                values[option] = value.total_seconds()
            elif isinstance(value, str) and value.strip():
                values[option] = _parsed(OPTIONS[option].parse, names[option], value.strip())
            elif value is not None and not isinstance(value, str):
                values[option] = value
        return cls(**values, names=names)

    @classmethod
    def from_env(cls, env: Mapping[str, str] | None = None, names: Mapping[str, str] | None = None) -> RunOptions:
        """Returns the options that `env` spells, by default the process's own environment."""
        env = environment() if env is None else env
        given: dict[str, str | None] = {}
        typed = {}
        for option, declared in OPTIONS.items():
            variables = {env[name]: name for name in declared.variables if env.get(name)}
            if len(variables) > 1:
                raise DefinitionError(f"{' and '.join(variables.values())} mean the same but differ")
            for text, name in variables.items():
                given[option], typed[option] = text, name
        use_suffix = _switched(env, "USE_SCHEMA_SUFFIX")
        if use_suffix and "schema_suffix" not in given:
            raise DefinitionError("USE_SCHEMA_SUFFIX is true, but SCHEMA_SUFFIX is not set")
        if use_suffix is False:
            given.update(schema_suffix=None, suffix_appendix=None)
        if env.get("TABLE_SUFFIX") and _switched(env, "USE_TABLE_SUFFIX") is not False:
            raise DefinitionError(
                "TABLE_SUFFIX is not supported, and the run would write production; use SCHEMA_SUFFIX"
            )
        if _switched(env, "BACKFILL_ENABLED") is False and ("since" in given or "until" in given):
            raise DefinitionError("BACKFILL_ENABLED is false, but backfill bounds are set")
        return cls.from_values(given, {**typed, **(names or {})})

    def to_env(self) -> dict[str, str]:
        """Returns the variables from which `from_env` reads these options back."""
        values = {declared.variables[0]: getattr(self, option) for option, declared in OPTIONS.items()}
        return {name: _as_text(value) for name, value in values.items() if value is not None and value is not False}


OPTIONS: dict[str, Option] = {it.name: it.metadata["option"] for it in fields(RunOptions) if it.metadata}

_CONTRADICTIONS = (
    *((other, bound) for bound in ("since", "until", "backfill") for other in _NOT_BACKFILL),
    ("data_interval", "latest"),
    ("mark_applied", "dry_state"),
    ("mark_applied", "include_append"),
    ("dry_run", "dry_state"),
)


def _parsed(parse: Callable[[str], Any], name: str, text: str) -> Any:
    try:
        return parse(text)
    except (ValueError, KeyError, OSError) as error:
        raise DefinitionError(f"{name}={text!r}: {error.args[0]}") from None


def _switched(env: Mapping[str, str], name: str) -> bool | None:
    return _parsed(_switch, name, env[name]) if env.get(name) else None


def _as_text(value: object) -> str:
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
