import pytest

from bollhav.definition.dialect import TableName
from bollhav.model import Check, Materialization
from bollhav.model import Database as Kind
from tests.contract.kit import APPEND, RECREATE, UPSERT, giving
from tests.kit import day, model, on


def test_a_new_table_is_as_declared(db):
    columns = [
        db.column("a", primary_key=True, description="it's the key"),
        db.column("b", "text", length=3, unique=True),
        db.column("c", "decimal", precision=5, scale=2, unique=True, nullable=False),
    ]
    db.load(db.holding([], columns=columns))
    live = db.describe()
    assert [(it.name, it.type, it.nullable) for it in live.columns.values()] == [
        (it.name, db.backend.value_type(it), it.nullable) for it in columns
    ]
    assert set(live.keys) == {frozenset("a"), frozenset("bc")}


def test_indexes_are_made_once_also_on_a_table_that_is_there(db):
    plain = db.Index("By_Time", ["at"], included=["n"])
    filtered = db.Index("one_of_each", ["n"], unique=True, filter="n > 1")
    db.load(db.model(target={"indexes": [plain]}))
    both = {"indexes": [plain, filtered]}
    db.load(db.model(target=both, read=giving([1, 2])), now=day(4))
    assert "duplicate key" in db.error(db.model(target=both, read=giving([2])), now=day(5))
    assert {"by_time", "one_of_each"} <= {name.lower() for name in db.describe().indexes}
    assert db.values() == [1, 1, 2]


def test_a_new_nullable_column_is_added_and_one_that_is_to_be_kept_stays(db):
    a, b, c = db.column("a"), db.column("b", "text"), db.column("c")
    for columns, kept in (([a, c], []), ([a, b, c], []), ([b], ["a", "c"])):
        db.load(db.holding([{"a": 1, "b": "two", "c": 3}], mode=APPEND, columns=columns, target={"kept_columns": kept}))
    assert db.rows("a, b, c") == [(1, "two", 3), (1, None, 3), (None, "two", None)]


@pytest.mark.parametrize(
    ("existing", "declared", "mend"),
    [
        ("n INT", {"kind": "bigint"}, "ALTER COLUMN"),
        ("n VARCHAR(3)", {"kind": "text", "length": 4}, "ALTER COLUMN"),
        ("n NUMERIC(9,1)", {"kind": "decimal", "precision": 5, "scale": 2}, "ALTER COLUMN"),
        ("n INT", {"unique": True}, "ADD UNIQUE"),
        ("n INT, gone INT NOT NULL", {}, "DROP COLUMN"),
    ],
)
def test_a_difference_stops_the_model_with_the_statement_that_mends_it(db, existing, declared, mend):
    db.prepare(f"CREATE TABLE s.t ({existing})")
    model = db.holding(
        [{"n": 1}], mode=UPSERT if "unique" in declared else APPEND, columns=[db.column("n", **declared)]
    )
    message = db.error(model)
    assert mend in message and db.rows() == []
    if db.is_babelfish and mend == "ALTER COLUMN":
        message = message.removesuffix(" NULL")  # which it does not take there
    db.sql(message[message.index("ALTER TABLE") :])
    db.load(model)
    assert len(db.rows()) == 1


def test_a_new_column_that_needs_a_value_is_not_added(db):
    db.load(db.model())
    assert "new and not nullable" in db.error(db.model(columns=[*db.columns(), db.column("m", nullable=False)]))
    assert list(db.describe().columns) == ["at", "n"]


def test_a_foreign_tables_defaults_and_constraints_hold(db):
    identity = "IDENTITY" if db.is_mssql else "GENERATED ALWAYS AS IDENTITY"
    db.prepare(f"CREATE TABLE s.t (id INT {identity}, n BIGINT DEFAULT 7 CHECK (n > 0), note INT DEFAULT 8)")
    db.load(db.holding([{"n": None}], mode=APPEND, columns=[db.column("n")]))
    db.error(db.holding([{"n": -1}], mode=APPEND, columns=[db.column("n")]))
    assert db.rows() == [(1, None, 8)]


