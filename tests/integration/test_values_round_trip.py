"""Every column type, from each kind of frame and by both COPY routes, against what psycopg's parameters store."""

import ipaddress
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from zoneinfo import ZoneInfo

import pandas as pd
import polars as pl
import psycopg
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from psycopg.types.json import Json
from psycopg.types.multirange import Multirange
from psycopg.types.range import Range

from bollhav.postgres import PostgresType, copy_formats
from bollhav.postgres.copy import copy_rows, stream_rows
from bollhav.postgres.types import value_type
from bollhav.values.frames import conform
from bollhav.values.types import Kind, LiveColumn

STOCKHOLM = ZoneInfo("Europe/Stockholm")


def texts(max_size=12):
    awkward = st.sampled_from(["", "\\N", "NULL", "\\.", "a\tb", "\r\n", '"', "\\", "{a,b}", " x ", "007"])
    drawn = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=max_size)
    return (awkward | drawn).filter(lambda text: len(text) <= max_size)


def integers(bits):
    return st.integers(-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


def decimals(precision, scale):
    return st.integers(1 - 10**precision, 10**precision - 1).map(lambda units: Decimal(f"{units}E{-scale}"))


def ranges(ends):
    pairs = st.lists(ends, min_size=2, max_size=2, unique=True).map(sorted)
    bounded = st.builds(lambda pair, bounds: Range(*pair, bounds), pairs, st.sampled_from(["[)", "(]", "[]"]))
    return bounded | st.builds(Range, ends) | st.just(Range(empty=True))


def multiranges(ends):
    return st.lists(ranges(ends), max_size=2).map(Multirange)


def spelt(*literals):
    return st.sampled_from(literals)


MOMENTS = st.datetimes(datetime(2, 1, 1), datetime(9998, 1, 1))
INSTANTS = MOMENTS.map(lambda moment: moment.replace(tzinfo=UTC))
JSON = st.dictionaries(
    texts(4),
    st.recursive(
        st.none() | st.booleans() | st.integers() | texts() | st.floats(allow_nan=False, allow_infinity=False),
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts(4), inner, max_size=2),
        max_leaves=3,
    ),
    max_size=2,
)
RANGE_ENDS = {
    "INT4": integers(30),
    "INT8": integers(62),
    "NUM": decimals(8, 3),
    "DATE": MOMENTS.map(datetime.date),
    "TS": MOMENTS,
    "TSTZ": INSTANTS,
}

# The values of each type, and the Arrow type that holds them where there is one.
TYPES = {
    "BOOLEAN": (st.booleans(), pa.bool_()),
    "SMALLINT": (integers(16), pa.int64()),
    "INTEGER": (integers(32), pa.int32()),
    "BIGINT": (integers(64), pa.int64()),
    "REAL": (st.floats(width=32, allow_nan=False), pa.float64()),
    "DOUBLE PRECISION": (st.floats(allow_nan=False), pa.float64()),
    "NUMERIC(10,2)": (decimals(10, 2), pa.decimal128(12, 3)),
    "NUMERIC(38,0)": (decimals(38, 0), pa.decimal128(38, 0)),
    "NUMERIC(38,37)": (decimals(38, 37), pa.decimal128(38, 37)),
    "NUMERIC(30,9)": (decimals(30, 9), pa.decimal128(30, 9)),
    "NUMERIC(5,5)": (decimals(5, 5), pa.decimal128(38, 5)),
    "NUMERIC(60,20)": (decimals(60, 20), None),
    "NUMERIC": (decimals(30, 10), pa.decimal128(30, 10)),
    "TEXT": (texts(), pa.string()),
    "VARCHAR": (texts(), pa.string_view()),
    "VARCHAR(5)": (texts(5), pa.dictionary(pa.int8(), pa.string())),
    "CHAR(1)": (texts(1), pa.large_string()),
    "BYTEA": (st.binary(max_size=8), pa.binary()),
    "DATE": (st.dates(), pa.date32()),
    "TIME": (st.times(), pa.time64("ns")),
    "TIMESTAMP": (MOMENTS, pa.timestamp("us")),
    "TIMESTAMPTZ": (INSTANTS, pa.timestamp("us", "UTC")),
    "INTERVAL": (st.timedeltas(timedelta(), timedelta(days=100_000)), pa.duration("us")),
    "UUID": (st.uuids(), None),
    "JSON": (JSON, None),
    "JSONB": (JSON, None),
    "TEXT[]": (st.lists(st.none() | texts(), max_size=3), pa.list_(pa.string())),
    "INTEGER[]": (st.lists(st.none() | integers(32), max_size=3), pa.list_(pa.int32())),
    "TIMETZ": (st.times(timezones=st.just(timezone(timedelta(hours=5, minutes=30)))), None),
    "INET": (st.ip_addresses(), None),
    "CIDR": (spelt("10.0.0.0/8", "2001:db8::/32").map(ipaddress.ip_network), None),
    "MONEY": (decimals(12, 2), pa.decimal128(12, 2)),
    "BIT(1)": (spelt("0", "1"), pa.string()),
    "VARBIT": (st.text("01", max_size=9), pa.string()),
    "BOX": (spelt("(1,2),(0,0.1)"), pa.string()),
    "CIRCLE": (spelt("<(1,2),3.5>"), pa.string()),
    "LINE": (spelt("{1,-1,0}"), pa.string()),
    "LSEG": (spelt("[(0,0),(1,1)]"), pa.string()),
    "PATH": (spelt("[(0,0),(1,1),(2,0)]"), pa.string()),
    "POINT": (spelt("(0.1,1e300)"), pa.string()),
    "POLYGON": (spelt("((0,0),(1,1),(2,0))"), pa.string()),
    "MACADDR": (spelt("08:00:2b:01:02:03"), pa.string()),
    "MACADDR8": (spelt("08:00:2b:01:02:03:04:05"), pa.string()),
    "TSQUERY": (spelt("fat & (rat | !cat)"), pa.string()),
    "TSVECTOR": (spelt("a:1 'b\\\\c':2A"), pa.string()),
    "XML": (spelt("<a b='1'>\n\t\\å</a>"), pa.string()),
    **{f"{name}RANGE": (ranges(ends), None) for name, ends in RANGE_ENDS.items()},
    **{f"{name}MULTIRANGE": (multiranges(ends), None) for name, ends in RANGE_ENDS.items()},
}


