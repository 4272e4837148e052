"""A SQL Server session: its settings, its errors, how long it waits, and how it reads a window's bounds."""

import logging
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from bollhav.engine.connections import backend_for
from bollhav.model import ModelRun
from bollhav.mssql import MssqlColumn, MssqlType, backend, catalog, connection
from bollhav.mssql.errors import ServerError
from bollhav.mssql.settings import from_dsn
from harness import mssql
from tests.contract import test_sql_server_values as values
from tests.contract.kit import APPEND, execute
from tests.kit import day

STOCKHOLM = ZoneInfo("Europe/Stockholm")
SETTINGS = "SELECT @@LOCK_TIMEOUT, SIGN(@@OPTIONS & 8), SIGN(@@OPTIONS & 4096)"  # ANSI_WARNINGS, CONCAT_NULL_...


def connect_with(db, statements):
    settings = {**from_dsn(db.dsn), "library": db.library, "verify": False, "conn_properties": statements}
    return connection.connect(settings)


def settings_of(conn):
    return [int(value) for value in backend_for(conn).rows(SETTINGS)[0]]


def test_a_users_settings_come_after_ours(sql_server):
    assert settings_of(sql_server.backend.conn) == [30 * 60_000, 1, 1]
    with closing(connect_with(sql_server, "SET LOCK_TIMEOUT 500; SET CONCAT_NULL_YIELDS_NULL OFF")) as conn:
        assert settings_of(conn) == [500, 1, 0]
        assert backend_for(conn).rows(f"SELECT CAST(N'{'å' * 9000}' AS NVARCHAR(MAX))") == [("å" * 9000,)]
    with pytest.raises(ServerError, match="nowhere"):
        connect_with(sql_server, "SET LOCK_TIMEOUT 1; SELECT * FROM nowhere")


def test_a_borrowed_connection_gets_our_settings(sql_server):
    with sql_server.own_connection() as conn:
        execute(conn, "SET LOCK_TIMEOUT -1; SET CONCAT_NULL_YIELDS_NULL OFF")
        sql_server.write(conn, ModelRun(sql_server.model()), [{"at": day(0), "n": 1}])
        assert settings_of(conn) == [30 * 60_000, 1, 1]


def test_no_wait_for_a_lock_is_endless(sql_server):
    db = sql_server
    db.prepare("CREATE TABLE s.held (n INT)", "INSERT INTO s.held VALUES (0)")
    with db.backend.transaction("ours"), closing(connect_with(db, "SET LOCK_TIMEOUT 200")) as conn:
        db.sql("UPDATE s.held SET n = 1")
        waiter = backend_for(conn)
        with pytest.raises(ServerError, match="longer than LOCK_TIMEOUT") as error, waiter.transaction("ours"):
            pass
        assert not waiter.is_transient(error.value)
        with pytest.raises(ServerError, match=r"(?i)lock.* time ?out"):
            waiter.execute("UPDATE s.held SET n = 2")


def test_an_error_in_a_query_is_the_servers_message(sql_server):
    db = sql_server
    said = 'relation "nowhere" does not exist (error 33557097)'
    said = said if db.is_babelfish else "Invalid object name 'nowhere'. (error 208)"
    query = "SELECT * FROM nowhere"
    assert db.error(db.model(chunk=None, query_builder=query)) == f"dw.s.t, line 1 of its query: {said}\n  {query}"
    assert db.error(db.model(read=lambda run, interval: run.query(query))) == said


@pytest.mark.parametrize("kind", ["DATETIME", "DATETIME2", "DATETIMEOFFSET"])
def test_bounds_and_parameters_meet_any_time_column_in_the_models_zone(sql_server, kind):
    db = sql_server
    clocks = ["2024-01-01T23:30:00", "2024-01-02T00:00:00", "2024-01-02T23:30:00", "2024-01-03T00:00:00"]
    if kind == "DATETIMEOFFSET":
        clocks = [datetime.fromisoformat(it).replace(tzinfo=STOCKHOLM).astimezone(UTC).isoformat() for it in clocks]
    inserts = [f"INSERT INTO s.source VALUES ({n}, '{clock}')" for n, clock in enumerate(clocks)]
    db.prepare(f"CREATE TABLE s.source (n INT, at {kind})", *inserts)
    mark = "?" if db.library == "pyodbc" else "%s"

    def read(change):
        query = f"SELECT n FROM s.source WHERE at >= {mark} AND n < {mark} AND at < {mark}"
        return lambda run, interval: run.query(query, (change(interval.since), 9, change(interval.until)))

    bodies = {
        "bounds": {"query_builder": "SELECT n FROM s.source WHERE at >= {{ since }} AND {{ until }} > at"},
        "parameters": {"read": read(lambda moment: moment)},
    }
    if kind != "DATETIMEOFFSET":
        bodies["zoneless"] = {"read": read(lambda moment: moment.replace(tzinfo=None))}
    since, until = (datetime(2024, 1, number, tzinfo=STOCKHOLM) for number in (2, 3))
    for name, body in bodies.items():
        db.load(db.model(name, columns=[db.column("n")], time={"tz": STOCKHOLM}, **body), since=since, until=until)
        assert db.values(name=name) == [1, 2], name


def test_a_long_text_parameter_arrives_whole(sql_server):
    text, mark = "å😀" * 3000, "?" if sql_server.library == "pyodbc" else "%s"
    [frame] = sql_server.backend.stream(f"SELECT CAST({mark} AS NVARCHAR(MAX)) AS v, {mark} AS n", (text, 1), 9)
    assert frame.to_pylist() == [{"v": text, "n": 1}]


