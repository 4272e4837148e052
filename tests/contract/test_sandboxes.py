import pytest

from bollhav.errors import TargetError
from bollhav.model import Materialization
from bollhav.writing.tables import sandbox_mark
from tests.contract.kit import giving
from tests.kit import day, on


def pipeline(db, number):
    query = {"query_builder": "SELECT * FROM {{ ref('t') }}", "upstream": [on("t")]}
    return (
        db.model(read=giving([number]), target={"staging": db.Staging(schema="side")}),
        db.model("copy", None, **query),
        db.model("v", None, materialization=Materialization.VIEW, **query),
    )


def drop(db, *schemas):
    with db.backend.transaction():
        db.backend.drop_schemas(schemas)


def test_a_suffixed_run_stays_in_its_schemas_and_they_drop_cleanly(db):
    db.load(*pipeline(db, 1), now=day(1))
    db.load(*pipeline(db, 2), now=day(1), schema_suffix="pr7")
    for name in ("t", "copy", "v"):
        assert (db.values(name=name), db.values(name=name, schema="s_pr7")) == ([1], [2])
    assert db.describe(sandbox_mark("pr7"), "s_pr7") and db.describe(sandbox_mark("pr7"), "side_pr7")
    db.sql("CREATE TABLE s_pr7.parent (n INT PRIMARY KEY)")
    db.sql("CREATE TABLE side_pr7.child (n INT REFERENCES s_pr7.parent (n))")

    drop(db, "s_pr7", "side_pr7")
    assert not db.backend.has_schema("s_pr7") and not db.backend.has_schema("side_pr7")
    assert db.tables() == {"t", "copy", "v"} and db.values(name="v") == [1]


@pytest.mark.parametrize(
    "outsider", ["VIEW s.needy AS SELECT n FROM box.t", "TABLE s.needy (n INT REFERENCES box.t (n))"]
)
def test_dropping_never_reaches_outside(db, outsider):
    db.prepare("CREATE SCHEMA box", "CREATE TABLE box.t (n INT PRIMARY KEY)", f"CREATE {outsider}")
    # Babelfish lists no dependencies of views, but refuses by itself.
    with pytest.raises(Exception if db.is_babelfish else TargetError, match=r"needy|depend"):
        drop(db, "box")
    assert db.tables("box") == {"t"} and db.rows(name="needy") == []
