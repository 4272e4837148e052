"""The timer form under `dag.test()`."""

from tests.kit import day, model
from tests.provider.project import IS_AIRFLOW_3_2

TIMER = "dag = factory().timer(ID, schedule=None)"
ONE_FAILS_ONCE = """
a = model("a", end=day(3), read=failing_once_on(day(1)))
b = model("b", end=day(3), upstream=[on("a")])
c = model("c", end=day(2))
"""
COUNTING = """
def read(run, interval):
    if (HERE / "armed").exists() and interval.start == day(2) and first_time(run.model.name):
        raise RuntimeError("once")
    return [{"at": interval.since, "n": run.conn.execute("SELECT nextval('loads')").fetchone()[0]}]

a = model("a", end=day(4), target=REPLACING, read=read)
b = model("b", end=day(4), target=REPLACING, **sum_of("a"))
log = model("log", end=day(4), upstream=[on("a")])
"""


def units(outcome):
    return {name: extra["units"] for name, extra in outcome.announced.items()}


def test_a_tick_with_a_failure_fails_but_announces_what_loaded_and_the_next_one_mends_it(project, run, dw):
    project.define(ONE_FAILS_ONCE, TIMER)
    first = run(ends="failed")
    assert first.states == {"worker_1": "failed", "announce": "success", "health": "failed"}
    assert units(first) == {"dw.s.a": 2, "dw.s.b": 2, "dw.s.c": 2}
    assert (dw.state("a"), dw.state("b")) == (["applied", "error", "applied"], ["applied", "blocked", "applied"])
    assert dw.sql("SELECT full_name, since FROM z_bollhav.errors") == [("dw.s.a", day(1))]

    mended = {"windows": [{"since": day(1).isoformat(), "until": day(2).isoformat()}], "units": 1, "rows": 1}
    assert run().announced == {"dw.s.a": mended, "dw.s.b": mended}
    idle = run()
    assert (idle.events, idle.report("worker_1")["models"]) == ([], [])
    assert dw.loaded("a") == dw.loaded("b") == [day(0), day(1), day(2)]


def test_what_a_retried_worker_loaded_in_each_try_is_announced_once(project, run):
    project.define(ONE_FAILS_ONCE, "dag = factory(operator_args=RETRY).timer(ID, schedule=None)")
    outcome = run()
    assert (units(outcome), len(outcome.events)) == ({"dw.s.a": 3, "dw.s.b": 3, "dw.s.c": 2}, 3)


def test_a_timeout_leaves_the_window_owed_and_announces_the_earlier_ones(project, run, dw):
    models = """
    def read(run, interval):
        run.conn.execute("SELECT pg_sleep(600)" if interval.start == day(1) else "SELECT")
        return one_row(run, interval)

    t = model(end=day(2), read=read)
    """
    project.define(
        models, 'dag = factory(operator_args={"execution_timeout": timedelta(seconds=2)}).timer(ID, schedule=None)'
    )
    assert units(run(ends="failed")) == {"dw.s.t": 1}
    assert not dw.sql("SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'")
    assert dw.state()[0] == "applied" != dw.state()[1]


def test_a_time_budget_and_a_curfew_end_a_tick_cleanly(project, run, dw):
    models = """
    slow = model("slow", end=day(5), read=lambda run, interval: sleep(1) or one_row(run, interval))
    barred = model("barred", begin=datetime.now(UTC) - timedelta(days=1), curfew=Curfew(days=set(range(7))))
    """
    project.define(models, "dag = factory().timer(ID, schedule=None, time_budget=timedelta(seconds=1))")
    held = {it["model"]: it["held"] for it in run().report("worker_1")["models"]}
    assert "time budget" in held["dw.s.slow"]
    assert "curfew" in held["dw.s.barred"]


def test_a_dry_run_reads_state_and_writes_nothing(project, run, dw):
    project.define("t = model(end=day(3))", TIMER)
    dw.load(model(end=day(3)), until=day(1))
    outcome = run(dry_run=True)
    assert (outcome.report("worker_1")["would_apply"], outcome.events, dw.loaded()) == (2, [], [day(0)])


def test_a_bulldozer_from_the_form_happens_once_for_all_workers(project, run, dw):
    project.define("t = model(end=day(2))", "dag = factory().timer(ID, schedule=None, workers=2)")
    run()
    outcome = run(state_mode="bulldozer", since="2024-01-02")
    assert (units(outcome), dw.loaded()) == ({"dw.s.t": 1}, [day(0), day(1)])


def test_the_form_resets_windows_and_their_readers_once_for_a_run(project, run, dw):
    dw.sql("CREATE SEQUENCE loads")
    project.define(COUNTING, "dag = factory(operator_args=RETRY).timer(ID, schedule=None)")
    run()
    (project.folder / "armed").touch()
    reset = {"reset": True, "downstream": True, "tags": "[a]", "since": "2024-01-02", "until": "2024-01-04"}
    assert run(dry_run=True, **reset).report("worker_1")["would_apply"] == 6
    assert set(dw.state("a")) == {"applied"}

    outcome = run(**reset)
    assert (outcome.tasks["worker_1"].try_number, units(outcome)) == (2, {"dw.s.a": 2, "dw.s.b": 2, "dw.s.log": 2})
    assert dw.sql("SELECT n FROM s.b ORDER BY at") == [(1,), (5,), (6,), (4,)]
    assert len(dw.loaded("log")) == 4


def test_a_reset_must_name_its_models(project, run, dw):
    project.define("t = model(end=day(1))", TIMER)
    run(reset=True, ends="failed")
    assert not dw.schemas()


def test_a_state_connection_that_is_down_is_an_error_and_never_a_stateless_run(project, run, dw):
    project.define("t = model(end=day(1))", 'dag = factory(state_conn_id="missing").timer(ID, schedule=None)')
    assert "no connection 'missing'" in run(ends="failed").report("worker_1")["models"][0]["errors"][0]
    assert not dw.schemas()


def test_a_broken_model_file_turns_the_tick_red_and_holds_only_what_may_depend_on_it(project, run, dw, task_log):
    models = """
    free = model("free", end=day(2))
    gated = model("gated", end=day(2), upstream=[on("broken")])
    ungated = model("ungated", end=day(2), upstream=[Source("broken")])
    further = model("further", end=day(2), upstream=[Source("s.ungated")])
    """
    project.write(models, "dag = factory(operator_args=RETRY).timer(ID, schedule=None)")
    (project.folder / "broken.py").write_text("def read(:\n")
    outcome = run(ends="failed")
    assert (units(outcome), outcome.tasks["worker_1"].try_number) == ({"dw.s.free": 2}, 1)
    assert "broken.py, line 1: SyntaxError" in task_log[0]

    (project.folder / "broken.py").write_text('from .models import *\nbroken = model("broken", end=day(2))\n')
    announced, names = units(run()), ("broken", "gated", "ungated", "further")
    assert [len(dw.loaded(name)) for name in names] == [2, 2, 2, 2]
    registered = names[1:] if IS_AIRFLOW_3_2 else names  # its `dag.test` does not register an asset that a DAG gains
    assert announced == {f"dw.s.{name}": 2 for name in registered}
