"""The machine's own Chromium, and the lineage page served to it from this process."""

import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import uvicorn
from playwright.sync_api import Browser, sync_playwright

from bollhav.engine.connections import STATE_DSN, connect
from bollhav.gui.standalone import standalone_app
from harness.postgres import free_port


def find_chromium() -> str:
    for name in ("chromium", "chromium-browser", "google-chrome"):
        if path := shutil.which(name):
            return path
    raise SystemExit("No Chromium found. Install one on PATH: `apt-get install chromium` or `dnf install chromium`.")


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=find_chromium()) as browser:
        yield browser


@contextmanager
def served_page(dsn: str) -> Iterator[str]:
    """Yields the page's URL."""
    host, port = "127.0.0.1", free_port()
    app = standalone_app(partial(connect, dsn), STATE_DSN, host)
    server = uvicorn.Server(uvicorn.Config(app, host, port, log_config=None))
    thread = threading.Thread(target=server.run)
    thread.start()
    while thread.is_alive() and not server.started:
        time.sleep(0.01)
    try:
        yield f"http://{host}:{port}/"
    finally:
        server.should_exit = True
        thread.join()
