"""The page in a stock Firefox, such as Debian's firefox-esr. It is slow to start, so it runs only when asked for."""

import os

import pytest

from harness.browser import firefox, served_page
from tests import shop
from tests.kit import Warehouse

FIREFOX = os.environ.get("BOLLHAV_TEST_FIREFOX")
SCRIPT = """(async () => {
  async function shown(selector) {
    while (!document.querySelector(selector)) await new Promise((wake) => setTimeout(wake, 50));
    return document.querySelector(selector);
  }
  (await shown(".card[title='dw.mart.revenue']")).click();
  (await shown(".cause button")).click();
  const frame = await shown("pre.frame");
  return [document.activeElement.textContent, frame.innerText].join("\\n");
})()"""


@pytest.mark.skipif(not FIREFOX, reason="BOLLHAV_TEST_FIREFOX names no Firefox")
def test_from_a_late_mart_to_the_traceback(dsn):
    shop.bad_morning(Warehouse(dsn))
    with served_page(dsn) as url, firefox(FIREFOX, url) as evaluate:
        focused, place, *_ = evaluate(SCRIPT).splitlines()
    assert (focused, place.endswith("in read_payments")) == ("dw.rawpayments", True)
