"""One round: eight workers from a cold start, a run of faults, a quiet run, and the verdict."""

import json
import multiprocessing
import os
import random
import re
import signal
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.process import BaseProcess
from pathlib import Path

import psycopg
from psycopg.conninfo import make_conninfo

from bollhav import api
from bollhav.engine.connections import connect
from bollhav.model import Database, StateMode
from harness.chaos import backups, project, worker

WORKERS = 8
_COLD_START = 21  # the hour until which the workers are left to create the tables under fire

# What a worker may report while its servers and connections are being killed. Anything else is a fault of ours.
_LOST_CONNECTION = re.compile(
    r"psycopg\.(errors\.(AdminShutdown|CrashShutdown)|OperationalError)|cannot connect to|connection is (closed|lost)"
    r"|DBPROCESS is dead|Unexpected EOF|Not connected to any|(Write to|Read from) the server failed"
    r"|broke off with no reason",
    re.IGNORECASE,
)
# What a run may report besides, if z_bollhav was dropped while it ran.
_STATE_VANISHED = re.compile(
    r'psycopg\.errors\.(UndefinedTable: relation "z_bollhav\.|InvalidSchemaName: schema "z_bollhav" does not exist)'
)

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(["harness.chaos.worker"])


@dataclass
class Servers:
    database: Database
    target: str
    state: str  # it may be the target's database
    second_state: str  # another database on the state's server
    restarts: list[Callable[[], None]]


