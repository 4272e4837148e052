"""One worker process: it ticks until it is stopped, and on request dies or freezes at a step of its choice."""

import logging
import os
import random
import signal
import time
from dataclasses import dataclass
from functools import partial, wraps
from pathlib import Path

import pyarrow.compute  # noqa: F401  (loaded once by the fork server, so that workers start at once)

from bollhav.engine import runner
from bollhav.engine.connections import Connections, connect
from bollhav.engine.context import RunContext
from bollhav.engine.observer import Observer
from bollhav.model import Database, StateMode
from bollhav.planning.options import RunOptions
from bollhav.planning.planner import plan_runs
from bollhav.postgres.backend import PostgresBackend
from harness.chaos import project

# SIGUSR1 arms a kill and SIGUSR2 a freeze, at one of these steps.
STEPS = ("at a statement", "before a commit", "after a commit", "after a bulk load")


@dataclass(frozen=True)
class Job:
    database: Database
    dsns: dict[str, str]
    seed: int
    folder: Path  # `clock` holds the hours that are complete; failures and faults are appended to files here


def tick(job: Job, tags: str = "[all]", on_start=None, **options):
    now = project.BEGIN + int((job.folder / "clock").read_text()) * project.HOUR
    runs = plan_runs(project.models(job.database), RunOptions(tags=tags, **options), now)
    with Connections({name: partial(connect, dsn) for name, dsn in job.dsns.items()}) as connections:
        context = RunContext(runs[0].options, connections, Observer(lambda *_: None))
        if on_start:
            on_start(context)
        return runner.execute(context, runs)


def note(job: Job, file: str, text: str) -> None:
    with (job.folder / file).open("a") as log:
        log.write(text + "\0")


def work(job: Job, redo: dict | None = None) -> None:
    """Ticks for ever, or once with the options of a `redo`."""
    logging.disable()
    chance = random.Random(job.seed)
    _listen_for_faults(job, chance)
    contexts: list[RunContext] = []
    signal.signal(signal.SIGTERM, lambda *_: contexts[-1].stop() if contexts else os._exit(0))
    note(job, f"ready {os.getpid()}", "")
    while not any(context.stopped for context in contexts[-2:]):
        options = redo or chance.choice(
            [{}, {}, {"tags": "[chaos.fluid]", "interval_override": chance.choice(["@daily", "0 */6 * * *"])}]
        )
        report = tick(job, on_start=contexts.append, **options)
        for failure in report.failures if not contexts[-1].stopped else ():
            note(job, "failures", failure.traceback)
        if redo:
            return
        if not report.totals()["applied"]:
            time.sleep(0.2)


def redo_options(chance: random.Random, hours: int) -> dict:
    since = project.BEGIN + chance.randrange(hours) * project.HOUR
    bulldozer = {"state_mode": StateMode.BULLDOZER, "since": since, "until": since + 9 * project.HOUR}
    return {
        "tags": f"[chaos.{chance.choice(project.REPEATABLE)}]",
        **chance.choice([bulldozer, {"state_mode": StateMode.TORCH}]),
    }


def _listen_for_faults(job: Job, chance: random.Random) -> None:
    armed: list[tuple[signal.Signals, str, int]] = []

    def arm(fault: signal.Signals, *_: object) -> None:
        armed[:] = [(fault, chance.choice(STEPS), chance.randrange(12))]

    def reach(step: str) -> None:
        if armed and armed[0][1] == step:
            fault, _, countdown = armed.pop()
            if countdown and step == "at a statement":
                armed.append((fault, step, countdown - 1))
            else:
                note(job, "faults", f"{fault.name} {step}")
                os.kill(os.getpid(), fault)

    def around(backend: type, method: str, before: str, after: str) -> None:
        real = getattr(backend, method)

        @wraps(real)
        def instrumented(*arguments):
            reach(before)
            result = real(*arguments)
            reach(after)
            return result

        setattr(backend, method, instrumented)

    backends: list[type] = [PostgresBackend]
    if job.database is Database.MSSQL:
        from bollhav.mssql.backend import MssqlBackend

        backends.append(MssqlBackend)
    around(PostgresBackend, "bound", "at a statement", "")
    for backend in backends:
        around(backend, "execute", "at a statement", "")
        around(backend, "commit", "before a commit", "after a commit")
        around(backend, "load", "", "after a bulk load")
    signal.signal(signal.SIGUSR1, partial(arm, signal.SIGKILL))
    signal.signal(signal.SIGUSR2, partial(arm, signal.SIGSTOP))
