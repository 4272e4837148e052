"""A project on disk, and the command run in it."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest

from bollhav.__main__ import main
from bollhav.planning.options import VARIABLES

ROOT = Path(__file__).parents[3]
SHOP = """
raw = model("raw", end=day(3), target=REPEATABLE)
clean = model("clean", end=day(3), target=REPEATABLE, upstream=[on("raw")])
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


@pytest.fixture
def offline(tmp_path, monkeypatch, capsys):
    """A project with two models and no database."""
    names = [name for _, *its_names in VARIABLES.values() for name in its_names]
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
