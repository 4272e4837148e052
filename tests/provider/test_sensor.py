"""The state sensor under `dag.test()`."""

import threading
from datetime import timedelta

import pytest

from airflow_provider_bollhav.runtime.wait import Wait, judge
from bollhav.api import Read
from bollhav.intervals import ALL_TIME, TZInterval
from bollhav.model import Materialization, UpstreamContract
from tests.kit import day, days, failing_on, model, on


def define(project, **sensors):
    """A daily DAG of sensors on `s.t` that give up after one look, unless they are told otherwise."""
    text = f"""
    with DAG(ID, schedule="@daily", start_date=day(0)) as dag:
        for name, arguments in {sensors!r}.items():
            BollhavStateSensor(**{{"task_id": name, "model": "s.t", "state_conn_id": "dw", "timeout": 0, **arguments}})
    """
    project.define("", text.replace("datetime.", ""))


def met(outcome):
    return {name for name, state in outcome.states.items() if state == "success"}


def test_each_contract_and_freshness_is_judged_on_the_runs_interval(project, run, dw):
    dw.run(model("t", "@hourly", read=failing_on(day(0, 3))))
    define(
        project,
        **{contract.value: {"contract": contract.name} for contract in UpstreamContract},
        fresh={"freshness": timedelta(hours=1)},
        stale={"freshness": timedelta(microseconds=1)},
        templated={"contract": "exact", "since": "{{ ds }}", "until": "{{ ds }}T01:00"},
        sandbox={"schema_suffix": "{{ 'pr' ~ 1 }}"},
    )
    assert met(run(day(2), ends="failed")) == {"exists", "encapsulate", "fresh", "templated"}


def test_it_watches_a_sandbox(project, run, dw):
    dw.load(model(), schema_suffix="pr1")
    define(project, sandbox={"schema_suffix": "pr1"}, production={})
    assert met(run(day(1), ends="failed")) == {"sandbox"}


def test_with_no_interval_it_waits_for_the_whole_model_and_refuses_half_a_window(project, run, dw):
    dw.load(model())
    define(project, whole={}, through={"contract": "through", "until": "2024-01-03"}, half={"since": "2024-01-01"})
    assert met(run(ends="failed")) == {"whole", "through"}


@pytest.mark.parametrize("how", [{"mode": "poke"}, {"mode": "reschedule"}, {"deferrable": True}])
def test_it_waits_for_a_model_that_has_never_run(project, run, dw, how):
    def load_once_the_sensor_has_looked():
        dw.sql("SELECT 1")
        while dw.sql("SELECT sessions FROM pg_stat_database WHERE datname = %s", name, dsn=other) < [(3,)]:
            dw.sql("SELECT pg_sleep(0.1)", dsn=other)
        dw.load(model())

    server, name = dw.dsn.rsplit("/", 1)
    other = f"{server}/postgres"
    define(project, wait={"timeout": 60, "poke_interval": 0.2, **how})
    (loader := threading.Thread(target=load_once_the_sensor_has_looked)).start()
    run(day(1))
    loader.join()
    assert dw.state() == ["applied"] * 3


def test_it_can_fail_early_when_the_awaited_window_is_in_error(project, run, dw):
    dw.run(model(read=failing_on(day(1))))
    early = {"fail_on_error": True, "timeout": 600, "retries": 2}
    define(
        project,
        poking=early,
        deferred={**early, "deferrable": True},
        soft={**early, "soft_fail": True},
        other_day={**early, "since": "2024-01-01", "until": "2024-01-02"},
    )
    outcome = run(day(2), ends="failed")
    assert outcome.states == {"poking": "failed", "deferred": "failed", "soft": "skipped", "other_day": "success"}
    assert outcome.tasks["poking"].try_number == 1


def test_soft_fail_skips_on_a_timeout_but_not_on_a_crashed_trigger():
    from airflow.sdk.exceptions import AirflowSkipException, TaskDeferralError

    from airflow_provider_bollhav import BollhavStateSensor

    sensor = BollhavStateSensor(task_id="s", model="t", state_conn_id="dw", deferrable=True, soft_fail=True)
    with pytest.raises(AirflowSkipException):
        sensor.resume_execution("__fail__", {"error": "Trigger timeout"}, {})
    with pytest.raises(TaskDeferralError):
        sensor.resume_execution("__fail__", {"error": "Trigger failure"}, {})


def test_the_verdict_says_what_is_missing_and_what_has_failed(dw, conn):
    def verdict(name, contract, unit):
        return str(judge(conn, [Wait(Read(name, UpstreamContract[contract]), [unit])])[0])

    view = model(
        "v",
        None,
        materialization=Materialization.VIEW,
        query_builder="SELECT 1",
        upstream=[on("orders", UpstreamContract.EXISTS)],
    )
    dw.run(model("orders", read=failing_on(day(1))), view)
    first, second, third, fourth = days(0, 4)
    assert "not registered) (did you mean 's.orders'?)" in verdict("s.ordres", "EXISTS", first)
    assert verdict("orders", "ENCAPSULATE", TZInterval(day(2), day(4))).endswith(f"; dw.s.orders lacks {fourth}")
    for contract, unit in (("THROUGH", third), ("WHOLE", first), ("ENCAPSULATE", ALL_TIME)):
        assert verdict("orders", contract, unit).endswith(f"lacks {second}; dw.s.orders has failed for {second}")
    assert verdict("v", "ENCAPSULATE", second).endswith(f"dw.s.orders has failed for {second}")


def test_the_state_hook_reads_the_library(dw):
    from airflow_provider_bollhav import BollhavStateHook

    dw.load(model())
    with BollhavStateHook("dw").store() as store:
        assert store.names() == ["dw.s.t"]


def test_poke_answers_by_itself_and_outlasts_a_connection_that_goes_missing(airflow_database, dw, monkeypatch):
    from airflow_provider_bollhav import BollhavStateSensor

    sensor = BollhavStateSensor(task_id="s", model="s.t", state_conn_id="dw", since=day(0), until=day(1))
    assert sensor.poke({}) is False
    dw.load(model())
    assert sensor.poke({}) is True
    monkeypatch.delenv("AIRFLOW_CONN_DW")
    assert sensor.poke({}) is False
