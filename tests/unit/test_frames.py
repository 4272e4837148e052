import math
import subprocess
import sys
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from enum import Enum
from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pendulum
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bollhav.errors import DataError
from bollhav.postgres.types import value_type
from bollhav.values.canonical import arrow_type
from bollhav.values.frames import conform, each_frame
from bollhav.values.types import Kind, LiveColumn, ValueType

STOCKHOLM = ZoneInfo("Europe/Stockholm")
NOON = datetime(2026, 7, 1, 12)
NOON_UTC = NOON.replace(tzinfo=UTC)
NOON_HERE = NOON.replace(tzinfo=STOCKHOLM)
ID = UUID("0a1b2c3d-0000-4000-8000-00000000ff00")
D = Decimal


class Colour(Enum):
    RED = "red"


def conformed(sql, values, tz=STOCKHOLM, nullable=True):
    if isinstance(values, list):
        frame = [{"v": value} for value in values]
    else:
        make = {pd.Series: pd.DataFrame, pl.Series: pl.DataFrame}.get(type(values), pa.table)
        frame = make({"v": values})
    column = LiveColumn("v", value_type(sql), nullable)
    array = conform(frame, [column], tz, model="m")["v"]
    array.validate(full=True)
    assert array.type == arrow_type(column.type)
    return array.to_pylist()


