"""The stateless form under `dag.test()`."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from airflow_provider_bollhav.dags.schedules import interval_of
from bollhav.errors import DefinitionError
from tests.kit import Warehouse, day, model
from tests.provider.project import needs_airflow_3_3

DAILY = 'dag = factory().stateless(ID, schedule="@daily")'
RETRYING = 'dag = factory(operator_args=RETRY).stateless(ID, schedule="@daily")'


def hours(first, stop):
    return [day(0, hour) for hour in range(first, stop)]


def window(since, until):
    return {"since": since.isoformat(), "until": until.isoformat()}


def test_runs_tile_models_of_any_grain_and_zone_and_touch_no_state(project, run, dw):
    models = """
    hourly = model("hourly", "@hourly")
    local = model("local", begin=day(1), time={"tz": ZoneInfo("America/New_York")}, **sum_of("hourly"))
    """
    project.define(models, DAILY)
    for number in (1, 2, 3):
        run(day(number))
    assert dw.loaded("hourly") == hours(0, 72)
    assert dw.sql("SELECT at, n FROM s.local ORDER BY at") == [(day(0, 5), 24), (day(1, 5), 24)]
    assert not dw.sql("SELECT FROM pg_tables WHERE tablename = 'library'")


def test_a_task_with_nothing_due_emits_no_event_and_holds_nobody_back(project, run, dw):
    project.define('a = model("a", "@monthly"); b = model("b", None, upstream=[on("a")])', DAILY)
    outcome = run(day(2))
    assert outcome.states == {"s.a": "success", "s.b": "success"}
    assert outcome.announced == {"dw.s.b": {"windows": [], "units": 1, "rows": 1}}


def test_a_curfew_does_not_hold_a_task_with_nothing_due_and_one_that_never_lifts_fails(project, run):
    project.define('t = model("t", "@monthly", curfew=Curfew(days=set(range(7))))', RETRYING)
    run(day(2))
    assert run(day(31), ends="failed").tasks["s.t"].try_number == 1


def test_a_models_name_is_never_a_template(project, run, dw):
    project.define('t = model("{{ 1 + 1 }}")', DAILY)
    run(day(1))
    assert dw.loaded("{{ 1 + 1 }}") == [day(0)]


def test_an_interval_that_is_run_again_appends_and_announces_nothing(project, run, dw):
    project.define('t = model("t", "@hourly")', DAILY)
    assert run(day(1)).announced == {"dw.s.t": {"windows": [window(day(0), day(1))], "units": 24, "rows": 24}}
    assert run(day(1, 1)).announced == {}
    assert dw.loaded() == hours(0, 24)


def test_a_retry_lands_what_is_left_and_announces_both_tries(project, run, dw):
    project.define('t = model("t", "@hourly", read=failing_once_on(day(0, 7)))', RETRYING)
    outcome = run(day(1))
    assert (outcome.tasks["s.t"].try_number, dw.loaded()) == (2, hours(0, 24))
    assert outcome.events == [("dw.s.t", {"windows": [window(day(0), day(1))], "units": 24, "rows": 24}, None)]


def test_a_redo_from_the_form_happens_once_however_often_it_is_tried(project, run, dw):
    project.define(
        "t = model(read=lambda r, i: (failing_once_on(day(1)) if r.is_backfill else one_row)(r, i))", RETRYING
    )
    run(day(1))
    assert run(since="2024-01-01", until="2024-01-03", state_mode="bulldozer").tasks["s.t"].try_number == 2
    assert dw.loaded() == [day(0), day(1)]


def test_a_run_with_no_interval_loads_the_latest_complete_window(project, run, dw):
    project.define('t = model("t", "@yearly")', "dag = factory().stateless(ID, schedule=[Asset('elsewhere')])")
    run()
    assert dw.loaded() == [datetime(datetime.now(UTC).year - 1, 1, 1, tzinfo=UTC)]


@pytest.mark.parametrize("schedule", ['"@daily"', "timedelta(days=1)"])
def test_a_task_group_gets_a_real_interval_from_airflows_zero_width_default(project, run, dw, schedule):
    text = f"with DAG(ID, schedule={schedule}, start_date=day(0)) as dag: factory().task_group('g')"
    project.define('t = model("t", "@hourly")', text)
    run(day(2))
    assert dw.loaded() == hours(24, 48)


def test_a_task_group_follows_the_dags_params_only_when_asked(project, run, dw):
    text = """
    with DAG(ID, schedule="@daily", start_date=day(0)) as dag:
        factory().task_group("asked", "[a]", trigger_form=True), factory().task_group("plain", "[b]")
    """
    project.define('a = model("a"); b = model("b")', text)
    run(day(9), since="2024-01-02", until="2024-01-03")
    assert (dw.loaded("a"), dw.loaded("b")) == ([day(1)], [day(8)])


def test_a_timetable_with_neither_intervals_nor_periods_is_refused_since_it_would_lose_windows():
    from airflow.sdk import EventsTimetable

    scheduled = SimpleNamespace(run_type="scheduled", data_interval_start=day(1), data_interval_end=day(1))
    with pytest.raises(DefinitionError, match="EventsTimetable gives its runs no data interval"):
        interval_of(EventsTimetable([day(1), day(5)]), scheduled)


def test_the_form_narrows_the_models_and_sets_the_bounds(project, run, dw):
    project.define('a = model("a"); b = model("b", upstream=[Source("s.a")])', DAILY)
    run(day(8), tags="[a]", since="2024-01-01", until="2024-01-05")
    outcome = run(day(9), tags="[b]", since="2024-01-02", until="2024-01-04")
    assert (dw.loaded("b"), set(outcome.announced)) == ([day(1), day(2)], {"dw.s.b"})
    assert dw.loaded("a") == [day(n) for n in range(4)]


def test_the_form_can_reload_a_whole_contract(project, run, dw):
    project.define("t = model(end=day(3), target=REPLACING)", DAILY)
    run(day(1), tags="r:[t]")
    assert dw.loaded() == [day(0), day(1), day(2)]


def test_a_dry_run_and_a_sandbox_leave_production_and_its_consumers_alone(project, run, dw):
    project.define("t = model()", DAILY)
    assert (run(day(1), dry_run=True).events, dw.schemas()) == ([], set())
    assert run(day(2), schema_suffix="pr7").events == []
    assert dw.loaded(schema="s_pr7") == [day(1)]
    assert all(schema.endswith("_pr7") for schema in dw.schemas())


def test_a_timestamp_appendix_is_one_for_the_whole_run(project, run, dw):
    models = 'models = [model(name, target={"schema_suffix_appendix": "%H%M%S%f"}) for name in "ab"]'
    project.define(models, DAILY)
    run(day(1), schema_suffix="x")
    [(schema, tables)] = dw.sql("SELECT schemaname, count(*) FROM pg_tables WHERE tablename IN ('a', 'b') GROUP BY 1")
    assert (len(schema), tables) == (len("s_x_") + 12, 2)


@pytest.mark.parametrize(
    ("conf", "line"),
    [
        ({"since": "03/04/2026"}, "the bound '03/04/2026' is ambiguous; write it like"),
        ({"schema_suffix": "a;b"}, "the schema suffix 'a;b' may hold only"),
        ({"tags": "[ordres]"}, "'[ordres]' matches no model; no model has the tag 'ordres' (did you mean"),
        ({"tags": "[other]"}, "'[other]' matches none of this DAG's models"),
    ],
)
def test_a_slip_in_the_form_gets_one_plain_line_and_changes_nothing(project, run, dw, task_log, conf, line):
    models = 'orders = model("orders"); other = model("other")'
    project.define(models, 'dag = factory().stateless(ID, "[orders]", schedule="@daily")')
    run(day(1), ends="failed", **conf)
    assert task_log[0].startswith(line)
    assert not dw.schemas()


def test_where_airflow_ignores_the_conf_so_do_we_unless_it_asks_to_spare_production(project, run, dw, monkeypatch):
    monkeypatch.setenv("AIRFLOW__CORE__DAG_RUN_CONF_OVERRIDES_PARAMS", "False")
    project.define("t = model()", DAILY)
    run(day(1), since="2024-01-05", until="2024-01-06")
    run(day(2), dry_run=True, ends="failed")
    assert dw.loaded() == [day(0)]


def test_a_dry_run_counts_only_what_a_real_one_would_load_and_applies_nothing(project, run):
    project.define('t = model("t", "@hourly")', DAILY)
    before = run(day(1), dry_run=True).report("s.t")
    run(day(1))
    after = run(day(1, 1), dry_run=True).report("s.t")
    assert [(it["applied"], it["would_apply"]) for it in (before, after)] == [(0, 24), (0, 0)]


def test_a_dry_run_counts_on_what_the_tasks_before_would_load(project, run, dw):
    project.define('a = model("a", "@hourly"); b = model("b", **sum_of("a", C.THROUGH))', DAILY)
    outcome = run(day(2), dry_run=True)
    assert ([outcome.report(it)["would_apply"] for it in ("s.a", "s.b")], dw.schemas()) == ([48, 1], set())


def test_a_dag_may_render_its_templates_natively(project, run, dw):
    text = IN_A_CONTAINER.replace('"@daily"', '"@daily", render_template_as_native_obj=True')
    project.define('a = model("a"); b = model("b", **sum_of("a"))', text)
    run(day(1), schema_suffix="7")
    assert dw.sql("SELECT at, n FROM s_7.b") == [(day(0), 1)]


@pytest.mark.parametrize(
    ("models", "conf"),
    [("t = model(read=None)", {}), ("t = model()", {"tags": "{{ 1 }} ["}), ("t = model()", {"dryrun": True})],
)
def test_definition_errors_fail_without_retries(project, run, dw, models, conf):
    project.define(models, RETRYING)
    assert run(day(1), ends="failed", **conf).tasks["s.t"].try_number == 1
    assert not dw.sql("SELECT FROM pg_stat_user_tables WHERE n_tup_ins > 0")


def test_a_failed_model_holds_its_dependants_and_reports_why(project, run, dw):
    project.define('a = model("a", read=failing_on(day(0))); b = model("b", upstream=[on("a")])', DAILY)
    outcome = run(day(1), ends="failed")
    assert (outcome.states, outcome.events, dw.loaded("a")) == ({"s.a": "failed", "s.b": "upstream_failed"}, [], [])
    assert "the source is down" in outcome.report("s.a")["models"][0]["errors"][0]


def test_a_window_that_is_not_ready_fails_the_task_with_that_reason_and_is_retried(project, run, dw, capfd):
    models = """
    def read(run, interval):
        if first_time("asked"):
            raise NotReady("the file has not come")
        return one_row(run, interval)

    t = model(read=read)
    """
    project.define(models, RETRYING)
    assert (run(day(1)).tasks["s.t"].try_number, dw.loaded()) == (2, [day(0)])
    assert "not ready: the file has not come" in "".join(capfd.readouterr())


def test_a_body_that_reads_its_own_truncated_table_on_another_connection_times_out(project, run, dw):
    models = """
    def read(run, interval):
        yield one_row(run, interval)
        source = run.source_conn("AGAIN")
        (HERE / "limit").write_text(source.execute("SHOW lock_timeout").fetchone()[0])
        source.execute("SET lock_timeout = 50")  # the test cannot wait as long
        source.execute("SELECT FROM s.t")

    t = model("t", None, read=read, target={"truncate_table": True})
    """
    dw.load(model("t", None, target={"truncate_table": True}), state_disabled=True)
    project.define(models, 'dag = factory(conn_ids={"AGAIN": "dw"}).stateless(ID, schedule=None)')
    assert "lock timeout" in run(ends="failed").report("s.t")["models"][0]["errors"][0]
    assert ((project.folder / "limit").read_text(), dw.loaded()) == ("10min", [day(0)])


def test_windows_that_a_time_budget_leaves_fail_the_task_since_nothing_else_remembers_them(project, run, dw):
    project.define("t = model()", 'dag = factory(operator_args={"time_budget": 0.0}).stateless(ID, schedule="@daily")')
    assert "time budget" in run(day(1), ends="failed").report("s.t")["models"][0]["held"]


def test_a_timeout_cancels_the_statement_on_the_server(project, run, dw):
    models = 't = model(query_builder="SELECT {{ since }} AS at, 1 AS n FROM pg_sleep(600)")'
    timeout = '{"execution_timeout": timedelta(seconds=1.5)}'
    project.define(models, f'dag = factory(operator_args={timeout}).stateless(ID, schedule="@daily")')
    run(day(1), ends="failed")
    assert not dw.sql("SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'")


@needs_airflow_3_3
def test_partition_keys_are_opt_in_with_one_for_each_window(project, run):
    text = 'dag = factory(operator_args={"partition_keys": True}).stateless(ID, schedule="@daily")'
    project.define('t = model("t", "0 */12 * * *")', text)
    assert sorted(key for *_, key in run(day(1)).events) == ["2024-01-01T00:00:00", "2024-01-01T12:00:00"]


def test_models_use_the_connections_that_their_variables_name(project, run, dw, postgres, monkeypatch):
    archive = Warehouse(postgres.create_database())
    monkeypatch.setenv("AIRFLOW_CONN_ARCHIVE", f"{archive.dsn}?cursor=dictcursor")
    models = """
    def read(run, interval):
        return [{"at": interval.since, "n": run.source_conn("COLD").execute("SELECT count(*) FROM s.a").fetchone()[0]}]

    a = model("a", "@hourly", target={"dsn_env_var": "COLD"})
    b = model("b", read=read, upstream=[on("a")])
    """
    project.define(models, 'dag = factory(conn_ids={"COLD": "archive"}).stateless(ID, schedule="@daily")')
    run(day(1))
    assert (archive.loaded("a"), dw.sql("SELECT n FROM s.b")) == (hours(0, 24), [(24,)])


def test_the_users_own_lifecycle_functions_run_models_with_no_read(project, run, dw):
    models = """
    from bollhav.postgres import write

    @execute_lifecycle
    def execute(run, interval, data_conn, state_conn=None):
        write(data_conn, run, [{"at": interval.since, "n": 5}])

    @model_lifecycle
    def run_model(run, data_conn, state_conn=None):
        for interval in run.intervals:
            execute(run, interval, data_conn, state_conn)

    t = model(read=None)
    """
    project.define(
        models, 'dag = factory(run_model=f"{FOLDER.name}.models:run_model").stateless(ID, schedule="@daily")'
    )
    run(day(1))
    assert dw.sql("SELECT at, n FROM s.t") == [(day(0), 5)]


def test_the_operator_stands_alone_with_templated_options(project, run, dw):
    text = """
    with DAG(ID, schedule=None) as dag:
        BollhavOperator(
            task_id="load", folder=FOLDER, tags="[all]", target_conn_id="dw", since="{{ ds }}",
            until="{{ macros.ds_add(ds, 2) }}", schema_suffix="{{ dag_run.conf.get('sandbox', '') }}",
            outlets=[model_asset("dw.s.a"), model_asset("dw.s.late"), Asset("mine")],
        )
    """
    project.define('a = model("a"); late = model("late", begin=day(50))', text)
    outcome = run(day(4))
    assert (dw.loaded("a"), set(outcome.announced)) == ([day(4), day(5)], {"dw.s.a", "mine"})
    assert [it["model"] for it in outcome.report("load")["models"] if it["applied"]] == ["dw.s.a"]


def test_a_task_of_the_users_making_runs_the_command_with_the_ready_made_environment(project, run, dw, monkeypatch):
    monkeypatch.setenv("SCHEMA_SUFFIX", "from_the_worker")
    text = """
    import sys

    def make_task(model, env, args):
        command = f"cd {Path.cwd()} && {sys.executable} -m bollhav run --folder {FOLDER} --json | tr -d '\\\\n'"
        command = f"set -o pipefail; {command}"
        return BashOperator(bash_command=command, env=env, append_env=True, **args) if "b" in model.tags else None

    dag = factory(make_task=make_task, operator_args=RETRY).stateless(ID, schedule="@daily")
    """
    dag = project.define('a = model("a", "@hourly"); b = model("b", **sum_of("a"))', text)
    assert dag.get_task("s.b").retries == 1
    planned = run(day(2), dry_run=True).report("s.b")
    assert ([it["applied"] for it in planned["models"]], dw.schemas()) == ([24, 1], set())
    assert set(run(day(2)).states) == {"s.a", "s.b.wait_for.earlier_runs", "s.b"}
    assert dw.sql("SELECT at, n FROM s.b") == [(day(1), 24)]
    run(day(3), tags="[a]")
    assert dw.loaded("b") == [day(1)]


def test_a_sensor_on_an_outside_upstream_waits_for_the_models_own_window(project, run, dw):
    text = 'dag = factory(sensor_args={"deferrable": False, "timeout": 0}).stateless(ID, schedule="@hourly")'
    project.define('t = model(upstream=[on("theirs")])', text)
    theirs = model("theirs", "@hourly")
    dw.load(theirs, since=day(0, 23), until=day(1))
    assert run(day(0, 5)).state == "success"  # nothing is due, so nothing is awaited
    assert run(day(1), ends="failed").states["s.t"] == "upstream_failed"
    dw.load(theirs)
    run(day(1) + timedelta(seconds=1))
    assert dw.loaded() == [day(0)]


IN_A_CONTAINER = """
import sys

