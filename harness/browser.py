"""The machine's own Chromium, and the lineage page served to it from this process."""

import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import uvicorn
from playwright.sync_api import Browser, sync_playwright

from bollhav.definition.target import TARGET_DSN
from bollhav.engine.connections import connect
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
def served_page(dsn: str, variable: str = TARGET_DSN, **other_dsns: str) -> Iterator[str]:
    """Yields the URL of the page that `bollhav gui` serves when `variable` is `dsn`, and the others are set too."""
    host, port = "127.0.0.1", free_port()
    app = standalone_app({name: partial(connect, it) for name, it in {variable: dsn, **other_dsns}.items()}, host)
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