@pytest.fixture(scope="module")
def conn(postgres):
    with psycopg.connect(postgres.create_database(), autocommit=True, options="-c TimeZone=Asia/Kolkata") as connection:
        yield connection


def frames_of(values, arrow_type):
    yield [{"v": value} for value in values]
    yield pd.DataFrame({"v": pd.Series(values, dtype=object)})
    if arrow_type is None:
        yield pl.DataFrame({"v": pl.Series(values, dtype=pl.Object)})
        return
    padded = pa.array([None, values[-1], None, *values], arrow_type)
    table = pa.table({"v": pa.chunked_array([padded[3:4], padded[:0], padded[4:]])})
    yield table
    yield pa.record_batch({"v": padded[3:]})
    yield pl.from_arrow(table)
    yield table.to_pandas(types_mapper=pd.ArrowDtype)
    if None not in values and not pa.types.is_list(arrow_type):
        yield table.to_pandas()


def as_parameter(value, sql):
    if value is not None and sql.startswith("JSON"):
        return Json(value)
    return str(value) if value is not None and sql == "MONEY" else value


def stored(conn, sql):
    """Takes the rows out of the table, as the server prints them."""
    shown = "v::jsonb::text" if sql == "JSON" else "v::text"
    return [text for (text,) in conn.execute(f"DELETE FROM t RETURNING {shown}", prepare=False)]


@pytest.mark.parametrize("sql", TYPES)
def test_values_arrive_exactly(conn, sql, monkeypatch):
    strategy, arrow_type = TYPES[sql]
    columns = [LiveColumn("v", value_type(sql))]
    has_two_routes = copy_formats.HAS_PGPQ and columns[0].type.kind is not Kind.OTHER

    @settings(max_examples=25 if columns[0].type.kind is not Kind.OTHER else 6)
    @given(st.lists(strategy, min_size=1, max_size=5), st.booleans())
    def check(values, with_null):
        values = [values[0], None, *values[1:]] if with_null else values
        with conn.transaction(force_rollback=True):
            conn.execute(f"CREATE TABLE t (v {sql})")
            for value in values:
                conn.execute(f"INSERT INTO t VALUES (%s::{sql})", [as_parameter(value, sql)], prepare=False)
            streamed = pa.concat_tables(stream_rows(conn, "SELECT v FROM t", None, 2))
            expected = stored(conn, sql)
            for frame in (*frames_of(values, arrow_type), streamed):
                rows = conform(frame, columns, STOCKHOLM, model="m")
                for binary in (True, False) if has_two_routes else (False,):
                    monkeypatch.setattr(copy_formats, "HAS_PGPQ", binary)
                    copy_rows(conn, "t", columns, rows)
                    assert stored(conn, sql) == expected, (type(frame), binary)

    check()


