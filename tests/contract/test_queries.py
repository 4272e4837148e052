from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID
from zoneinfo import ZoneInfo

import pytest
from psycopg import sql

from bollhav.model import Batch, Model, Source, SourceFile, SourceHardcoded, SourceModel, Target, TimeChunking
from bollhav.writing.writer import Writer
from tests.contract.kit import APPEND, RECREATE, UPSERT, giving
from tests.kit import day, on

STOCKHOLM = ZoneInfo("Europe/Stockholm")
WINDOW = "SELECT n * 10 AS n, at, 0 AS extra FROM {{ ref('t') }} WHERE at >= {{ since }} AND at < {{ until }}"


@pytest.fixture
def no_frames(monkeypatch):
    return lambda: monkeypatch.delattr(Writer, "write")


@pytest.mark.parametrize("mode", [APPEND, UPSERT, RECREATE])
def test_a_query_runs_in_the_database_window_by_window(db, staging, mode, no_frames):
    raw = db.model(read=lambda run, interval: [{"at": interval.since, "n": interval.since.day}])
    db.load(raw, since=day(0), until=day(3))
    no_frames()
    for _ in range(2):
        model = db.model("q", mode=mode, target=staging, query_builder=WINDOW, upstream=[on("t")])
        report = db.load(model, since=day(1), until=day(3))
        assert db.rows(name="q") == [(day(1), 20), (day(2), 30)]
    assert report.models["dw.s.q"].rows == (0 if mode is APPEND else 2)


def test_a_query_may_have_common_tables_comments_and_an_order(db):
    query = """-- WITH a (comment
        WITH a (k, n) AS (SELECT 1, 5 UNION ALL SELECT 1, 7 UNION ALL SELECT 1, 6), /* SELECT /* ) */ */
        b AS (SELECT k, n, 'it''s (50%)' AS "select" FROM a)
        SELECT * FROM b ORDER BY n; -- the highest comes last"""
    columns = [db.column("k", primary_key=True), db.column("n"), db.column("select", "text")]
    db.load(db.model(chunk=None, mode=UPSERT, columns=columns, query_builder=query))
    assert db.rows() == [(1, 7, "it's (50%)")]


def test_a_function_may_build_the_query(db):
    def build(run, since, until):
        if db.is_mssql:
            return f"SELECT {{{{ since }}}} AS at, {until.day} AS n"
        return sql.SQL("SELECT {} AS at, {} AS {}").format(since, until.day, sql.Identifier("n"))

    db.load(db.model(query_builder=build))
    assert db.rows() == [(day(2), 4)]


def test_a_query_that_lacks_a_column_or_a_window_is_refused(db):
    assert "no column 'n'" in db.error(db.model(query_builder="SELECT {{ since }} AS at, 1 AS m"))
    assert "same rows for every window" in db.error(db.model(query_builder="SELECT 1 AS n"))


def test_a_querys_values_arrive_exactly_or_not_at_all(db):
    clock, instant, double = map(db.type, ("clock", "instant", "float"))
    money, midnight = {"kind": "decimal", "precision": 5, "scale": 2}, "2024-01-02 00:00"
    cases = [
        ({"kind": "int"}, "2.0", 2, "2.5"),
        ({"kind": "int"}, f"CAST(2 AS {double})", 2, f"CAST(2.5 AS {double})"),
        (money, "1.250", Decimal("1.25"), "1.255"),
        (money, "CAST(NULL AS INT)", None, "1000"),
        (money, f"CAST(0.1 AS {double}) * 3", Decimal("0.3"), f"CAST(0.125 AS {double})"),
        ({"kind": "float"}, "CAST(3 AS BIGINT)", 3.0, "CAST(9007199254740993 AS BIGINT)"),
        ({"kind": "text", "length": 3}, "'abc'", "abc", "'abcd'"),
        ({"kind": "text", "length": 3}, "123", "123", "1234"),
        ({"kind": "date"}, f"CAST('2024-01-02' AS {clock})", date(2024, 1, 2), f"CAST('2024-01-02 00:01' AS {clock})"),
        (
            {"kind": "clock", "precision": 0},
            f"CAST('2024-01-02 01:00+01:00' AS {instant})",
            datetime(2024, 1, 2),
            f"CAST('2024-01-02 00:00:00.5' AS {clock})",
        ),
        ({"kind": "date"}, "NULL", None, f"CAST('{midnight}+01:00' AS {instant})"),
        ({"kind": "int"}, "CAST(7 AS BIGINT)", 7, "CAST(3000000000 AS BIGINT)"),
    ]
    for number, (declared, fitting, arrives, unfit) in enumerate(cases):
        keywords = {"name": f"t{number}", "chunk": None, "columns": [db.column("v", **declared)]}
        db.load(db.model(**keywords, query_builder=f"SELECT {fitting} AS v"))
        assert "column 'v'" in db.error(db.model(**keywords, query_builder=f"SELECT {unfit} AS v")), unfit
        assert db.rows(name=f"t{number}") == [(arrives,)]


