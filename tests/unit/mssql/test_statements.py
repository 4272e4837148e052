"""With no server at hand, every statement still meets Microsoft's own T-SQL parser."""

import ast
import subprocess
import sys
from datetime import UTC, datetime
from itertools import product
from pathlib import Path
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pyarrow as pa
import pytest

import bollhav
from bollhav.definition.dialect import DIALECTS, Database, TableName
from bollhav.engine import diffing, sweeping
from bollhav.engine.loaders import mirrors
from bollhav.intervals import Spans
from bollhav.model import Check, ModelRun, TZInterval, WriteMode, mirror
from bollhav.mssql import MssqlColumn, MssqlIndex, MssqlStaging, MssqlType
from bollhav.mssql.backend import MssqlBackend
from bollhav.mssql.catalog import Server
from bollhav.mssql.conversions import convert
from bollhav.mssql.driver import Driver
from bollhav.mssql.inserts import insert_rows
from bollhav.mssql.select import split_select
from bollhav.mssql.types import value_type
from bollhav.values.frames import conform
from bollhav.values.types import LiveColumn
from bollhav.writing import changed_times, destination, groups, ledger, opening, records, running, tables, writer
from bollhav.writing.alterations import Past, alterations
from bollhav.writing.ledger import SWEEP, Contents, Entry, Kind, Ledger
from tests.kit import day, days, model

NAME = 'it\'s [a] "name" 100%'
WINDOW = TZInterval(day(0), day(1))
STOCKHOLM = ZoneInfo("Europe/Stockholm")
COLUMNS = [
    MssqlColumn("at", data_type=MssqlType.DATETIMEOFFSET, partition_on=True),
    MssqlColumn(NAME, length=9, unique=True, description="a line's end \\\n"),
]
CATALOG_ROWS = [
    ("at", "datetimeoffset", 10, 34, 7, True, 0, None, None, 1),
    (NAME, "nvarchar", 18, 0, 0, True, 0, "Latin1_General_CI_AS", 1252, 2),
    ("valid_from", "datetimeoffset", 10, 34, 7, True, 0, None, None, 3),
    ("valid_to", "datetimeoffset", 10, 34, 7, True, 0, None, None, 4),
]
GRANTS = [(column, state, "SELECT", NAME) for column, state in product((None, "at"), "GWDR")]
CONDITION = f"({DIALECTS[Database.MSSQL].quote(NAME)}>(0))"
ATTACHMENTS = [
    [
        ("key", "CLUSTERED", True, False, True, None, 2, NAME, False, False),
        ("unique", "NONCLUSTERED", False, True, True, None, 0, "valid_from", False, False),
        (NAME, "NONCLUSTERED", False, False, True, CONDITION, 1, "valid_from", False, True),
        (NAME, "NONCLUSTERED", False, False, True, CONDITION, 1, "at", True, False),
    ],
    [(NAME, CONDITION, "at")],
    [(NAME, "((0))", NAME)],
    [(NAME, CONDITION, True)],
]


def parse(batches):
    """The parser's complaint, if it has one."""
    parser = [Path(sys.executable).with_name("maxdop"), "--parser-version", "2016"]
    done = subprocess.run(parser, input="\nGO\n".join(batches), capture_output=True, text=True)
    return done.stderr if done.returncode else None


