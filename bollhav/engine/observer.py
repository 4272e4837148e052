"""Telling the user how a run is going."""

import logging
from collections.abc import Callable

from bollhav.engine.outcomes import Failure
from bollhav.engine.report import ModelReport, RunReport
from bollhav.intervals import TZInterval
from bollhav.planning.options import RunOptions

Say = Callable[[int, str], None]


class Observer:
    """A line for each model and one for the run, by default to the `bollhav` logger. Subclass it to show progress."""

    def __init__(self, say: Say | None = None) -> None:
        self.say: Say = say or logging.getLogger("bollhav").log

    def note(self, text: str) -> None:
        self.say(logging.WARNING, text)

    def model_started(self, report: ModelReport, units: int) -> None:
        pass

    def unit_finished(self, report: ModelReport, unit: TZInterval) -> None:
        """The window is over, however it went."""

    def failed(self, report: ModelReport, failure: Failure) -> None:
        first_of_its_kind = not any(it.kind == failure.kind for it in report.failures if it is not failure)
        text = f"{report.name}: {str(failure).replace(f'{report.name}: ', '', 1)}"
        if first_of_its_kind and not failure.is_plain:
            text += f"\n{failure.traceback.rstrip()}"
        elif first_of_its_kind and "\n" in failure.message:
            text += "\n" + failure.message.partition("\n")[2]
        self.say(logging.ERROR, text)

    def model_finished(self, report: ModelReport, options: RunOptions) -> None:
        seconds = f" ({report.seconds:.2f} s)" if report.applied and not options.dry_run else ""
        self.say(logging.INFO, f"{report.name}: {report.summary(_verb(options))}{seconds}")

    def run_finished(self, report: RunReport, options: RunOptions) -> None:
        self.say(logging.INFO if report.ok else logging.ERROR, report.summary(_verb(options)))


def _verb(options: RunOptions) -> str:
    return "would run" if options.dry_run else "loaded"