def test_every_declarable_type_is_covered():
    assert {value_type(member.value).sql for member in PostgresType} <= set(TYPES)


@pytest.mark.parametrize("binary", [copy_formats.HAS_PGPQ, False])
@pytest.mark.parametrize(
    ("sql", "literals"),
    [
        ("INTERVAL", ["1 year 2 mons -3 days 04:05:06.000007", "-1 mons +1 day", "-00:00:01", "2000000:00:00", "0"]),
        ("NUMERIC", ["1.50", "1.5", "NaN", "-Infinity", "1e-50", "1e50"]),
        ("DOUBLE PRECISION", ["NaN", "-Infinity", "-0", "5e-324", "0.30000000000000004", "1e15", "123456789012345678"]),
        ("REAL", ["0.1", "16777216", "3.4028235e38", "1e-45"]),
        ("JSONB", ["null", '"text"', "0.12345678901234567890123", '{"a": 1e400}']),
        ("JSON", ['{"b": 1,  "a": 2, "a": 3}']),
        ("TIMESTAMPTZ", ["1850-01-01 00:00+00", "2026-10-25 00:30+00"]),
        ("DATERANGE", ["[2026-04-03,infinity)"]),
        ("NUMERIC[]", ["{{1.50,NULL},{NaN,2}}"]),
    ],
)
def test_values_that_python_lacks_survive_streaming(conn, monkeypatch, sql, literals, binary):
    monkeypatch.setattr(copy_formats, "HAS_PGPQ", binary)
    columns = [LiveColumn("v", value_type(sql))]
    with conn.transaction(force_rollback=True):
        conn.execute(f"CREATE TABLE t AS SELECT unnest(%s::text[])::{sql} AS v", [literals], prepare=False)
        conn.execute("SET LOCAL DateStyle = 'SQL, DMY'; SET LOCAL IntervalStyle = sql_standard")
        conn.execute("SET LOCAL extra_float_digits = 0")
        for frame in stream_rows(conn, "SELECT v FROM t", None, 100):
            copy_rows(conn, "t", columns, conform(frame, columns, UTC, model="m"))
        assert conn.execute("SHOW DateStyle").fetchone() == ("SQL, DMY",)
        conn.execute("RESET ALL")
        texts = [text for (text,) in conn.execute("SELECT v::text FROM t", prepare=False)]
    assert texts[len(literals) :] == texts[: len(literals)]


@given(st.lists(st.timedeltas(timedelta(days=-(10**8)), timedelta(days=10**8)), min_size=1, max_size=4))
def test_negative_and_long_durations_keep_their_length(conn, values):
    columns = [LiveColumn("v", value_type("INTERVAL"))]
    with conn.transaction(force_rollback=True):
        conn.execute("CREATE TABLE t (v INTERVAL)")
        copy_rows(conn, "t", columns, conform([{"v": value} for value in values], columns, UTC, model="m"))
        assert [value for (value,) in conn.execute("SELECT v FROM t")] == values


@pytest.mark.parametrize(
    "declared",
    [
        *(member.value for member in PostgresType),
        *("DECIMAL(10,2)", "numeric(7)", "VARCHAR(5)", "CHARACTER VARYING(5)", "CHAR(3)", "BIT(4)", "VARBIT(4)"),
        *("TIMESTAMPTZ(3)", "TIMESTAMP(6)", "TIME(0)", "TIMETZ(2)", "INTERVAL(3)", "FLOAT(10)", "FLOAT", "int4[][]"),
    ],
)
def test_declared_and_printed_spellings_are_one_type(conn, declared):
    with conn.transaction(force_rollback=True):
        conn.execute(f"CREATE TABLE t (a {declared}, b {value_type(declared).sql})")
        query = (
            "SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum > 0"
        )
        assert {value_type(printed) for (printed,) in conn.execute(query, prepare=False)} == {value_type(declared)}


def test_an_unknown_type_keeps_its_spelling():
    for sql in ('shop."Mood"', 'shop."Mood"[]', "geometry(Point,4326)", "vector(3)"):
        assert (value_type(sql).sql, value_type(sql).kind) == (sql, Kind.OTHER)


def test_dates_past_the_year_9999_are_not_changed(conn):
    columns = [LiveColumn("v", value_type("DATE"))]
    with conn.transaction(force_rollback=True):
        conn.execute("CREATE TABLE t (v DATE)")
        days = (date.max - date(1970, 1, 1)).days + 1
        copy_rows(conn, "t", columns, conform(pa.table({"v": pa.array([days], pa.date32())}), columns, UTC, model="m"))
        assert stored(conn, "DATE") == ["10000-01-01"]
