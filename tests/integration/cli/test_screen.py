import asyncio
import functools
import shlex
import sys

import pytest
from textual.widgets import Button, Input, RichLog, Select, Static

from bollhav.cli.options import options_from
from bollhav.tui.app import BollhavApp
from bollhav.tui.confirm import Confirm
from bollhav.tui.models_table import ModelsTable
from tests.integration.cli.conftest import SLEEPER, is_asleep
from tests.kit import day


class Screen:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def fill(self, **values):
        for name, value in values.items():
            self.app.query_one(f"#{name}").value = value
        await self.settle()

    async def settle(self):
        await self.pilot.pause()
        await self.until(lambda: not self.app._behind)

    async def until(self, condition):
        async with asyncio.timeout(20):
            while not condition():
                await asyncio.sleep(0.02)

    async def run(self, *keys):
        await self.pilot.press(*keys)
        await self.until(lambda: self.app.job is None)

    @property
    def models(self):
        table = self.app.query_one(ModelsTable)
        return {str(row[1]): str(row[-1]) for row in map(table.get_row, table.rows)}

    @property
    def log(self):
        return " ".join(line.text.strip() for line in self.app.query_one(RichLog).lines)

    def text(self, name):
        return str(self.app.query_one(f"#{name}", Static).content)


@pytest.fixture
def screen():
    """Opens the screen, and drives it with the coroutine function that it decorates."""

    def drive(script, size=(120, 32)):
        async def session():
            async with BollhavApp("models", options_from({})).run_test(size=size) as pilot:
                it = Screen(pilot)
                await it.settle()
                await script(it)

        asyncio.run(session())

    return drive


def test_the_matches_follow_the_typing(offline, screen):
    @screen
    async def _(it):
        assert it.models == dict.fromkeys(["dw.s.raw", "dw.s.clean"], "2024-01-01 → 2024-01-04")
        await it.fill(tags="[cl")
        assert it.models == {} and "expected ']'" in it.text("command")
        assert it.app.query_one("#run", Button).disabled
        await it.pilot.press("f5", "end", *"ean]")
        await it.settle()
        assert (list(it.models), it.app.job) == (["dw.s.clean"], None)
        await it.fill(mode="backfill", since="03/04/2024")
        assert list(it.models) == ["dw.s.clean"] and "is ambiguous" in it.text("command")
        await it.fill(since="2024-01-02", schema_suffix="pr1")
        assert it.models == {"dw.s.clean": "2024-01-02 → 2024-01-04"}
        assert it.text("command") == "bollhav run --tags '[clean]' --since 2024-01-02 --suffix pr1"
        assert it.text("place") == "sandbox pr1"


def test_the_form_starts_from_the_environment_and_its_command_line_undoes_it(offline, screen, monkeypatch):
    for name, value in {"TAGS": "[raw]", "LATEST_ENABLED": "1", "SCHEMA_SUFFIX": "dev"}.items():
        monkeypatch.setenv(name, value)

    @screen
    async def _(it):
        assert it.app.query_one("#mode", Select).value == "latest"
        assert it.app.query_one("#schema_suffix", Input).value == "dev"
        await it.fill(mode="owed", schema_suffix="")
        assert it.text("place") == "PRODUCTION"
        await it.pilot.press("f6")
        assert it.app.clipboard == "LATEST_ENABLED= SCHEMA_SUFFIX= bollhav run --tags '[raw]'"


def test_each_kind_of_run_writes_only_what_it_says(bollhav, dw, screen):
    @functools.partial(screen, size=(80, 24))
    async def _(it):
        await it.run("f3")
        assert it.models["dw.s.raw"] == "3 windows, 2024-01-01 → 2024-01-04"
        assert shlex.split(it.text("command"))[-1] == "--dry-run"
        await it.run("f2")
        assert "6 windows would run" in it.log and dw.schemas() == set()
        await it.run("f4")
        assert dw.schemas() == {"s"}
        await it.pilot.click("#run")
        await it.until(lambda: "z_bollhav" in dw.schemas() and it.app.job is None)
        assert it.models["dw.s.clean"] == "3 marked applied"
        assert dw.state("clean") == ["applied"] * 3
        assert it.app.focused is not None


def test_torch_asks_first(bollhav, dw, screen):
    bollhav.write('raw = model("raw", end=day(1))')
    bollhav.ok("run", "--tags", "[all]")

    @screen
    async def _(it):
        await it.fill(state_mode="torch")
        await it.pilot.press("f5", "f5")
        assert isinstance(it.app.screen, Confirm)
        assert "what dw.s.raw loaded in production" in str(it.app.screen.query_one("#warning", Static).content)
        await it.run("enter")
        assert len(dw.loaded("raw")) == 1 and not isinstance(it.app.screen, Confirm)
        await it.pilot.press("f5", "y")
        await it.until(lambda: "1 window loaded" in it.log)
        assert len(dw.loaded("raw")) == 1


@pytest.mark.parametrize("key", ["escape", "ctrl+c"])
def test_progress_is_live_and_stopping_leaves_the_rest_owed(bollhav, dw, screen, key):
    bollhav.write(SLEEPER)

    @screen
    async def _(it):
        await it.pilot.press("f5")
        await it.until(lambda: it.models["dw.s.raw"].endswith(" 1/3") and is_asleep(dw))
        await it.run(key)

    assert (dw.loaded("raw"), dw.state("raw")) == ([day(0)], ["applied", "pending", "pending"])


def test_names_and_errors_are_shown_as_text(bollhav, postgres, screen):
    bollhav.write("""
        import os
        def read(run, interval):
            print("[/] said")
            raise ValueError("[/red] " + os.environ["TARGET_DSN"])
        raw = model("[b]x[/i]", end=day(1), read=read)
    """)

    @screen
    async def _(it):
        await it.run("f5")
        assert it.models == {"dw.s.[b]x[/i]": "1 failed"}
        assert "[/] said" in it.log and "[/red] postgresql://postgres:***@" in it.log
        assert postgres.password not in it.log and "(shop.py, line" in it.log


def test_without_the_extra_or_a_terminal_it_says_what_to_do(offline, monkeypatch):
    assert "needs a terminal" in offline().err
    monkeypatch.setitem(sys.modules, "textual", None)
    assert "pip install 'airflow-provider-bollhav[tui]'" in offline().err
