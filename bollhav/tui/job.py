"""A run on a thread of its own, which the screen watches."""

import logging
import traceback
from collections import Counter, deque
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Thread

from bollhav.api import Connections, Failure, ModelReport, Observer, RunContext
from bollhav.errors import BollhavError
from bollhav.intervals import TZInterval
from bollhav.planning.options import RunOptions
from bollhav.planning.run import ModelRun

Work = Callable[[RunContext, Sequence[ModelRun]], object]


class Job(Observer):
    """It only counts. The screen looks a few times a second, so that quick units do not wait for drawing."""

    def __init__(self, runs: Sequence[ModelRun], work: Work, *, supposes: bool) -> None:
        super().__init__(lambda level, text: self.lines.append((level, text)))
        self.runs = runs
        self.supposes = supposes  # its report tells what would run
        self.lines: deque[tuple[int, str]] = deque()
        self.units: dict[str, int] = {}
        self.done: Counter[str] = Counter()
        self.finished: set[str] = set()
        self.context = RunContext(runs[0].options, Connections(), self)
        # A daemon, so that a model stuck in its own code cannot keep the program from ending.
        self.thread = Thread(target=self._work, args=(work,), daemon=True)

    def model_started(self, report: ModelReport, units: int) -> None:
        self.units[report.name] = units

    def unit_finished(self, report: ModelReport, unit: TZInterval) -> None:
        self.done[report.name] += 1

    def failed(self, report: ModelReport, failure: Failure) -> None:
        if self.context.options.debug or isinstance(failure.error, BollhavError):
            super().failed(report, failure)
        else:  # a whole traceback would fill the pane
            frames = traceback.extract_tb(failure.error.__traceback__)
            users = [it for it in frames if "site-packages" not in it.filename] or frames
            place = "".join(f" ({Path(it.filename).name}, line {it.lineno})" for it in users[-1:])
            self.say(logging.ERROR, f"{report.name}: {failure}{place}")

    def model_finished(self, report: ModelReport, options: RunOptions) -> None:
        self.finished.add(report.name)
        super().model_finished(report, options)

    def _work(self, work: Work) -> None:
        try:
            with self.context.connections:
                work(self.context, self.runs)
        except BaseException as error:  # a model's sys.exit() too
            self.say(logging.ERROR, f"the run ended early: {Failure.of(None, error)}")