@pytest.mark.parametrize(
    ("sql", "values", "expected"),
    [
        ("BOOLEAN", ["Yes", "f", 1, 0.0, np.True_, None], [True, False, True, False, True, None]),
        ("BIGINT", pd.Series([1, None]), [1, None]),
        ("BIGINT", pd.Series([2**63 - 1, pd.NA], dtype="Int64"), [2**63 - 1, None]),
        ("BIGINT", [2**53 + 1, 2.0, "+3", D("4.00"), np.uint8(5), math.nan], [2**53 + 1, 2, 3, 4, 5, None]),
        ("BIGINT", pl.Series([1, None], dtype=pl.Int128), [1, None]),
        ("BIGINT", pd.Series([3, None, 3], dtype="category"), [3, None, 3]),
        ("BIGINT", pd.Series([0, 7], dtype="Sparse[int]"), [0, 7]),
        ("BIGINT", pa.nulls(2), [None, None]),
        ("REAL", [0.1, 2**24, 2**30, "1e3"], [float(np.float32(0.1)), 2**24, 2**30, 1000]),
        ("FLOAT8", [2**70, D("0.1"), math.inf], [2.0**70, 0.1, math.inf]),
        ("FLOAT8", pd.Series([math.nan, 1.0]), [None, 1.0]),
        ("FLOAT8", pd.Series(pd.arrays.ArrowExtensionArray(pa.array([math.nan, 1.0]))), [None, 1.0]),
        ("NUMERIC(10,2)", [0.1 + 0.2, 1.1 * 3, -19.99, 5, "1e2"], [D("0.3"), D("3.3"), D("-19.99"), 5, 100]),
        ("NUMERIC(10,2)", [D("1." + "0" * 50), D("0E-9"), D("1E+3")], [1, 0, 1000]),
        ("NUMERIC(10,2)", pa.array([19.99], pa.float32()), [D("19.99")]),
        ("NUMERIC(10,2)", pd.Series([D("NaN"), D(1)]), [None, 1]),
        ("NUMERIC(38,18)", [0.1, 1234.5678, 1e15 + 1], [D("0.1"), D("1234.5678"), 10**15 + 1]),
        ("NUMERIC(38,0)", [10**37, 1e15], [10**37, 10**15]),
        ("NUMERIC(3,-2)", [1200], ["1200"]),
        ("NUMERIC", [D("1.50"), 0.1, 10**40, D("NaN")], ["1.50", "0.1", str(10**40), "NaN"]),
        ("TEXT", pd.Series(["", None, math.nan, pd.NA, pd.NaT], dtype=object), ["", None, None, None, None]),
        ("TEXT", [7, ID, D("1E-7"), date(2026, 4, 3), Colour.RED], ["7", str(ID), "0.0000001", "2026-04-03", "red"]),
        ("TEXT", pd.Series([math.nan]), [None]),
        ("TEXT", pd.Series(["a", None], dtype="category"), ["a", None]),
        ("TEXT", pl.Series(["a", None], dtype=pl.Categorical), ["a", None]),
        ("TEXT", pa.compute.run_end_encode(pa.array(["a", "a"])), ["a", "a"]),
        ("VARCHAR(2)", ["åä", "🙂🙂"], ["åä", "🙂🙂"]),
        ("BYTEA", [b"", bytearray(b"a"), memoryview(b"b"), "\\x00fF", None], [b"", b"a", b"b", b"\0\xff", None]),
        ("UUID", [ID, str(ID).upper(), ID.hex, f"{{{ID}}}", ID.bytes, None], [ID.bytes] * 5 + [None]),
        ("UUID", pa.array([ID.bytes, None], pa.uuid()), [ID.bytes, None]),
        ("DATE", [NOON.date(), datetime(2026, 7, 1), "2026-07-01", np.datetime64("2026-07-01")], [NOON.date()] * 4),
        ("DATE", pd.Series([pd.Timestamp("2026-07-01", tz=STOCKHOLM), pd.NaT]), [NOON.date(), None]),
        ("TIME", ["14:30", time(1, 2, 3, 4)], [time(14, 30), time(1, 2, 3, 4)]),
        ("TIMESTAMP", [NOON, NOON_HERE, "2026-07-01T12:00+02:00", None], [NOON, NOON, NOON, None]),
        ("TIMESTAMP", pd.Series([NOON.replace(tzinfo=ZoneInfo("Europe/Oslo")), None]), [NOON, None]),
        ("TIMESTAMP", pd.Series([NOON], dtype="M8[ns]"), [NOON]),
        ("TIMESTAMPTZ", [NOON, NOON_UTC, None, pd.NaT], [NOON_HERE, NOON_UTC, None, None]),
        ("TIMESTAMPTZ", ["2026-07-01 12:00", "2026-07-01T12:00:00.000000000Z"], [NOON_HERE, NOON_UTC]),
        ("TIMESTAMPTZ", [NOON.date(), pendulum.instance(NOON_HERE)], [NOON_HERE.replace(hour=0), NOON_HERE]),
        ("TIMESTAMPTZ", pd.Series([pd.Timestamp(NOON, tz="dateutil/Europe/Stockholm")]), [NOON_HERE]),
        ("TIMESTAMPTZ", [datetime(2026, 10, 25, 2, fold=1, tzinfo=STOCKHOLM)], [datetime(2026, 10, 25, 1, tzinfo=UTC)]),
        ("INTERVAL", ["P1Y2M3DT4S", "1 day, 0:00:01"], [(14, 3, 4 * 10**9), (0, 1, 10**9)]),
        ("INTERVAL", [pd.Timedelta(90, "s").as_unit("s"), -timedelta(hours=25)], [(0, 0, 9e10), (0, -1, -36e11)]),
        ("JSONB", pd.Series([{"a": 1}, {"b": 2.5}, [1], None]), ['{"a":1}', '{"b":2.5}', "[1]", None]),
        ("JSONB", ['{"a": 1}', True, 3, {}], ['{"a": 1}', "true", "3", "{}"]),
        ("JSONB", [{"n": D("0.10"), 1: math.nan, "a": np.int64(1)}], ['{"n":0.10,"1":null,"a":1}']),
        ("JSONB", [{"at": NOON, "id": ID}], [f'{{"at":"2026-07-01T12:00:00","id":"{ID}"}}']),
        ("JSONB", pl.Series([{"a": [1]}, None]), ['{"a":[1]}', None]),
        ("JSONB", pa.array([[("k", 1)]], pa.map_(pa.string(), pa.int8())), ['{"k":1}']),
        ("TEXT[]", [("a",), np.array(["b"]), '{c,"d e",NULL}', '["f"]'], [["a"], ["b"], ["c", "d e", None], ["f"]]),
        ("TSTZRANGE[]", [[]], ["{}"]),
        ("POINT", [(1, 2.5)], ["(1,2.5)"]),
    ],
)
def test_accepted(sql, values, expected):
    assert conformed(sql, values) == expected


