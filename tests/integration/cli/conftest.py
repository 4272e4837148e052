"""A project on disk, and the command run in it."""

import json
import os
import pty
import select
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest

from bollhav.__main__ import main
from bollhav.planning.options import OPTIONS

ROOT = Path(__file__).parents[3]
SHOP = """
raw = model("raw", end=day(3), target=REPEATABLE)
clean = model("clean", end=day(3), target=REPEATABLE, upstream=[on("raw")])
"""
SLEEPER = """
def read(run, interval):
    yield one_row(run, interval)
    if interval.start == day(1):
        run.conn.execute("SELECT pg_sleep(60)")
raw = model("raw", end=day(3), read=read)
"""
_PRELUDE = """
from bollhav.model import *
from tests.kit import *
REPEATABLE = {"write_mode": WriteMode.RECREATE_PARTITION}
"""


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Project:
    def __init__(self, folder, capsys):
        self.folder, self._capsys = folder, capsys

    def write(self, source, path="models/shop.py"):
        (self.folder / path).parent.mkdir(exist_ok=True)
        (self.folder / path).write_text(_PRELUDE + textwrap.dedent(source))

    def __call__(self, *arguments):
        try:
            code = main(arguments)
        except SystemExit as leaving:
            code = leaving.code
        return Result(code, *self._capsys.readouterr())

    def ok(self, *arguments):
        result = self(*arguments)
        assert result.code == 0, result
        return result

    def start(self, *arguments, python=(), **keywords):
        """The command as a process of its own."""
        keywords = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **keywords}
        env = {**os.environ, "PYTHONPATH": str(ROOT), "TERM": "xterm"}
        return subprocess.Popen([sys.executable, *python, "-m", "bollhav", *arguments], env=env, text=True, **keywords)


def at_a_terminal(bollhav, *arguments, typing=""):
    """The exit code, and all that the terminal was sent."""
    ours, theirs = pty.openpty()
    os.write(ours, typing.encode())
    seen = b""
    with bollhav.start(*arguments, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        while (ready := select.select([ours], [], [], 0.05)[0]) or process.poll() is None:
            seen += os.read(ours, 65536) if ready else b""
    os.close(ours)
    os.close(theirs)
    return process.returncode, seen.decode()


def is_asleep(dw):
    return dw.sql("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()")


@pytest.fixture
def offline(tmp_path, monkeypatch, capsys):
    """A project with two models and no database."""
    names = [name for option in OPTIONS.values() for name in option.variables]
    for name in (*names, "USE_SCHEMA_SUFFIX", "TARGET_DSN", "STATE_DSN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # a file may change twice in a second
    project = Project(tmp_path, capsys)
    project.write(SHOP)
    return project


@pytest.fixture
def bollhav(offline, dw, monkeypatch):
    monkeypatch.setenv("TARGET_DSN", dw.dsn)
    return offline
