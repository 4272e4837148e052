"""The list of matching models, which shows their progress during a run."""

from collections.abc import Mapping, Sequence

from rich.text import Text
from textual.widgets import DataTable

from bollhav.api import ModelReport
from bollhav.cli.output import plain
from bollhav.cli.tables import count, stretches
from bollhav.definition.model import Model
from bollhav.planning.run import ModelRun
from bollhav.tui.job import Job
from bollhav.tui.theme import ACCENT, BAD, FAINT, GOOD, WAITING, WIDE

_BAR_WIDTH = 16


class ModelsTable(DataTable[Text]):
    def __init__(self) -> None:
        super().__init__(cursor_type="row", show_cursor=False)
        self._shown: dict[str, tuple[Text, Text]] = {}

    def list_models(self, models: Sequence[Model], runs: Mapping[str, ModelRun]) -> None:
        """`runs` is empty while the form holds a mistake."""
        self._shown.clear()
        self.clear(columns=True)
        roomy = self.app.size.width >= WIDE
        for label in ("", "model", *["chunk"] * roomy, "window"):
            self.add_column(label, key=label or "mark")
        for model in models:
            run = runs.get(model.name)
            chunking = (run.model if run else model).chunking
            chunk = Text("view" if model.is_view else chunking.chunk if chunking else "whole", FAINT)
            cells = (Text("·", FAINT), Text(plain(model.name)), *[chunk] * roomy, Text(_window(run)))
            self.add_row(*cells, key=model.name)

    def follow(self, job: Job) -> None:
        self.ordered_columns[-1].label = Text("would run" if job.supposes else "progress")
        for run in job.runs:
            name = run.model.name
            cells = _progress(job, run)
            if cells != self._shown.get(name):
                self._shown[name] = cells
                self.update_cell(name, "mark", cells[0])
                self.update_cell(name, "window", cells[1], update_width=True)
                if name in job.context.report.models and not self.has_focus:
                    self.move_cursor(row=self.get_row_index(name))


def _window(run: ModelRun | None) -> str:
    if run is None:
        return ""
    if run.calendar is None:
        return "the whole table"
    return stretches([run.window], run.model.tz) or "no complete window"


def _progress(job: Job, run: ModelRun) -> tuple[Text, Text]:
    name = run.model.name
    report = job.context.report.models.get(name)
    if report is None:
        return Text("·", FAINT), Text("queued" if job.thread.is_alive() else "not run", FAINT)
    if name in job.finished:
        return _outcome(report, run, job.supposes)
    done, units = job.done[name], job.units.get(name, 0)
    filled = _BAR_WIDTH * done // units if units else 0
    bar = Text.assemble(("━" * filled, ACCENT), ("─" * (_BAR_WIDTH - filled), FAINT), f" {done:,}/{units:,}")
    return Text("▶", ACCENT), bar


def _outcome(report: ModelReport, run: ModelRun, supposes: bool) -> tuple[Text, Text]:
    """In brief; the log has the reasons."""
    detail = stretches(report.applied, run.model.tz) if supposes else count(report.rows, "row") if report.rows else ""
    left = len(report.left) + report.elsewhere
    parts = [
        (report.applied, ", ".join(filter(None, (count(len(report.applied), "window"), detail))), GOOD),
        (report.marked, f"{report.marked:,} marked applied", GOOD),
        (report.failures, f"{len(report.failures):,} failed", BAD),
        (report.blocked, f"{report.blocked:,} blocked", WAITING),
        (left or report.held, f"{left:,} left" if left else plain(report.held or ""), WAITING),
    ]
    told = [Text(text, colour) for applies, text, colour in parts if applies]
    if report.failures:
        mark = Text("✗", BAD)
    elif report.blocked or report.held or left:
        mark = Text("‖", WAITING)
    else:
        mark = Text("○" if supposes else "✓", GOOD if told else FAINT)
    return mark, Text(", ").join(told or [Text("nothing to do", FAINT)])
