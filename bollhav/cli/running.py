"""`bollhav run`."""

import logging
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace

from bollhav import api
from bollhav.api import Connections, ModelRun, Observer, RunContext, discover, plan_runs
from bollhav.cli.options import options_from
from bollhav.cli.output import confirm, interactive, place, show, show_json, tell
from bollhav.cli.project import models_folder, user_function
from bollhav.definition.state import StateMode

_PATIENCE = 60  # seconds; a container may have a terminal that nobody is at


def run(args: Namespace) -> int:
    runs = planned_runs(args)
    function = user_function(args.run_model)
    if not args.yes and interactive() and (warning := redo_warning(runs)):
        confirm(f"{warning}\nGo on?", _PATIENCE)
    with Connections() as connections, _observer(runs) as observer:
        context = RunContext(runs[0].options, connections, observer)
        with _stopping_on_signals(context) as signals:
            report = api.run(context, runs, function)
    if args.json:
        show_json(report.to_json())
    return 128 + signals[0] if signals else int(not report.ok)


def redo_warning(runs: Sequence[ModelRun]) -> str | None:
    """What to tell the user before a run whose options undo earlier work."""
    options = runs[0].options
    if options.dry_run or options.state_mode is None or options.state_mode is StateMode.DISCOVER:
        return None
    models = runs[0].model.name if len(runs) == 1 else f"{len(runs):,} models"
    where = place(options.schema_suffix)
    if options.state_mode is StateMode.TORCH and not options.dry_state:
        return f"torch forgets what {models} loaded {where}, and starts over."
    return f"{options.state_mode.value} redoes windows that {models} already loaded {where}."


def planned_runs(args: Namespace, by_default: str | None = None) -> list[ModelRun]:
    options = options_from(vars(args))
    options = replace(options, tags=options.tags or by_default)
    return plan_runs(discover(models_folder(args.folder)), options)


def _observer(runs: Sequence[ModelRun]) -> AbstractContextManager[Observer]:
    if not sys.stdout.isatty():
        return nullcontext(Observer(_say))

    from bollhav.cli.progress import ProgressBars

    return ProgressBars(len(runs))


def _say(level: int, text: str) -> None:
    (show if level <= logging.INFO else tell)(text)


@contextmanager
def _stopping_on_signals(context: RunContext) -> Iterator[list[int]]:
    """The first signal stops the run between two statements; the second interrupts the model's own code."""
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        if len(received) > 1:
            raise KeyboardInterrupt
        context.stop()

    before = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