class Recorder(Driver):
    """Notes each batch, and answers as a SQL Server would that has whatever tables were created."""

    uses_bulk_copy, autocommit, closed = True, True, False
    cursor = set_autocommit = cancel = None

    def __init__(self, version="Microsoft SQL Server"):
        self.version, self.batches, self.created = version, [], set()
        self.first_answers = {}

    def bulk_copy(self, table, columns, rows):
        pass

    def run(self, sql):
        self.batches.append(sql)
        if sql.lstrip().startswith("SELECT CAST(name"):  # the columns of a view, which differ each time
            columns = [*CATALOG_ROWS[:2], (str(len(self.batches)), *CATALOG_ROWS[1][1:])]
            return [columns, [], []] if "sys.views" in sql else [columns], 0
        is_ledger = "z_bollhav_ledger" in sql
        if sql.startswith("CREATE TABLE"):
            self.created.add(is_ledger)
        answers = {
            "@@VERSION": [[(self.version, False, 130)]],
            "HAS_PERMS_BY_NAME": [[(1,)]],
            "SELECT @@TRANCOUNT": [[(0,)]],
            "dm_sql_referencing": [[] if "reader" in sql else [(NAME, "reader", "SELECT *, valid_from", 0)]],
            "pg_depend": [[] if "[reader]" in sql else [(NAME, "reader", "CREATE VIEW v AS SELECT * FROM t", 0)]],
            "USER_NAME(principal_id)": [[(NAME,)], GRANTS, [(None, NAME, NAME), ("at", NAME, None)]],
            "sys.stats_columns": ATTACHMENTS,
            "sys.views": [[(0, 1, 0)], CATALOG_ROWS, [("key", 2, 2)], []] if is_ledger in self.created else [],
            "fn_listextendedproperty": [[(1,)]],
            "SUM(ours)": [[(3, 2, 2, 1)]],
            "INFORMATION_SCHEMA": [[(NAME,)]],
            "SELECT TOP (0) *": [
                [("at", "datetime2", *CATALOG_ROWS[0][2:]), CATALOG_ROWS[1]] if "0 AS" in sql else CATALOG_ROWS
            ],
            "SELECT place, COUNT(*)": [[(None, 0, None, None)]],
            "SELECT MAX(since_us)": [[(2**62,)]],
            "SUM(key_count)": [[(0, 10**9)]],
            "SELECT COUNT_BIG": [[(1,)]],
            "SELECT 1 WHERE": [[(1,)]],
            "SELECT COUNT(*), MIN": [[(0, None)]],
            "SELECT COUNT(*)": [[(0,)]],
            "@@ROWCOUNT": [[(1,)]],
            "DISTINCT YEAR": [[(2024,)]],
            "SYSUTCDATETIME": [[("2024-01-01T00:00:00",)]],
            "SELECT kind, since_us": [[("landed", 0, 2**52, "", 1, 0, 1, 1)] * 20],
            "sys.objects": [[(NAME, NAME, NAME)], [(NAME, NAME, code) for code in ("V", "P", "SN", "U", "FN", "SO")]],
        }
        known = [*self.first_answers.items(), *answers.items()]
        return next((answer for part, answer in known if part in sql), [[]]), 0


def load_in_every_way(backend):
    checks = [Check("c", "1 = 1"), Check.not_null(NAME), Check.unique(NAME), Check.accepted_values(NAME, ["'"])]
    stagings = (None, MssqlStaging(schema="side", write_mode=WriteMode.UPSERT_NO_DELETE))
    rebuilds = ({}, {"truncate_table": True}, {"recreate_table": True})
    queries = (
        f"WITH q AS (SELECT * FROM t) SELECT *, {it} AS x FROM q ORDER BY 1 OPTION (RECOMPILE);" for it in (0, 1)
    )
    for mode, staging, flags, query in product(set(WriteMode) - {WriteMode.HISTORY}, stagings, rebuilds, queries):
        index = MssqlIndex(NAME, ["at"], unique=True, filter="at IS NOT NULL", included=[NAME])
        target = {"schema": NAME, "columns": COLUMNS, "indexes": [index], "write_mode": mode, "staging": staging}
        run = ModelRun(model(NAME, target={**target, **flags}, time={"tz": STOCKHOLM}, checks=checks))
        if not flags:
            running.write(lambda _: backend, None, run, [{"at": day(0), NAME: "a "}], day(0), day(1))
        live = backend.describe(run.model.target.table)
        for empties in (False, True):
            landed = Contents([Entry(Kind.LANDED, WINDOW)])
            unit = writer.Writer(
                destination.Destination(backend, run.model, live), run, WINDOW, landed, empties=empties
            )
            with backend.transaction("lock"), unit.writing():
                unit.write_query(query)


