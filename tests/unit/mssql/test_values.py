from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID
from zoneinfo import ZoneInfo

import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bollhav.errors import DataError
from bollhav.mssql.types import value_type
from bollhav.mssql.values import as_objects, as_plain_values, check
from bollhav.values.frames import conform
from bollhav.values.types import LiveColumn

STOCKHOLM = ZoneInfo("Europe/Stockholm")
ZONES = st.integers(-840, 840).map(lambda minutes: timezone(timedelta(minutes=minutes)))


def sent(sql, values, render=as_objects, code_page=1252):
    column = LiveColumn("v", value_type(sql), code_page=code_page)
    frame = [{"v": value} for value in values] if isinstance(values, list) else values
    rows = conform(frame, [column], STOCKHOLM, model="m")
    check([column], rows, "m", 0)
    return render(rows, column)


@pytest.mark.parametrize(
    ("sql", "values"),
    [
        ("BIT", st.booleans()),
        ("TINYINT", st.integers(0, 255)),
        ("BIGINT", st.integers(-(2**63), 2**63 - 1)),
        ("REAL", st.floats(width=32, allow_nan=False, allow_infinity=False)),
        ("FLOAT", st.floats(allow_nan=False, allow_infinity=False)),
        ("DECIMAL(38,10)", st.integers(1 - 10**38, 10**38 - 1).map(lambda digits: Decimal(f"{digits}e-10"))),
        ("NVARCHAR(MAX)", st.text()),
        ("VARBINARY(MAX)", st.binary()),
        ("DATE", st.dates()),
        ("TIME", st.times()),
        ("DATETIME2", st.datetimes()),
        ("DATETIMEOFFSET", st.datetimes(datetime(2, 1, 1), datetime(9998, 1, 1), timezones=ZONES)),
    ],
)
@given(data=st.data())
def test_a_bulk_copy_gets_the_very_values(sql, values, data):
    column = data.draw(st.lists(st.none() | values, min_size=1, max_size=5))
    result = sent(sql, column)
    assert result == column
    assert [type(it) for it in result] == [type(it) for it in column]
    assert [getattr(it, "tzinfo", None) for it in result] == [getattr(it, "tzinfo", None) for it in column]


@pytest.mark.parametrize(
    ("sql", "value", "parameter"),
    [
        ("UNIQUEIDENTIFIER", UUID(int=1), "00000000-0000-0000-0000-000000000001"),
        ("DECIMAL(38,20)", Decimal("1e-20"), "0.00000000000000000001"),
        ("DATE", date(1, 2, 3), "0001-02-03"),
        ("TIME", time.min, "00:00:00.000000"),
        ("DATETIME", datetime(2024, 1, 2, microsecond=997000), "2024-01-02T00:00:00.997"),
        ("DATETIMEOFFSET", "2024-07-01 12:00-03:30", "2024-07-01T12:00:00.000000-03:30"),
        ("DATETIMEOFFSET", date(2024, 7, 1), "2024-07-01T00:00:00.000000+02:00"),
        (
            "DATETIMEOFFSET",
            datetime(1850, 1, 1, 12, tzinfo=timezone(timedelta(seconds=61))),
            "1850-01-01T11:58:59.000000+00:00",
        ),
    ],
)
def test_odbc_gets_text_that_means_one_thing(sql, value, parameter):
    assert sent(sql, [None, value], as_plain_values) == [None, parameter]
    assert sent(sql, [None], as_plain_values) == [None]


@pytest.mark.parametrize("zone", ["Asia/Kolkata", "+05:30"])
def test_an_arrow_columns_zone_gives_its_offsets(zone):
    moments = pa.array([datetime(2024, 1, 1, tzinfo=UTC)], pa.timestamp("ms", zone))
    frames = [pa.table({"v": moments}), pa.table({"v": moments.dictionary_encode()})]
    for frame in [*frames, pl.from_arrow(frames[0])] if "/" in zone else frames:
        assert sent("DATETIMEOFFSET", frame)[0].isoformat() == "2024-01-01T05:30:00+05:30"


@pytest.mark.parametrize(
    ("sql", "fits", "unfit", "why"),
    [
        ("FLOAT", 1.0, float("inf"), "no infinity"),
        ("REAL", 1.0, float("nan"), "no NaN"),
        ("TINYINT", 255, -1, "range"),
        ("NVARCHAR(3)", "a😀", "ab😀", "emoji"),
        ("VARCHAR(9)", "€å", "日", "has no '日'"),
        ("DECIMAL(5,2)", Decimal("1.25"), Decimal("1.255"), ""),
        ("SMALLMONEY", Decimal("214748.3647"), Decimal("214748.3648"), "range"),
        ("DATETIME", datetime(1753, 1, 1), datetime(1752, 12, 31), "not from 1753"),
        ("DATETIME", datetime(1900, 1, 1, microsecond=7000), datetime(1900, 1, 1, microsecond=1000), "0, 3 or 7"),
        ("SMALLDATETIME", datetime(2024, 1, 1, 0, 1), datetime(2024, 1, 1, 0, 0, 1), "whole minutes"),
        ("DATETIME2(3)", datetime(2024, 1, 1), datetime(2024, 1, 1, microsecond=1), "digits"),
    ],
)
def test_a_value_that_would_change_is_refused_by_column_and_row(sql, fits, unfit, why):
    with pytest.raises(DataError, match=f"m: column 'v' is .* but row 3 holds .*{why}"):
        sent(sql, [fits, None, unfit])


def test_a_date_beyond_the_year_9999_is_refused():
    with pytest.raises(DataError, match="column 'v' is DATE"):
        sent("DATE", pa.table({"v": pa.array([3_000_000], pa.date32())}))


def test_a_utf8_column_is_measured_in_bytes():
    assert sent("VARCHAR(6)", ["日本"], code_page=65001) == ["日本"]
    with pytest.raises(DataError, match="5 bytes"):
        sent("VARCHAR(5)", ["日本"], code_page=65001)
