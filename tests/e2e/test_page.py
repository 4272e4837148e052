"""The page alone, in Chromium, against state from real runs."""

import re
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect

from bollhav.errors import DefinitionError
from bollhav.gui import serve
from bollhav.model import Source, SourceApi, UpstreamContract
from harness.browser import served_page
from tests import shop
from tests.kit import Warehouse, day, failing_on, model, on


@pytest.fixture
def page(browser):
    """A tab in which no script may fail, and which may ask no other host for anything."""
    faults, hosts = [], set()
    with browser.new_page(viewport={"width": 1600, "height": 900}, color_scheme="light") as it:
        it.on("pageerror", lambda error: faults.append(error))
        it.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        it.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        yield it
    assert (faults, hosts) == ([], {"127.0.0.1"})


@pytest.fixture(scope="module")
def url(postgres):
    dw = Warehouse(postgres.create_database())
    dw.load(shop.bad_morning(dw)[0], schema_suffix="pr42")
    with served_page(dw.dsn) as it:
        yield it


@pytest.fixture
def own_url(dsn):
    with served_page(dsn) as it:
        yield it


def card(page, name):
    return page.locator(".card").and_(page.get_by_title(name, exact=True))


def listed(page):
    return page.get_by_role("region", name="Models").locator("li > button > span")


def test_the_graph_tells_status_in_words_and_shows_contracts(page, url):
    page.goto(url)
    expect(page.locator(".card")).to_have_count(17)
    expect(page.locator(".card.source")).to_have_count(5)
    for name, words in {
        "dw.raw.payments": "1 error",
        "dw.mart.revenue": "3 blocked",
        "dw.clean.prices": "14 stale",
        "dw.clean.orders": "older than its inputs",
        "rates.csv": "source file",
    }.items():
        expect(card(page, name)).to_contain_text(words)
    expect(page.locator(".contract", has_text="❄")).to_have_text(re.compile(r"whole\s+❄\W+6 h"))
    expect(listed(page).first).to_have_text("dw.raw.payments")

    page.get_by_role("button", name="stockholm").click()
    expect(page.locator(".contract")).to_have_count(0)
    page.reload()
    expect(page.get_by_role("button", name="lappland")).to_be_visible()
    expect(card(page, "dw.raw.payments")).to_have_accessible_name("dw.raw.payments: error")


def test_from_a_blocked_mart_to_the_traceback_and_back(page, url):
    page.goto(url)
    card(page, "dw.mart.revenue").click()
    chain = page.get_by_role("region", name="Blockers")
    expect(chain.locator("li .link")).to_have_text(["dw.mart.revenue", "dw.clean.payments", "dw.raw.payments"])
    expect(chain.locator(".root")).to_contain_text("ConnectionError: the payments API answered 503")
    expect(page.locator(".contract.shut")).to_have_count(2)

    chain.get_by_role("button", name="dw.raw.payments").click()
    page.locator("summary").click()
    expect(page.locator("details pre")).to_contain_text("in read_payments")
    windows = page.get_by_role("region", name="Timeline").locator("li")
    expect(windows.locator("small")).to_have_text(["2 applied", "1 error", "11 applied"])
    windows.last.click()
    expect(chain).to_contain_text("Nothing is owed")

    page.go_back()
    page.go_back()
    expect(page.get_by_role("heading", level=2)).to_contain_text("revenue")


def test_search_filter_and_focus(page, url):
    page.goto(url)
    search = page.get_by_role("searchbox")
    search.fill("CLICK")
    expect(listed(page)).to_have_text(["dw.raw.clicks"])
    expect(page.locator(".card")).to_have_count(3)  # with its neighbours
    search.fill("[finance & not:margins]")
    expect(listed(page)).to_have_text(["dw.mart.revenue"])
    search.fill("[finanse]")
    expect(page.get_by_role("alert")).to_contain_text("did you mean 'finance'")
    expect(listed(page)).to_have_count(0)
    search.fill("")
    page.get_by_role("button", name="1 stale", exact=True).click()
    expect(listed(page)).to_have_text(["dw.clean.prices"])

    page.goto(f"{url}?model=clean.orders&focus=upstream")
    expect(page.get_by_role("region", name="Timeline")).to_contain_text("older than its inputs")
    expect(page.locator(".card")).to_have_count(5)
    page.get_by_role("button", name="Downstream").click()
    expect(page.locator(".card")).to_have_count(4)
    assert page.url.endswith("focus=downstream")


