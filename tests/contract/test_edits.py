"""What becomes of a table, and of its history, when its model is edited."""

import pytest

from bollhav.model import Materialization, Source, SourceFile, State, StateMode
from tests.contract.kit import APPEND, RECREATE, UPSERT, giving
from tests.kit import day, days, on

WITHIN = "WHERE at >= {{ since }} AND at < {{ until }}"


@pytest.fixture(params=["with state", "with no state"])
def tick(request, hybrid):
    """Loads models that hold days 0 to 2, and later runs them as their DAG would."""
    ticks = []

    def run(*models, **options):
        if request.param == "with no state":
            options = {"state_disabled": True, "backfill": not ticks, **options}
        ticks.append(hybrid.load(*models, **options))
        return ticks[-1]

    return run


def raw(db, **keywords):
    return db.model("raw", **{"mode": RECREATE, "read": giving([1, 2]), "state": State(), **keywords})


def reader(db, name, of, values="at, n", more="", **keywords):
    query = f"SELECT {values} FROM {{{{ ref('dw.s.{of}') }}}} {WITHIN} {more}"
    return db.model(
        name, **{"mode": RECREATE, "query_builder": query, "upstream": [on(of)], "state": State(), **keywords}
    )


def view(db, name, of, values="*", **keywords):
    query = f"SELECT {values} FROM {{{{ ref('dw.s.{of}') }}}}"
    keywords = {"materialization": Materialization.VIEW, "query_builder": query, "state": State(), **keywords}
    return db.model(name, None, columns=[], **keywords)


def test_an_edited_query_is_built_again_newest_first_and_its_reader_follows(hybrid, tick):
    db, mart = hybrid, reader(hybrid, "mart", "clean")
    tick(raw(db), reader(db, "clean", "raw"), mart)
    report = tick(raw(db), reader(db, "clean", "raw", "at, n * 10 AS n"), mart)
    assert report["dw.s.clean"].applied == days(0, 3)[::-1]
    assert db.values(name="mart") == [10, 10, 10, 20, 20, 20]


def test_comments_spacing_and_case_are_no_change(hybrid):
    hybrid.load(raw(hybrid), reader(hybrid, "t", "raw"))
    report = hybrid.load(raw(hybrid), reader(hybrid, "t", "raw", "AT,\n  n /* all /* of */ them */", "-- the end\n;"))
    assert report.totals()["applied"] == 0


def test_an_upsert_loses_the_rows_that_its_new_query_does_not_give(hybrid, tick):
    db = hybrid
    tick(raw(db), reader(db, "t", "raw", mode=UPSERT))
    tick(raw(db), reader(db, "t", "raw", more="AND n > 1", mode=UPSERT))
    assert db.rows() == [(day(2), 2)]


def test_an_edited_view_has_its_readers_built_again_and_a_star_follows(hybrid, tick):
    db, top, mart = hybrid, view(hybrid, "top", "low"), reader(hybrid, "mart", "top")
    tick(raw(db), view(db, "low", "raw", "at, n"), top, mart)
    tick(raw(db), view(db, "low", "raw", "n + 1 AS n, 0 AS more, at"), top, mart)
    assert db.values(name="mart") == [2, 2, 2, 3, 3, 3]
    assert list(db.describe("top").columns) == ["n", "more", "at"]


@pytest.mark.parametrize(("decision", "wanted"), [("keep", [1, 1, 2]), ("rebuild", [2, 2, 2])])
def test_an_extract_goes_on_and_its_history_awaits_a_decision(hybrid, tick, decision, wanted):
    def extract(n):
        return hybrid.model(mode=RECREATE, query_builder=f"SELECT {{{{ since }}}} AS at, {n} AS n", state=State())

    tick(extract(1), now=day(2))
    assert "earlier definition" in tick(extract(2))["dw.s.t"].notes[0]
    assert hybrid.values() == [1, 1, 2]
    tick(extract(2), history=decision)
    assert (hybrid.values(), tick(extract(2))["dw.s.t"].notes) == (wanted, [])


