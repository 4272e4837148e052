"""A suffixed run writes nothing outside suffixed schemas."""

from bollhav.model import Source, Staging
from tests.kit import day, failing_on, model, on

COPY = "SELECT * FROM {{ ref('up') }} WHERE at >= {{ since }} AND at < {{ until }}"


def test_targets_state_errors_and_staging_all_get_the_suffix(any_dw):
    staged = {"staging": Staging("stage", keep_after_apply=True)}
    models = model("up", read=failing_on(day(1)), target=staged), model(query_builder=COPY, upstream=[on("up")])
    any_dw.run(*models, schema_suffix="pr-1")
    assert any_dw.schemas() == {"s_pr-1", "stage_pr-1", "z_bollhav_pr-1"}
    assert any_dw.loaded(schema="s_pr-1") == [day(0), day(2)]
    assert any_dw.state_sql('SELECT count(*) FROM "z_bollhav_pr-1".errors') == [(1,)]


def test_ref_follows_a_managed_model_with_no_contract_and_leaves_raw_tables(dw):
    dw.sql("CREATE SCHEMA ext; CREATE TABLE ext.factor AS SELECT 7 AS factor")
    query = "SELECT at, n * factor AS n FROM {{ ref('up') }}, {{ ref('factor') }}"
    down = model(chunk=None, query_builder=query, upstream=[Source("s.up"), Source("ext.factor")])
    dw.load(model("up"), down, schema_suffix="x")
    assert dw.sql("SELECT sum(n) FROM s_x.t") == [(21,)]


def test_deactivate_for_dev_reads_production_and_does_not_gate(dw):
    models = model("up"), model(query_builder=COPY, upstream=[on("up", deactivate_for_dev=True)])
    assert dw.load(*models, tags="[t]")["dw.s.t"].blocked == 3
    dw.load(*models, tags="[up]")
    dw.load(*models, tags="[t]", schema_suffix="x")
    assert len(dw.loaded(schema="s_x")) == 3


def test_the_appendix_is_one_for_the_whole_run(dw):
    dw.load(
        model("a", target={"schema_suffix_appendix": "%y%m%d"}), model("b", target={"schema": "r"}), schema_suffix="ci"
    )
    assert dw.schemas() == {"s_ci_240104", "r_ci_240104", "z_bollhav_ci_240104"}
