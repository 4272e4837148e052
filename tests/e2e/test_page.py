"""The page alone, in Chromium, against state from real runs."""

import json
import re
import shlex
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import httpx
import pytest
from playwright.sync_api import expect

from bollhav.__main__ import main
from bollhav.errors import DefinitionError
from bollhav.gui import serve
from bollhav.model import NotReady, Source, SourceApi, State, UpstreamContract, WriteMode
from harness.browser import served_page
from tests import shop
from tests.contract.conftest import sql_server  # noqa: F401
from tests.integration import test_interop as interop
from tests.integration.test_interop import run as run_project  # noqa: F401
from tests.kit import Warehouse, day, failing_on, model, on, one_row

STOCKHOLM = ZoneInfo("Europe/Stockholm")
REPEATABLE = {"write_mode": WriteMode.RECREATE_PARTITION}
PHONE = {"width": 390, "height": 844}


def more_troubles(dw):
    """A model in each state that the shop's bad morning lacks."""
    now = datetime.now(UTC)

    def recent(name, *chunk, **keywords):
        return model(name, *chunk, **{"begin": shop.TODAY - timedelta(days=5), "target": REPEATABLE, **keywords})

    def no_file(run, interval):
        if interval.end == shop.TODAY:
            raise NotReady("the file has not come")
        return one_row(run, interval)

    def edited(n):
        window = "at >= {{ since }} AND at < {{ until }}"
        query = f"SELECT at, n * {n} AS n FROM {{{{ ref('dw.s.fine') }}}} WHERE {window}"
        return (
            recent("fine"),
            recent("undecided", query_builder=f"SELECT {{{{ since }}}} AS at, {n} AS n"),
            recent("rebuilding", query_builder=query, upstream=[on("fine")]),
        )

    dw.load(recent("stopped"), now=now - timedelta(days=3))
    dw.load(recent("no_file", read=no_file, state=State(late_after=timedelta(days=2))), recent("recut"), now=now)
    dw.run(recent("recut", "@hourly"), now=now)
    dw.load(recent("stateless", state=None), now=now, backfill=True)
    dw.load(*edited(1), now=now)
    dw.load(*edited(2), now=now, since=shop.TODAY - timedelta(days=2), until=shop.TODAY, backfill=True)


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


@pytest.fixture(scope="module")
def troubled(postgres):
    dw = Warehouse(postgres.create_database())
    more_troubles(dw)
    with served_page(dw.dsn) as dw.url:
        yield dw


@pytest.fixture
def dw(dsn):
    return Warehouse(dsn)


@pytest.fixture
def own_url(dsn):
    with served_page(dsn) as it:
        yield it


def card(page, name):
    return page.locator(".card").and_(page.get_by_title(name, exact=True))


def listed(page):
    return page.get_by_role("region", name="Models").locator("li > button > span")


def part(page, name):
    return page.get_by_role("region", name=name, exact=True)


def test_the_graph_tells_health_in_words_and_shows_contracts(page, url):
    page.set_viewport_size({"width": 2200, "height": 1000})
    page.goto(url)
    expect(page.locator(".card")).to_have_count(17)
    expect(page.locator(".card.source")).to_have_count(5)
    for name, words in {
        "dw.raw.payments": "failing",
        "dw.mart.revenue": "late, held up",
        "dw.clean.orders": "outdated",
        "dw.raw.orders": "healthy",
        "rates.csv": "source file",
    }.items():
        expect(card(page, name)).to_contain_text(words)
    expect(page.locator(".contract", has_text="❄")).to_have_text(re.compile(r"whole\s+❄\W+6 h"))
    expect(listed(page).first).to_have_text("dw.raw.payments")

    page.get_by_role("button", name="stockholm").click()
    expect(page.locator(".contract")).to_have_count(0)
    page.reload()
    expect(page.get_by_role("button", name="lappland")).to_be_visible()
    expect(card(page, "dw.raw.payments")).to_have_accessible_name("dw.raw.payments: failing")


def test_from_a_blocked_mart_to_the_traceback_and_back(page, url):
    page.goto(url)
    card(page, "dw.mart.revenue").click()
    chain = part(page, "Blockers")
    expect(chain.locator("li .link")).to_have_text(["dw.mart.revenue", "dw.clean.payments", "dw.raw.payments"])
    expect(chain.locator(".root")).to_contain_text("ConnectionError: the payments API answered 503")
    expect(page.locator("path.shut")).to_have_count(2)

    chain.get_by_role("button", name="dw.raw.payments").click()
    expect(page.locator("pre.frame")).to_contain_text("in read_payments")
    stretches = part(page, "Timeline").locator("li")
    expect(stretches.locator("small")).to_have_text(["2 applied", "1 error", "11 applied"])
    stretches.last.click()
    expect(part(page, "Chosen windows")).to_contain_text("Nothing is owed")
    expect(part(page, "Windows").locator("li small").first).to_have_text(re.compile(r"1 row in [\d.]+ m?s"))

    page.go_back()
    page.go_back()
    expect(page.get_by_role("heading", level=2)).to_contain_text("revenue")