def test_an_edited_seed_file_is_loaded(hybrid, tmp_path):
    source = Source("seed", SourceFile(tmp_path / "seed.csv"))
    seed = hybrid.model(chunk=None, columns=[hybrid.column("n")], read=None, upstream=[source], state=State())
    for text, loads, wanted in (("n\n1\n", 1, [1]), ("n\n1\n", 0, [1]), ("n\n2\n3\n", 1, [2, 3])):
        (tmp_path / "seed.csv").write_text(text)
        assert (hybrid.load(seed).totals()["applied"], hybrid.values()) == (loads, wanted)


@pytest.mark.parametrize("mode", [APPEND, UPSERT])
def test_a_wider_type_is_applied_under_views(hybrid, mode):
    db, views = hybrid, (view(hybrid, "low", "raw"), view(hybrid, "top", "low"))
    db.load(raw(db, mode=mode), *views, now=day(2))
    wide = [db.columns()[0], db.column("n", "bigint", primary_key=mode is UPSERT)]
    report = db.load(raw(db, mode=mode, columns=wide, read=giving([2**40])), *views)
    assert (report["dw.s.raw"].applied, db.values(name="top")[-2:]) == (days(2, 3), [2, 2**40])


def test_another_type_takes_recreate_table_and_a_redo(hybrid):
    db, texts = hybrid, {"columns": [hybrid.columns()[0], hybrid.column("n", "text")], "read": giving(["a"])}
    db.load(raw(db), view(db, "v", "raw"))
    assert "may not fit" in db.error(raw(db, **texts))
    db.load(raw(db, **texts, target={"recreate_table": True}), view(db, "v", "raw"), state_mode=StateMode.TORCH)
    assert db.values(name="v") == ["a", "a", "a"]


def test_a_column_that_goes_stops_the_model_until_it_is_renamed_kept_or_dropped(hybrid):
    db = hybrid

    def with_column(column, **target):
        rows = lambda run, interval: [{"at": interval.since, "m": 5, "k": 6}]  # noqa: E731
        return raw(db, columns=[db.columns()[0], column], read=rows, target=target)

    db.load(raw(db), view(db, "v", "raw"), now=day(1))
    assert "give that column renamed_from='n'" in db.error(with_column(db.column("m")), now=day(2))
    assert list(db.describe("raw").columns) == ["at", "n"]
    report = db.load(with_column(db.column("m", renamed_from="n")), view(db, "v", "raw"), now=day(2))
    assert (db.values("m", "v"), report["dw.s.raw"].notes) == ([1, 2, 5], [])
    db.load(with_column(db.column("k"), dropped_columns=["m"]), view(db, "v", "raw"))
    assert list(db.describe("v").columns) == ["at", "k"]


def test_a_key_and_its_indexes_outlast_a_wider_type_and_go_with_their_column(db):
    def keyed(length, *more, **target):
        columns = [db.column("k", "text", length=length, primary_key=True), db.column("n"), *more]
        indexes = [db.Index("by_n", ["n"], included=["k"]), *(db.Index("by_m", ["m"]) for _ in more)]
        rows = [{"k": "x" * length, "n": 1, "m": 2}]
        return db.holding(rows, mode=UPSERT, columns=columns, target={"indexes": indexes, **target})

    db.load(keyed(2, db.column("m")))
    db.load(keyed(5, dropped_columns=["m"]))
    live = db.describe()
    assert (db.rows(), live.keys, sorted(live.indexed)) == ([("xx", 1), ("xxxxx", 1)], [{"k"}], ["k", "n"])


def test_a_kept_column_needs_no_value_any_more(db):
    if db.is_babelfish:
        pytest.skip("Babelfish 4.3 cannot let a NOT NULL column take NULL")
    db.load(db.model(columns=[db.columns()[0], db.column("n", nullable=False)]), now=day(1))
    db.load(db.model(columns=db.columns()[:1], target={"kept_columns": ["n"]}), now=day(2))
    assert db.values() == [None, 1]


