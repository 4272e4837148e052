"""Making an ordinary `Model` from a few keys. A SQL file, `define` and `mirror` all come through `model_from`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, time, timedelta, tzinfo
from email.utils import parseaddr
from pathlib import Path
from typing import Any, Unpack

from bollhav.definition.checks import Check
from bollhav.definition.columns import Index, SqlColumn
from bollhav.definition.curfew import Curfew
from bollhav.definition.dialect import DIALECTS
from bollhav.definition.keys import Keys
from bollhav.definition.mirroring import Mirror
from bollhav.definition.model import Materialization, Model
from bollhav.definition.names import NameIndex
from bollhav.definition.people import Contact, People
from bollhav.definition.settings import SettingError, Settings, checked, defaults_for, duration, names, one_of, zone
from bollhav.definition.sources import Freshness, Source, SourceFile, SourceModel, UpstreamContract
from bollhav.definition.sql_text import refs_in
from bollhav.definition.state import State
from bollhav.definition.target import Target, WriteMode
from bollhav.definition.timing import Batch, Contract, TimeChunking
from bollhav.errors import DefinitionError, did_you_mean

_CONTRACTS = one_of({contract.value: contract for contract in UpstreamContract})
_CURFEWS = ("work_hours", "business_hours", "after_work", "overnight", "weekend")
_COLUMN_KEYS = ("type", "nullable", "sensitive", "description", "renamed_from")
_INPUT_KEYS = ("contract", "fresh_within", "by", "snapshot", "deactivate_for_dev")


def define(
    model: str,
    /,
    *,
    read: Callable[..., Any] | None = None,
    query: str | None = None,
    file: str | Path | SourceFile | None = None,
    **keys: Unpack[Keys],
) -> Model:
    """Returns a model from the keys that a SQL file's comment takes, with the defaults of the calling file's folder.

    :param model: its name, as `schema.table`
    :param read: a function of `(run, window)` that returns the window's frames
    :param query: a SELECT, in place of `read`
    :param file: a file to load, in place of `read`; its path may hold `{since:%Y%m%d}` and `*`
    :param keys: `chunk`, `key`, `partition_on`, `columns` and the other keys of a SQL file's comment
    """
    if sum(body is not None for body in (read, query, file)) != 1:
        raise DefinitionError(f"{model}: give define one of read, query and file")
    origin = _caller()
    *catalog, schema, table = [None, *model.split(".", 2)]
    named = {"catalog": catalog[-1] if catalog else None, "schema": schema, "name": table}
    settings = _with_defaults(origin, {**{key: value for key, value in named.items() if value}, **keys})
    sources = []
    if file is not None:
        source = file if isinstance(file, SourceFile) else SourceFile(file)
        sources.append(Source(str(source.path), source))
    return model_from(settings, origin, query=query, read=read, sources=sources)


def mirror(
    table: str,
    /,
    *,
    dsn_env_var: str | None = None,
    changed_at: str | None = None,
    deletes: str | None = "@daily",
    history: bool = False,
    overlap: timedelta | str = timedelta(hours=1),
    target_dsn_env_var: str | None = None,
    **keys: Any,
) -> Model:
    """Returns a model that keeps a copy of a table, within or between Postgres and SQL Server.

    :param table: the source's `schema.table`; its columns and its key are looked up when the model runs
    :param dsn_env_var: the variable that holds the source's DSN, unless the source is in the target's database
    :param changed_at: the column whose time each change to a row moves; with none, whole snapshots are compared
    :param deletes: a cron at whose ticks it looks for rows that are gone, or None to keep those
    :param history: keeps each version of a row, with `valid_from` and `valid_to`
    :param overlap: how far before its window each load reads, for rows that were committed late
    :param target_dsn_env_var: the variable that holds the target's DSN, if that is not TARGET_DSN
    :param keys: `schema`, `chunk`, `name`, `key` and the other keys of a SQL file's comment
    """
    origin = _caller()
    own = {"name": table.rpartition(".")[2], "write_mode": "history" if history else "upsert", **keys}
    settings = _with_defaults(origin, own | ({"dsn_env_var": target_dsn_env_var} if target_dsn_env_var else {}))
    settings["chunk"] = settings.get("chunk") or TimeChunking.chunk
    if dsn_env_var is None and table == f"{settings.get('schema')}.{settings['name']}":
        raise DefinitionError(f"mirror({table!r}) would write the table that it reads; give it another schema")
    with _about("overlap"):
        copied = Mirror(changed_at, deletes, duration(overlap))
    return model_from(settings, origin, sources=[Source(table, SourceModel(dsn_env_var=dsn_env_var))], mirror=copied)


def model_from(
    settings: Settings,
    origin: tuple[str, int],
    *,
    query: str | None = None,
    read: Callable[..., Any] | None = None,
    sources: Sequence[Source] = (),
    mirror: Mirror | None = None,
) -> Model:
    """Returns the model that checked settings and a body describe."""
    given, tz = settings.get, settings.get("tz") or UTC
    chunk = None if given("view") else given("chunk")
    batching = None
    if chunk:
        with _about("chunk"):
            time = TimeChunking(chunk, tz=tz, lookback=given("lookback"), settle=given("settle") or timedelta())
            batching = Batch(time, retries=given("retries"), together=given("together"))
    with _about("begin"):
        contract = Contract(_in_zone(given("begin"), tz), _in_zone(given("end"), tz)) if chunk else None
    with _about("refresh"):
        refresh = None if chunk or given("view") else given("refresh")
        state = State(refresh=refresh, follow_upstream=given("follow_upstream"), late_after=given("late_after"))
    owners = [
        Contact(name or email, email if "@" in email else None) for name, email in map(_owner, given("owners") or ())
    ]
    mode = given("write_mode") or _usual_write_mode(settings, has_windows=bool(chunk), is_query=bool(query))
    model = Model(
        _target(settings, mode, finds_columns=bool(query or mirror)),
        contract,
        batching,
        materialization=Materialization.VIEW if given("view") else Materialization.TABLE,
        query_builder=query,
        read=read,
        tz=tz,
        tags=frozenset(given("tags") or ()),
        state=None if given("state") is False else state,
        curfew=_curfew(given("curfew"), tz),
        enabled=given("enabled") is not False,
        description=given("description"),
        upstream=[*sources, *_inputs(settings, query)],
        checks=_checks(given("checks")),
        people=People(owners) if owners else None,
        renamed_from=given("renamed_from"),
        mirror=mirror,
    )
    return model.defined_at(origin)


def _caller() -> tuple[str, int]:
    frame = sys._getframe(2)
    return frame.f_code.co_filename, frame.f_lineno


def _with_defaults(origin: tuple[str, int], keys: Mapping[str, Any]) -> Settings:
    return over_defaults(defaults_for(Path(origin[0]).resolve().parent), checked(keys))


def over_defaults(defaults: Settings, own: Settings) -> Settings:
    """Returns a model's own settings with the defaults for the rest. Tags add up."""
    return {**defaults, **own, "tags": [*(defaults.get("tags") or ()), *(own.get("tags") or ())]}


