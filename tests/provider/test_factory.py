"""What the factory builds, before anything runs."""

import json
import os
import subprocess
import sys
from datetime import UTC, datetime
from importlib.metadata import distribution

import pytest

from bollhav.errors import DefinitionError
from harness import airflow_home
from tests.kit import day
from tests.provider.project import IS_AIRFLOW_3_2

CHAIN = """
a = model("a", "@hourly")
b = model("b", upstream=[on("a")])
c = model("c", upstream=[Source("s.b")])
"""
DAILY = 'dag = factory().stateless(ID, schedule="@daily")'


def edges(dag):
    return {(task.task_id, after) for task in dag.tasks for after in task.downstream_task_ids}


def test_airflow_lists_the_provider_and_can_import_all_that_it_names():
    from airflow.providers_manager import ProvidersManager

    listed = json.loads(airflow_home.run_cli("providers", "list", "--output", "json").splitlines()[-1])
    versions = {it["package_name"]: it["version"] for it in listed}
    assert versions["airflow-provider-bollhav"] == distribution("airflow-provider-bollhav").version
    info = ProvidersManager().providers["airflow-provider-bollhav"].data
    for kind in ("hooks", "operators", "sensors", "triggers"):
        assert all(map(__import__, info[kind][0]["python-modules"]))


def test_edges_come_from_gated_and_ungated_sources(project):
    assert edges(project.define(CHAIN, DAILY)) == {("s.a", "s.b"), ("s.b", "s.c")}


def test_a_view_outside_the_selection_still_orders_its_table_and_its_reader(project):
    models = """
    a = model("a")
    v = model("v", None, materialization=Materialization.VIEW, query_builder="SELECT 1", upstream=[on("a")])
    b = model("b", upstream=[Source("s.v")])
    """
    assert edges(project.define(models, 'dag = factory().stateless(ID, "[a|b]", schedule=None)')) == {("s.a", "s.b")}


def test_a_task_knows_which_tasks_load_what_it_reads_and_whether_it_reads_their_history(project):
    models = """
    a = model("a", "@hourly")
    v = model("v", None, materialization=Materialization.VIEW, query_builder="SELECT 1", upstream=[on("a"), on("far")])
    reader = model("reader", upstream=[on("v", C.EXACT)])
    running = model("running", upstream=[on("a", C.THROUGH), on("running", C.THROUGH)])
    whole = model("whole", None, upstream=[Source("s.a"), on("reader", C.EXISTS)])
    """
    dag = project.define(models, DAILY)
    assert {name: dag.get_task(f"s.{name}").wiring.inputs for name in ("v", "reader", "running", "whole")} == {
        "v": {},
        "reader": {"s.a": False},
        "running": {"s.a": True, "s.running": True},
        "whole": {"s.a": True},
    }
    assert dag.get_task("s.reader.wait_for.dw.s.far").contract.name == "ENCAPSULATE"


def test_task_ids_are_legal_and_unique(project):
    models = """
    other = model("t", target={"catalog": "other", "dsn_env_var": "OTHER"})
    models = [model("t"), other, model("a b"), model("a/b"), model("x{{ y }}")]
    """
    ids = project.define(models, DAILY.replace("factory()", "factory(conn_ids={'OTHER': 'other'})")).task_ids
    assert len(set(ids)) == 5
    assert {"dw.s.t", "other.s.t", "s.x___y___"} < set(ids)


def test_grouping_by_schema_keeps_the_ids(project):
    dag = project.define(CHAIN, 'dag = factory(group_by_schema=True).stateless(ID, schedule="@daily")')
    assert set(dag.task_group.children) == {"s"}
    assert edges(dag) == {("s.a", "s.b"), ("s.b", "s.c")}