@pytest.mark.parametrize(
    ("sql", "values", "reason"),
    [
        ("BOOLEAN", [1, 2], "only 0 and 1"),
        ("BOOLEAN", ["t", "maybe"], "true/false"),
        ("SMALLINT", [1, 32768], "out of range"),
        ("BIGINT", [1, 2**63], "out of range"),
        ("BIGINT", pa.array([1, 2**63], pa.uint64()), "out of range"),
        ("BIGINT", [1, 1.5], "not a whole number"),
        ("BIGINT", pd.Series([None, 2**53 + 1]), "may have lost digits"),
        ("BIGINT", pl.Series([1.0, math.nan]), "not a whole number"),
        ("BIGINT", ["1", "0x10"], "'0x10'"),
        ("BIGINT", ["1", "1_0"], "'1_0'"),
        ("BIGINT", ["1", ""], "''"),
        ("BIGINT", [None, NOON], "type datetime"),
        ("REAL", [1.0, 1e39], "out of range"),
        ("REAL", [1.0, 1e-50], "out of range"),
        ("REAL", [1, 2**24 + 1], "rounded"),
        ("FLOAT8", [0.5, 2**53 + 1], "rounded"),
        ("FLOAT8", ["1", "1e999"], ""),
        ("FLOAT8", [D(0), D("1e-999")], ""),
        ("NUMERIC(10,2)", [1, 0.125], "more decimals"),
        ("NUMERIC(10,2)", [0.0, 1e-20], "more decimals"),
        ("NUMERIC(10,2)", [D(1), D("1.001")], "more decimals"),
        ("NUMERIC(10,2)", pa.array([D(1), D("1.001")]), "more decimals"),
        ("NUMERIC(10,2)", [1, 10**8], "out of range"),
        ("NUMERIC(10,2)", [1.0, 1e8], "out of range"),
        ("NUMERIC(10,2)", [1.0, math.inf], "not a finite number"),
        ("NUMERIC(10,2)", ["1", str(2**128 + 1)], "out of range"),
        ("NUMERIC(38,30)", pa.array([1, 2**62]), "out of range"),
        ("NUMERIC(20,0)", [1.0, 2.0**60], "may have lost digits"),
        ("NUMERIC(3,-2)", [100, 150], "more decimals"),
        ("MONEY", [D(1), D("1.005")], "decimals"),
        ("VARCHAR(3)", ["abc", "abc "], "longer than 3"),
        ("TEXT", ["a", 7.0], "format it as text"),
        ("TEXT", ["a", b"b"], "format it as text"),
        ("TEXT", ["a", {"b": 1}], "type dict"),
        ("TEXT", ["a", "\ud800"], "not valid Unicode"),
        ("BYTEA", [b"a", "b"], "encode it"),
        ("UUID", [str(ID), "z" + str(ID)[1:]], "'za1b"),
        ("UUID", [None, "123"], "'123'"),
        ("UUID", [ID.bytes, b"short"], "16 bytes"),
        ("DATE", [NOON.date(), NOON], "time of day"),
        ("DATE", [None, datetime(2026, 7, 1, tzinfo=UTC)], "zone would be lost"),
        ("DATE", ["2026-04-03", "03/04/2026"], "ISO 8601"),
        ("DATE", ["2026-04-03", "2026-02-30"], "day"),
        ("DATE", [None, 20260403], "type int64"),
        ("TIME", [time(1), time(1, tzinfo=UTC)], "zone would be lost"),
        ("TIME", pa.array([0, 1], pa.time64("ns")), "digits of a second"),
        ("TIME(0)", [time(1), time(1, 0, 0, 5)], "digits of a second"),
        ("TIMETZ", [None, time(1)], "fixed offset"),
        ("TIMESTAMP", [NOON, NOON_UTC], "convert it to the model's zone, Europe/Stockholm"),
        ("TIMESTAMP", pd.Series([None, NOON_UTC]), "zone would be lost"),
        ("TIMESTAMP", ["2026-07-01 12:00", "2026-07-01 12:00Z"], "zone would be lost"),
        ("TIMESTAMP", pd.Series([0, 1], dtype="M8[ns]"), "digits of a second"),
        ("TIMESTAMP", [NOON, pd.Timestamp(1)], "digits of a second"),
        ("TIMESTAMP", [None, "2026-07-01 12:00:00.0000001"], "digits of a second"),
        ("TIMESTAMP", pa.array([0, 2**62], pa.timestamp("s")), "out of range"),
        ("TIMESTAMP(3)", pa.array([1000, 1], pa.timestamp("us")), "digits of a second"),
        ("TIMESTAMPTZ", [NOON, datetime(2026, 3, 29, 2, 30)], "clocks skip"),
        ("TIMESTAMPTZ", pl.Series([NOON, datetime(2026, 10, 25, 2, 30)]), "comes twice"),
        ("INTERVAL", [timedelta(1), pd.Timedelta(1)], "digits of a second"),
        ("INTERVAL", [None, pendulum.duration(months=1)], "months would become days"),
        ("INTERVAL", [None, 5], "type int64"),
        ("JSONB", [{}, {"a": {1}}], "cannot hold the set"),
        ("JSONB", [{}, {"a": math.inf}], "cannot hold the float"),
        ("TEXT[]", [["a"], ["b", 1]], "must be text"),
        ("TEXT[]", [["a"], "abc"], "list of text"),
        ("INET", ["::1", object()], "give it as text"),
    ],
)
def test_the_second_value_is_refused(sql, values, reason):
    with pytest.raises(DataError, match=r"^m: column 'v' is .* but row 2 holds ") as refusal:
        conformed(sql, values)
    assert reason in str(refusal.value)


