"""Progress bars, for a run at a terminal."""

import logging
import sys
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TextColumn, TimeRemainingColumn

from bollhav.api import ModelReport, Observer
from bollhav.cli.output import plain, tell
from bollhav.intervals import TZInterval
from bollhav.planning.options import RunOptions

_STYLES = {logging.WARNING: "yellow", logging.ERROR: "red"}


class ProgressBars(Observer):
    """A bar for the running model and one for the run. The lines that a log would get scroll above them."""

    def __init__(self, models: int) -> None:
        super().__init__(self._print)
        self._errors_here = sys.stderr.isatty()
        self._bars = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            console=Console(file=sys.stdout, markup=False, emoji=False, highlight=False),
            transient=True,
            redirect_stderr=self._errors_here,
        )
        self._model = self._bars.add_task("", visible=False)
        self._run = self._bars.add_task("models", total=models)

    def __enter__(self) -> Self:
        self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bars.stop()

    def model_started(self, report: ModelReport, units: int) -> None:
        if units:
            self._bars.reset(self._model, description=plain(report.name), total=units, visible=True)

    def unit_finished(self, report: ModelReport, unit: TZInterval) -> None:
        self._bars.advance(self._model)

    def model_finished(self, report: ModelReport, options: RunOptions) -> None:
        self._bars.update(self._model, visible=False)
        self._bars.advance(self._run)
        super().model_finished(report, options)

    def _print(self, level: int, text: str) -> None:
        if level > logging.INFO and not self._errors_here:
            tell(text)
        else:
            self._bars.console.print(plain(text), style=_STYLES.get(level), soft_wrap=True)
