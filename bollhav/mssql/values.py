"""What SQL Server asks of a value beyond its type's size, and the value as each driver wants it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bollhav.errors import DataError
from bollhav.mssql.types import is_narrow_text, value_type
from bollhav.values.buffers import to_numpy
from bollhav.values.canonical import TEXT
from bollhav.values.offsets import offsets_name
from bollhav.values.texts import uuid_text
from bollhav.values.types import Kind, LiveColumn
from bollhav.values.unfit import Refused, Unfit, describe_unfit, map_values, refuse
from bollhav.values.zones import SECOND

_RANGES = {
    "DATETIME": (datetime(1753, 1, 1), datetime.max),
    "SMALLDATETIME": (datetime(1900, 1, 1), datetime(2079, 6, 6, 23, 59)),
}
_MONEY_LIMITS = {"MONEY": 2**63, "SMALLMONEY": 2**31}  # in ten-thousandths
_MINUTE = 60 * SECOND
_UTF8 = 65001


def check(columns: Sequence[LiveColumn], rows: pa.Table, model: str, first_row: int) -> None:
    """Refuses what `conform` lets through and the server would change. A bulk copy would not say where it stands."""
    for column in columns:
        values = rows[column.name].combine_chunks()
        try:
            if values.null_count < len(values):
                _check_column(column, values)
        except Unfit as unfit:
            place = f"row {first_row + unfit.index + 1}"
            raise DataError(f"{model}: {describe_unfit(column, place, values, unfit)}") from None


def _check_column(column: LiveColumn, values: pa.Array) -> None:
    kind = column.type.kind
    if kind is Kind.FLOAT:
        refuse(pc.invert(pc.is_finite(values)), "SQL Server has no NaN and no infinity; make it NULL first")
    elif kind is Kind.TEXT and not pc.all(pc.string_is_ascii(values)).as_py():
        (_check_narrow_text if is_narrow_text(column.type) else _check_wide_text)(column, values)
    elif kind in (Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ):
        _check_moments(column.type.sql, values)
    elif limit := _MONEY_LIMITS.get(column.type.sql):
        refuse(np.array([not -limit <= (it or 0) * 10_000 < limit for it in values.to_pylist()]), "it is out of range")


def _check_wide_text(column: LiveColumn, values: pa.Array) -> None:
    if length := column.type.length:
        units = pc.add(pc.utf8_length(values), pc.count_substring_regex(values, r"[\x{10000}-\x{10FFFF}]"))
        refuse(pc.greater(units, length), f"it is longer than {length} characters, an emoji counting as two")


def _check_narrow_text(column: LiveColumn, values: pa.Array) -> None:
    codec, length = "utf-8" if column.code_page == _UTF8 else f"cp{column.code_page or 1252}", column.type.length

    def check_one(text: str) -> None:
        try:
            size = len(text.encode(codec))
        except UnicodeEncodeError as error:
            raise Refused(f"its code page, {codec}, has no {text[error.start]!r}; make the column NVARCHAR") from None
        if length and size > length:
            raise Refused(f"it is longer than {length} bytes in {codec}")

    map_values(check_one, values.to_pylist())


def _check_moments(sql: str, values: pa.Array) -> None:
    first, last = _RANGES.get(sql, (datetime.min, datetime.max))
    low, high = (pa.scalar(it.date() if sql == "DATE" else it).cast(values.type) for it in (first, last))
    refuse(pc.or_(pc.less(values, low), pc.greater(values, high)), f"it is not from {first.date()} to {last.date()}")
    if sql == "DATETIME":
        refuse(
            ~np.isin(to_numpy(values, np.int64) % 10_000, (0, 3000, 7000)),
            "DATETIME has only milliseconds that end in 0, 3 or 7; round it first, or make the column DATETIME2",
        )
    elif sql == "SMALLDATETIME":
        refuse(to_numpy(values, np.int64) % _MINUTE != 0, "SMALLDATETIME has only whole minutes; round it first")


def unsafe_in_bulk(columns: Sequence[LiveColumn], rows: pa.Table) -> set[str]:
    """The text columns that a bulk copy could change: FreeTDS trims spaces, and names no code page to the server."""

    def is_unsafe(column: LiveColumn) -> bool:
        values = rows[column.name]
        if is_narrow_text(column.type) and pc.all(pc.string_is_ascii(values)).as_py() is False:
            return True
        return "VAR" in column.type.sql and bool(pc.any(pc.ends_with(values, " ")).as_py())

    return {column.name for column in columns if column.type.kind is Kind.TEXT and is_unsafe(column)}


def with_last_character(
    columns: Sequence[LiveColumn], rows: pa.Table, names: set[str]
) -> tuple[list[LiveColumn], pa.Table]:
    """These columns with a full stop after each text, and wide enough for it."""

    def wider(column: LiveColumn) -> LiveColumn:
        length = column.type.length
        return replace(column, type=value_type(f"NVARCHAR({length + 1 if length and length < 4000 else 'MAX'})"))

    for name in names:
        longer = pc.binary_join_element_wise(rows[name], pa.scalar(".", TEXT), pa.scalar("", TEXT))
        rows = rows.set_column(rows.column_names.index(name), name, longer)
    return [wider(column) if column.name in names else column for column in columns], rows


def as_objects(rows: pa.Table, column: LiveColumn) -> list[Any]:
    """For pymssql's bulk copy."""
    values, kind = rows[column.name].combine_chunks(), column.type.kind
    if kind is Kind.TIMESTAMPTZ:
        return _with_offsets(values, to_numpy(rows[offsets_name(column.name)].combine_chunks(), np.int64))
    if kind is Kind.UUID and values.null_count < len(values):
        values = uuid_text(values)
    # NumPy makes Python objects many times quicker than Arrow does, but has no NULL among numbers.
    if kind in (Kind.INTEGER, Kind.FLOAT) and values.null_count:
        return list(values.to_pylist())
    return list(values.to_numpy(zero_copy_only=False).tolist())


