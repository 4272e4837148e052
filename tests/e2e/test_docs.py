"""The manual's samples run. A block is a file if the text before it ends with that file's path and a colon."""

import json
import os
import re
import runpy
import shlex
import subprocess
import sys
from datetime import UTC, date, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest

from bollhav.__main__ import main
from bollhav.planning.options import OPTIONS
from harness import airflow_home
from tests.kit import Warehouse
from tests.provider.example_rows import all_orders

ROOT = Path(__file__).parents[2]
_BLOCK = re.compile(r"(?:`([\w./-]+)`:\n\n)?^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SHOP = """
    CREATE TABLE customers (id int PRIMARY KEY, segment text);
    INSERT INTO customers VALUES (1, 'retail');
    CREATE TABLE orders (id int PRIMARY KEY, placed_at timestamptz, currency text, amount int, updated_at timestamptz);
    INSERT INTO orders
    SELECT id, at::timestamptz, currency, amount, at::timestamptz
    FROM (VALUES (1, '2026-03-01 09:00Z', 'SEK', 100), (2, '2026-03-02 09:00Z', 'SEK', 200),
                 (3, '2026-03-02 10:00Z', 'NOK', 50), (4, '2026-03-03 09:00Z', 'SEK', 1))
         AS it (id, at, currency, amount)
"""


def blocks(page):
    return _BLOCK.findall((ROOT / page).read_text())


def python_of(page):
    return "\n".join(code for _, language, code in blocks(page) if language == "python")


def shell(script):
    env = {name: value for name, value in os.environ.items() if name not in airflow_home.foreign_settings()}
    env |= {key: os.environ[key] for key in os.environ if key.endswith("_DSN")}
    env |= {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "AIRFLOW_HOME": str(Path.cwd())}
    done = subprocess.run(["bash", "-ec", script], env=env, capture_output=True, text=True)
    assert done.returncode == 0, f"{script}{done.stdout}{done.stderr}"
    return done.stdout


def run(script):
    """Our own commands run in this process, which saves the time that starting one takes."""
    commands = [shlex.split(line) for line in script.splitlines()]
    if any(command[0] != "bollhav" for command in commands):
        shell(script)
        return
    for command in commands:
        assert main(command[1:]) == 0, command


def follow(*pages):
    """Writes the pages' files and runs their commands."""
    for path, language, code in (block for page in pages for block in blocks(page)):
        if path:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_text(code)
        elif language == "sh":
            run(code)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name in ("STATE_DSN", *(name for option in OPTIONS.values() for name in option.variables)):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])


@pytest.fixture
def dw(folder, dsn, monkeypatch):
    monkeypatch.setenv("TARGET_DSN", dsn)
    return Warehouse(dsn)


@pytest.fixture
def shop(postgres, monkeypatch):
    source = Warehouse(postgres.create_database())
    source.sql(SHOP)
    monkeypatch.setenv("SHOP_DSN", source.dsn)
    return source


@pytest.fixture
def rates(monkeypatch):
    """The guide's API, with a page for each currency. It serves the dict that is yielded, of rates by day."""
    published = {"2026-03-01": "0.1", "2026-03-02": "0.1"}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked = parse_qs(urlsplit(self.path).query)
            [day], [currency] = asked["day"], asked.get("currency", ["SEK"])
            rows = [{"day": day, "currency": currency, "rate": published.get(day)}]
            next_page = f"{url}?day={day}&currency=NOK" if currency == "SEK" else None
            self.send_response(200 if day in published else 404)
            self.end_headers()
            self.wfile.write(json.dumps({"rates": rows, "next": next_page}).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}/"
        monkeypatch.setenv("RATES_URL", url)
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield published
        server.shutdown()


def test_the_readme(dw, shop):
    follow("README.md")
    assert runpy.run_path("dags/warehouse.py")["dag"].dag_id == "warehouse"
    run("bollhav run --tags '[all]'")
    assert dw.sql("SELECT amount FROM marts.revenue ORDER BY day") == [(100,), (250,), (1,)]