def do_the_rest(backend):
    table, wider = TableName(NAME, NAME), model(target={"columns": [*COLUMNS, MssqlColumn("new")]})
    tables.ensure_table(backend, wider, backend.describe(table), Past(), on_create=None, on_alter=lambda: None)
    tables.ensure_schema(backend, NAME, "suffix")
    backend.create_table(table, [MssqlColumn(it.name, data_type=it) for it in MssqlType], [])
    tables.create_table(
        backend, model(target={"columns": [COLUMNS[0], MssqlColumn("k", length=1, primary_key=True)]}).target
    )
    backend.execute(backend.alter_type_sql(table, COLUMNS[1]))
    backend.execute(f"SELECT {backend.dialect.wall_clock(day(0))}")
    backend.replace_view(table, ";WITH q AS (SELECT 1 AS a) SELECT a FROM q -- the end")
    backend.drop_schemas([NAME])
    backend.rollback()
    backend.commit("SELECT 1")
    backend.now()
    rows = destination.Destination(backend, model(target={"columns": COLUMNS}), backend.describe(table))
    rows.empty_among(days(0, 3))
    rows.has_rows()
    book = Ledger(backend, wider.target)
    opening.open_table(backend, ModelRun(wider), book, backend.describe(table))
    book.add(lambda contents: contents.ask(Spans([WINDOW]), "key"))
    book.changes_after(0)
    book.has_run("key")
    backend.execute(book.landing_sql([Entry(Kind.LANDED, WINDOW), Entry(Kind.RAN, load="key")], 1, [WINDOW]))
    book.tidy(landings=100)


def keep_keys(backend, driver):
    target = {"columns": COLUMNS, "write_mode": WriteMode.UPSERT_NO_DELETE}
    table = destination.Destination(backend, model(target=target), backend.describe(TableName(NAME, NAME)))
    table.key_log.create()
    table.key_log.add_empty([WINDOW])
    table.key_log.prune_now_and_then(10**9)
    lost, _ = table.key_log.take_out(WINDOW, but_for=table.table)
    driver.first_answers = {"SELECT DISTINCT since_us": [[(0, 1)]]}
    table.key_log.drop_keys_of_other_windows(WINDOW, lost)
    table.delete(table.key_log.is_among_sql(lost))
    for sql in (*(MssqlColumn("c", data_type=it).sql_type for it in MssqlType), "XML"):
        columns = [LiveColumn(NAME, value_type(sql))]
        backend.rows(f"SELECT 1 FROM {backend.changed_rows_sql(table.table, table.table, columns, [NAME], 1)}")
    at = table.columns[0]
    times = changed_times.ChangedTimes(table, WINDOW, [at])
    times.add_rows(table.quoted)
    times.add_values([(at, "at"), (at, "NULL")], table.quoted, most_rows=10**6)


def writing(backend, of, window=WINDOW):
    run = ModelRun(of)
    run.source_columns = list(backend.describe(of.target.table).columns.values())
    return writer.Writer(destination.Destination(backend, of, None), run, window, Contents())


def keep_history(backend):
    for columns in (COLUMNS, COLUMNS[1:]):
        history = writing(backend, model(target={"columns": columns, "write_mode": WriteMode.HISTORY}))
        with backend.transaction(), history.writing():
            history.write_query("SELECT * FROM t")


def keep_mirrors(backend, driver):
    driver.first_answers = {"HAVING COUNT(*) > 1": [[]]}
    for history in (False, True):
        copy = mirror("source.t", schema=NAME, changed_at="at", history=history)
        load = writing(backend, copy.writing(copy.target.with_columns(backend.database, COLUMNS)))
        loader = mirrors.Mirroring(load.run, backend)
        with backend.transaction(), load.writing():
            loader(load)
            loader._compare_keys(load)


def catch_up(backend):
    query = "WITH q AS (SELECT * FROM t) SELECT * FROM q WHERE at >= {{ since }} ORDER BY 1 OPTION (RECOMPILE);"
    load = writing(backend, model(target={"columns": COLUMNS, "write_mode": WriteMode.RECREATE_PARTITION}))
    with backend.transaction(), load.writing():
        groups.write_query_of_each(load, days(0, 3), query)


