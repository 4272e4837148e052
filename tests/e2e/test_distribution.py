"""What users install, in a new environment outside the checkout, runs a DAG and serves the page."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from harness import airflow_home
from harness.postgres import free_port
from tests.kit import Warehouse

ROOT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")

# The wheel is built from the sdist, so it stands for both. `git` installs what is committed.
SOURCES = os.environ.get("BOLLHAV_TEST_INSTALL_FROM", "wheel").split()


def run(*command, **keywords):
    done = subprocess.run(command, capture_output=True, text=True, **keywords)
    assert done.returncode == 0, done.stdout + done.stderr


def fetch(url):
    for _ in range(200):
        try:
            with urlopen(url) as response:
                return response.read().decode()
        except HTTPError:
            raise
        except OSError:
            time.sleep(0.1)
    raise TimeoutError(url)


@pytest.mark.skipif(not UV.exists(), reason="`make test` installs uv for this")
@pytest.mark.parametrize("source", SOURCES)
def test_an_installed_distribution(source, tmp_path, dsn):
    if source == "git":
        requirement = f"git+{ROOT.as_uri()}"
    else:
        run(UV, "build", "--out-dir", tmp_path, ROOT)
        [requirement] = tmp_path.glob({"wheel": "*.whl", "sdist": "*.tar.gz"}[source])
    programs, project = tmp_path / "venv/bin", tmp_path / "project"
    run(UV, "venv", "--python", sys.executable, programs.parent)
    run(UV, "pip", "install", "--python", programs / "python", requirement)

    env = {
        "PATH": str(programs),
        "TARGET_DSN": dsn,
        **airflow_home.settings(project, project / "dags", {"warehouse": dsn}),
    }
    run("bollhav", "init", project, env=env, cwd=tmp_path)
    run("airflow", "db", "migrate", env=env, cwd=project)
    run("airflow", "dags", "test", "shop", env=env, cwd=project)
    assert Warehouse(dsn).sql("SELECT count(*) FROM shop.daily_revenue") == [(7,)]

    port = free_port()
    with subprocess.Popen(["bollhav", "gui", "--port", str(port)], env=env, cwd=project) as server:
        try:
            script = re.search(r'src="(?:\./)?([^"]+\.js)"', fetch(f"http://127.0.0.1:{port}/"))[1]
            assert "lappland" in fetch(f"http://127.0.0.1:{port}/{script}")
            assert '"shop.orders"' in fetch(f"http://127.0.0.1:{port}/api/picture")
        finally:
            server.terminate()
