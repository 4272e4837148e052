"""`make test-form`: the example DAGs in a real Airflow, triggered through its form in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from harness.airflow_home import EXAMPLES
from harness.airflow_stack import AirflowStack
from tests.kit import Warehouse
from tests.provider.example_rows import assert_holds_the_examples_rows


@pytest.fixture(scope="module")
def warehouses(postgres):
    return {name: Warehouse(postgres.create_database()) for name in ("warehouse", "live_warehouse")}


@pytest.fixture(scope="module")
def airflow(postgres, warehouses):
    with AirflowStack(postgres, EXAMPLES, {name: it.dsn for name, it in warehouses.items()}) as stack:
        yield stack


@pytest.fixture(scope="module")
def page(airflow, browser):
    with browser.new_page(viewport={"width": 1600, "height": 1400}) as page:
        page.set_default_timeout(90_000)
        page.goto(airflow.url)
        page.locator("[name=username]").fill(airflow.user)
        page.locator("[name=password]").fill(airflow.password)
        page.keyboard.press("Enter")
        page.get_by_role("link", name="Bollhav").wait_for()
        yield page


def open_form(airflow, page, dag_id):
    airflow.wait_for_dag(dag_id)
    page.goto(f"{airflow.url}/dags/{dag_id}")
    page.get_by_test_id("trigger-dag-button").click()


def trigger(airflow, page, dag_id, **fields):
    """Fills in the form, submits it, and returns the run once it is over."""
    open_form(airflow, page, dag_id)
    for name, value in fields.items():
        if value is True:
            page.locator(f"label:has([name=element_{name}])").click()
        else:
            page.locator(f"[name=element_{name}]").fill(value)
    with page.expect_response(lambda it: it.request.method == "POST" and it.url.endswith("/dagRuns")) as answer:
        page.get_by_test_id("trigger-dag-submit").click()
    run_id = answer.value.json()["dag_run_id"]
    [run] = [it for it in airflow.finished_runs(dag_id, timeout=600) if it["dag_run_id"] == run_id]
    return run


@pytest.mark.parametrize("dag_id", ["shop_timer", "shop_stateless", "shop_report_daily", "shop_report_on_load"])
def test_each_example_runs_when_it_is_triggered_as_the_form_opens(airflow, page, warehouses, dag_id):
    run = trigger(airflow, page, dag_id)
    assert {task["state"] for task in airflow.tasks(dag_id, run["dag_run_id"]).values()} == {"success"}
    assert_holds_the_examples_rows(warehouses["warehouse" if dag_id == "shop_stateless" else "live_warehouse"])


def test_a_dry_run_of_a_reset_says_what_would_be_loaded(airflow, page):
    fields = {"tags": "[daily_sales]", "since": "2026-03-03", "reset": True, "dry_run": True}
    run = trigger(airflow, page, "shop_timer", **fields)
    report = airflow.xcom("shop_timer", run["dag_run_id"], "worker_1")
    assert (report["applied"], report["would_apply"]) == (0, 2)


def test_a_mistake_gets_one_plain_line_before_any_traceback(airflow, page):
    run = trigger(airflow, page, "shop_timer", since="03/04/2026")
    [log] = (airflow.home / "logs").glob(f"dag_id=shop_timer/run_id={run['dag_run_id']}/task_id=worker_1/*")
    first = next(it for it in map(json.loads, log.read_text().splitlines()) if it["level"] == "error")
    assert first["event"] == "the bound '03/04/2026' is ambiguous; write it like 2026-04-03 or 2026-04-03T12:00Z"
    assert "error_detail" not in first


def test_the_backfill_tab_says_when_it_ignores_a_dry_run(airflow, page):
    open_form(airflow, page, "shop_stateless")
    page.get_by_role("dialog").get_by_text("Backfill", exact=True).click()
    expect(page.get_by_text("Override parameters on existing runs", exact=True)).to_be_visible()
    expect(page.get_by_text("The Backfill tab ignores this").first).to_be_visible()
