"""The page as a plugin of a real API server, which stands under a base path."""

import json
import os
import re
import subprocess
import sys
from importlib.metadata import version
from urllib.parse import urljoin, urlsplit

import httpx
import pytest
from playwright.sync_api import expect

from harness.airflow_stack import AirflowStack
from tests import shop
from tests.kit import Warehouse

DAG = """
from pathlib import Path
from airflow.sdk import DAG
from airflow_provider_bollhav import BollhavOperator

with DAG("linked") as dag:
    BollhavOperator(
        task_id="load",
        folder=Path(__file__).parent / "models",
        tags="fresh",
        schema_suffix="pr",
        suffix_appendix="7",
        target_conn_id="dw",
        state_conn_id="dw",
    )
    BollhavOperator(task_id="bare", folder=Path(__file__).parent / "models", tags="fresh", target_conn_id="other")
"""
MODELS = """
from bollhav.model import Model, State, Target
from bollhav.postgres import PostgresColumn

target = Target("fresh", schema="s", catalog="dw", columns=[PostgresColumn("word")])
fresh = Model(target, state=State(), query_builder="SELECT 'hello' AS word")
"""
AUTH_MANAGER = """
from airflow.api_fastapi.auth.managers.simple.simple_auth_manager import SimpleAuthManager

class NoLogsForOnlooker(SimpleAuthManager):
    def is_authorized_dag(self, *, user, access_entity=None, **more):
        if user.username == "onlooker" and access_entity and access_entity.name == "TASK_LOGS":
            return False
        return super().is_authorized_dag(user=user, access_entity=access_entity, **more)
"""
PATHS = ("", "page.js", *(f"api/{it}?name=revenue&tags=all" for it in ("picture", "status", "model", "select")))


@pytest.fixture(scope="module")
def airflow(postgres, tmp_path_factory):
    dw, dags = Warehouse(postgres.create_database()), tmp_path_factory.mktemp("dags")
    shop.bad_morning(dw)
    (dags / "models").mkdir()
    (dags / "models/fresh.py").write_text(MODELS)
    (dags / "linked.py").write_text(DAG)
    code = tmp_path_factory.mktemp("code")
    (code / "own_auth.py").write_text(AUTH_MANAGER)
    settings = {
        "PYTHONPATH": os.pathsep.join(filter(None, [str(code), os.environ.get("PYTHONPATH")])),
        "AIRFLOW__CORE__AUTH_MANAGER": "own_auth.NoLogsForOnlooker",
        "AIRFLOW__BOLLHAV__TARGET_CONN_IDS": "dw, other",
        "AIRFLOW__BOLLHAV__STATE_CONN_ID": "state",
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS": "admin:admin,roleless:,onlooker:viewer",
    }
    connections = {"dw": dw.dsn, "other": postgres.create_database()}
    stack = AirflowStack(postgres, dags, connections, env=settings, components=["api-server"])
    stack.url += "/team"
    with stack:
        at = urlsplit(dw.dsn)
        place = {"host": at.hostname, "port": at.port, "schema": at.path[1:]}
        login = {"login": at.username, "password": at.password}
        stack.api("POST", "/connections", {"connection_id": "state", "conn_type": "postgres", **place, **login})
        yield stack


def answers(airflow, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return [httpx.get(f"{airflow.url}/bollhav/{path}", headers=headers, timeout=60) for path in PATHS]


def token_of(airflow, user):
    password = json.loads((airflow.home / "simple_auth_manager_passwords.json.generated").read_text())[user]
    login = {"username": user, "password": password}
    return httpx.post(f"{airflow.url}/auth/token", json=login, timeout=60).json()["access_token"]


def test_only_a_user_who_may_read_task_logs_gets_tracebacks(airflow):
    def details(token):
        url = f"{airflow.url}/bollhav/api/model?name=raw.payments"
        return httpx.get(url, headers={"Authorization": f"Bearer {token}"}, timeout=60).text

    assert "read_payments" in details(airflow.token)
    without = details(token_of(airflow, "onlooker"))
    assert ("answered 503" in without, "read_payments" in without, "File " in without) == (True, False, False)


def test_only_a_user_who_may_read_assets_gets_anything(airflow):
    assert {(it.status_code, it.text) for it in answers(airflow)} == {(401, '{"detail":"Not authenticated"}')}
    refused = answers(airflow, token_of(airflow, "roleless"))
    assert {(it.status_code, it.text) for it in refused} == {(403, '{"detail":"Forbidden"}')}
    page, _, *data = answers(airflow, airflow.token)
    assert "<title>bollhav</title>" in page.text
    assert all("dw.mart.revenue" in it.text for it in data)


def test_from_the_navigation_and_from_a_task(airflow, browser):
    follows = not version("apache-airflow-core").startswith("3.3.")  # whether the address bar follows the frame
    airflow.cli("dags", "test", "linked")
    [run] = airflow.runs("linked")
    with browser.new_page(viewport={"width": 1600, "height": 900}) as page:
        page.goto(f"{airflow.url}/dags/linked/runs/{run['dag_run_id']}/tasks/load/details")
        page.locator("[name=username]").fill(airflow.user)
        page.locator("[name=password]").fill(airflow.password)
        page.keyboard.press("Enter")
        frame = page.frame_locator("iframe")

        page.get_by_role("link", name="Lineage and state").click()
        expect(page).to_have_url(re.compile("env=pr_7"))
        expect(frame.get_by_role("article")).to_contain_text("healthy")
        linked = f"{airflow.url}/plugin/bollhav/team/bollhav/?env=pr_7"
        expect(page).to_have_url(f"{linked}&model=dw.s.fresh&focus=lineage" if follows else f"{linked}&tags=fresh")

        links = airflow.api("GET", f"/dags/linked/dagRuns/{run['dag_run_id']}/taskInstances/bare/links")["extra_links"]
        page.goto(urljoin(airflow.url, links["Lineage and state"]))
        expect(frame.get_by_role("article")).to_contain_text("this is what its ledger says")
        expect(frame.locator(".card")).to_have_count(1)
        assert "target=other" in page.url

        page.get_by_role("link", name=re.compile("Dashboard|Home")).last.click()
        page.get_by_role("link", name="Bollhav").click()
        frame.get_by_title("dw.mart.revenue", exact=True).click()
        expect(frame.locator(".root")).to_contain_text("the payments API answered 503")
        if not follows:
            return
        frame.get_by_title("dw.mart.margins", exact=True).click()
        expect(page).to_have_url(re.compile("model=dw.mart.margins$"))
        page.evaluate("history.back()")
        expect(page).to_have_url(re.compile("model=dw.mart.revenue$"))


def test_the_plugin_costs_other_processes_nothing_and_names_a_missing_setting(airflow):
    script = """
import sys
import airflow.plugins_manager
before = set(sys.modules)
from airflow_provider_bollhav import plugin
print(sorted(name for name in set(sys.modules) - before if name.startswith(("bollhav.gui", "psycopg", "fastapi"))))
plugin._databases().sandboxes()
"""
    env = {**airflow.env, "AIRFLOW__BOLLHAV__STATE_CONN_ID": "", "AIRFLOW__BOLLHAV__TARGET_CONN_IDS": ""}
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == "[]"
    assert "name the connections in [bollhav] state_conn_id" in done.stderr