def test_a_link_by_tags_opens_its_one_model_or_lists_several(page, url):
    page.goto(f"{url}?tags=finance")
    expect(listed(page)).to_have_text(["dw.mart.margins", "dw.mart.revenue"])
    page.goto(f"{url}?tags=[dw.mart.margins]")
    expect(page.locator(".root")).to_contain_text("dw.raw.fx_rates is loaded, but longer ago than")
    assert page.url == f"{url}?model=dw.mart.margins&focus=lineage"


def test_environments_and_themes(page, url):
    page.goto(f"{url}?env=gone")
    expect(page.get_by_role("status")).to_contain_text("there is no environment z_bollhav_gone")
    page.get_by_label("Environment").select_option("z_bollhav_pr42")
    expect(page.locator(".card")).to_have_count(2)
    assert page.url.endswith("?env=pr42")
    page.get_by_label("Light or dark").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(14, 17, 23)")


def test_an_empty_store_says_so_and_then_follows_the_runs(page, own_url, dsn):
    page.goto(own_url)
    expect(page.get_by_role("status")).to_contain_text("No models here yet")
    Warehouse(dsn).run(model(read=failing_on(day(1))))
    expect(card(page, "dw.s.t")).to_contain_text("1 error")
    Warehouse(dsn).load(model())
    expect(card(page, "dw.s.t")).to_have_accessible_name("dw.s.t: applied")


def test_a_store_that_refuses_is_explained_without_its_password(page, postgres):
    with served_page(postgres.dsn("missing")) as url:
        page.goto(url)
        expect(page.get_by_role("status")).to_contain_text(re.compile("cannot connect to STATE_DSN.*does not exist"))
        assert postgres.password not in page.content()


def test_names_and_errors_stay_text(page, own_url, dsn):
    markup = "<img src=x onerror=alert(1)>&?#'"

    def read(run, interval):
        raise ValueError(markup)

    sources = [Source(name, type=SourceApi()) for name in ("constructor", "__proto__")]
    dw = Warehouse(dsn)
    dw.run(model(markup, read=read, description=markup, upstream=sources))
    dw.state_sql("UPDATE z_bollhav.errors SET traceback = 'postgresql://etl:hunter22@db/dw'")  # as others may write
    page.goto(own_url)
    expect(page.locator(".card")).to_have_count(3)
    card(page, f"dw.s.{markup}").click()
    page.reload()
    expect(page.locator("summary").first).to_contain_text(markup)
    expect(page.locator("details pre").first).to_have_text("postgresql://etl:***@db/dw")
    expect(page.locator("main img")).to_have_count(0)


def test_a_large_graph_with_a_loop_and_a_cycle_opens_at_the_linked_model(page, own_url, dsn):
    dw = Warehouse(dsn)
    sources = [Source(f"api {number}", type=SourceApi()) for number in range(200)]
    dw.load(model("a", upstream=[*sources, on("a", UpstreamContract.THROUGH), on("b")]))
    dw.load(model("b", upstream=[on("a")]))
    page.goto(f"{own_url}?model=b")
    expect(card(page, "dw.s.b")).to_be_in_viewport()
    expect(page.get_by_role("region", name="Blockers").locator(".root")).to_contain_text("waits for itself")


@pytest.mark.parametrize(("host", "status"), [("localhost:1", 200), ("[::1]", 200), ("rebound.example", 421)])
def test_only_requests_addressed_to_the_server_are_answered(url, host, status):
    assert {httpx.get(url + path, headers={"Host": host}).status_code for path in ("", "api/graph")} == {status}


@pytest.mark.parametrize(
    ("path", "status", "detail"),
    [
        ("api/model?name=revenu", 404, "did you mean 'revenue'"),
        ("api/model?name=payments", 404, "write the full name"),
        ("api/model?name=%00", 422, "pattern"),
        ("api/model?name=revenue&since=2024-01-02T00:00Z&until=2024-01-01T00:00Z", 400, "must end after it starts"),
        ("api/select?tags=[a", 400, "expected"),
        ("..%2Fapp.py", 404, "Not Found"),
    ],
)
def test_bad_requests_are_explained(url, path, status, detail):
    response = httpx.get(url + path)
    assert (response.status_code, detail in response.text) == (status, True)


def test_serving_needs_a_dsn(monkeypatch):
    for name in ("STATE_DSN", "TARGET_DSN"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(DefinitionError, match="set STATE_DSN"):
        serve()


def test_each_status_has_the_health(url):
    health = {it["name"]: it["health"] for it in httpx.get(f"{url}api/status").json()}["dw.raw.payments"]
    assert (health["condition"], "the payments API answered 503" in health["cause"]) == ("failing", True)