def test_text_that_json_would_escape_arrives_exactly(sql_server):
    for number, text in enumerate(['say "a"', "a\\b", "a\tb\n", "null", "[1]", "\x7f\u2028/"]):
        sql_server.load(sql_server.holding([{"v": text}], f"t{number}", columns=[sql_server.column("v", "text")]))
        assert sql_server.values("v", f"t{number}") == [text]


def test_nchar_into_varchar_loses_no_letter(sql_server):
    def model(text):
        columns = [MssqlColumn("v", data_type=MssqlType.VARCHAR, length=9)]
        return sql_server.model(chunk=None, columns=columns, query_builder=f"SELECT CAST(N'{text}' AS NCHAR(4)) AS v")

    sql_server.load(model("Växö"))
    if sql_server.is_babelfish:  # its VARCHAR keeps every letter
        sql_server.load(model("Łódź"))
    else:
        assert "column 'v'" in sql_server.error(model("Łódź"))
    assert sql_server.rows("CAST(v AS NVARCHAR(9))") == [("Łódź" if sql_server.is_babelfish else "Växö",)]


@pytest.mark.parametrize("staged", [False, True])
def test_a_type_that_text_would_change_goes_as_it_is(sql_server, staged):
    db = sql_server
    kind, value, question, answer = ("GEOMETRY", "geometry::Point(1, 2, 3006)", "v.STSrid", 3006)
    if db.is_babelfish:  # it has geometry only with PostGIS
        kind, value, answer = "SQL_VARIANT", "CAST(CAST(7 AS INT) AS SQL_VARIANT)", "int"
        question = "CAST(SQL_VARIANT_PROPERTY(v, 'BaseType') AS NVARCHAR(9))"
    db.prepare(f"CREATE TABLE s.t (v {kind})")
    target = {"staging": db.Staging()} if staged else {}
    db.load(db.model(chunk=None, mode=APPEND, columns=[], target=target, query_builder=f"SELECT {value} AS v"))
    assert db.rows(question) == [(answer,)]


def test_xml_from_a_frame_passes_through_a_staging_table(sql_server):
    sql_server.prepare("CREATE TABLE s.t (v XML)")
    target = {"staging": sql_server.Staging()}
    sql_server.load(sql_server.holding([{"v": "<a>å</a>"}], mode=APPEND, columns=[], target=target))
    assert sql_server.rows("CAST(v AS NVARCHAR(99))") == [("<a>å</a>",)]


@pytest.mark.parametrize("reads_json", [True, False])
def test_every_type_arrives_exactly_with_no_bulk_copy(sql_server, monkeypatch, reads_json):
    facts = catalog.server_facts
    monkeypatch.setattr(catalog, "server_facts", lambda run: replace(facts(run), reads_json=reads_json))
    monkeypatch.setattr(type(sql_server.backend._driver), "uses_bulk_copy", False)

    def goes_in_json(value):
        return len(str(value)) < 99 and not (sql_server.is_babelfish and "\\" in str(value))

    if reads_json:
        short = [(name, sizes, [*filter(goes_in_json, given)]) for name, sizes, given in values.SAMPLES]
        monkeypatch.setattr(values, "SAMPLES", [it for it in short if "BINARY" not in it[0]])
    values.test_every_type_arrives_exactly_from_a_frame_and_from_a_query(sql_server, APPEND)


@pytest.mark.parametrize("sql_server", ["pymssql"], indirect=True)
def test_only_an_old_pymssql_is_advised_to_upgrade_and_only_once(sql_server, caplog):
    import pymssql

    backend._say_once.cache_clear()
    with caplog.at_level(logging.WARNING, "bollhav"):
        sql_server.load(sql_server.model(), since=day(0), until=day(2))
    assert caplog.text.count("pymssql 2.6.1 or newer loads") == (1 if pymssql.VERSION < (2, 6, 1) else 0)


def test_views_with_a_star_show_the_right_columns_after_a_change(sql_server):
    db = sql_server
    columns = [db.column("n")]
    db.load(db.holding([{"n": 1}], columns=columns))
    db.sql("CREATE VIEW s.near AS SELECT *, 7 AS seven FROM s.t")
    db.sql("CREATE VIEW s.far AS SELECT *, 8 AS eight FROM s.near")
    db.load(db.holding([{"n": 1, "m": 2}], columns=[*columns, db.column("m")]))
    assert db.rows("n, seven, eight", "far") == [(1, 7, 8)]
    if not db.is_babelfish:  # it drops no table under a view
        db.load(db.holding([{"n": 1, "m": 2}], columns=[db.column("m"), *columns], target={"recreate_table": True}))
        assert db.rows("n, m, seven, eight", "far") == [(1, 2, 7, 8)]


def test_the_harness_drops_its_database_where_single_user_is_refused(sql_server, monkeypatch):
    send = backend.MssqlBackend.execute

    def as_on_azure(self, sql):
        if "SINGLE_USER" in sql:
            raise ServerError("Keyword or statement option 'SINGLE_USER' is not supported in this version")
        return send(self, sql)

    with monkeypatch.context() as patch:
        patch.setattr(backend.MssqlBackend, "execute", as_on_azure)
        with mssql.throwaway_database() as dsn:
            query = f"SELECT COUNT(*) FROM sys.databases WHERE name = '{from_dsn(dsn)['database']}'"
            assert sql_server.sql(query) == [(1,)]
    assert sql_server.sql(query) == [(0,)]
