import subprocess
import sys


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
