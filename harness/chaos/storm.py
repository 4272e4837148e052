"""One round: eight workers from a cold start, a run of faults, a quiet run, and the verdict."""

import multiprocessing
import os
import random
import re
import signal
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psycopg
from psycopg.conninfo import make_conninfo

from bollhav.engine.connections import connect
from bollhav.model import Database
from harness.chaos import project, worker

WORKERS = 8

# What a worker may report while its servers and connections are being killed. Anything else is a fault of ours.
_LOST_CONNECTION = re.compile(
    r"psycopg\.(errors\.(AdminShutdown|CrashShutdown)|OperationalError)|cannot connect to|connection is (closed|lost)"
    r"|DBPROCESS is dead|Unexpected EOF|Not connected to any|(Write to|Read from) the server failed"
    r"|broke off with no reason",
    re.IGNORECASE,
)

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(["harness.chaos.worker"])


@dataclass
class Servers:
    database: Database
    target: str
    state: str  # it may be the target's database
    restarts: list[Callable[[], None]]


@dataclass
class Outcome:
    faults: Counter[str] = field(default_factory=Counter)
    windows: int = 0
    reads: int = 0
    violations: list[str] = field(default_factory=list)


def weather(servers: Servers, seed: int, faults: int) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        return _Storm(servers, seed, Path(folder)).run(faults)


