"""The machine's own Chromium and Firefox, and the lineage page served to it from this process."""

import json
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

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
def firefox(program: str, url: str) -> Iterator[Callable[[str], Any]]:
    """Opens a URL in a stock Firefox, which Playwright cannot drive. Yields a function that awaits a script's value."""
    from websockets.sync.client import connect as connect_socket

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [program, "--headless", "--profile", profile, "--remote-debugging-port", str(free_port())]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
            try:
                address = next(line.split()[-1] for line in process.stderr or () if "BiDi listening" in line)
                with connect_socket(f"{address}/session", proxy=None, open_timeout=120, ping_interval=None) as socket:

                    def call(method: str, **params: object) -> Any:
                        socket.send(json.dumps({"id": 1, "method": method, "params": params}))
                        answer = json.loads(socket.recv(timeout=120))
                        if answer["type"] != "success" or "exceptionDetails" in answer["result"]:
                            raise RuntimeError(f"Firefox answered {answer}")
                        return answer["result"]

                    def evaluate(script: str) -> Any:
                        answer = call("script.evaluate", expression=script, target=tab, awaitPromise=True)
                        return answer["result"].get("value")

                    call("session.new", capabilities={})
                    tab = {"context": call("browsingContext.create", type="tab")["context"]}
                    call("browsingContext.navigate", **tab, url=url, wait="complete")
                    yield evaluate
            finally:
                process.terminate()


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