def edit_tables(backend):
    table, other = TableName(NAME, NAME), TableName("other", "name")
    columns = [COLUMNS[0], MssqlColumn("renamed", length=20, renamed_from=NAME, description=NAME)]
    edited = model(target={"columns": columns, "dropped_columns": ["valid_from"]})
    for alteration in alterations(backend, edited, backend.describe(table), Past({"renamed": {"description": "old"}})):
        alteration.apply()
    backend.allow_nulls(table, backend.describe(table).columns[NAME])
    backend.change_type(table, COLUMNS[1])
    backend.rename_table(table, other)
    for query in ("SELECT * FROM t", "with own AS (SELECT 1 AS n) SELECT * FROM own, t ORDER BY 1"):
        backend.describe_query(query, {"[t]": list(backend.describe(table).columns.values())})
    tables.ensure_time_index(backend, edited.target, "at")


def keep_records(backend):
    table, target = TableName(NAME, NAME), model(target={"columns": COLUMNS}).target
    backend.tables_in(NAME)
    records.write_record(backend, table, {"name": NAME})
    records.read_record(backend, table)
    records.all_records(backend, None)
    ledger.ledgers_in_schema(backend, NAME)
    ledger.changes_in_schema(backend, table, after=0)
    Ledger(backend, target).move_to(Ledger(backend, target))
    backend.retry_on_conflict(lambda: tables.ensure_own_table(backend, table, None, "n INT"))


def sweep(backend, driver):
    upsert = model(target={"columns": COLUMNS, "write_mode": WriteMode.UPSERT_NO_DELETE})
    table = destination.Destination(backend, upsert, None)
    table.key_log.clear()
    driver.first_answers = {"SELECT kind, since_us": [[("followed", 0, 2**52, SWEEP, 1, 0, 1, 1)]]}
    sweeping.sweep(table)


def compare_with_production(backend, driver):
    def compare(**metadata):
        entry = SimpleNamespace(name=NAME, tz=STOCKHOLM, description=SimpleNamespace(metadata=metadata))
        table = TableName("s_pr1", NAME)
        diffing.diff(
            SimpleNamespace(backend=backend, entry=entry, table=table, landed=Spans([WINDOW])), None, "pr1", set()
        )

    compare(partition_on="at")
    compare(columns=[{"name": NAME, "primary_key": True}])
    driver.first_answers = {"OBJECT_ID(N'[s].": []}
    compare()


def lines_that_send_sql(path):
    def sends(node):
        callee = getattr(node, "func", None)
        return getattr(callee, "attr", getattr(callee, "id", None)) in ("execute", "rows", "run")

    tree = ast.parse(path.read_text())
    overridden = [
        it for it in ast.walk(tree) if path.match("writing/backend.py") and getattr(it, "name", "") == "change_type"
    ]
    nodes = set(ast.walk(tree)).difference(*map(ast.walk, overridden))
    return {(str(path), node.lineno) for node in nodes if sends(node)}


def test_every_statement_of_the_backend_parses(monkeypatch):
    callers, record = set(), Recorder.run

    def run(self, sql):
        frame = sys._getframe()
        while frame := frame.f_back:
            callers.add((frame.f_code.co_filename, frame.f_lineno))
        return record(self, sql)

    monkeypatch.setattr(Recorder, "run", run)
    batches = []
    for version in ("Microsoft SQL Server", "Babelfish"):
        backend = MssqlBackend(object(), driver := Recorder(version))
        load_in_every_way(backend)
        for work in (do_the_rest, keep_history, catch_up, edit_tables, keep_records):
            work(backend)
        for work in (keep_keys, keep_mirrors, sweep, compare_with_production):
            work(backend, driver)
            driver.first_answers = {}
        batches += driver.batches
    assert parse(dict.fromkeys(batches)) is None

    package = Path(bollhav.__file__).parent
    modules = [*package.glob("writing/**/*.py"), *package.glob("mssql/*.py"), *package.glob("engine/loaders/*.py")]
    modules += [Path(it.__file__) for it in (diffing, sweeping)]
    modules = [it for it in modules if not it.stem.endswith(("driver", "connection", "inserts"))]
    modules.remove(package / "writing/serial_key.py")  # only Postgres takes that short cut
    assert set().union(*map(lines_that_send_sql, modules)) - callers == set(), "this test sends nothing from there"