class _Storm:
    def __init__(self, servers: Servers, seed: int, folder: Path) -> None:
        self.servers, self.chance, self.folder = servers, random.Random(seed), folder
        self.outcome = Outcome()
        self.hours = 0
        self.workers: dict[multiprocessing.Process, str] = {}  # each with its name on the state server
        self.redoers: list[multiprocessing.Process] = []
        self.frozen_since: dict[multiprocessing.Process, float] = {}
        self.calm = threading.Event()

    def run(self, faults: int) -> Outcome:
        self.pass_time(12)
        reader = threading.Thread(target=self.keep_reading)
        reader.start()
        try:
            while self.outcome.faults.total() + len(self.noted("faults")) < faults:
                self.look_after_workers()
                time.sleep(self.chance.uniform(0.05, 0.4))
                self.pass_time(self.chance.randrange(4))
                self.strike()
        finally:
            for process in (*self.workers, *self.redoers):
                process.kill()
                process.join()
            self.calm.set()
            reader.join()
        self.outcome.faults.update(self.noted("faults"))
        self.outcome.violations += [trace for trace in self.noted("failures") if not _LOST_CONNECTION.search(trace)]
        self.judge()
        return self.outcome

    def pass_time(self, hours: int) -> None:
        self.hours += hours
        (self.folder / "next clock").write_text(str(self.hours))
        (self.folder / "next clock").replace(self.folder / "clock")

    def job(self, name: str) -> worker.Job:
        # Another spelling of the host makes state in the target's database look as if it were elsewhere.
        host = self.chance.choice(["127.0.0.1", "127.0.0.1", "localhost"])
        state = make_conninfo(self.servers.state, application_name=name, host=host, hostaddr="127.0.0.1")
        dsns = {"TARGET_DSN": self.servers.target, "STATE_DSN": state}
        return worker.Job(self.servers.database, dsns, self.chance.randrange(2**32), self.folder)

    def look_after_workers(self) -> None:
        for process in list(self.workers):
            if process.exitcode is not None:
                del self.workers[process]
                if process.exitcode not in (0, -signal.SIGKILL):
                    self.outcome.violations.append(f"a worker died with exit code {process.exitcode}")
            elif self.is_frozen(process):
                if process not in self.frozen_since:
                    self.frozen_since[process] = time.monotonic()
                    self.cut_state_connection(process)  # so that another worker takes its window
                elif time.monotonic() - self.frozen_since[process] > 1.5:
                    os.kill(process.pid, signal.SIGCONT)
                    del self.frozen_since[process]
        while len(self.workers) < WORKERS:
            name = f"chaos {self.chance.randrange(2**32)}"
            process = _processes.Process(target=worker.work, args=[self.job(name)])
            process.start()
            self.workers[process] = name

    def is_frozen(self, process: multiprocessing.Process) -> bool:
        with suppress(OSError):
            return Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[0] == "T"
        return False

    def strike(self) -> None:
        ready = [process for process in self.workers if (self.folder / f"ready {process.pid}").exists()]
        if not ready:
            return
        victim = self.chance.choice(ready)
        [fault] = self.chance.choices(
            [signal.SIGUSR1, signal.SIGUSR2, signal.SIGKILL, signal.SIGTERM, "cut", "redo", "restart"],
            weights=[30, 16, 10, 8, 14, 5, 3],
        )
        if isinstance(fault, signal.Signals):
            with suppress(ProcessLookupError):
                os.kill(victim.pid, fault)
                if fault in (signal.SIGKILL, signal.SIGTERM):  # the worker counts the others when they happen
                    self.outcome.faults[f"{fault.name} at random"] += 1
        elif fault == "cut":
            self.outcome.faults["state connection terminated"] += self.cut_state_connection(victim)
        elif fault == "redo":
            options = worker.redo_options(self.chance, self.hours)
            self.redoers.append(_processes.Process(target=worker.work, args=[self.job("redo"), options]))
            self.redoers[-1].start()
            self.outcome.faults[options["state_mode"].value] += 1
        else:
            self.chance.choice(self.servers.restarts)()
            self.outcome.faults["server crash and restart"] += 1

    def cut_state_connection(self, process: multiprocessing.Process) -> bool:
        with psycopg.connect(self.servers.state, autocommit=True) as conn:
            query = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = %s"
            return bool(conn.execute(query, [self.workers[process]]).fetchall())

    def noted(self, file: str) -> list[str]:
        return (self.folder / file).read_text().split("\0")[:-1] if (self.folder / file).exists() else []

    def select(self, query: str) -> list[tuple]:
        with closing(connect(self.servers.target)) as conn:
            cursor = conn.cursor()
            cursor.execute(query)
            return cursor.fetchall()

    def keep_reading(self) -> None:
        while not self.calm.wait(0.05):
            name = random.choice(list(project.SOURCES))
            query = f'SELECT moment, COUNT(*) FROM chaos."{name}" GROUP BY moment HAVING COUNT(*) <> {project.PARTS}'
            with suppress(Exception):  # the table is not there yet, or the server is down
                if partial_windows := self.select(query):
                    self.outcome.violations.append(f"a reader of {name} saw {partial_windows}")
                self.outcome.reads += 1

    def judge(self) -> None:
        for _ in range(50):  # the server takes a moment to notice the last workers' deaths
            report = worker.tick(self.job("quiet"))
            if not any(model.elsewhere for model in report.models.values()):
                break
            time.sleep(0.1)
        self.outcome.violations += [failure.traceback for failure in report.failures]
        for name, rows in project.expected(self.hours).items():
            found = Counter(self.select(f'SELECT moment, part, n FROM chaos."{name}"'))
            found = Counter((moment.timestamp(), *rest) for moment, *rest in found.elements())
            wanted = Counter((moment.timestamp(), *rest) for moment, *rest in rows)
            if found != wanted:
                self.outcome.violations.append(f"{name}: lost {wanted - found}, doubled or wrong {found - wanted}")
        with psycopg.connect(self.servers.state, autocommit=True) as conn:
            for name, table in conn.execute("SELECT full_name, state_table FROM z_bollhav.library").fetchall():
                statuses = Counter(status for (status,) in conn.execute(f'SELECT status FROM z_bollhav."{table}"'))
                self.outcome.windows += statuses.total()
                if set(statuses) - {"applied"}:
                    self.outcome.violations.append(f"{name}: state ends as {statuses}")
