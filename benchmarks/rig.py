"""What every case works with: one Postgres, a scratch folder, and the contenders as processes."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psycopg

from benchmarks.environments import NO_TELEMETRY, OURS, ROOT, python_of
from harness.postgres import ThrowawayPostgres

PROGRAMS = Path(__file__).parent / "programs"
_ANSWER = "RESULT "
LONG_ENOUGH_ONCE = 3  # seconds


class WrongResultError(Exception):
    """A contender did not do the work, so its time means nothing."""


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise WrongResultError(f"{what}: found {found!r}, wanted {wanted!r}")


def sql(dsn: str, query: str) -> list[tuple[Any, ...]]:
    with psycopg.connect(dsn, autocommit=True) as conn:
        cursor = conn.execute(query)
        return cursor.fetchall() if cursor.description else []


def checksum(dsn: str, rows: str) -> tuple[Any, ...]:
    """The same for two queries that give the same rows, in whatever order."""
    return sql(dsn, f"SELECT count(*), sum(hashtextextended(it::text, 0)) FROM ({rows}) AS it")[0]


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@dataclass(frozen=True)
class Program:
    """A folder of `programs/`, copied for one contender. It reads its settings from BENCH, as JSON."""

    python: Path
    folder: Path
    env: dict[str, str]

    def start(self, *arguments: str, errors: Any = subprocess.STDOUT, **env: str) -> subprocess.Popen[str]:
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": errors}
        return subprocess.Popen([self.python, *arguments], cwd=self.folder, env=self.env | env, text=True, **pipes)

    def run(self, *arguments: str, **env: str) -> str:
        return self.finish(self.start(*arguments, **env))

    def finish(self, process: subprocess.Popen[str]) -> str:
        output, _ = process.communicate()
        if process.returncode:
            raise RuntimeError(f"{process.args!r} failed:\n{output[-4000:]}")
        return output

    def seconds(self, *arguments: str, **env: str) -> float:
        """Of the whole process."""
        return timed(lambda: self.run(*arguments, **env))

    def answer(self, *arguments: str, **env: str) -> Any:
        """What the program measured itself."""
        return answer_in(self.run(*arguments, **env))

    @contextmanager
    def serving(self, *arguments: str) -> Iterator[Callable[[object], Any]]:
        """A warm process that answers one line of input at a time."""
        with tempfile.TemporaryFile("w+") as errors, self.start(*arguments, errors=errors) as process:
            assert process.stdin and process.stdout
            output = process.stdout

            def ask(line: object) -> Any:
                print(line, file=process.stdin, flush=True)
                for reply in output:
                    if _ANSWER in reply:
                        return answer_in(reply)
                errors.seek(0)
                raise RuntimeError(f"{self.python} {arguments} failed:\n{errors.read()[-4000:]}")

            yield ask
            process.communicate()


def answer_in(output: str) -> Any:
    return json.loads(output.rpartition(_ANSWER)[2].splitlines()[0])


@dataclass(frozen=True)
class Rig:
    server: ThrowawayPostgres
    scratch: Path
    peers: bool
    repeats: int
    scale: float

    def size(self, usual: int) -> int:
        return max(4, round(usual * self.scale))

    def contenders(self, *peers: str) -> tuple[str, ...]:
        return (OURS, *peers) if self.peers else (OURS,)

    def best(self, attempt: Callable[[], float]) -> float:
        times = [attempt()]
        while len(times) < self.repeats and times[0] < LONG_ENOUGH_ONCE:
            times.append(attempt())
        return min(times)

    @contextmanager
    def database(self) -> Iterator[str]:
        """Dropped afterwards, so that no vacuum or checkpoint of one case runs into the next."""
        dsn = self.server.create_database()
        try:
            yield dsn
        finally:
            sql(self.server.dsn(), f'DROP DATABASE "{dsn.rpartition("/")[2]}" WITH (FORCE)')

    def program(self, contender: str, name: str, dsn: str = "", **settings: object) -> Program:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        shutil.copytree(PROGRAMS / name, folder, dirs_exist_ok=True)
        env = {"PATH": os.environ["PATH"], "HOME": str(folder), "TARGET_DSN": dsn, "BENCH": json.dumps(settings)}
        if contender == OURS:
            env["PYTHONPATH"] = str(ROOT)  # this checkout, whichever one is installed
        return Program(python_of(contender), folder, env | NO_TELEMETRY)
