import os
import pty
import signal
import sys
import time

import pytest

from tests.integration.cli.conftest import SLEEPER, at_a_terminal, is_asleep
from tests.kit import day


def test_run_loads_what_is_owed_and_then_nothing(bollhav, dw):
    lines = bollhav.ok("run", "--tags", "[all]").out.splitlines()
    assert lines[0].startswith("dw.s.raw: 3 windows loaded, 3 rows")
    assert lines[-1] == "2 models: 6 windows loaded, 6 rows, 0 blocked, 0 failed"
    assert bollhav.ok("run", "--tags", "[all]", "--json").json["applied"] == 0
    assert dw.loaded("clean") == [day(0), day(1), day(2)]


def test_the_environment_is_the_default_and_a_flag_wins(bollhav, dw, monkeypatch):
    monkeypatch.setenv("TAGS", "[raw]")
    monkeypatch.setenv("LATEST_ENABLED", "true")
    bollhav.ok("run")
    assert dw.loaded("raw") == [day(2)]
    bollhav.ok("run", "--until", "2024-01-02")
    assert dw.loaded("raw") == [day(0), day(2)]


def test_a_failure_exits_with_1_and_json_stays_clean(bollhav):
    bollhav.write("""
        print("importing")
        raw = model("raw", end=day(3), read=failing_on(day(1)))
    """)
    result = bollhav("run", "--tags", "[all]", "--json")
    assert (result.code, result.json["applied"], result.json["failed"]) == (1, 2, 1)
    assert "RuntimeError: the source is down" in result.err


def test_blocked_work_is_no_failure(bollhav):
    assert "3 blocked" in bollhav.ok("run", "--tags", "[clean]").out


def test_an_error_shows_no_password_and_drives_no_terminal(bollhav, postgres):
    bollhav.write("""
        import os
        def read(run, interval):
            raise ValueError("\\x1b[2J [bold]" + os.environ["TARGET_DSN"])
        raw = model("raw", end=day(1), read=read)
    """)
    result = bollhav("run", "--tags", "[all]")
    assert "\\x1b[2J [bold]postgresql://postgres:***@" in result.err
    assert postgres.password not in result.err and "\x1b" not in result.err


def test_run_model_names_the_users_function(bollhav, dw):
    bollhav.write('raw = model("raw", end=day(2), read=None)')
    bollhav.write(
        """
        @execute_lifecycle
        def execute(run, interval, data_conn):
            data_conn.execute("INSERT INTO s.raw VALUES (%s, 7)", [interval.since])

        @model_lifecycle
        def run_model(run, data_conn):
            for interval in run.intervals:
                execute(run, interval, data_conn)
        """,
        "by_hand.py",
    )
    bollhav.ok("run", "--tags", "[all]", "--run-model", "by_hand:run_model")
    assert dw.loaded("raw") == [day(0), day(1)]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("run", "say which models to run"),
        ("run --tags [claen]", "did you mean 'clean'"),
        ("run --tags [all] --folder nowhere", "there is no folder of models"),
        ("run --tags [all] --since 03/04/2026", "is ambiguous"),
        ("run --tags [all] --latest --since 2024-01-01", "--latest contradicts --since"),
        ("run --tags [all] --state-mode burn", "--state-mode='burn': use discover, bulldozer or torch"),
        ("run --tags [all] --suffix=", "--suffix: its value is empty"),
        ("run --tags [all] --run-model execute", "takes module:function"),
        ("run --tags [all] --run-model nowhere:f", "No module named 'nowhere'"),
        ("run --tag [all]", "unrecognized arguments"),
        ("walk", "invalid choice: 'walk'"),
    ],
)
def test_a_mistake_gets_one_line(offline, arguments, said):
    code, out, err = offline(*arguments.split())
    assert (code, out, len(err.splitlines())) == (2, "", 1)
    assert said in err


def test_inside_a_folder_of_models_it_is_the_default(offline, monkeypatch):
    offline.write("# a Model( of bollhav's, built by the kit\nraw = model(end=day(3))")
    monkeypatch.chdir("models")
    assert "3 windows would run" in offline.ok("run", "--tags", "[all]", "--dry-run").out