def test_a_task_group_sits_between_the_users_own_tasks(project):
    dag = project.define(
        CHAIN,
        """
        with DAG(ID, schedule=None) as dag:
            EmptyOperator(task_id="first") >> factory().task_group("g", "[a|b]") >> EmptyOperator(task_id="last")
        """,
    )
    assert edges(dag) == {("first", "g.s.a"), ("g.s.a", "g.s.b"), ("g.s.b", "last")}


def test_settings_by_tag_win_over_those_for_all(project):
    dag = project.define(
        CHAIN,
        """
        by_tag = {"[b+]": {"pool": "heavy", "retries": 5}, "[c]": {"queue": "big", "retries": 7}}
        dag = factory(operator_args={"retries": 1}, args_by_tag=by_tag).stateless(ID, schedule="@daily")
        """,
    )
    settings = {task.task_id: (task.retries, task.pool, task.queue) for task in dag.tasks}
    assert settings == {
        "s.a": (1, "default_pool", "default"),
        "s.b": (5, "heavy", "default"),
        "s.c": (7, "heavy", "big"),
    }


def test_owner_and_docs_come_from_the_model(project):
    models = (
        't = model(description="What *t* holds.", people=People([Contact("ops", "ops@example.com"), Contact("bi")]))'
    )
    [task] = project.define(models, DAILY).tasks
    assert task.owner == "ops, bi"
    assert all(text in task.doc_md for text in ("What *t* holds.", "ops@example.com", "`@daily` in UTC", "`n` "))


@pytest.mark.parametrize(
    ("schedule", "start"),
    [
        ('"@daily"', datetime(2024, 1, 14)),
        ('"@monthly"', datetime(2024, 1, 1)),
        ("timedelta(hours=6)", datetime(2024, 1, 14, 23)),
    ],
)
def test_the_first_run_holds_the_earliest_window(project, schedule, start):
    models = 't = model(begin=day(14, 5), time={"tz": ZoneInfo("Europe/Stockholm")}); u = model("u", begin=day(40))'
    dag = project.define(models, f"dag = factory().stateless(ID, schedule={schedule})")
    assert (dag.start_date, dag.catchup) == (start.replace(tzinfo=UTC), True)


def test_a_cron_is_read_in_the_zone_of_the_start_date(project):
    text = 'import pendulum; start = pendulum.datetime(2024, 1, 1, tz="Asia/Tokyo")\n'
    dag = project.define(CHAIN, text + 'dag = factory().stateless(ID, schedule="@daily", start_date=start)')
    assert dag.timetable.infer_manual_data_interval(run_after=day(3)).end == day(3, -9)


def test_a_timer_has_identical_workers_and_one_run_at_a_time(project):
    dag = project.define(CHAIN, 'dag = factory().timer(ID, schedule="*/5 * * * *", workers=3)')
    assert edges(dag) == {(f"worker_{number}", last) for number in (1, 2, 3) for last in ("announce", "health")}
    assert (dag.catchup, dag.max_active_runs) == (False, 1)
    assert [asset.name for asset in dag.get_task("announce").outlets] == ["dw.s.a", "dw.s.b", "dw.s.c"]


def test_only_gated_upstreams_outside_the_selection_get_sensors_and_only_with_state(project):
    dag = project.define(CHAIN, 'dag = factory().stateless(ID, "[b]", schedule="@daily")')
    assert edges(dag) == {("s.b.wait_for.dw.s.a", "s.b")}
    assert project.define(CHAIN, 'dag = factory().stateless(ID, "[c]", schedule="@daily")').task_ids == ["s.c"]
    without_state = 'dag = factory(state_conn_id=None).stateless(ID, "[b]", schedule="@daily")'
    assert project.define(CHAIN, without_state).task_ids == ["s.b"]


def test_assets_are_named_by_model_and_a_sandbox_has_its_own(project):
    dag = project.define(CHAIN, 'dag = DAG(ID, schedule=[factory().asset("s.b"), model_asset("dw.s.a", "pr 1")])')
    assert {(it.name, it.uri) for it in dag.timetable.asset_condition.objects} == {
        ("dw.s.b", "bollhav://models/dw.s.b"),
        ("dw.s.a@pr 1", "bollhav://models/dw.s.a@pr%201"),
    }


