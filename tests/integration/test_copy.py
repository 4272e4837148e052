from datetime import UTC

import psycopg
import pyarrow as pa
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from psycopg.pq import TransactionStatus
from psycopg.rows import dict_row

from bollhav.errors import DataError
from bollhav.postgres import copy_formats
from bollhav.postgres.copy import copy_rows, stream_rows
from bollhav.postgres.types import value_type
from bollhav.values.frames import conform
from bollhav.values.types import LiveColumn

NUMBERS = "SELECT n FROM generate_series(1, 5) n"


@pytest.fixture(params=["binary", "text"])
def route(request, monkeypatch):
    monkeypatch.setattr(copy_formats, "HAS_PGPQ", copy_formats.HAS_PGPQ and request.param == "binary")


def load(conn, sql, values, name="v", **where):
    columns = [LiveColumn(name, value_type(sql))]
    frame = pa.table({name: values}) if isinstance(values, pa.Array) else [{name: value} for value in values]
    copy_rows(conn, "t", columns, conform(frame, columns, UTC, model="m"), **where)


def open_cursors(conn):
    return conn.execute("SELECT 1 FROM pg_cursors WHERE name <> ''").rowcount


@pytest.mark.parametrize(
    ("sql", "good", "bad", "reason"),
    [
        ("TEXT", "a", "a\0b", "NUL character"),
        ("TEXT[]", ["a", "b"], ["c", "\0"], "NUL character"),
        ("JSONB", {}, {"a": "\0"}, "unsupported Unicode escape"),
        ("JSONB", "{}", "not json", "invalid input syntax for type json"),
        ("INET", "10.0.0.1", "10.0.0.256", "invalid input syntax for type inet"),
        ("BIT(2)", "10", "101", "does not match"),
        ("TSQUERY", "a", "a b &", "syntax error"),
    ],
)
def test_what_the_server_refuses_is_named_by_column_and_row(conn, route, sql, good, bad, reason):
    conn.execute(f"CREATE TABLE t (v {sql})")
    with pytest.raises(DataError, match=rf"^shop.orders: column 'v' is .* but row 13 holds .*{reason}"):
        load(conn, sql, [good, None, bad, good], model="shop.orders", first_row=10)
    assert conn.execute("SELECT count(*) FROM t").fetchone() == (0,)


@pytest.mark.parametrize(("sql", "far"), [("DATE", -(2**31)), ("DATE", 2**31 - 1), ("TIMESTAMP", -(2**63) + 1)])
def test_a_moment_beyond_the_servers_range_is_refused(conn, route, sql, far):
    conn.execute(f"CREATE TABLE t (v {sql})")
    with pytest.raises(DataError, match=r"column 'v' .* row 2 "):
        load(conn, sql, pa.array([0, far], pa.date32() if sql == "DATE" else pa.timestamp("us")))


def test_a_broken_constraint_stays_the_servers_error(conn):
    conn.execute("CREATE TABLE t (v INTEGER PRIMARY KEY)")
    with pytest.raises(psycopg.errors.UniqueViolation):
        load(conn, "INTEGER", [1, 1])


def test_many_slices_land_in_order_in_the_callers_transaction(conn, route):
    conn.execute('CREATE TABLE t ("a ""%s"" {b}" TEXT)')
    values = [f"{number:0100}" for number in range(10_000)]
    with conn.transaction(force_rollback=True):
        load(conn, "TEXT", values, name='a "%s" {b}')
        assert [value for (value,) in conn.execute("SELECT * FROM t")] == values
    assert conn.execute("SELECT count(*) FROM t").fetchone() == (0,)