@contextmanager
def _about(key: str) -> Iterator[None]:
    """Blames a key for what goes wrong."""
    try:
        yield
    except DefinitionError as error:
        raise SettingError(key, str(error)) from None
    except (ValueError, TypeError) as wanted:
        raise SettingError(key, f"in {key}: expected {wanted}") from None


def _in_zone(moment: datetime | None, tz: tzinfo) -> datetime | None:
    return moment.replace(tzinfo=tz) if moment and moment.tzinfo is None else moment


def _owner(text: str) -> tuple[str, str]:
    return parseaddr(text) if "@" in text else (text, "")


def _usual_write_mode(settings: Settings, *, has_windows: bool, is_query: bool) -> WriteMode | None:
    """Returns the mode that the other keys imply. None replaces the whole table.

    Where a query's rows can be told to be all that there are, the table must lose those that it no longer gives.
    """
    key, column = settings.get("key") or (), settings.get("partition_on")
    if not has_windows:
        return WriteMode.UPSERT_NO_DELETE if key and not is_query else None
    if column and (not key or (is_query and column in key)):
        return WriteMode.RECREATE_PARTITION
    if key:
        return WriteMode.UPSERT_NO_DELETE
    problem = 'a model with a chunk needs partition_on or key, to load a window again; or say write_mode = "append"'
    raise SettingError("chunk", problem)