@pytest.mark.parametrize(
    ("models", "dag", "message"),
    [
        (CHAIN, "factory(state_conn_id=None).timer(ID, schedule=None)", r"state_conn_id.*stateless\(\)"),
        (CHAIN, "factory().timer(ID, schedule=None, workers=0)", "at least 1"),
        (CHAIN, 'factory().timer(ID, "r:[a]", schedule=None)', "reload on every run"),
        (CHAIN, 'factory().stateless(ID, "[nothing]", schedule=None)', "matches no model"),
        (CHAIN, 'factory(args_by_tag={"[haevy]": {}})', "matches no model"),
        ('t = model("orders")', 'factory().asset("s.order")', "did you mean 'dw.s.orders'"),
        (CHAIN, 'factory(conn_ids={"STATE_DSN": "x"})', "use target_conn_id and state_conn_id"),
        ("t = model(begin=None)", DAILY, "give it a start_date"),
        ('t = model(query_builder="SELECT", upstream=[Source("x", SourceModel(dsn_env_var="CRM"))])', DAILY, "for CRM"),
        ('t = model(target={"dsn_env_var": "ARCHIVE"})', DAILY, "conn_ids={'ARCHIVE'"),
        (
            "t = model(curfew=Curfew.weekend())",
            "factory(make_task=lambda m, env, args: EmptyOperator(**args)).stateless(ID, schedule=None)",
            "curfew",
        ),
        (CHAIN, 'BollhavStateSensor(task_id="s", model="a", state_conn_id="x", contract="soon")', "use one of EXISTS"),
    ],
)
def test_mistakes_are_refused_while_parsing(project, models, dag, message):
    with pytest.raises(DefinitionError, match=message):
        project.define(models, dag)


def test_a_broken_model_file_is_an_import_error_with_its_file_and_line(project):
    from airflow.dag_processing.dagbag import DagBag

    project.write(CHAIN, DAILY)
    (project.folder / "broken.py").write_text("import os\n\nos.no_such_thing\n")
    bag = DagBag(str(project.file))
    assert not bag.dags
    assert "broken.py, line 3: AttributeError" in "".join(bag.import_errors.values())


PARSE = """
import json, socket, sys
import time_machine
from airflow.dag_processing.dagbag import DagBag
from airflow.serialization.serialized_objects import DagSerialization

socket.socket.connect = None
before = set(sys.modules)
with time_machine.travel(int(sys.argv[2])):
    bag = DagBag(sys.argv[1])
    dags = {name: DagSerialization.to_dict(dag) for name, dag in sorted(bag.dags.items())}
imported = sorted({name.partition(".")[0] for name in set(sys.modules) - before})
print(json.dumps({"dags": dags, "errors": bag.import_errors, "imported": imported}, sort_keys=True))
"""


