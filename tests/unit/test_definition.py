"""Models are validated when built."""

import json
import subprocess
import sys
from datetime import datetime, timedelta

import pytest
import pytz
from dateutil.tz import gettz

from bollhav.definition.keys import Keys
from bollhav.definition.settings import KEYS
from bollhav.model import (
    Batch,
    ChunkFix,
    ChunkFlex,
    Contract,
    Database,
    DefinitionError,
    Freshness,
    Materialization,
    Model,
    ModelRun,
    Rigidity,
    Source,
    SourceApi,
    SourceFile,
    SourceHardcoded,
    SourceModel,
    State,
    Target,
    Temporality,
    TimeChunking,
    TZInterval,
    UpstreamContract,
    WriteMode,
    define,
)
from bollhav.planning.options import RunOptions
from bollhav.planning.planner import plan_runs
from bollhav.postgres import PostgresColumn, PostgresIndex, PostgresType
from bollhav.state.library import state_table_name
from tests.kit import BEGIN, COLUMNS, day, days, model, on


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Model(Target("t"), upstreams=[]), r"no argument 'upstreams' \(did you mean 'upstream'"),
        (lambda: Target("t", write_mode="APPEND"), "write_mode must be WriteMode.APPEND or"),
        (lambda: Model(Target("t"), tags="one"), "tags must be list"),
        (lambda: Model(Target("t"), upstream=["raw.orders"]), "each of upstream must be Source"),
        (lambda: TimeChunking(tz="Europe/Stockholm"), "tz must be tzinfo"),
        (lambda: TimeChunking(tz=gettz("Europe/Stockholm")), "use zoneinfo.ZoneInfo"),
        (lambda: TimeChunking("@dayly"), "not a cron"),
        (lambda: TimeChunking(lookback=-1), "lookback"),
        (lambda: TimeChunking(rigidity=Rigidity.FLUID, flexibility=ChunkFix()), "contradicts"),
        (lambda: Batch(size=0), "size=0"),
        (lambda: Contract(datetime(2024, 1, 1)), "no time zone"),
        (lambda: Contract(day(1), BEGIN), "not after begin"),
        (lambda: Target("é" * 32), "longer than the database's 63 bytes"),
        (lambda: Target("t", columns=[PostgresColumn("a"), PostgresColumn("a")]), "declared twice"),
        (lambda: Target("t", columns=COLUMNS, database=Database.MSSQL), "is a PostgresColumn"),
        (lambda: Target("t", columns=COLUMNS, indexes=[PostgresIndex("i", ["m"])]), "not a column"),
        (lambda: Target("t", columns=COLUMNS, write_mode=WriteMode.UPSERT_NO_DELETE), "needs a key"),
        (lambda: Target("t", columns=COLUMNS[1:], write_mode=WriteMode.RECREATE_PARTITION), "partition_on"),
        (lambda: PostgresColumn("a", data_type=PostgresType.DATE, length=3), "takes no length"),
        (lambda: model(time={"lookback": 1}), "lookback loads windows again, which APPEND is not for"),
        (lambda: model(time={"flexibility": ChunkFlex()}), "FLUID loads windows again, which APPEND is not for"),
        (lambda: model(temporality=Temporality.TIMELESS), "takes no batching"),
        (lambda: model(state=State(refresh="@daily")), "refresh is for a model with no windows"),
        (lambda: Model(Target("v"), materialization=Materialization.VIEW), "needs a query_builder"),
        (lambda: model(upstream=[on("a"), on("a")]), "declared twice"),
        (lambda: Source("f", SourceFile("f.csv"), UpstreamContract.EXACT), "no state"),
        (lambda: Source("a", freshness=Freshness(timedelta(1))), "needs a contract"),
        (lambda: SourceHardcoded(), "either rows or sql"),
        (lambda: model(upstream=[on("orders")]).ref("order"), "not a table in its upstream list"),
    ],
)
def test_a_mistake_is_named(build, message):
    with pytest.raises(DefinitionError, match=message):
        build()


def test_defaults():
    plain = Model(Target("t", schema="s", catalog="dw"), query_builder="SELECT 1", extra={"mine": 1})
    assert (plain.is_table, plain.is_view, plain.stateful, plain.curfew) == (True, False, False, None)
    assert (plain.target.full_name, plain.target.schema_resolved, plain.target.name_resolved) == ("dw.s.t", "s", "t")
    assert (Batch().size, TimeChunking().chunk, TimeChunking().rigidity) == (20_000, "@daily", Rigidity.RIGID)


def test_defaults_may_be_spelt_out_as_nothing():
    it = Model(Target("t", schema="", columns=None), tagging=None, tags=None, upstream=[Source("s.a", type=None)])
    assert (it.name, it.tags, it.ref("a")) == ("t", {"t", "all"}, '"s"."a"')


def test_a_pytz_zone_cuts_like_any_other():
    assert TimeChunking(tz=pytz.timezone("Europe/Stockholm")).grid.floor(BEGIN) == day(0, hours=-1)


def test_ref_quotes_a_declared_input():
    it = model(upstream=[on("a"), Source('we"ird', SourceModel(schema="ext"))])
    assert [it.ref("dw.s.a"), it.ref("s.a"), it.ref("a")] == ['"s"."a"'] * 3
    assert it.ref('we"ird') == '"ext"."we""ird"'