def _target(settings: Settings, mode: WriteMode | None, *, finds_columns: bool) -> Target:
    given, name = settings.get, settings["name"]
    with _about("columns"):
        columns = [_column(*pair) for pair in (given("columns") or {}).items()]
    with _about("indexes"):
        keys = [names(index) for index in given("indexes") or ()]
        indexes = [Index(DIALECTS[None].own_name("_".join((name, *key)), "_idx"), key) for key in keys]
    return Target(
        name,
        schema=given("schema"),
        catalog=given("catalog"),
        database=given("database"),
        dsn_env_var=given("dsn_env_var"),
        columns=columns,
        indexes=indexes,
        write_mode=mode,
        follows_deletes=finds_columns and mode is WriteMode.UPSERT_NO_DELETE and not given("write_mode"),
        key=given("key") or (),
        partition_on=given("partition_on"),
        finds_columns=finds_columns and not given("view"),
        truncate_table=bool(given("truncate_table")),
        recreate_table=bool(given("recreate_table")),
        kept_columns=given("kept_columns") or (),
        dropped_columns=given("dropped_columns") or (),
    )


def _column(name: str, about: Any) -> SqlColumn:
    return SqlColumn(name, **_only(_COLUMN_KEYS, {"type": about} if isinstance(about, str) else about))


def _inputs(settings: Settings, query: str | None) -> list[Source]:
    """Returns a source for each `ref` of the query, and for each name in `inputs`."""
    refs, said = refs_in(query) if query else (), settings.get("inputs") or {}
    table = SourceModel(dsn_env_var=settings.get("source_dsn_env_var"))
    itself = NameIndex([".".join(filter(None, map(settings.get, ("catalog", "schema", "name"))))])
    with _about("inputs"):
        for name in said if query else ():
            if name not in refs and not itself.find(name):  # a contract on itself runs its windows in order
                raise DefinitionError(f"the query has no ref({name!r}){did_you_mean(name, refs)}")
        return [_input(name, table, said.get(name) or {}) for name in dict.fromkeys((*refs, *said))]


def _input(name: str, table: SourceModel, about: Any) -> Source:
    keys = _only(_INPUT_KEYS, about if isinstance(about, Mapping) else {"contract": about})
    contract, within = keys.pop("contract", None), keys.pop("fresh_within", None)
    if within:
        contract = contract or UpstreamContract.ENCAPSULATE
    return Source(name, table, contract and _CONTRACTS(contract), within and Freshness(duration(within)), **keys)


def _checks(given: Any) -> list[Check]:
    if isinstance(given, list | tuple) and all(isinstance(check, Check) for check in given):
        return list(given)
    with _about("checks"):
        return _checks_in(_table(given or {}), warn=False)


def _checks_in(table: Mapping[str, Any], *, warn: bool) -> list[Check]:
    checks = []
    for key, value in table.items():
        if key == "warn":
            checks += _checks_in(_table(value), warn=True)
        elif key in ("not_null", "unique"):
            checks.append(getattr(Check, key)(*names(value), warn=warn))
        elif key == "min_rows":
            checks.append(Check.min_rows(value, warn=warn))
        elif key == "accepted_values":
            checks += [Check.accepted_values(column, values, warn=warn) for column, values in _table(value).items()]
        elif isinstance(value, str):
            checks.append(Check(key, value, warn=warn))
        else:
            near = did_you_mean(key, ("not_null", "unique", "min_rows", "accepted_values", "warn"))
            raise DefinitionError(f"the check {key!r} must be a SQL condition in quotes{near}")
    return checks


def _curfew(given: Any, tz: tzinfo) -> Curfew | None:
    if given is None or given is False or isinstance(given, Curfew):
        return given or None
    with _about("curfew"):
        if isinstance(given, str):
            made: Curfew = one_of({name: getattr(Curfew, name) for name in _CURFEWS})(given)(tz)
            return made
        keys = _only(("windows", "days", "tz", "allowed"), given)
        windows = [tuple(time.fromisoformat(str(edge)) for edge in window) for window in keys.pop("windows", ())]
        return Curfew(windows, **{**keys, "tz": zone(keys.get("tz", tz))})  # type: ignore[arg-type]


def _table(given: Any) -> Mapping[str, Any]:
    if not isinstance(given, Mapping):
        raise ValueError(f"a table, not {given!r}")
    return given


def _only(known: Sequence[str], given: Any) -> dict[str, Any]:
    for key in _table(given):
        if key not in known:
            raise DefinitionError(f"there is no key {key!r} here{did_you_mean(key, known)}; use {', '.join(known)}")
    return dict(given)
