import pytest
from playwright.sync_api import expect

from harness.browser import chromium


@pytest.fixture(scope="module")
def browser():
    """Not for the session, since Playwright keeps an event loop running that other tests would trip on."""
    expect.set_options(timeout=30_000)
    with chromium() as it:
        yield it