def test_a_folder_with_no_models_is_not_imported(offline, monkeypatch):
    offline.write("open('ran', 'w')", "scripts/deploy.py")
    monkeypatch.chdir("scripts")
    assert "there are no models here" in offline("run", "--tags", "[all]").err
    assert not (offline.folder / "scripts" / "ran").exists()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_cancels_the_statement_and_leaves_the_window_owed(bollhav, dw, number):
    bollhav.write(SLEEPER)
    with bollhav.start("run", "--tags", "[all]") as process:
        while process.poll() is None and not is_asleep(dw):
            time.sleep(0.05)
        process.send_signal(number)
        out, err = process.communicate(timeout=20)
    assert (process.returncode, err) == (128 + number, "")
    assert "2 left: the run was stopped" in out
    assert (dw.loaded("raw"), dw.state("raw")) == ([day(0)], ["applied", "pending", "pending"])


def test_a_terminal_gets_progress_bars(bollhav):
    bollhav.write('raw = model("[red]raw", end=day(3))')
    code, seen = at_a_terminal(bollhav, "run", "--tags", "[all]")
    assert (code, "━" in seen, "dw.s.[red]raw: 3 windows loaded" in seen) == (0, True, True)
    assert "dw.s.[red]raw" in at_a_terminal(bollhav, "status")[1]


def test_a_redo_asks_at_a_terminal_and_only_there(bollhav, dw, monkeypatch):
    bollhav.write('raw = model("raw", end=day(1))')
    bollhav.ok("run", "--tags", "[all]")
    monkeypatch.setenv("STATE_MODE", "torch")
    code, seen = at_a_terminal(bollhav, "run", "--tags", "[all]", typing="\n")
    assert (code, len(dw.loaded("raw"))) == (1, 1)
    assert "in production" in seen
    assert "1 window loaded" in at_a_terminal(bollhav, "run", "--tags", "[all]", typing="y\n")[1]
    assert "1 window loaded" in bollhav.ok("run", "--tags", "[all]").out
    assert len(dw.loaded("raw")) == 1


def test_a_terminal_that_nobody_is_at_does_not_hold_a_run_for_ever(bollhav, dw, monkeypatch):
    monkeypatch.setenv("STATE_MODE", "bulldozer")
    monkeypatch.setattr("bollhav.cli.running._PATIENCE", 0.01)
    ours, theirs = pty.openpty()
    with os.fdopen(ours), os.fdopen(theirs) as terminal, monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", terminal)
        patch.setattr(sys.stderr, "isatty", lambda: True)
        code, _, err = bollhav("run", "--tags", "[all]")
    assert (code, "there was no answer" in err, dw.schemas()) == (1, True, set())


def test_a_broken_file_is_named_and_debug_adds_the_traceback(offline, monkeypatch):
    offline.write("1 / 0")
    assert offline("ls").err.endswith("shop.py, line 5: ZeroDivisionError: division by zero\n")
    assert "Traceback" not in offline("ls").err
    monkeypatch.setenv("DEBUG", "true")
    assert "Traceback" in offline("ls").err


def imported(bollhav, *arguments):
    _, err = bollhav.start(*arguments, python=("-X", "importtime")).communicate()
    return {line.rpartition("|")[2].strip() for line in err.splitlines()}


def test_help_and_an_idle_run_import_little(bollhav):
    assert not {"bollhav.engine", "psycopg", "rich"} & imported(bollhav, "--help")
    bollhav.ok("run", "--tags", "[all]")
    idle = imported(bollhav, "run", "--tags", "[all]")
    assert "psycopg" in idle
    assert not {"rich", "textual", "pyarrow", "pandas", "airflow"} & idle


def test_a_sql_model_in_utc_runs_without_a_warning(bollhav, postgres, monkeypatch):
    monkeypatch.setenv("STATE_DSN", postgres.create_database())
    bollhav.write('raw = model("raw", end=day(2), query_builder="SELECT {{ since }} AS at, 1 AS n")')
    out, err = bollhav.start("run", "--tags", "[all]").communicate()
    assert ("2 windows loaded" in out, err) == (True, "")