def test_a_model_with_no_columns_takes_those_of_the_table(db):
    model = db.holding([{"n": 1, "m": 2}], mode=APPEND, columns=[])
    assert "declare its columns" in db.error(model)

    db.sql("CREATE TABLE s.t (m INT, n INT)")
    db.load(model)
    assert db.rows() == [(2, 1)]


def test_a_model_with_no_schema_lands_in_the_default_one(db):
    db.load(db.model(target={"schema": None}))
    assert db.values(schema=db.backend.dialect.default_schema) == [1]


def test_a_model_for_the_other_kind_of_database_is_refused(db):
    other = Kind.POSTGRES if db.is_mssql else Kind.MSSQL
    message = db.error(model(state=None, target={"columns": [], "database": other}))
    assert "POSTGRES" in message and "MSSQL" in message


@pytest.mark.parametrize("name", ['O\'Hara "x" [y', "a]b", "%s %(x)s {0} ? $1", "Grüße 表 select", "a.b\\"])
def test_awkward_names_stay_names(db, name):
    if db.is_babelfish and "]" in name:
        pytest.skip("Babelfish cannot parse ]] in a name")
    columns = [db.column("at", "instant", partition_on=True), db.column(name, primary_key=True, description=name)]
    keywords = {"columns": columns, "checks": [Check.unique(name)]}
    for number, mode in enumerate((APPEND, UPSERT, RECREATE)):
        target = {
            "schema": name,
            "indexes": [db.Index(name[:8] + "_", [name])],
            "staging": db.Staging(table_prefix=name),
        }
        rows = [{"at": day(2), name: number}]
        db.load(db.model(name, mode=mode, target=target, read=lambda *_, rows=rows: rows, **keywords))
    table = db.backend.dialect.table(TableName(name, name))
    db.load(db.model("copy", None, columns=columns, query_builder=f"SELECT * FROM {table}"))
    assert db.values(name, name, name) == db.values(name, "copy") == [2]


def test_a_name_of_ours_is_shortened_to_fit(db):
    name = "t" * 63
    db.load(db.model(name, target={"staging": db.Staging(table_prefix="p" * 200)}))
    assert db.values(name=name) == [1]


def view(db, query):
    return db.model(
        "v", None, columns=[], materialization=Materialization.VIEW, query_builder=query, upstream=[on("t")]
    )


def test_a_view_follows_its_query_and_a_broken_one_changes_nothing(db):
    db.load(db.model(), view(db, "SELECT n FROM {{ ref('t') }}"))
    assert db.rows(name="v") == [(1,)]
    db.load(view(db, "SELECT n + 1 AS n FROM {{ ref('t') }};"))
    assert db.rows(name="v") == [(2,)]
    db.load(view(db, "WITH x AS (SELECT n FROM {{ ref('t') }}) SELECT '5%' AS other, n FROM x -- last"))
    db.error(view(db, "SELECT nonsense FROM {{ ref('t') }}"))
    assert db.rows(name="v") == [("5%", 1)]


def test_a_view_keeps_its_grants(db):
    if db.is_babelfish:
        pytest.skip("Babelfish has no ALTER VIEW, and does not list grants")
    grants = (
        "SELECT PRIVILEGE_TYPE FROM INFORMATION_SCHEMA.TABLE_PRIVILEGES "
        "WHERE TABLE_NAME = 'v' AND UPPER(GRANTEE) = 'PUBLIC'"
    )
    db.load(view(db, "SELECT 1 AS a"))
    db.sql("GRANT SELECT ON s.v TO PUBLIC")
    for query in ("SELECT 2 AS a", "SELECT 'x' AS b"):
        db.load(view(db, query))
        assert db.sql(grants) == [("SELECT",)]


def test_a_view_and_a_table_do_not_take_each_others_place(db):
    db.prepare("CREATE TABLE s.v (n INT)", "CREATE VIEW s.t AS SELECT n FROM s.v")
    assert "is a table" in db.error(view(db, "SELECT 1 AS a"))
    assert "is a view" in db.error(db.model())
