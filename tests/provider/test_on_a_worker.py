"""What a DAG file builds when a worker parses it to run one task."""

import pytest

MODELS = """
a = model("a", "@hourly")
b = model("b", upstream=[on("a"), on("far")])
c = model("c", upstream=[on("b")])
d = model("d", upstream=[on("c")])
first = model("first", begin=day(-9))
"""
STATELESS = 'dag = factory({}).stateless(ID, schedule="@daily")'
SENSOR = "s.b.wait_for.dw.s.far"


@pytest.fixture
def parse_for(project, monkeypatch):
    def parse_for(task_id, dag_id=project.name, in_a_subprocess=False):
        with monkeypatch.context() as patch:
            patch.setenv("_AIRFLOW_PARSING_CONTEXT_DAG_ID", dag_id)
            patch.setenv("_AIRFLOW_PARSING_CONTEXT_TASK_ID", task_id)
            patch.setattr("airflow.sdk.execution_time.task_runner.SUPERVISOR_COMMS", None, raising=False)
            if in_a_subprocess:
                patch.delattr("airflow.sdk.execution_time.task_runner.SUPERVISOR_COMMS")
            return project.parse()

    return parse_for


def facts(task):
    return (
        task.upstream_task_ids,
        task.downstream_task_ids,
        getattr(task, "wiring", None),
        task.start_date,
        task.outlets,
    )


@pytest.mark.parametrize("arguments", ["", "group_by_schema=True"])
def test_only_the_task_and_its_neighbours_are_built_and_it_is_as_in_the_whole_dag(project, parse_for, arguments):
    whole = project.define(MODELS, STATELESS.format(arguments))
    for task in whole.tasks:
        assert facts(parse_for(task.task_id).get_task(task.task_id)) == facts(task)
    assert set(parse_for("s.b").task_ids) == {"s.a", "s.b", SENSOR, "s.c"}
    assert parse_for("s.b", "another_dag").task_ids == []
    assert parse_for("s.b", in_a_subprocess=True).task_ids == whole.task_ids


@pytest.mark.parametrize("arguments", ["", "group_by_schema=True"])
def test_a_file_that_asks_for_another_task_gets_the_whole_dag(project, parse_for, arguments):
    more = """
from airflow.sdk import TaskGroup

with dag, TaskGroup("mine"):
    dag.get_task("s.d") >> EmptyOperator(task_id="publish")
"""
    whole = project.define(MODELS, STATELESS.format(arguments) + more)
    for running in ("s.a", "mine.publish"):
        assert {it.task_id: facts(it) for it in parse_for(running).tasks} == {
            it.task_id: facts(it) for it in whole.tasks
        }


def test_the_whole_dag_can_be_asked_for(project, parse_for):
    whole = project.define(MODELS, 'dag = factory().stateless(ID, schedule="@daily", whole_on_workers=True)')
    assert parse_for("s.a").task_ids == whole.task_ids
