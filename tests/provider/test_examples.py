"""The example warehouse, against figures that are worked out here in plain Python."""

import shutil
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from harness.airflow_home import EXAMPLES
from tests.provider.example_rows import DAYS, all_orders, assert_holds_the_examples_rows


@pytest.fixture
def example(project, dw, monkeypatch):
    """Makes one of the example DAGs the project's."""
    for name in ("WAREHOUSE", "LIVE_WAREHOUSE"):
        monkeypatch.setenv(f"AIRFLOW_CONN_{name}", dw.dsn)
    shutil.copytree(EXAMPLES / "models", project.home / "models")
    shutil.copy(EXAMPLES / "shop.py", project.home)
    return lambda file: shutil.copy(EXAMPLES / file, project.file)


def test_clearing_the_first_runs_orders_with_downstream_keeps_the_customers_totals(example, run, dw):
    example("stateless_dag.py")
    for date in DAYS[1:]:
        run(date)
    customers = dw.sql("SELECT * FROM clean.customers ORDER BY email")
    again = run(DAYS[1])  # `dag.test()` replaces the run that has this date, so each of its tasks runs again
    assert again.report("clean.customers")["applied"] == 3
    assert dw.sql("SELECT sum(orders) FROM clean.customers") == [(1633,)]
    assert dw.sql("SELECT * FROM clean.customers ORDER BY email") == customers


@pytest.mark.parametrize(("file", "dates"), [("stateless_dag.py", DAYS[1:]), ("timer_dag.py", [None, None])])
def test_each_form_loads_the_right_rows(example, run, dw, file, dates):
    example(file)
    for date in dates:
        run(date)
    assert_holds_the_examples_rows(dw)


def test_the_stateless_example_runs_when_it_is_dated_after_its_last_scheduled_run(example, run):
    example("stateless_dag.py")
    assert list(run(datetime.now(UTC)).states.values()) == ["success"] * 6


def test_the_demo_shows_that_a_second_tick_loads_nothing():
    done = subprocess.run([sys.executable, "-m", "harness.demo"], cwd=EXAMPLES.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "second tick: 0 windows loaded" in done.stdout
    assert done.stdout.count(f"{len(all_orders()):,}") == 3