def make_task(model, env, args):
    command = f"cd {Path.cwd()} && {sys.executable} -m bollhav run --folder {FOLDER}"
    return BashOperator(bash_command=command, env=env, append_env=True, **args) if "a" in model.tags else None

dag = factory(make_task=make_task).stateless(ID, schedule="@daily")
"""


@pytest.mark.parametrize("dag", [DAILY, IN_A_CONTAINER], ids=["usual", "made"])
def test_a_manual_run_into_an_empty_sandbox_gives_a_daily_reader_a_whole_day_of_its_input(project, run, dw, dag):
    project.define('a = model("a", "@hourly"); b = model("b", **sum_of("a"))', dag)
    run(schema_suffix="x")
    [(at, hours_read)] = dw.sql("SELECT at, n FROM s_x.b")
    assert (hours_read, dw.loaded("a", "s_x")[0], dw.schemas()) == (24, at, {"s_x"})


def test_a_dated_manual_run_loads_what_its_readers_need_and_nothing_later(project, run, dw):
    models = """
    a = model("a", "@hourly")
    b = model("b", **sum_of("a"))
    c = model("c", None, query_builder="SELECT max(at) AS at, sum(n)::int AS n FROM s.b", upstream=[Source("s.b")])
    """
    project.define(models, 'dag = factory().stateless(ID, schedule="@hourly")')
    run(day(2), tags="[a|b]")
    assert (dw.loaded("a"), dw.sql("SELECT at, n FROM s.b")) == (hours(24, 48), [(day(1), 24)])
    run(day(3))
    assert (dw.loaded("a"), dw.sql("SELECT at, n FROM s.c")) == (hours(0, 72), [(day(2), 72)])


def test_a_scheduled_run_loads_the_periods_that_got_no_run(project, run_as_scheduled, dw):
    project.define('a = model("a"); b = model("b", **sum_of("a", C.THROUGH)); c = model("c", "@hourly")', DAILY)
    run_as_scheduled(day(3))
    assert dw.sql("SELECT at, n FROM s.b ORDER BY at") == [(day(number), number + 1) for number in range(3)]
    assert dw.loaded("c") == hours(0, 72)


def test_a_red_task_answers_for_its_own_period_and_later_runs_go_on(project, run_as_scheduled, dw):
    models = 'a = model("a", read=failing_on(day(0))); b = model("b", **sum_of("a", C.THROUGH))'
    patience = '{"earlier_runs_patience": timedelta(0)}'
    project.define(models, f'dag = factory(operator_args={patience}).stateless(ID, schedule="@daily")')
    run_as_scheduled(day(1), ends="failed")
    assert run_as_scheduled(day(3), ends="failed").states == {"s.a": "success", "s.b": "failed"}
    assert dw.loaded("a") == [day(1), day(2)]

    # Once the ledger has the window, the red task holds nobody back.
    dw.load(model("a"), until=day(1), state_disabled=True)
    run_as_scheduled(day(4))
    assert dw.sql("SELECT at, n FROM s.b") == [(day(3), 4)]