@dataclass
class Outcome:
    faults: Counter[str] = field(default_factory=Counter)
    windows: int = 0
    grouped: int = 0  # loads of a window that shared a transaction, in the runs that lived to report it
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
        self.workers: dict[BaseProcess, str] = {}  # each with its name on the state server
        self.frozen_since: dict[BaseProcess, float] = {}
        self.state_dump: str | None = None
        self.state_drops: list[tuple[float, float]] = []  # when each began and ended
        self.target_copy = backups.TargetCopy(servers.database, servers.target)
        self.reading = threading.Lock()
        self.calm = threading.Event()

    def run(self, faults: int) -> Outcome:
        self.pass_time(12)
        reader = threading.Thread(target=self.keep_reading)
        reader.start()
        try:
            while self.outcome.faults.total() + len(self.noted("faults")) < faults and not self.outcome.violations:
                self.look_after_workers()
                time.sleep(self.chance.uniform(0.05, 0.4))
                self.back_up()
                if ready := self.ready_workers():
                    self.pass_time(self.chance.randrange(4))
                    self.strike(self.chance.choice(ready))
        finally:
            self.kill_workers()
            self.calm.set()
            reader.join()
        self.outcome.faults.update(self.noted("faults"))
        self.outcome.grouped = sum(map(int, self.noted("grouped")))
        failures = [worker.Failure(*json.loads(text)) for text in self.noted("failures")]
        self.outcome.violations += [failure.traceback for failure in failures if not self.is_expected(failure)]
        if not self.outcome.violations:
            self.judge()
        return self.outcome

    def is_expected(self, failure: worker.Failure) -> bool:
        met_a_drop = any(began < failure.run_ended and failure.run_began < ended for began, ended in self.state_drops)
        if met_a_drop and _STATE_VANISHED.search(failure.traceback):
            return True
        return bool(_LOST_CONNECTION.search(failure.traceback))

    def pass_time(self, hours: int) -> None:
        self.hours += hours
        (self.folder / "next clock").write_text(str(self.hours))
        (self.folder / "next clock").replace(self.folder / "clock")

    def job(self, name: str, state: str, fault: str | None = None, **options: object) -> worker.Job:
        # Another spelling of the host makes state in the target's database look as if it were elsewhere.
        host = self.chance.choice(["127.0.0.1", "127.0.0.1", "localhost"])
        state = make_conninfo(state, application_name=name, host=host, hostaddr="127.0.0.1")
        dsns = {"TARGET_DSN": self.servers.target, "STATE_DSN": state}
        return worker.Job(self.servers.database, dsns, self.chance.randrange(2**32), self.folder, fault, options)

    def start_worker(self, fault: str | None = None, state: str | None = None, **options: object) -> BaseProcess:
        name = f"chaos {self.chance.randrange(2**32)}"
        job = self.job(name, state or self.servers.state, fault, **options)
        process = _processes.Process(target=worker.work, args=[job])
        process.start()
        self.workers[process] = name
        return process

    def kill_workers(self) -> None:
        for process in self.workers:
            process.kill()
        for process in self.workers:
            process.join()

    @contextmanager
    def target_to_ourselves(self) -> Iterator[None]:
        with self.reading:
            self.kill_workers()
            self.target_copy.wait_until_alone()
            yield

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
            self.start_worker()

    def is_frozen(self, process: BaseProcess) -> bool:
        with suppress(OSError):
            return Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[0] == "T"
        return False

    def back_up(self) -> None:
        """Takes a copy of state, and of the target, where the last one has been used."""
        if self.state_dump is None and self.chance.random() < 0.3:
            self.state_dump = backups.dump_state(self.servers.state)
        if self.target_copy.is_taken or self.hours < _COLD_START or self.chance.random() > 0.3:
            return
        if self.target_copy.can_be_taken():
            with self.target_to_ourselves() if self.servers.database is Database.MSSQL else nullcontext():
                self.target_copy.take()
        else:
            self.make_missing_tables()

    def make_missing_tables(self) -> None:
        """Lets one short run go unharmed. On a busy machine, faults could keep a table missing for a whole round."""
        process = self.start_worker(until=project.BEGIN + project.HOUR)
        while process.is_alive():
            self.look_after_workers()
            time.sleep(0.1)

    def ready_workers(self) -> list[BaseProcess]:
        return [it for it in self.workers if it.is_alive() and (self.folder / f"ready {it.pid}").exists()]

    def strike(self, victim: BaseProcess) -> None:
        """Brings about one fault. Not all of them need the victim."""
        weights: dict[Callable[[], object], int] = {
            partial(self.send, victim, signal.SIGUSR1): 30,
            partial(self.send, victim, signal.SIGUSR2): 16,
            partial(self.send, victim, signal.SIGKILL): 7,
            partial(self.send, victim, signal.SIGTERM): 6,
            partial(self.cut, victim): 10,
            self.redo: 7,
            self.crash_server: 3,
            self.lose_state: 3,
            self.restore_state: 5 if self.state_dump else 0,
            self.restore_target: 5 if self.target_copy.is_taken else 0,
            partial(self.start_worker, "worker on a second state store", self.servers.second_state): 4,
            self.run_stateless: 4,
            self.run_dry_state: 4,
        }
        [fault] = self.chance.choices(list(weights), list(weights.values()))
        fault()

    def send(self, victim: BaseProcess, fault: signal.Signals) -> None:
        with suppress(ProcessLookupError):
            os.kill(victim.pid, fault)
            if fault in (signal.SIGKILL, signal.SIGTERM):  # the worker counts the others when they happen
                self.outcome.faults[f"{fault.name} at random"] += 1

    def cut(self, victim: BaseProcess) -> None:
        self.outcome.faults["state connection terminated"] += self.cut_state_connection(victim)

    def redo(self) -> None:
        mode = self.chance.choice([StateMode.BULLDOZER, StateMode.TORCH])
        bounds = self.bounds(self.chance.randrange(self.hours)) if mode is StateMode.BULLDOZER else {}
        tags = f"[chaos.{self.chance.choice(project.REPEATABLE)}]"
        self.start_worker(mode.value, tags=tags, state_mode=mode, **bounds)

    def run_stateless(self) -> None:
        # The newest windows are those that the stateful workers are about to load.
        first_hour = self.chance.choice([self.hours - 9, self.chance.randrange(self.hours)])
        bounds = self.chance.choice([{}, self.bounds(first_hour), self.bounds(first_hour)])
        self.start_worker("stateless run", state_disabled=True, **bounds)

    def run_dry_state(self) -> None:
        """Starts it together with a stateful run of the same new windows. Only the ledger keeps the two apart."""
        self.pass_time(3)
        self.start_worker("dry-state run", tags="[all]", dry_state=True)
        self.start_worker(tags="[all]")

    def bounds(self, first_hour: int) -> dict:
        since = project.BEGIN + first_hour * project.HOUR
        return {"since": since, "until": since + 9 * project.HOUR}

    def crash_server(self) -> None:
        self.chance.choice(self.servers.restarts)()
        self.outcome.faults["server crash and restart"] += 1

    def lose_state(self) -> None:
        self.replace_state("state lost", "")

    def restore_state(self) -> None:
        if self.state_dump and self.replace_state("state restored", self.state_dump):
            self.state_dump = None

    def replace_state(self, fault: str, dump: str) -> bool:
        began = time.monotonic()
        is_replaced = backups.replace_state(self.servers.state, dump)
        if is_replaced:
            self.state_drops.append((began, time.monotonic()))
            self.outcome.faults[fault] += 1
        return is_replaced

    def restore_target(self) -> None:
        with self.target_to_ourselves():
            for name in project.SOURCES:  # the restore would take a doubled window away unseen
                self.check_windows_are_whole(name)
            self.target_copy.restore()
        self.outcome.faults["target restored"] += 1

    def cut_state_connection(self, process: BaseProcess) -> bool:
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
            with self.reading, suppress(Exception):  # the table is not there yet, or the server is down
                self.check_windows_are_whole(random.choice(list(project.SOURCES)))

    def check_windows_are_whole(self, name: str) -> None:
        query = f'SELECT moment, COUNT(*) FROM chaos."{name}" GROUP BY moment HAVING COUNT(*) <> {project.PARTS}'
        if wrong_counts := self.select(query):
            self.outcome.violations.append(f"a reader of {name} saw {wrong_counts}")
        self.outcome.reads += 1

    def judge(self) -> None:
        """Checks that one quiet run makes every table whole, and that the second state store then loads nothing."""
        self.run_quietly(self.servers.state)
        self.outcome.windows = self.check_state(self.servers.state)
        self.check_tables()
        report = self.run_quietly(self.servers.second_state)
        if loaded := {name: model.applied for name, model in report.models.items() if model.applied}:
            self.outcome.violations.append(f"after a quiet run, the second state store loaded {loaded}")
        self.check_state(self.servers.second_state)

    def run_quietly(self, state: str) -> api.RunReport:
        for _ in range(50):  # the server takes a moment to notice the last workers' deaths
            report = worker.tick(self.job("quiet", state))
            if not any(model.elsewhere for model in report.models.values()):
                break
            time.sleep(0.1)
        self.outcome.violations += [failure.traceback for failure in report.failures]
        return report

    def check_tables(self) -> None:
        for name, rows in project.expected(self.hours).items():
            found = Counter(self.select(f'SELECT moment, part, n FROM chaos."{name}"'))
            found = Counter((moment.timestamp(), *rest) for moment, *rest in found.elements())
            wanted = Counter((moment.timestamp(), *rest) for moment, *rest in rows)
            if found != wanted:
                self.outcome.violations.append(f"{name}: lost {wanted - found}, doubled or wrong {found - wanted}")

    def check_state(self, state: str) -> int:
        """Checks that every row in a state store is applied. Returns their number."""
        windows = 0
        with psycopg.connect(state, autocommit=True) as conn:
            for name, table in conn.execute("SELECT full_name, state_table FROM z_bollhav.library").fetchall():
                statuses = Counter(status for (status,) in conn.execute(f'SELECT status FROM z_bollhav."{table}"'))
                windows += statuses.total()
                if set(statuses) - {"applied"}:
                    self.outcome.violations.append(f"{name}: state ends as {statuses}")
        return windows
