"""The screen: a form, the models that it matches, and their runs."""

import asyncio
import logging
import signal
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events, on
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Button, Input, RichLog, Select, Static

from bollhav import api
from bollhav.cli.options import command_line
from bollhav.cli.output import plain
from bollhav.cli.project import user_function, usual_folder
from bollhav.cli.running import redo_warning
from bollhav.cli.tables import count
from bollhav.definition.model import Model
from bollhav.errors import BollhavError
from bollhav.planning.discovery import discover
from bollhav.planning.options import RunOptions, environment
from bollhav.planning.planner import match_models, plan_runs
from bollhav.planning.run import ModelRun
from bollhav.tui.confirm import Confirm
from bollhav.tui.form import RunForm
from bollhav.tui.job import Job, Work
from bollhav.tui.models_table import ModelsTable
from bollhav.tui.theme import ACCENT, BAD, FAINT, THEME, WAITING, WIDE

_LAUNCHERS = {
    "plan": ("f2", "Plan", "What is owed or blocked."),
    "dry_run": ("f3", "Dry run", "What a run would load."),
    "dry_state": ("f4", "Dry state", "Writes data, but no state."),
    "run": ("f5", "Run", "Writes data and state."),
}
_COLOURS = {logging.DEBUG: FAINT, logging.WARNING: WAITING, logging.ERROR: BAD}