def test_a_query_keeps_all_text_but_our_placeholders():
    run = ModelRun(model(query_builder="SELECT '{{ a }} {b} 5%' FROM {{ref('t')}} WHERE at < {{ until }}"))
    assert run.resolve_query(BEGIN, day(1)) == (
        """SELECT '{{ a }} {b} 5%' FROM "s"."t" WHERE at < CAST('2024-01-02T00:00:00+00:00' AS TIMESTAMPTZ)"""
    )


def test_a_bound_may_be_quoted_as_in_a_template():
    quoted, plain = (ModelRun(model(query_builder=it)).resolve_query(BEGIN) for it in ("'{{ since }}'", "{{ since }}"))
    assert quoted == plain


def test_lineage_needs_no_database():
    sources = [Source("f", SourceFile("f.csv")), Source("crm", SourceApi()), Source("x", SourceHardcoded(sql="1"))]
    it = model(upstream=[on("a"), *sources, Source("raw")])
    assert json.loads(it.lineage_json()) == it.lineage()
    assert it.lineage_tree().splitlines() == [
        "dw.s.t (temporal)",
        "├─ upstream",
        "│  └─ dw.s.a (encapsulate)",
        "└─ sources",
        "   ├─ f (file)",
        "   ├─ crm (api)",
        "   ├─ x (hardcoded)",
        "   └─ raw (model)",
    ]


def test_each_key_of_the_short_forms_is_described():
    assert set(Keys.__annotations__) == set(KEYS)


def test_a_short_form_may_have_a_contract_on_itself():
    it = define("s.t", query="SELECT 1 AS id", chunk="@daily", key="id", inputs={"s.t": "through"})
    assert it.single_upstream.contract is UpstreamContract.THROUGH


def planned(it, now, **options):
    [run] = plan_runs([it], RunOptions(tags="[all]", **options), now)
    return run


REPLACES = {"write_mode": WriteMode.RECREATE_PARTITION}


@pytest.mark.parametrize("options", [{}, {"latest": True}])
def test_a_coarser_floor_chunk_holds_windows_back_and_skips_none(options):
    it = model(chunk="@hourly", time={"flexibility": ChunkFlex("@daily")}, target=REPLACES)
    run = planned(it, day(1, hours=7), **options)
    assert (run.window, len(run.intervals)) == (days(0, 1)[0], 24)


def test_the_last_window_ends_with_the_contract():
    run = planned(model(end=day(1, hours=6)), day(5))
    assert run.intervals == (*days(0, 1), TZInterval(day(1), day(1, hours=6)))


@pytest.mark.parametrize(
    ("options", "first"),
    [({"since": day(4)}, 2), ({"since": day(1)}, 0), ({"since": day(4), "mark_applied": True}, 4)],
)
def test_a_backfill_looks_back_unless_it_only_marks_windows(options, first):
    run = planned(model(time={"lookback": 2}, target=REPLACES), day(9), until=day(5), **options)
    assert list(run.intervals) == days(first, 5)


def test_the_window_of_a_model_with_no_batching_is_its_contract():
    now = day(3, hours=5)
    assert planned(model(chunk=None, end=day(2)), now).window == TZInterval(BEGIN, day(2))
    assert planned(model(chunk=None), now).window == TZInterval(BEGIN, day(3))
    assert planned(model(chunk=None, temporality=Temporality.TIMELESS), now).window is None


def test_what_model_files_for_the_namesake_on_pypi_use():
    table = SourceModel(schema="ext")
    it = model(upstream=[on("a"), Source("raw", table)], query_builder="SELECT 1")
    assert (it.upstream_names, it.source_names, it.upstream[1].kind) == (["dw.s.a"], ["raw"], "model")
    assert (it.is_temporal, it.is_timeless, it.target.partitioned_by) == (True, False, "at")
    assert (it.upstream[0].contract, ModelRun(it).resolve_sql()) == ("encapsulate", "SELECT 1")
    assert model(upstream=[Source("raw", table)]).single_model_source is table
    assert PostgresColumn("a", length=3).sql_type == "TEXT"
    with pytest.raises(DefinitionError, match="has 2 sources"):
        _ = it.single_upstream


def test_state_tables_are_named_as_other_programs_compute_them():
    assert state_table_name("intelligence_raw_dan.vPatInfo") == "ntllgnc_rw_dn_vpatinfo_de90fb57d928ba26"
    assert state_table_name("dw.raw.Dim") == "dw_rw_dim_33f8306a1e938823"
    assert len(state_table_name("схема." + "я" * 31).encode()) <= 63


def test_a_model_file_imports_no_driver_and_no_frame_library():
    heavy = "{'psycopg', 'pymssql', 'pyarrow', 'pandas', 'polars', 'airflow'}"
    code = f"import sys, bollhav.model, bollhav.postgres; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_namesake_on_pypi_in_the_same_environment_is_an_error(tmp_path):
    (tmp_path / "site-packages/bollhav-3.2.1.dist-info").mkdir(parents=True)
    code = f"import sys; sys.path.append({str(tmp_path / 'site-packages')!r}); import bollhav.model"
    assert "both installed" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