@pytest.mark.parametrize("values", [[math.nan], pl.Series([math.nan]), pa.array([math.nan])])
def test_nan_from_outside_pandas_is_a_value_of_a_float_column(values):
    assert math.isnan(*conformed("FLOAT8", values))


@given(st.integers(1 - 10**15, 10**15 - 1), st.integers(0, 12))
def test_a_float_of_fifteen_digits_becomes_that_decimal(units, scale):
    number = D(units).scaleb(-scale)
    assert conformed(f"NUMERIC(30,{scale})", pa.array([float(number), None])) == [number, None]
    if units % 10 and scale:
        with pytest.raises(DataError, match="more decimals"):
            conformed(f"NUMERIC(30,{scale - 1})", pa.array([float(number)]))


@pytest.mark.parametrize("year", [1916, 2011, 2026, 2090])
@pytest.mark.parametrize("zone", ["Europe/Stockholm", "Europe/Dublin", "Australia/Lord_Howe", "Pacific/Apia"])
def test_wall_clocks_are_read_as_zoneinfo_reads_them(zone, year):
    tz = ZoneInfo(zone)
    walls = [datetime(year, 1, 1) + timedelta(minutes=97 * step) for step in range(5420)]
    once = [wall for wall in walls if tz.utcoffset(wall) == tz.utcoffset(wall.replace(fold=1))]
    assert conformed("TIMESTAMPTZ", pa.array(once), tz) == [wall.replace(tzinfo=tz).astimezone(UTC) for wall in once]
    for wall in set(walls) - set(once):
        with pytest.raises(DataError, match="give the value its zone"):
            conformed("TIMESTAMPTZ", [wall], tz)


def test_a_fixed_offset_and_a_pendulum_zone_serve_as_the_models_zone():
    for tz in (timezone(timedelta(hours=2)), pendulum.timezone("Europe/Stockholm"), pendulum.FixedTimezone(7200)):
        assert conformed("TIMESTAMPTZ", [NOON], tz) == [NOON_HERE]


def test_the_message_counts_rows_across_frames_and_chunks():
    frame = pa.table({"amount": pa.chunked_array([["1"], ["2", "n/a"]])})
    with pytest.raises(DataError) as refusal:
        conform(frame, [LiveColumn("amount", value_type("DECIMAL(10,2)"))], UTC, model="shop.orders", first_row=100)
    assert str(refusal.value) == "shop.orders: column 'amount' is NUMERIC(10,2) but row 103 holds 'n/a'"