class BollhavApp(App[None]):
    CSS_PATH = "screen.tcss"
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-low"), (30, "-high")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, f"launch('{kind}')") for kind, (key, _, _) in _LAUNCHERS.items()),
        Binding("escape", "stop"),
        Binding("f6", "copy"),
        Binding("ctrl+c", "quit"),
    ]

    def __init__(self, folder: str, start: RunOptions, run_model: str | None = None) -> None:
        super().__init__()
        self._folder, self._run_model = folder, run_model
        self._form, self._table = RunForm(start), ModelsTable()
        self._lines = RichLog(wrap=True, min_width=20, max_lines=5000)
        self._place = Static(id="place", markup=False)
        self._command = Static(id="command", markup=False)
        self._buttons = {
            kind: Button(f"{key.upper()} {label}", id=kind, tooltip=hint, compact=True, action=f"app.launch('{kind}')")
            for kind, (key, label, hint) in _LAUNCHERS.items()
        }
        self._stop = Button("Esc Stop", "error", id="stop", compact=True, action="app.stop", disabled=True)
        self._runs: list[ModelRun] = []
        self._leaving = self._behind = False
        self._focused_before: Widget | None = None
        self.job: Job | None = None
        self.register_theme(THEME)
        self.theme = THEME.name

    def compose(self) -> ComposeResult:
        with Horizontal(id="top"):
            yield Static(Text.assemble(("bollhav", f"bold {ACCENT}"), "  ", (plain(self._folder), FAINT)), id="title")
            yield self._place
        with Horizontal(id="middle"):
            yield self._form
            with Vertical():
                yield self._table
                yield self._lines
        yield self._command
        with Horizontal(id="buttons"):
            yield from self._buttons.values()
            yield self._stop
            yield Button("F6 Copy", id="copy", compact=True, action="app.copy", tooltip="Copies the command line.")
            yield Button("^Q Quit", id="quit", compact=True, action="app.quit")

    def on_mount(self) -> None:
        self._lines.border_title = "log"
        for key, label, hint in _LAUNCHERS.values():
            self._write(logging.DEBUG, f"{key.upper()} {label:<10} {hint}")
        self.begin_capture_print(self)
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.call_later, self.action_quit)
        self.set_interval(0.1, self._watch_job)
        self._form.query_one("#tags").focus()

    def on_print(self, event: events.Print) -> None:
        if event.text.strip():
            self._write(logging.DEBUG, event.text.rstrip())

    @on(Input.Changed)
    @on(Select.Changed)
    def _form_changed(self) -> None:
        if not self._behind:  # a burst of typing is planned once
            self._behind = True
            self.call_after_refresh(self._catch_up)

    def _catch_up(self) -> None:
        self._behind = False
        if self.job is None:
            self._prepare("run")

    def action_launch(self, kind: str) -> None:
        if self.job or len(self.screen_stack) > 1 or not self._prepare(kind):
            return
        runs = self._runs
        if kind != "plan" and (warning := redo_warning(runs)):
            self.push_screen(Confirm(warning), lambda agreed: self._start(kind, runs) if agreed else None)
        else:
            self._start(kind, runs)

    def action_stop(self) -> None:
        if self.job and not self.job.context.stopped:
            self._write(logging.WARNING, "stopping; what is not loaded stays owed")
            self.run_worker(self.job.context.stop, thread=True)  # cancelling waits for the server

    def action_copy(self) -> None:
        if self._runs:
            self.copy_to_clipboard(str(self._command.content))
            self.notify("Copied the command line.", timeout=2)

    async def action_quit(self) -> None:
        if self.job is None or self._leaving:
            self.exit()
        else:
            self._leaving = True
            self.action_stop()
            self._write(logging.WARNING, "the screen closes when the run has stopped; quit again not to wait")

    def _prepare(self, kind: str) -> bool:
        """Plans what the form says, with the files as they are now, and shows that or the mistake."""
        models: list[Model] = []
        self._runs, known = [], 0
        try:
            known = len(project := discover(self._folder))
            models = match_models(self._folder, self._form.text("tags"))
            options = replace(self._form.options(), dry_run=kind == "dry_run", dry_state=kind == "dry_state")
            self._runs = plan_runs(project, options)
            self._command.update(plain(self._command_line(kind, options)))
        except BollhavError as error:
            self._command.update(plain(str(error)))
        self._command.set_class(not self._runs, "-mistake")
        self._table.list_models(models, {run.model.name: run for run in self._runs})
        self._table.border_title = f"{len(models):,} of {count(known, 'model')}"
        suffix = self._runs[0].options.schema_suffix if self._runs else self._form.text("schema_suffix")
        self._place.update(f"sandbox {plain(suffix)}" if suffix else "PRODUCTION")
        self._place.set_class(bool(suffix), "-sandbox")
        self._enable()
        return bool(self._runs)

    def _command_line(self, kind: str, options: RunOptions) -> str:
        words = ["plan" if kind == "plan" else "run"]
        words += ["--folder", self._folder] * (self._folder != usual_folder())
        if kind == "plan":
            options = replace(options, mark_applied=False, time_budget=None)
        elif self._run_model:
            words += ["--run-model", self._run_model]
        return command_line(options, environment(), *words)

    def _start(self, kind: str, runs: list[ModelRun]) -> None:
        work: Work = api.plan if kind == "plan" else partial(_execute, self._run_model)
        self.job = Job(runs, work, supposes=kind in ("plan", "dry_run"))
        self._lines.clear()
        self._lines.border_title = f"log: {_LAUNCHERS[kind][1].lower()}"
        self._focused_before = self.focused
        self._enable()
        self.job.thread.start()

    def _watch_job(self) -> None:
        if (job := self.job) is None:
            return
        over = not job.thread.is_alive()
        self._table.follow(job)
        while job.lines:
            self._write(*job.lines.popleft())
        if over:
            self.job = None
            self._enable()
            self.set_focus(self._focused_before)
            if self._leaving:
                self.exit()

    def _enable(self) -> None:
        self._form.disabled = self.job is not None
        self._stop.disabled = self.job is None
        for button in self._buttons.values():
            button.disabled = self.job is not None or not self._runs

    def _write(self, level: int, text: str) -> None:
        self._lines.write(Text(plain(text), _COLOURS.get(level, "")))


def _execute(run_model: str | None, context: api.RunContext, runs: Sequence[ModelRun]) -> None:
    api.run(context, runs, user_function(run_model))