def test_parsing_is_cheap_and_gives_one_version_whatever_the_clock_and_the_hash_seed(tmp_path):
    watched = "model_asset('raw.orders')" if IS_AIRFLOW_3_2 else "applied_asset('raw.orders', 'state')"
    (tmp_path / "models").symlink_to(airflow_home.EXAMPLES / "models")
    (tmp_path / "shop.py").symlink_to(airflow_home.EXAMPLES / "shop.py")
    (tmp_path / "all_dags.py").write_text(
        "".join(file.read_text() for file in sorted(airflow_home.EXAMPLES.glob("*_dag*.py")))
        + "from airflow_provider_bollhav import applied_asset\n"
        + "from bollhav.model import StateMode\n"
        + "more = {'state_mode': StateMode.BULLDOZER, 'since': datetime(2026, 3, 3, tzinfo=UTC)}\n"
        + "other = BollhavDagFactory(warehouse.folder, 'target', 'state', operator_args=more)\n"
        + "marts = other.stateless('m', '[marts]', schedule='@daily')\n"
        + f"watching = DAG('watching', schedule=[{watched}])\n"
    )
    parses = [
        subprocess.Popen(
            [sys.executable, "-c", PARSE, str(tmp_path / "all_dags.py"), str(1_800_000_000 + seed * 10**7)],
            env={**os.environ, "PYTHONHASHSEED": str(seed)},
            stdout=subprocess.PIPE,
        )
        for seed in (1, 2)
    ]
    first, second = (json.loads(parse.communicate()[0].splitlines()[-1]) for parse in parses)
    assert not first["errors"]
    assert {"shop_stateless", "shop_timer", "m", "watching"} < set(first["dags"])
    assert first["dags"] == second["dags"]
    assert not {"pandas", "pyarrow", "polars", "psycopg", "psycopg2", "pymssql"} & set(first["imported"])


def test_the_model_files_are_imported_once_for_any_number_of_dags(project):
    models = '(HERE / "imports").open("a", buffering=1).write("x\\n"); t = model()'
    project.define(models, f'other = factory().timer("other", schedule=None)\n{DAILY}')
    assert (project.folder / "imports").read_text() == "x\n"


def test_more_models_than_airflow_can_map_over_are_plain_tasks(project):
    assert len(project.define('models = [model(f"t{n}") for n in range(1100)]', DAILY).tasks) == 1100


@pytest.mark.parametrize(
    "text", ["applied_asset('s.t', 'dw')", "factory(operator_args={'partition_keys': True}).timer(ID, schedule=None)"]
)
def test_a_feature_that_needs_airflow_3_3_says_so(project, monkeypatch, text):
    monkeypatch.setattr("airflow_provider_bollhav.compat.IS_AT_LEAST_3_3", False)
    with pytest.raises(DefinitionError, match=r"needs Airflow 3\.3"):
        project.define("t = model()", text)


def test_the_tasks_that_wait_or_announce_run_where_the_models_do(project):
    text = """
    place = {"queue": "models", "executor_config": {"size": "big"}}
    made = factory(operator_args=place, make_task=lambda model, env, args: EmptyOperator(**args))
    dag = [made.stateless(ID, "[b|c]", schedule="@daily"), made.timer("timer", schedule=None)]
    """
    tasks = [task for dag in project.define(CHAIN, text) for task in dag.tasks]
    assert {"announce", "health", "s.b.wait_for.dw.s.a", "s.c.wait_for.earlier_runs"} < {task.task_id for task in tasks}
    assert all((task.queue, task.executor_config) == ("models", {"size": "big"}) for task in tasks)


@pytest.mark.parametrize(
    "text",
    [
        "from airflow.sdk import DAG\nwith DAG('stray'): pass",
        "import os, airflow_provider_bollhav as it\nit.BollhavDagFactory(os.path.dirname(__file__), 'dw')",
    ],
)
def test_a_dag_file_among_the_models_is_refused_in_one_line(project, text):
    project.write(CHAIN, "dag = factory().timer(ID, schedule=None)")
    (project.folder / "stray.py").write_text(text)
    with pytest.raises(DefinitionError, match=r"^\S+stray.py defines a DAG or runs models, .* move it out$"):
        project.parse()


def test_after_a_change_to_a_coarser_schedule_the_next_run_has_a_date_of_its_own(project):
    import pendulum
    from airflow.timetables.base import DataInterval, TimeRestriction

    timetable = project.define(CHAIN, DAILY).timetable
    last = DataInterval(pendulum.instance(day(0, 6)), pendulum.instance(day(0, 12)))
    info = timetable.next_dagrun_info(last_automated_data_interval=last, restriction=TimeRestriction(None, None, True))
    assert tuple(info.data_interval) == (day(1), day(2))