def test_the_page_has_the_health_and_the_cause_of_the_status_command(page, troubled, monkeypatch, capsys):
    monkeypatch.setenv("TARGET_DSN", troubled.dsn)
    main(["status", "--json"])
    healths = {it["name"]: it["health"] for it in json.loads(capsys.readouterr().out)}
    assert {it["name"]: it["health"] for it in httpx.get(f"{troubled.url}api/status").json()} == healths
    page.goto(troubled.url)
    for name, (badge, words) in {
        "stopped": ("late", "check what schedules it"),
        "no_file": ("healthy, waiting", "is not ready: the file has not come"),
        "recut": ("failing", "Two grids never mix"),
        "undecided": ("undecided", "`--history` in `bollhav run`"),
        "rebuilding": ("healthy, waiting", "Rebuilding after a change: 3 of 5 windows left"),
        "stateless": ("healthy", "this is what its ledger says"),
    }.items():
        card(page, f"dw.s.{name}").click()
        expect(page.get_by_role("article")).to_contain_text(words)
        expect(page.locator(".badge")).to_have_text(badge)
        expect(part(page, "Health")).to_contain_text(healths[f"dw.s.{name}"]["cause"])


def test_one_window_in_its_own_zone_from_its_root_cause_to_its_reset_and_its_mend(page, own_url, dw, monkeypatch):
    def midnight(number):
        return datetime(2024, 1, number, tzinfo=STOCKHOLM)

    def project(read):
        zoned = {"begin": midnight(1), "end": midnight(5), "time": {"tz": STOCKHOLM}, "target": REPEATABLE}
        return model("raw", read=read, **zoned), model("mart", upstream=[on("raw")], **zoned)

    def broken(run, interval):
        if interval.start in (midnight(2), midnight(3)):
            raise ValueError(f"day {interval.start.astimezone(STOCKHOLM).day} is bad: {'wide' * 200}")
        return one_row(run, interval)

    dw.run(*project(broken), now=day(9))
    page.goto(f"{own_url}?model=mart&since=2024-01-03")
    expect(part(page, "Health")).to_contain_text("through Mon 1 Jan 2024 (Europe/Stockholm)")
    page.locator(".root").get_by_role("button").click()
    expect(part(page, "Chosen windows")).to_contain_text("Wed 3 Jan 2024 (Europe/Stockholm)")
    expect(page.locator("pre.frame")).to_contain_text(re.compile(r"in broken\s+raise ValueError"))
    traceback = page.locator("pre.traceback")
    expect(traceback).to_contain_text(["day 3 is bad"])
    assert traceback.evaluate("it => it.scrollWidth <= it.clientWidth")

    part(page, "Command").locator("code").click()
    [command] = page.evaluate("getSelection().toString()").splitlines()
    dw.load(*project(one_row), now=day(9))
    page.reload()
    expect(page.locator("details.mended summary")).to_contain_text("mended ValueError")
    monkeypatch.setenv("TARGET_DSN", dw.dsn)
    assert main([*shlex.split(command)[1:], "--yes"]) == 0
    assert dw.state("raw") == ["applied", "applied", "pending", "applied"]


def test_an_answer_that_hangs_is_told_and_asked_for_again(page, url):
    held = []
    page.clock.install()
    page.goto(url)
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"read \d+ s ago"))
    green = card(page, "dw.raw.orders").locator("svg").evaluate("it => getComputedStyle(it).color")
    page.route("**/api/picture", lambda route: held.append(route))
    while len(held) < 2:
        page.clock.fast_forward(2000)
        page.wait_for_timeout(20)
    expect(page.get_by_role("alert")).to_contain_text(re.compile("Not live.*No answer came", re.DOTALL))
    expect(card(page, "dw.raw.orders").locator("svg")).not_to_have_css("color", green)
    page.unroute("**/api/picture")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_laptop_a_keyboard_and_a_phone(page, url):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(url)
    name = card(page, "dw.raw.payments").locator("strong")
    expect(name).to_be_in_viewport()
    zoom = name.evaluate("it => it.getBoundingClientRect().width / it.offsetWidth")
    assert zoom * name.evaluate("it => parseFloat(getComputedStyle(it).fontSize)") >= 12

    card(page, "dw.raw.payments").press("Enter")
    expect(page.get_by_role("heading", level=2)).to_be_focused()
    page.keyboard.press("Escape")
    expect(part(page, "Models").locator("li > button").first).to_be_focused()

    page.set_viewport_size(PHONE)
    page.keyboard.press("Enter")
    expect(page.locator("pre.frame")).to_be_visible()
    panel = page.locator("aside").bounding_box()
    assert (panel["width"], panel["height"] > 0.9 * PHONE["height"]) == (PHONE["width"], True)


