"""What only SQL Server has: its types, code pages and collations, and readers that lock."""

from contextlib import closing
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID
from zoneinfo import ZoneInfo

import pandas as pd
import pytest

from bollhav.model import ModelRun
from bollhav.mssql import MssqlColumn, MssqlType
from tests.contract.kit import APPEND, UPSERT, execute, giving, rows_at
from tests.contract.test_transactions import by_hand
from tests.kit import day


def zone(minutes):
    return timezone(timedelta(minutes=minutes))


MOMENT = datetime(2024, 2, 29, 1, 2, 3, 456789)
TEXTS = ["", " ", "NULL", "a ", "  ", "'%s' ?", "a\\\nb\r\n"]
SAMPLES = [
    ("BIGINT", {}, [0, 2**63 - 1, -(2**63)]),
    ("BIT", {}, [True, False]),
    ("CHAR", {"length": 3}, ["abc", "åäö"]),
    ("DATE", {}, [date.min, date.max]),
    (
        "DATETIME",
        {},
        [datetime(1753, 1, 1), datetime.max.replace(microsecond=997000), MOMENT.replace(microsecond=3000)],
    ),
    ("DATETIME2", {}, [datetime.min, datetime.max, MOMENT]),
    ("DATETIME2", {"precision": 0}, [MOMENT.replace(microsecond=0)]),
    ("DATETIMEOFFSET", {}, [MOMENT.replace(tzinfo=zone(it)) for it in (0, 120, -330, 840, -30)]),
    ("DECIMAL", {"precision": 38, "scale": 0}, [Decimal("9" * 38), Decimal("-" + "9" * 38), Decimal(0)]),
    ("DECIMAL", {"precision": 38, "scale": 37}, [Decimal("9." + "9" * 37), Decimal("-1e-4")]),
    ("FLOAT", {}, [0.1 + 0.2, -1.7e308, 1e-300]),
    ("INT", {}, [2**31 - 1, -(2**31)]),
    ("NUMERIC", {"precision": 5, "scale": 2}, [Decimal("999.99"), Decimal("-0.01")]),
    ("NVARCHAR", {"length": 8}, [*TEXTS, "å日本😀", "😀" * 4]),
    ("NVARCHAR", {}, [*TEXTS, "å日😀" * 5000]),
    ("REAL", {}, [1.5, -0.25]),
    ("SMALLINT", {}, [32767, -32768]),
    ("TIME", {}, [time.min, time.max]),
    ("TINYINT", {}, [0, 255]),
    ("UNIQUEIDENTIFIER", {}, [UUID("00112233-4455-6677-8899-aabbccddeeff")]),
    ("VARBINARY", {"length": 3}, [b"", b"\0", b"abc", b"a\0", b"a "]),
    ("VARBINARY_MAX", {}, [b"", bytes(range(256)) * 100]),
    ("VARCHAR", {"length": 8}, [*TEXTS, "åäö€"]),
    ("VARCHAR", {}, ["", "åb" * 9000]),
]


def exactly(value):
    return (value, value.utcoffset()) if isinstance(value, datetime) else value


def test_the_samples_cover_every_type():
    assert {name for name, _, _ in SAMPLES} == set(MssqlType.__members__)


@pytest.mark.parametrize("mode", [APPEND, UPSERT])
def test_every_type_arrives_exactly_from_a_frame_and_from_a_query(sql_server, mode):
    db = sql_server
    columns = [MssqlColumn(f"c{at}", data_type=MssqlType[name], **sizes) for at, (name, sizes, _) in enumerate(SAMPLES)]
    columns.append(db.column("id", primary_key=True))
    rows = [{"id": n, **{f"c{at}": [*it, *[None] * 10][n] for at, (*_, it) in enumerate(SAMPLES)}} for n in range(10)]
    db.load(db.holding(rows, mode=mode, columns=columns))
    db.load(db.model("q", None, mode=mode, columns=columns, query_builder="SELECT * FROM s.t"))
    for table in "tq":
        for at, (name, _, _) in enumerate(SAMPLES):
            found = [value for (value,) in db.sql(f"SELECT c{at} FROM s.{table} ORDER BY id")]
            found = [UUID(str(it)) if it and name == "UNIQUEIDENTIFIER" else it for it in found]
            assert [*map(exactly, found)] == [exactly(row[f"c{at}"]) for row in rows], name


def test_many_rows_cross_every_statement_limit(sql_server):
    sql_server.load(sql_server.model(read=giving(range(2500))))
    assert sql_server.values() == list(range(2500))


def test_a_frames_zone_and_the_models_zone_become_offsets(sql_server):
    def read(run, interval):
        yield pd.DataFrame({"at": pd.to_datetime(["2024-07-01"]).tz_localize("America/New_York"), "n": 1})
        yield [{"at": datetime(2024, 7, 1), "n": 2}]

    columns = [sql_server.column("at", "instant"), sql_server.column("n")]
    sql_server.load(sql_server.model(columns=columns, read=read, time={"tz": ZoneInfo("Europe/Stockholm")}))
    assert {n: at.isoformat() for at, n in sql_server.rows()} == {
        1: "2024-07-01T00:00:00-04:00",
        2: "2024-07-01T00:00:00+02:00",
    }


