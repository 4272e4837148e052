"""SQL files, mirrors, sandboxes and edited models in both DAG forms, under `dag.test()`."""

import pytest

from bollhav.errors import DefinitionError
from tests.kit import day, model

DAILY = 'dag = factory().stateless(ID, schedule="@daily")'
SQL_FILE = """/* bollhav
catalog = "dw"
chunk = "@daily"
begin = 2024-01-01
partition_on = "at"
columns.total = { description = "All that was sold." }
*/
SELECT {{ since }} AS at, sum(amount) AS total FROM {{ ref('s.orders') }}
"""
MIRROR = """
orders = mirror("public.orders", catalog="dw", schema="s", chunk="@daily", begin=day(0))

@model_lifecycle
def run_model(run, data_conn, state_conn=None):
    raise AssertionError(f"{run.model.name} is not the user's to run")
"""


def test_sql_files_and_mirrors_have_docs_assets_and_lineage_and_never_reach_run_model(project, run, dw, monkeypatch):
    from airflow_provider_bollhav import BollhavOperator

    dw.sql("CREATE TABLE orders (id int PRIMARY KEY, amount int); INSERT INTO orders VALUES (1, 5), (2, 6)")
    lineage = {}

    def note_lineage(task, context, result=None):
        lineage[task.task_id] = task.get_openlineage_facets_on_complete(context["ti"])

    monkeypatch.setattr(BollhavOperator, "post_execute", note_lineage)
    project.write(MIRROR, DAILY.replace("factory()", 'factory(run_model=f"{FOLDER.name}.models:run_model")'))
    (project.folder / "s").mkdir()
    (project.folder / "s/sales.sql").write_text(SQL_FILE)
    assert project.parse().get_task("s.sales").doc_md.endswith("model names\n\n- `total`: All that was sold.\n- `at`")

    assert set(run(day(1)).announced) == {"dw.s.orders", "dw.s.sales"}
    assert dw.sql("SELECT at, total FROM s.sales") == [(day(0), 11)]
    columns = {
        task_id: [(it.name, it.type.lower()) for it in found.outputs[0].facets["schema"].fields]
        for task_id, found in lineage.items()
    }
    assert columns == {
        "s.orders": [("id", "integer"), ("amount", "integer")],
        "s.sales": [("at", "timestamptz"), ("total", "bigint")],
    }
    assert [it.name for it in lineage["s.sales"].inputs] == [it.name for it in lineage["s.orders"].outputs]


def test_a_mirror_needs_its_sources_connection_even_where_there_is_a_run_model(project):
    with pytest.raises(DefinitionError, match="no connection for SHOP"):
        project.define(
            'm = mirror("public.t", schema="s", dsn_env_var="SHOP")',
            DAILY.replace("factory()", "factory(run_model=id)"),
        )


def test_in_a_sandbox_the_sensor_waits_where_the_task_will_read(project, run, dw):
    text = 'dag = factory(sensor_args={"deferrable": False, "timeout": 0}).stateless(ID, "[t]", schedule="@daily")'
    project.define('theirs = model("theirs", "@hourly"); t = model(**sum_of("theirs"))', text)
    dw.load(model("theirs", "@hourly"), until=day(1))
    run(day(1), schema_suffix="pr1")
    assert dw.sql("SELECT at, n FROM s_pr1.t") == [(day(0), 24)]

    dw.load(model("theirs", "@hourly"))
    dw.load(model("theirs", "@hourly"), until=day(1), schema_suffix="pr1")
    assert run(day(2), schema_suffix="pr1", ends="failed").states["s.t"] == "upstream_failed"


@pytest.mark.parametrize(
    ("dag", "date", "undecided"),
    [("dag = factory().timer(ID, schedule=None)", None, "failed"), (DAILY, day(3), "success")],
    ids=["timer", "stateless"],
)
def test_the_form_decides_what_becomes_of_a_changed_models_history(project, run, dw, dag, date, undecided):
    extract = 't = model(end=day(2), target=REPLACING, query_builder="SELECT {{ since }} AS at, %d AS n")'
    project.write(extract % 1, dag)
    run(since="2024-01-01")
    project.write(extract % 22, dag)
    run(date, ends=undecided)
    assert dw.sql("SELECT n FROM s.t") == [(1,), (1,)]
    run(date, history="rebuild")
    assert dw.sql("SELECT n FROM s.t") == [(22,), (22,)]