def test_the_quickstart_and_testing_a_model(dw):
    follow("docs/quickstart.md", "docs/command-line.md")
    assert dw.sql("SELECT count(*) >= 7, max(amount)::text FROM shop.largest_order") == [(True, "99.50")]
    runpy.run_path("tests/test_revenue.py")["test_revenue"]()
    assert dw.schemas() == {"shop", "z_bollhav"}


def test_the_guides_build_one_warehouse(dw, shop, rates, capsys):
    follow("docs/guides/load-an-api.md")
    assert "not published yet" in capsys.readouterr().out
    rates["2026-03-03"] = "1"
    follow("docs/guides/mirror-a-database.md", "docs/guides/daily-files.md", "docs/guides/late-data.md")
    assert dw.sql("SELECT euros FROM marts.revenue ORDER BY day") == [(10,), (25,), (1,)]
    assert dw.sql("SELECT segment, valid_to FROM raw.customers") == [("retail", None)]
    assert dw.sql("SELECT day, sum(visitors) FROM raw.visits GROUP BY 1") == [(date(2026, 3, 1), 800)]
    assert dw.sql("SELECT sum(orders), (SELECT sum(amount) FROM raw.amounts) FROM marts.currencies") == [(4, 351)]

    rates["2026-03-02"] = "0.2"
    follow("docs/guides/fix-a-bad-day.md")
    assert dw.sql("SELECT euros FROM marts.revenue ORDER BY day") == [(10,), (50,), (1,)]

    follow("docs/guides/change-a-model.md")
    assert dw.sql("SELECT revenue, orders FROM marts.revenue ORDER BY day") == [(10, 1), (50, 2), (1, 1)]

    assert main(["status", "--check"]) == 1
    for day in (2, 3):
        Path(f"drop/visits-2026030{day}.csv").write_text(f"day,store,visitors\n2026-03-0{day},Lund,1\n")
    run("bollhav run --tags '[visits]'")
    follow("docs/guides/get-alerted.md")
    assert "health" in runpy.run_path("warehouse_dag.py")["dag"].task_ids


def test_the_dags_of_the_guides_to_sql_server_and_containers(folder, monkeypatch):
    from airflow.providers.standard.operators.bash import BashOperator

    def docker_operator(image, command, environment, **args):
        return BashOperator(bash_command=command, env=environment, **args)

    follow("docs/guides/sql-server-alone.md", "docs/guides/run-in-containers.md")
    assert runpy.run_path("rides_dag.py")["dag"].task_ids == ["marts.daily_rides"]
    stand_in = SimpleNamespace(DockerOperator=docker_operator)
    monkeypatch.setitem(sys.modules, "airflow.providers.docker.operators.docker", stand_in)
    Path("models/marts").rename("models/raw")
    assert runpy.run_path("containers_dag.py")["dag"].get_task("raw.daily_rides").bash_command == "bollhav run"


def test_sql_files(dw):
    follow("docs/sql-files.md")
    assert dw.sql("SELECT store, amount::text FROM marts.daily_sales") == [("Lund", "477.60")] * 2


def test_models_running_and_operations(dw):
    follow("docs/models.md", "docs/running.md", "docs/operations.md")
    assert dw.sql("SELECT day::text, amount::text FROM mart.revenue ORDER BY day") == [
        ("2026-01-01", "477.60"),
        ("2026-01-02", "477.60"),
    ]
    assert dw.schemas() == {"raw", "mart", "z_bollhav"}


def test_the_example_pipeline(dw):
    shell(f"TAGS='[raw.orders]' python {shlex.quote(str(airflow_home.EXAMPLES / 'pipeline.py'))}")
    assert dw.sql("SELECT count(*) FROM raw.orders") == [(len(all_orders()),)]


def test_each_run_option_is_in_the_manual():
    page = (ROOT / "docs/command-line.md").read_text()
    assert [name for it in OPTIONS.values() for name in (it.flag, *it.variables) if f"`{name}" not in page] == []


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


@pytest.mark.parametrize("page", ["README.md", "CONTRIBUTING.md", "CHANGELOG.md"])
def test_links_lead_somewhere(page):
    """`make docs` checks those in the manual."""
    broken = []
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", (ROOT / page).read_text()):
        target = ROOT / (file or page)
        if not target.exists() or (anchor and anchor not in anchors_in(target)):
            broken.append((file, anchor))
    assert broken == []


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