def test_every_conversion_of_a_querys_column_parses():
    names = [*(MssqlColumn("c", data_type=it).sql_type for it in MssqlType), "MONEY", "SMALLDATETIME", "XML"]
    columns = [
        LiveColumn("c", value_type(it), collation="Latin1_General_CI_AS") for it in [*names, "VARBINARY(2)", "TIME(0)"]
    ]
    conversions = {
        convert("[c]", given, wanted, tz, lambda _: [1, 2024, 9999])
        for given, wanted, tz in product(columns, columns, (UTC, STOCKHOLM))
    }
    assert parse(f"SELECT {value} FROM t WHERE {fits or '1 = 1'}" for value, fits in conversions) is None


@pytest.mark.parametrize("reads_json", [True, False])
def test_inserts_parse_and_keep_to_the_servers_limits(reads_json):
    samples = {
        "INT": 1,
        "BIT": True,
        "FLOAT": 1e-300,
        "DECIMAL(5,2)": 1,
        "NVARCHAR(MAX)": NAME,
        "VARCHAR(5000)": "\\\n",
        "XML": "<a/>",
        "DATETIME": datetime(2024, 1, 1),
        "DATETIMEOFFSET": day(0),
    }
    columns = [LiveColumn(f"{NAME} {kind}", value_type(kind)) for kind in samples]
    frame = pa.table({it.name: [None, *[value] * 1001] for it, value in zip(columns, samples.values(), strict=True)})
    rows = conform(frame, columns, UTC, model="m")
    insert_rows(driver := Recorder(), Server(False, True, reads_json), TableName(NAME, NAME), columns, rows)
    assert [sql.count("), (") + 1 for sql in driver.batches] == ([1] if reads_json else [1000, 2])
    assert parse(driver.batches) is None


@pytest.mark.parametrize("wide", ["NCHAR(4)", "NVARCHAR(4)", "NTEXT"])
def test_unicode_text_is_checked_on_its_way_into_a_code_page(wide):
    given, wanted = (
        LiveColumn("v", value_type(it), True, False, "Latin1_General_CI_AS", 1252) for it in (wide, "TEXT")
    )
    assert "COLLATE Latin1_General_BIN2 =" in convert("[v]", given, wanted, UTC, list).fits


def test_a_geometry_is_staged_and_inserted_as_it_is():
    shape, text = LiveColumn("g", value_type("GEOMETRY")), LiveColumn("g", value_type("NVARCHAR(MAX)"))
    assert convert("[g]", shape, shape, UTC, list).value == "[g]"
    assert convert("[g]", text, shape, UTC, list).value == "CAST([g] AS NVARCHAR(MAX))"
    MssqlBackend(object(), driver := Recorder()).create_stage(TableName("s", "stage"), [shape], None)
    assert "([g] GEOMETRY NULL," in driver.batches[-1]
    assert parse(driver.batches) is None


@pytest.mark.parametrize(
    "query",
    [
        ";with a as (select ')' as [x)]), b (y) as (select 1) select * from a union all select * from b order by 1;",
        "/* WITH /* nested */ ( */ SELECT TOP 5 a FROM t ORDER BY a -- OPTION (",
        "SELECT a, ROW_NUMBER() OVER (ORDER BY a) AS [order] FROM t WITH (NOLOCK) OPTION (MAXDOP 1)",
        "SELECT a FROM t ORDER BY a OFFSET 2 ROWS",
        "(SELECT 1 AS a) UNION (SELECT 2)",
    ],
)
def test_any_select_can_be_read_as_a_table(query):
    assert parse([split_select(query).within("INSERT INTO t (a) SELECT a")]) is None


def test_the_parser_does_object():
    assert parse(["SELECT 1", "SELECT * FROM (WITH a AS (SELECT 1 AS n) SELECT n FROM a) AS source"])