def test_null_is_refused_where_the_column_is_not_nullable():
    with pytest.raises(DataError, match="row 2 holds NULL: the column is NOT NULL"):
        conformed("INTEGER", pd.Series([1, math.nan]), nullable=False)


def test_an_unsigned_byte_takes_no_negative_number():
    with pytest.raises(DataError, match="row 2 holds -1"):
        conform([{"v": 255}, {"v": -1}], [LiveColumn("v", ValueType("TINYINT", Kind.INTEGER, bits=8))], UTC, model="m")


COLUMNS = [LiveColumn("id", value_type("INT4")), LiveColumn("name", value_type("TEXT"))]


def test_columns_come_in_the_given_order_and_extras_are_dropped():
    rows = [{"extra": object(), "name": "a", "id": 1}, {"id": 2}]
    for frame in (rows, pd.DataFrame(rows), pl.LazyFrame({"name": ["a", None], "x": 1, "id": [1, 2]})):
        table = conform(frame, COLUMNS, UTC, model="m")
        assert list(table.to_pydict().items()) == [("id", [1, 2]), ("name", ["a", None])]


@pytest.mark.parametrize(
    "frame", [[], pd.DataFrame(), pl.DataFrame(), pa.table({}), pd.DataFrame(columns=["id", "name"])]
)
def test_an_empty_frame_is_an_empty_table(frame):
    table = conform(frame, COLUMNS, UTC, model="m")
    assert (table.num_rows, table.schema.types) == (0, [pa.int32(), pa.large_string()])


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        ([{"id": 1, "Names": "a"}], r"no column 'name' \(did you mean 'Names'\?\)"),
        (pd.DataFrame({"id": [1], "name": "a"}).set_index("id"), "reset_index"),
        (pd.DataFrame([[1, 2, "a"]], columns=["id", "id", "name"]), "2 columns named 'id'"),
        ([{"id": 1, "name": "a"}, (2, "b")], "also holds a tuple"),
    ],
)
def test_a_frame_of_the_wrong_shape_is_refused(frame, message):
    with pytest.raises(DataError, match=message):
        conform(frame, COLUMNS, UTC, model="m")


def test_each_frame_takes_none_one_or_many():
    table = pa.table({"id": [1, 2]})
    assert list(each_frame(None)) == []
    for frame in (table, table.to_batches()[0], table.to_pandas(), pl.LazyFrame(), table.to_pylist()):
        assert [found is frame for found in each_frame(frame)] == [True]
        assert [found is frame for found in each_frame([frame, frame])] == [True, True]
    assert [len(batch) for batch in each_frame(table.to_reader(1))] == [1, 1]


def test_each_frame_pulls_one_frame_at_a_time():
    source = iter([[{"id": 1}], [{"id": 2}]])
    assert next(each_frame(source)) == [{"id": 1}]
    assert list(source) == [[{"id": 2}]]


@pytest.mark.parametrize("frames", ["text", 5, {"id": [1]}, [(1, 2)], iter([{"id": 1}]), [None], pd.Series([1])])
def test_what_is_no_frame_is_refused(frames):
    with pytest.raises(DataError, match="a frame is a pandas or Polars DataFrame"):
        list(each_frame(frames))


def test_polars_frames_need_no_pandas_and_types_need_no_arrow():
    script = """
import sys, datetime, zoneinfo
from bollhav.postgres.types import value_type
assert not {"pyarrow", "psycopg", "numpy"} & set(sys.modules)
from bollhav.values.frames import conform, each_frame
from bollhav.values.types import LiveColumn
import bollhav.postgres.copy
assert not {"pandas", "polars"} & set(sys.modules)
import polars
frame = polars.DataFrame({"INT4": [1, None], "NUMERIC(5,2)": [0.1, None], "TIMESTAMPTZ": datetime.datetime(2026, 1, 1)})
columns = [LiveColumn(sql, value_type(sql)) for sql in frame.columns]
conform(*each_frame(frame), columns, zoneinfo.ZoneInfo("Europe/Stockholm"), model="m")
assert "pandas" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