def test_an_unfit_value_fails_its_unit_and_spoils_no_other(sql_server):
    def read(run, interval):
        return [{"v": "fits"}, {"v": "日本" if interval.since == day(0) else "åäö"}]

    model = sql_server.model(columns=[MssqlColumn("v", data_type=MssqlType.VARCHAR)], read=read)
    message = sql_server.error(model, since=day(0), until=day(2))
    assert "column 'v' is VARCHAR(MAX) but row 2 holds '日本'" in message
    assert sql_server.values("v") == ["fits", "åäö"]


def test_a_query_is_refused_what_the_server_would_guess_at(sql_server):
    db = sql_server
    cases = [
        ("int", "''"),
        ("date", "'03/04/2026'"),
        ("bool", "2"),
        ("instant", "CAST('2024-10-27 02:30' AS DATETIME2)"),  # it comes twice
        ("instant", "CAST('2024-03-31 02:30' AS DATETIME2)"),  # it is skipped
    ]
    for number, (kind, value) in enumerate(cases):
        query = f"SELECT {value} AS v, {{{{ since }}}} AS extra"
        keywords = {"columns": [db.column("v", kind)], "time": {"tz": ZoneInfo("Europe/Stockholm")}}
        assert "column 'v'" in db.error(db.model(f"t{number}", query_builder=query, **keywords)), value


def test_keys_that_the_collation_holds_equal_are_one_key(sql_server):
    columns = [sql_server.column("k", "text", length=5, primary_key=True), sql_server.column("n")]
    for spellings in (["a", "A"], ["A", "a "]):
        rows = [{"k": key, "n": n} for n, key in enumerate(spellings)]
        sql_server.load(sql_server.holding(rows, mode=UPSERT, columns=columns))
        assert sql_server.rows() == [(spellings[-1], 1)]


def test_a_foreign_table_may_have_other_spellings_and_older_types(sql_server):
    sql_server.prepare("CREATE TABLE s.t (ID INT PRIMARY KEY, Price MONEY, Note NTEXT, Seen SMALLDATETIME)")
    columns = [
        sql_server.column("Id", primary_key=True),
        sql_server.column("price", "decimal", precision=9, scale=2),
        sql_server.column("note", "text"),
        sql_server.column("seen", "clock", precision=0),
    ]
    row = {"Id": 1, "price": Decimal("1.25"), "note": "日本", "seen": datetime(2024, 1, 1, 1, 2)}
    sql_server.load(sql_server.holding([row], mode=UPSERT, columns=columns))
    assert "column 'seen'" in sql_server.error(
        sql_server.holding([{**row, "seen": MOMENT.replace(microsecond=0)}], mode=UPSERT, columns=columns)
    )
    assert sql_server.rows() == [tuple(row.values())]


def test_a_trigger_fires_for_loaded_rows(sql_server):
    sql_server.load(sql_server.model())
    sql_server.sql("CREATE TABLE s.audit (n INT)")
    sql_server.sql("CREATE TRIGGER s.audits ON s.t AFTER INSERT AS INSERT INTO s.audit SELECT n FROM inserted")
    sql_server.load(sql_server.model(read=giving([2, 3])), now=day(4))
    assert sql_server.values(name="audit") == [2, 3]


def test_a_column_added_in_mid_run_gets_no_junk(sql_server):
    def read(run, interval):
        sql_server.sql("ALTER TABLE s.t ADD late INT")
        return rows_at(interval, 1)

    report = sql_server.run(sql_server.model(read=read))
    assert sql_server.rows() == ([(day(2), 1, None)] if report.ok else [])


def test_what_a_body_does_after_its_own_rollback_does_not_land(sql_server):
    def read(run, interval):
        execute(run.conn, "ROLLBACK")
        execute(run.conn, "INSERT INTO s.t (n) VALUES (1)")
        return []

    assert "must not commit or roll back" in sql_server.error(sql_server.model(read=read))
    assert sql_server.rows() == []


def test_a_body_may_leave_a_result_half_read(sql_server):
    sql_server.load(sql_server.model(read=giving(range(300))))

    def read(run, interval):
        with closing(run.conn.cursor()) as cursor:
            cursor.execute("SELECT a.n FROM s.t AS a CROSS JOIN (SELECT TOP 5 n FROM s.t) AS b WHERE a.n > 0")
            return rows_at(interval, int(cursor.fetchone()[0] > 0))

    sql_server.load(sql_server.model("q", read=read))
    assert sql_server.values(name="q") == [1]


def test_a_users_pending_work_is_committed_not_lost(sql_server):
    sql_server.prepare("CREATE TABLE s.mine (n INT)")
    with sql_server.own_connection(autocommit=False) as conn:
        execute(conn, "INSERT INTO s.mine VALUES (1)")
        sql_server.write(conn, ModelRun(sql_server.model()), [{"at": datetime.now(UTC), "n": 2}])
    assert (sql_server.values(name="mine"), sql_server.values()) == ([1], [2])


def test_a_reader_that_locks_is_shut_out_from_a_write_until_the_unit_commits(sql_server):
    db = sql_server
    if db.is_babelfish:
        pytest.skip("Babelfish's readers always take snapshots")
    db.load(db.model(), now=day(9))
    db.sql("ALTER DATABASE CURRENT SET READ_COMMITTED_SNAPSHOT OFF WITH ROLLBACK IMMEDIATE")

    def body(run, interval, conn):
        db.write(conn, run, rows_at(interval, 2))
        with pytest.raises(Exception, match="1222"):
            db.backend.run(f"SET LOCK_TIMEOUT 200; SELECT n FROM s.t WHERE at = '{day(8)}'")

    with db.own_connection() as conn:
        by_hand(db.model(), conn, body)
    assert db.values() == [1, 2]