def as_plain_values(rows: pa.Table, column: LiveColumn) -> list[Any]:
    """For an INSERT. Times and decimals become text that the server reads alike in every language."""
    values, kind = as_objects(rows, column), column.type.kind
    if kind is Kind.DECIMAL:
        return [None if it is None else f"{it:f}" for it in values]
    if kind in (Kind.TIME, Kind.TIMESTAMP, Kind.TIMESTAMPTZ):
        digits = "milliseconds" if column.type.sql in _RANGES else "microseconds"
        return [None if it is None else it.isoformat(timespec=digits) for it in values]
    return [None if it is None else it.isoformat() for it in values] if kind is Kind.DATE else values


def _with_offsets(instants: pa.Array, offsets: Any) -> list[Any]:
    micros = to_numpy(instants, np.int64)
    first, last = (np.datetime64(it, "us").astype(np.int64) for it in (datetime.min, datetime.max))
    # What has no such offset, like a local mean time, keeps its instant and is stored in UTC.
    storable = (offsets % _MINUTE == 0) & (abs(offsets) <= 14 * 60 * _MINUTE)
    offsets = np.where(storable & (micros + offsets >= first) & (micros + offsets <= last), offsets, 0)
    walls = (micros + offsets).astype("datetime64[us]")
    walls[instants.is_null().to_numpy(zero_copy_only=False)] = np.datetime64("NaT")
    combine = datetime.combine  # twice as quick as replace(tzinfo=)
    pairs = zip(walls.tolist(), map(_zone, offsets.tolist()), strict=True)
    return [wall and combine(wall, wall.time(), zone) for wall, zone in pairs]


@cache
def _zone(microseconds: int) -> timezone:
    return timezone(timedelta(microseconds=microseconds))