def test_a_view_that_names_renamed_columns_goes_on_working(db):
    def named(at, n, **renamed_from):
        columns = [
            db.column(at, "instant", partition_on=True, renamed_from=renamed_from.get(at)),
            db.column(n, renamed_from=renamed_from.get(n), description=n),
        ]
        table = raw(db, columns=columns, read=lambda run, interval: [{at: interval.since, n: 1}], state=None)
        return table, view(db, "v", "raw", f"{at} AS a, {n} AS b", state=None)

    db.load(*named("at", "n"), now=day(1))
    db.load(*named("seen_at", "m", seen_at="at", m="n"), tags="[raw]", now=day(2))
    assert db.rows("a, b", "v") == [(day(0), 1), (day(1), 1)]


def test_a_view_of_somebody_elses_stops_a_change_that_would_break_it(db):
    db.load(db.model(), now=day(1))
    db.sql("CREATE VIEW s.theirs AS SELECT n FROM s.t")
    error = db.error(db.model(columns=db.columns()[:1], target={"dropped_columns": ["n"]}), now=day(2))
    assert "the view s.theirs would no longer work" in error
    assert db.values(name="theirs") == [1]


def test_grants_outlast_a_table_and_a_view_that_are_made_again(db):
    def project(kind):
        columns = [db.column("n", kind)]
        table = db.holding([{"n": 1}], "raw", columns=columns, target={"recreate_table": True})
        return table, view(db, "v", "raw", state=None)

    db.load(*project("int"))
    for name in ("raw", "v"):
        db.sql(f"GRANT SELECT ON s.{name} TO PUBLIC")
    db.load(*project("bigint"))
    assert (db.describe("v").columns["n"].type.bits, db.is_public("raw"), db.is_public("v")) == (64, True, True)


@pytest.mark.parametrize("schema", ["s", "t"])
def test_a_renamed_model_keeps_its_rows_and_its_state(hybrid, tick, schema):
    db, name = hybrid, f"dw.{schema}.orders"
    if db.is_babelfish and schema != "s":
        pytest.skip("Babelfish 4.3 cannot move a table to another schema")
    tick(raw(db, mode=UPSERT), reader(db, "mart", "raw"))
    renamed = db.model(
        "orders", mode=UPSERT, read=giving([3]), state=State(), renamed_from="s.raw", target={"schema": schema}
    )
    query = f"SELECT at, n FROM {{{{ ref('{name}') }}}} {WITHIN}"
    mart = db.model("mart", mode=RECREATE, query_builder=query, state=State())
    assert db.plan(renamed, mart)[name].applied == []
    report = tick(renamed, mart, now=day(4))
    assert (report[name].applied, report["dw.s.mart"].applied) == (days(3, 4), days(3, 4))
    assert (db.values(name="orders", schema=schema), db.describe("raw")) == ([1, 2, 3], None)


def test_a_plan_checks_queries_against_tables_that_it_has_yet_to_make(hybrid):
    db = hybrid
    good, bad = reader(db, "good", "v"), reader(db, "bad", "raw", "at, amount AS n")
    report = db.plan(raw(db), view(db, "v", "raw"), good, bad, dry_run=True)
    assert [line.split(":")[0] for line in report.trouble()] == ["dw.s.bad"]
    assert "amount" in report.failures[0].message and not db.backend.has_schema("s")


def test_a_sandbox_reads_production_for_what_it_lacks(hybrid):
    db, project = hybrid, (raw(hybrid), reader(hybrid, "clean", "raw"), reader(hybrid, "mart", "clean"))
    db.load(*project, now=day(2))
    report = db.load(*project, tags="[mart]", schema_suffix="pr1")
    assert (db.values(name="mart", schema="s_pr1"), report["dw.s.mart"].blocked) == ([1, 1, 2, 2], 1)
    edited = (project[0], reader(db, "clean", "raw", "at, -n AS n"), project[2])
    db.load(*edited, tags="[clean]", schema_suffix="pr1")
    db.load(*edited, tags="[mart]", schema_suffix="pr1")
    assert (db.values(name="mart", schema="s_pr1"), db.values(name="mart")) == ([-2, -2, -1, -1], [1, 1, 2, 2])
