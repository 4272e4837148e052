"""One worker process: it ticks until it is stopped, and on request dies or freezes at a step of its choice."""

import json
import logging
import os
import random
import signal
import time
import traceback
from dataclasses import dataclass, field
from functools import partial, wraps
from pathlib import Path
from typing import NamedTuple

import pyarrow.compute  # noqa: F401  (loaded once by the fork server, so that workers start at once)

from bollhav import api
from bollhav.engine import groups
from bollhav.engine.connections import connect
from bollhav.engine.outcomes import Fate
from bollhav.engine.session import Session
from bollhav.model import Database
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
    fault: str | None = None  # what it is counted as, if this worker's very running is a fault
    options: dict = field(default_factory=dict)  # with any, it makes one run and ends


class Failure(NamedTuple):
    traceback: str
    run_began: float  # by the monotonic clock, which all processes share
    run_ended: float


def tick(job: Job, tags: str = "[all]", on_start=None, **options) -> api.RunReport:
    """Makes one run at the round's present time."""
    now = project.BEGIN + int((job.folder / "clock").read_text()) * project.HOUR
    runs = api.plan_runs(project.models(job.database), api.RunOptions(tags=tags, **options), now)
    with api.Connections({name: partial(connect, dsn) for name, dsn in job.dsns.items()}) as connections:
        context = api.RunContext(runs[0].options, connections, api.Observer(lambda *_: None))
        if on_start:
            on_start(context)
        return api.run(context, runs)


def note(job: Job, file: str, text: str) -> None:
    with (job.folder / file).open("a") as log:
        log.write(text + "\0")


def work(job: Job) -> None:
    """Ticks until it is stopped, or once if the job has options."""
    logging.disable()
    chance = random.Random(job.seed)
    if chance.random() < 0.8:
        groups.FEWEST_WINDOWS = 2  # a worker is seldom far enough behind to form groups by itself
    _listen_for_faults(job, chance)
    contexts: list[api.RunContext] = []
    signal.signal(signal.SIGTERM, lambda *_: contexts[-1].stop() if contexts else os._exit(0))
    note(job, f"ready {os.getpid()}", "")
    if job.fault:
        note(job, "faults", job.fault)
    while not any(context.stopped for context in contexts[-2:]):
        options = job.options or _ordinary_options(chance)
        began = time.monotonic()
        report = tick(job, on_start=contexts.append, **options)
        for failure in report.failures if not contexts[-1].stopped else ():
            note(job, "failures", json.dumps(Failure(failure.traceback, began, time.monotonic())))
        landings = [it for model in report.models.values() for it in model.outcomes if it.fate is Fate.LANDED]
        if grouped := sum(len(it.windows) for it in landings if len(it.windows) > 1):
            note(job, "grouped", str(grouped))
        if job.options:
            return
        if not report.totals()["applied"]:
            time.sleep(0.2)


def _ordinary_options(chance: random.Random) -> dict:
    recut = {"tags": "[chaos.fluid]", "interval_override": chance.choice(["@daily", "0 */6 * * *"])}
    # On a busy machine few workers live long enough to reach the last models of a whole run.
    a_few_models = {"tags": "".join(f"[chaos.{name}]" for name in chance.sample(project.NAMES, 3))}
    return chance.choice([{}, {}, recut, a_few_models, a_few_models])


def _is_in_a_group() -> bool:
    return any(frame.f_code is Session.load_group.__code__ for frame, _ in traceback.walk_stack(None))


def _listen_for_faults(job: Job, chance: random.Random) -> None:
    armed: list[tuple[signal.Signals, str, int]] = []
    waits_for_a_group = groups.FEWEST_WINDOWS == 2 and chance.random() < 0.6  # or hardly any fault would strike in one

    def arm(fault: signal.Signals, *_: object) -> None:
        armed[:] = [(fault, chance.choice(STEPS), chance.randrange(12))]

    def reach(step: str) -> None:
        if armed and armed[0][1] == step and (not waits_for_a_group or _is_in_a_group()):
            fault, _, countdown = armed.pop()
            if countdown and step == "at a statement":
                armed.append((fault, step, countdown - 1))
            else:
                note(job, "faults", f"{fault.name} {step}{', in a group' if _is_in_a_group() else ''}")
                os.kill(os.getpid(), fault)

    def around(backend: type, method: str, before: str, after: str) -> None:
        real = getattr(backend, method)

        @wraps(real)
        def instrumented(*arguments, **keywords):
            reach(before)
            result = real(*arguments, **keywords)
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