@given(st.lists(st.none() | st.from_regex(r"-?[0-9]{1,24}(\.[0-9]{1,24})?", fullmatch=True), min_size=2, max_size=40))
@example(["9", "-0.00", "0", "0.0001", "10000", "-9999.99990", "007.50", None, "+5", ".5", "5.", "1e-30", "1E9"])
def test_an_unconstrained_numeric_goes_as_binary_and_keeps_its_scale(conn, numbers):
    values = pa.array(numbers, pa.large_string())[1:]
    column = LiveColumn("v", value_type("NUMERIC"))
    assert copy_formats.has_binary_form(column.type, conform(pa.table({"v": values}), [column], UTC, model="m")["v"])
    with conn.transaction(force_rollback=True):
        conn.execute("CREATE TABLE t (v NUMERIC)")
        load(conn, "NUMERIC", values)
        wanted = conn.execute("SELECT unnest(%s::text[])::numeric::text", [numbers[1:]], prepare=False).fetchall()
        assert conn.execute("SELECT v::text FROM t", prepare=False).fetchall() == wanted


def test_text_survives_a_connection_in_another_encoding(conn, dsn):
    conn.execute("CREATE TABLE t (v TEXT)")
    with psycopg.connect(dsn, client_encoding="LATIN1") as latin:
        load(latin, "TEXT", ["Åsa"])
        assert next(stream_rows(latin, "SELECT v FROM t", None, 5)).to_pylist() == [{"v": "Åsa"}]
    assert conn.execute("SELECT v FROM t").fetchall() == [("Åsa",)]


@pytest.mark.parametrize("autocommit", [True, False])
def test_streaming_leaves_an_idle_connection_idle(dsn, autocommit):
    with psycopg.connect(dsn, autocommit=autocommit, row_factory=dict_row) as conn:
        frames = []
        for frame in stream_rows(conn, NUMBERS, None, 2):
            assert conn.info.transaction_status == TransactionStatus.IDLE
            frames.append(frame["n"].to_pylist())
        assert frames == [[1, 2], [3, 4], [5]]
        assert conn.info.transaction_status == TransactionStatus.IDLE
        assert open_cursors(conn) == 0


def test_a_connection_copies_between_the_frames_that_it_streams(conn):
    conn.execute("CREATE TABLE t (v BIGINT)")
    with conn.transaction():
        for frame in stream_rows(conn, NUMBERS, None, 2):
            load(conn, "BIGINT", frame["n"].chunk(0))
    assert conn.execute("SELECT array_agg(v) FROM t").fetchone() == ([1, 2, 3, 4, 5],)


def test_a_percent_sign_is_text_unless_there_are_parameters(conn):
    assert next(stream_rows(conn, "SELECT '5%s' AS v;", None, 9)).to_pylist() == [{"v": "5%s"}]
    assert next(stream_rows(conn, "SELECT %(v)s::text AS v", {"v": "';--"}, 9)).to_pylist() == [{"v": "';--"}]
    assert list(stream_rows(conn, "SELECT 1 WHERE false", None, 9)) == []


def test_an_abandoned_stream_does_not_harm_a_later_transaction(conn):
    with conn.transaction(force_rollback=True):
        frames = stream_rows(conn, NUMBERS, None, 2)
        next(frames)
    with conn.transaction():
        frames.close()
        assert conn.info.transaction_status == TransactionStatus.INTRANS


def test_a_failing_query_raises_its_own_error(conn):
    with pytest.raises(psycopg.errors.DivisionByZero), conn.transaction():
        list(stream_rows(conn, "SELECT 1 / (3 - n) FROM generate_series(1, 5) n", None, 1))
    assert open_cursors(conn) == 0


@pytest.mark.parametrize(
    ("sql", "literal"),
    [("TIMESTAMPTZ", "infinity"), ("DATE", "0044-03-15 BC"), ("TEXT[]", "{{a},{b}}"), ("NUMERIC(5,2)", "NaN")],
)
def test_a_streamed_value_that_arrow_lacks_is_text_and_is_refused(conn, sql, literal):
    (frame,) = stream_rows(conn, f"SELECT '{literal}'::{sql} AS v", None, 9)
    assert frame["v"].to_pylist() == [literal]
    with pytest.raises(DataError, match="row 1 holds"):
        conform(frame, [LiveColumn("v", value_type(sql))], UTC, model="m")