def test_state_that_only_the_other_bollhav_wrote(page, own_url, run_project):  # noqa: F811
    if not interop.NAMESAKE.exists():
        pytest.skip("`make test` installs the PyPI bollhav for this")
    run_project(interop.NAMESAKE, "[up | down]", "10-26")
    page.goto(f"{own_url}?model=down")
    expect(part(page, "Health")).to_contain_text("through Fri 25 Oct 2024 (UTC)")
    expect(page.locator(".badge")).to_have_text("healthy, waiting")  # the backfill has just made progress
    expect(part(page, "Timeline").locator("li small")).to_have_text(["6 pending", "2 applied"])
    expect(part(page, "Blockers").locator("li .link")).to_have_text(["dw.s.down", "dw.s.up"])
    part(page, "Timeline").locator("li").last.click()
    tags = shlex.split(part(page, "Command").locator("code").text_content())[3]
    assert httpx.get(f"{own_url}api/select", params={"tags": tags}).json() == ["dw.s.down"]


def test_sql_server_alone(sql_server):  # noqa: F811
    sql_server.load(sql_server.model(end=day(3)), backfill=True)
    sql_server.load(sql_server.model(end=day(3)), backfill=True, schema_suffix="pr1")
    with served_page(sql_server.dsn) as url:
        details = httpx.get(f"{url}api/model?name=t", timeout=60).json()
        assert httpx.get(f"{url}api/sandboxes", timeout=60).json() == ["pr1"]
    assert (details["status"]["health"]["condition"], details["timeline"][0]["windows"]) == ("healthy", 3)


def test_a_link_to_a_target_leaves_state_out_and_a_target_that_is_down_is_named(page, postgres, dw):
    other = Warehouse(postgres.create_database())
    dw.run(model(read=failing_on(day(1))))
    other.load(model(state=None, end=day(3)), backfill=True, schema_suffix="pr1")
    other.load(model(state=None, end=day(3)), backfill=True)
    with served_page(other.dsn, STATE_DSN=dw.dsn) as url:
        page.goto(f"{url}?target=TARGET_DSN&model=t")
        expect(page.locator(".badge")).to_have_text("healthy")
        page.get_by_label("Environment").select_option("sandbox pr1")
        expect(part(page, "Health")).to_contain_text("through Wed 3 Jan 2024 (UTC)")
    with served_page(postgres.dsn("missing"), STATE_DSN=dw.dsn) as url:
        page.goto(url)
        expect(page.get_by_role("alert").last).to_contain_text("cannot connect to TARGET_DSN")
        expect(card(page, "dw.s.t")).to_contain_text("failing")


def test_search_filter_and_focus(page, url):
    page.goto(url)
    search = page.get_by_role("searchbox")
    search.fill("CLICK")
    expect(listed(page)).to_have_text(["dw.raw.clicks"])
    expect(page.locator(".card")).to_have_count(3)  # with its neighbours
    search.fill("[finance & not:margins]")
    expect(listed(page)).to_have_text(["dw.mart.revenue"])
    search.fill("[finanse]")
    expect(part(page, "Models").get_by_role("alert")).to_contain_text("did you mean 'finance'")
    expect(listed(page)).to_have_count(0)
    search.fill("")
    page.get_by_role("button", name="1 failing", exact=True).click()
    expect(listed(page)).to_have_text(["dw.raw.payments"])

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
    expect(page.get_by_role("status")).to_contain_text("no model has run in a sandbox 'gone'")
    page.get_by_label("Environment").select_option("sandbox pr42")
    expect(page.locator(".card")).to_have_count(2)
    assert page.url.endswith("?env=pr42")
    page.get_by_label("Light or dark").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(14, 17, 23)")


def test_an_empty_store_says_so_and_then_follows_the_runs(page, own_url, dsn):
    page.clock.install()
    page.goto(own_url)
    expect(page.get_by_role("status")).to_contain_text("No models here yet")
    Warehouse(dsn).load(model(end=day(3)))
    page.clock.fast_forward(15_000)
    expect(card(page, "dw.s.t")).to_have_accessible_name("dw.s.t: healthy")


def test_a_store_that_refuses_is_explained_without_its_password(page, postgres):
    with served_page(postgres.dsn("missing"), "STATE_DSN") as url:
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
    assert {httpx.get(url + path, headers={"Host": host}).status_code for path in ("", "api/picture")} == {status}


@pytest.mark.parametrize(
    ("path", "status", "detail"),
    [
        ("api/model?name=revenu", 404, "did you mean"),
        ("api/model?name=payments", 404, "write the full name"),
        ("api/model?name=%00", 422, "pattern"),
        ("api/model?name=revenue&since=2024-01-02T00:00Z&until=2024-01-01T00:00Z", 400, "must end after it starts"),
        ("api/model?name=revenue&since=30/12/2026", 400, "write it like 2026-04-03"),
        ("api/model?name=revenue&since=9999-12-31", 400, "out of range"),
        ("api/model?name=revenue&since=2024-01-02T05:00+01:00", 200, "Tue 2 Jan 2024 (UTC)"),
        ("api/status?target=HOME", 503, "has not been given the connection 'HOME'"),
        ("api/status?env=a b", 400, "may hold only"),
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