def test_a_querys_times_change_type_in_the_models_zone(db, no_frames):
    walls = ["1999-12-31 23:30", "2024-03-31 01:59", "2024-03-31 03:00", "2024-10-27 03:00"]
    moments = [datetime.fromisoformat(wall).replace(tzinfo=STOCKHOLM) for wall in walls]
    selects = [
        f"SELECT CAST('{it.replace(tzinfo=None)}' AS {db.type('clock')}) AS zoned, "
        f"CAST('{it.astimezone(UTC)}' AS {db.type('instant')}) AS wall, {{{{ since }}}} AS day"
        for it in moments
    ]
    columns = [db.column("zoned", "instant"), db.column("wall", "clock"), db.column("day", "date")]
    no_frames()
    db.load(db.model(columns=columns, time={"tz": STOCKHOLM}, query_builder=" UNION ALL ".join(selects)))
    assert db.values("zoned") == moments
    assert db.values("wall") == [it.replace(tzinfo=None) for it in moments]
    assert set(db.values("day")) == {date(2024, 1, 3)}


EVERY_KIND = {
    "bigint": -(2**63),
    "float": 0.1 + 0.2,
    "decimal": Decimal("1234567890123456789012345678.0123456789"),
    "text": "å 日本 😀 ' \\\n",
    "bool": False,
    "bytes": b"abc\0\xff",
    "uuid": UUID("00112233-4455-6677-8899-aabbccddeeff"),
    "date": date(1, 1, 1),
    "time": time(23, 59, 59, 999999),
    "clock": datetime(2024, 2, 29, 1, 2, 3, 456789),
    "instant": datetime(2024, 2, 29, 1, 2, 3, 456789, timezone(timedelta(hours=-5, minutes=-30))),
}


def every_kind(db):
    return [db.column(it, it, **({"precision": 38, "scale": 10} if it == "decimal" else {})) for it in EVERY_KIND]


def test_a_query_on_another_connection_is_streamed_over_unchanged(db, source):
    source.load(source.holding([EVERY_KIND, dict.fromkeys(EVERY_KIND)], columns=every_kind(source)))
    db.dsns["CRM_DSN"] = source.dsn
    upstream = [Source("s.t", type=SourceModel(dsn_env_var="CRM_DSN"))]
    db.load(
        db.model("q", None, columns=every_kind(db), query_builder="SELECT * FROM {{ ref('t') }}", upstream=upstream)
    )
    full, empty = sorted(db.rows(name="q"), key=lambda row: row[0] is None)
    arrived = dict(zip(EVERY_KIND, full, strict=True))
    assert {**arrived, "uuid": UUID(str(arrived["uuid"]))} == EVERY_KIND
    assert set(empty) == {None}
    if db.is_mssql and source.is_mssql:
        assert arrived["instant"].utcoffset() == EVERY_KIND["instant"].utcoffset()


def test_a_streamed_query_gets_its_window_in_the_sources_dialect(db, source):
    source.load(source.model(), since=day(0), until=day(3))
    db.dsns["CRM_DSN"] = source.dsn
    upstream = [Source("s.t", type=SourceModel(dsn_env_var="CRM_DSN", read_query=WINDOW))]
    db.load(db.model("q", read=None, upstream=upstream), since=day(1), until=day(2))
    assert db.rows(name="q") == [(day(1), 10)]


def test_read_may_stream_from_the_connection_that_it_writes_to(db):
    db.load(db.model(read=giving(range(7))))
    sizes = []

    def read(run, interval):
        for frame in run.query(f"SELECT * FROM s.t WHERE n < {'?' if db.library == 'pyodbc' else '%s'}", (5,)):
            sizes.append(frame.num_rows)
            yield frame

    db.load(Model(Target("q", schema="s", columns=db.columns()), None, Batch(TimeChunking(), size=2), read=read))
    assert sizes == [2, 2, 1]
    assert db.rows(name="q") == [(day(2), number) for number in range(5)]


def test_a_query_that_fails_midway_lands_nothing(db):
    db.load(db.model(read=giving(range(3000))))
    db.error(db.model("q", read=lambda run, interval: run.query("SELECT at, 1 / (2999 - n) AS n FROM s.t")))
    assert db.rows(name="q") == []


def test_a_model_is_loaded_from_its_only_source(db, tmp_path):
    (tmp_path / "rows.csv").write_text("at,n\n2024-01-02 10:00,4\n2024-01-03 10:00,5\n")
    sources = {
        "listed": SourceHardcoded(rows=[{"at": day(1), "n": 1}, {"at": day(2), "n": 2}]),
        "selected": SourceHardcoded(sql=f"SELECT CAST('2024-01-03 00:00+00:00' AS {db.type('instant')}) AS at, 3 AS n"),
        "filed": SourceFile(tmp_path / "rows.csv"),
    }
    db.load(*(db.model(name, read=None, upstream=[Source("rows", type=it)]) for name, it in sources.items()))
    assert [db.values(name=name) for name in sources] == [[2], [3], [5]]
