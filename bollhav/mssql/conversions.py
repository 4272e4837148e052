"""T-SQL that brings a query's column to the table's type, and tells whether that changed a value."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from typing import NamedTuple

from bollhav.mssql.types import is_narrow_text, sent_as, staged_as
from bollhav.values.types import Kind, LiveColumn
from bollhav.writing.alterations import holds

_NUMBERS = (Kind.BOOLEAN, Kind.INTEGER, Kind.FLOAT, Kind.DECIMAL)
_MOMENTS = (Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ)
_SPELT_ONE_WAY = (Kind.TEXT, Kind.INTEGER, Kind.DECIMAL, Kind.DATE, Kind.UUID)
_COARSE = ("DATETIME", "SMALLDATETIME")
_MINUTE, _DAY = timedelta(minutes=1), timedelta(days=1)

Years = Callable[[str], list[int]]  # the years that a T-SQL expression has in the query's rows


class Conversion(NamedTuple):
    value: str
    fits: str | None = None  # true for a value that arrives unchanged; None where all do


def needs_no_check(given: LiveColumn, wanted: LiveColumn) -> bool:
    if is_narrow_text(wanted.type) and not (is_narrow_text(given.type) and given.code_page == wanted.code_page):
        return False
    if is_narrow_text(given.type) and wanted.type.sql == "NVARCHAR(MAX)":
        return True
    if given.type.kind in (Kind.TIME, *_MOMENTS) and given.type.scale == 6:  # it may have a seventh digit
        return given.type == wanted.type or wanted.type.sql == given.type.sql.removesuffix("(6)")
    is_odd = wanted.type.sql in _COARSE or wanted.type.sql.endswith("MONEY") or given.type.sql == "DATETIME"
    return (
        given.type == wanted.type or wanted.type.kind is Kind.OTHER or (holds(wanted.type, given.type) and not is_odd)
    )


def convert(value: str, given: LiveColumn, wanted: LiveColumn, tz: tzinfo, years: Years) -> Conversion:
    source, target = given.type.kind, wanted.type.kind
    if needs_no_check(given, wanted):
        goes_as_text = target is Kind.OTHER and given.type.sql != staged_as(wanted.type)
        return Conversion(f"CAST({value} AS {sent_as(wanted.type)})" if goes_as_text else value)
    if source in _NUMBERS and target in _NUMBERS:
        return _number(value, given, wanted)
    if source in _MOMENTS and target in _MOMENTS:
        return _moment(value, given, wanted, tz, years)
    if source in _SPELT_ONE_WAY and target is Kind.TEXT:
        return _text(value, given, wanted)
    cast = f"CAST({value} AS {wanted.type.sql})"
    if source is target is Kind.BYTES:
        return Conversion(cast, f"DATALENGTH({value}) <= {wanted.type.length}")
    if source is target is Kind.TIME:
        return Conversion(cast, f"{cast} = {value}")
    # From text, the server would read '' as 0 or 1900-01-01, and 03/04 by the login's language. So only NULL passes.
    return Conversion(f"CAST(NULL AS {wanted.type.sql})", "1 = 0")


def _number(value: str, given: LiveColumn, wanted: LiveColumn) -> Conversion:
    source, target = given.type.kind, wanted.type.kind
    if source is Kind.BOOLEAN:
        value = f"CAST({value} AS INT)"
    cast = f"TRY_CAST({value} AS {wanted.type.sql})"
    if target is Kind.BOOLEAN:
        return Conversion(f"CASE {value} WHEN 0 THEN 0 WHEN 1 THEN 1 END", f"{value} IN (0, 1)")
    if target is Kind.FLOAT:
        whole = f"TRY_CAST(CAST({cast} AS FLOAT) AS BIGINT) = {value}"
        return Conversion(cast, whole if source is Kind.INTEGER else f"({cast} <> 0 OR {value} = 0)")
    if source is Kind.FLOAT and target is Kind.DECIMAL:
        noise = "1e-7" if given.type.bits == 32 else "1e-15"  # the digits that such a float is good for
        return Conversion(cast, f"ABS(CAST({cast} AS FLOAT) - {value}) <= ABS({value}) * {noise}")
    return Conversion(cast, f"{cast} = {value}")


def _text(value: str, given: LiveColumn, wanted: LiveColumn) -> Conversion:
    text = (
        f"CONVERT(NVARCHAR(MAX), {value}, 2)" if given.type.sql.endswith("MONEY") else f"CAST({value} AS NVARCHAR(MAX))"
    )
    cast = f"CAST({text} COLLATE {wanted.collation} AS {wanted.type.sql})"
    end = " + N'.'" if "VAR" in wanted.type.sql else ""  # = pays no heed to spaces at the end
    exactly = "COLLATE Latin1_General_BIN2"
    return Conversion(cast, f"(CAST({cast} AS NVARCHAR(MAX)){end}) {exactly} = ({text}{end}) {exactly}")


def _moment(value: str, given: LiveColumn, wanted: LiveColumn, tz: tzinfo, years: Years) -> Conversion:
    has_zone, needs_zone = given.type.kind is Kind.TIMESTAMPTZ, wanted.type.kind is Kind.TIMESTAMPTZ
    known = "1 = 1"
    if not has_zone:
        # A DATETIME's .003 would otherwise become .0033333.
        value = f"CAST({value} AS {'DATETIME2(3)' if given.type.sql in _COARSE else 'DATETIME2'})"
    if needs_zone and not has_zone:
        offset = _offset_of(value, tz, years, is_instant=False)
        value, known = f"TODATETIMEOFFSET({value}, COALESCE({offset}, 0))", f"{offset} IS NOT NULL"
    elif has_zone and not needs_zone:
        offset = _offset_of(f"CAST(SWITCHOFFSET({value}, 0) AS DATETIME2)", tz, years, is_instant=True)
        value, known = f"CAST(SWITCHOFFSET({value}, COALESCE({offset}, 0)) AS DATETIME2)", f"{offset} IS NOT NULL"
    if wanted.type.sql in _COARSE:
        cast = f"TRY_CAST({value} AS {wanted.type.sql})"
        return Conversion(cast, f"{known} AND CAST({cast} AS DATETIME2(3)) = {value}")
    cast = f"CAST({value} AS {wanted.type.sql})"
    return Conversion(cast, f"{known} AND {cast if needs_zone else f'CAST({cast} AS DATETIME2)'} = {value}")


def _offset_of(clock: str, tz: tzinfo, years: Years, is_instant: bool) -> str:
    """The zone's offset in minutes at a UTC or a wall clock; NULL for a wall time that is skipped or comes twice.

    AT TIME ZONE knows only Windows' zones, whose rules are not those that cut the windows.
    """
    if (fixed := tz.utcoffset(None)) is not None:
        return str(fixed // _MINUTE)

    def minutes(offset: timedelta) -> str:
        return "NULL" if offset % _MINUTE else str(offset // _MINUTE)

    cases = ["WHEN 1 = 0 THEN 0"]  # a CASE needs one result that is not NULL
    for year in sorted(years(clock)):
        offset, changes = _offsets_in(year, tz)
        for change, after in changes:
            steps = [(change, minutes(offset))]
            if not is_instant:
                steps = [(change + min(offset, after), minutes(offset)), (change + max(offset, after), "NULL")]
            cases += [f"WHEN {clock} < CAST('{until.isoformat()}' AS DATETIME2) THEN {it}" for until, it in steps]
            offset = after
        cases.append(f"WHEN YEAR({clock}) = {year} THEN {minutes(offset)}")
    return f"CASE {' '.join(cases)} END"


@cache
def _offsets_in(year: int, tz: tzinfo) -> tuple[timedelta, list[tuple[datetime, timedelta]]]:
    """The offset just before a year begins, and from then on each change, as a UTC clock and the new offset."""
    start = max(datetime(year, 1, 1), datetime.min + 2 * _DAY) - _DAY
    end = min(datetime(year, 12, 31), datetime.max - 3 * _DAY) + 2 * _DAY
    return _offset_at(start, tz), list(_changes(start, end, tz))


def _changes(start: datetime, end: datetime, tz: tzinfo) -> Iterator[tuple[datetime, timedelta]]:
    seconds = int((end - start).total_seconds())
    differs = _offset_at(start, tz) != _offset_at(end, tz)
    if differs and seconds == 1:
        yield end, _offset_at(end, tz)
    elif differs or end - start > _DAY:
        middle = start + timedelta(seconds=seconds // 2)
        yield from _changes(start, middle, tz)
        yield from _changes(middle, end, tz)


def _offset_at(clock: datetime, tz: tzinfo) -> timedelta:
    return clock.replace(tzinfo=UTC).astimezone(tz).utcoffset() or timedelta()
