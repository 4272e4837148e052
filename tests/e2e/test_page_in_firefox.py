"""The page in a stock Firefox, such as Debian's firefox-esr. It is slow to start, so it runs only when asked for."""

import os

import pytest
from playwright.sync_api import expect, sync_playwright

from harness.browser import served_page
from tests import shop
from tests.kit import Warehouse

FIREFOX = os.environ.get("BOLLHAV_TEST_FIREFOX")


@pytest.mark.skipif(not FIREFOX, reason="BOLLHAV_TEST_FIREFOX names no Firefox")
def test_from_a_late_mart_to_the_traceback(dsn):
    shop.bad_morning(Warehouse(dsn))
    # This channel speaks WebDriver BiDi, where the default one needs Playwright's own build of Firefox.
    with (
        served_page(dsn) as url,
        sync_playwright() as playwright,
        playwright.firefox.launch(channel="moz-firefox", executable_path=FIREFOX) as browser,
    ):
        page, faults = browser.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(url)
        page.get_by_title("dw.mart.revenue", exact=True).click()
        page.get_by_role("button", name="Go to the root cause").click()
        expect(page.locator("pre.frame")).to_contain_text("in read_payments", timeout=30_000)
        expect(page.get_by_role("heading", level=2)).to_be_focused()
    assert faults == []
