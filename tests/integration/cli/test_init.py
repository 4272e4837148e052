import subprocess
import sys
from datetime import date
from decimal import Decimal
from pathlib import Path

from bollhav.testing import find_model, load_window


def test_the_project_runs_and_passes_its_own_tests(bollhav, dw, monkeypatch):
    assert "cd shop" in bollhav.ok("init", "shop").out
    monkeypatch.chdir("shop")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    tested = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True)
    assert "2 passed" in tested.stdout, tested.stdout
    assert dw.schemas() == set()
    bollhav.ok("run", "--tags", "[all]")
    assert dw.sql("SELECT count(*) >= 7, min(orders), max(revenue)::text FROM shop.daily_revenue") == [
        (True, 5, "298.50")
    ]


def test_airflow_finds_the_projects_dag(offline, monkeypatch, tmp_path):
    offline.ok("init", "shop")
    monkeypatch.setenv("AIRFLOW_HOME", str(tmp_path / "shop"))
    monkeypatch.setenv("AIRFLOW__CORE__LOAD_EXAMPLES", "false")
    monkeypatch.delenv("AIRFLOW__CORE__DAGS_FOLDER", raising=False)
    script = (
        "from airflow.dag_processing.dagbag import DagBag; bag = DagBag(); "
        "print(bag.dag_ids, bag.import_errors, len(bag.dagbag_stats))"
    )
    parsed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert parsed.stdout.endswith("['shop'] {} 1\n"), parsed.stdout + parsed.stderr


def test_it_overwrites_nothing(offline):
    offline.write("mine = 1", "dags/shop.py")
    result = offline("init")
    assert (result.code, "dags/shop.py would be overwritten" in result.err) == (2, True)
    assert sorted(path.name for path in offline.folder.rglob("*.py")) == ["shop.py", "shop.py"]


def test_a_sql_model_is_tested_on_rows_that_stand_in_for_another(bollhav, dw):
    bollhav.ok("init")
    Path("dags/models/best.sql").write_text(
        "/* bollhav */ SELECT max(day) + 1 AS next_day, max(revenue) AS best FROM {{ ref('shop.daily_revenue') }}"
    )
    best, revenue = (find_model(name, "dags/models") for name in ("best", "daily_revenue"))
    given = [{"day": date(2020, 1, 1), "revenue": 7}, {"day": date(2020, 1, 2), "revenue": Decimal("7.25")}]
    assert load_window(best, given={revenue: given}) == [{"next_day": date(2020, 1, 3), "best": Decimal("7.25")}]
    assert dw.schemas() == set()
