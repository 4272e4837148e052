"""The `bollhav` commands, each a whole process, on a project of the usual size and on one ten times as large."""

from collections.abc import Iterator
from functools import cache, partial

from benchmarks.environments import OURS
from benchmarks.projects import write_projects
from benchmarks.report import Figure, growth
from benchmarks.rig import Rig, expect, sql

# In this order. Each is timed with the state that those before it have left.
_COMMANDS = {
    "ls": "ls",
    "lineage": "lineage --format json",
    "plan, with no state yet": "plan --tags [all]",
    "run, the first": "run --tags [all]",
    "run, idle": "run --tags [all]",
    "plan, idle": "plan --tags [all]",
    "status": "status --why",
    "errors": "errors",
    "reset --downstream": "reset --tags [m0] --downstream --include-append --dry-run",
}


def commands(rig: Rig) -> Iterator[Figure]:
    for name in _COMMANDS:
        yield growth(f"`bollhav` {name}: {{}} models", rig.size(100), partial(_seconds, rig, name))


def _seconds(rig: Rig, name: str, count: int) -> float:
    return _every_command(rig, count)[name]


@cache
def _every_command(rig: Rig, count: int) -> dict[str, float]:
    with rig.database() as dsn:
        project, times = rig.program(OURS, "dags", dsn), {}
        write_projects(project.folder, count)
        project.run("-m", "bollhav", "ls")  # leaves the models' bytecode
        for name, command in _COMMANDS.items():
            attempt = partial(project.seconds, "-m", "bollhav", *command.split())
            times[name] = attempt() if name == "run, the first" else rig.best(attempt)
        expect("rows of the last model", sql(dsn, f"SELECT count(*) FROM s.m{count - 1}"), [(20,)])
    return times
