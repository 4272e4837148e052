"""The manual's samples run. A block that starts with `# path` is that file of the page's project."""

import os
import re
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

from harness import airflow_home
from tests.kit import Warehouse

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)


def python_of(page):
    return "\n".join(code for language, code in blocks(page) if language == "python")


def shell(script, folder, dsn):
    env = {name: value for name, value in os.environ.items() if name not in airflow_home.foreign_settings()}
    env |= {"TARGET_DSN": dsn, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    env["AIRFLOW_HOME"] = str(folder)
    done = subprocess.run(["bash", "-ec", script], cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, f"{script}{done.stdout}{done.stderr}"
    return done.stdout


def follow(pages, folder, dsn):
    """Writes the pages' files and runs their commands."""
    for language, code in (block for page in pages for block in blocks(page)):
        if language in ("python", "csv"):
            name, _, text = code.partition("\n")
            path = folder / name.removeprefix("# ")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        elif language == "sh":
            shell(code, folder, dsn)


def test_the_readme(tmp_path, dsn):
    follow(["README.md"], tmp_path, dsn)
    shell("python dags/warehouse.py; bollhav run --tags '[all]' --until 2026-01-08", tmp_path, dsn)
    assert len(Warehouse(dsn).loaded("visits", "raw")) == 7


def test_the_quickstart(tmp_path, dsn):
    follow(["docs/quickstart.md"], tmp_path, dsn)
    assert Warehouse(dsn).sql("SELECT count(*) >= 7, max(amount)::text FROM shop.largest_order") == [(True, "99.50")]
    assert Warehouse(dsn).schemas() == {"shop", "z_bollhav"}


def test_models_running_and_operations(tmp_path, dsn):
    follow(["docs/models.md", "docs/running.md", "docs/operations.md"], tmp_path, dsn)
    dw = Warehouse(dsn)
    assert dw.sql("SELECT day::text, amount::text FROM mart.revenue ORDER BY day") == [
        ("2026-01-01", "477.60"),
        ("2026-01-02", "477.60"),
    ]
    assert dw.sql("SELECT (amount - target)::text FROM mart.progress") == [("27.60",)]
    assert dw.schemas() == {"raw", "mart", "z_bollhav"}


def test_testing_a_model(tmp_path, dsn):
    shell("bollhav init", tmp_path, dsn)
    models = "from models.daily_revenue import daily_revenue\nfrom models.orders import orders\n"
    yesterday = datetime.fromtimestamp(datetime.now(UTC).timestamp() - 86400, UTC).date().isoformat()
    sample = re.sub(r"\d{4}-\d\d-\d\d", yesterday, python_of("docs/command-line.md"))
    (tmp_path / "tests/test_sample.py").write_text(models + sample)
    assert "1 passed" in shell("pytest -q tests/test_sample.py", tmp_path, dsn)


def test_the_sql_server_page():
    *imports, target = python_of("docs/sql-server.md").partition("\nTarget(")
    exec(imports[0], names := {})
    assert eval(imports[1] + target, names).merge_key == ["ride_id"]


def test_the_airflow_page(dsn, monkeypatch, capsys):
    from airflow.providers.standard.operators.empty import EmptyOperator
    from airflow.sdk import DAG

    import airflow_provider_bollhav as provider

    monkeypatch.setenv("AIRFLOW_CONN_WAREHOUSE", dsn)
    names = {
        name: getattr(provider, name) for name in re.findall(r"Bollhav\w+|\w+_asset", python_of("docs/airflow.md"))
    }
    names |= {"DAG": DAG, "datetime": datetime, "UTC": UTC, "__file__": str(airflow_home.EXAMPLES / "dag.py")}
    names |= {task_id: EmptyOperator(task_id=task_id) for task_id in ("extract", "publish")}
    exec(python_of("docs/airflow.md"), names)
    assert "marts.daily_sales" in names["nightly"].task_ids
    assert names["publish"].upstream_task_ids
    assert capsys.readouterr().out.endswith("[]\n")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    broken = []
    for file, anchor in links:
        target = page.parent / file if file else page
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor and target.exists() else [""]
        if not target.exists() or anchor not in [
            re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings
        ]:
            broken.append((file, anchor))
    assert broken == []
