"""Figures and their targets, as Markdown."""

import os
import platform
import subprocess
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from benchmarks.environments import OURS, ROOT, versions
from benchmarks.rig import LONG_ENOUGH_ONCE, Rig, sql

HEADER = "| work | ours | against | its figure | ratio | target | met |\n| --- | ---: | --- | ---: | --- | --- | --- |"


@dataclass(frozen=True)
class Figure:
    """Less is better. Figures are in seconds, unless `unit` says otherwise."""

    work: str
    ours: float
    against: str = ""
    theirs: float | None = None
    faster: float | None = None  # the target: theirs / ours is at least this
    within: float | None = None  # the target: ours / theirs is at most this
    over: float | None = None  # the target: ours - theirs is less than this
    unit: str = "s"
    is_peer: bool = False

    def __str__(self) -> str:
        other = ("", "", "", "", "") if self.theirs is None else self._comparison(self.theirs)
        return f"| {' | '.join((self.work, self._amount(self.ours), *other))} |"

    def _comparison(self, theirs: float) -> tuple[str, ...]:
        ratio, target, met = f"{self.ours / theirs:.2f}x of it", "", None
        if self.over is not None:
            ratio, target = f"{self.ours - theirs:+.2f} {self.unit}", f"under +{self.over:g} {self.unit}"
            met = self.ours - theirs < self.over
        if self.within is not None:
            target, met = f"within {self.within:g}x", self.ours <= self.within * theirs
        if self.faster is not None or self.is_peer:
            ratio = f"{theirs / self.ours:.2f}x as fast"
        if self.faster is not None:
            target, met = f"{self.faster:g}x as fast", theirs >= self.faster * self.ours
        return self.against, self._amount(theirs), ratio, target, {True: "yes", False: "**no**", None: ""}[met]

    def _amount(self, value: float) -> str:
        value, unit = (value * 1000, "ms") if self.unit == "s" and value < 0.1 else (value, self.unit)
        return f"{value:.3g} {unit}" if value < 100 else f"{value:,.0f} {unit}"


def side_by_side(work: str, times: Mapping[str, float], targets: Mapping[str, float]) -> Iterator[Figure]:
    """A row for each peer that ran, or ours alone."""
    peers = [name for name in times if name != OURS]
    for name in peers:
        yield Figure(work, times[OURS], name, times[name], faster=targets.get(name), is_peer=True)
    if not peers:
        yield Figure(work, times[OURS])


def growth(work: str, usual: int, seconds: Callable[[int], float]) -> Figure:
    """`work` has a place for the size. The target leaves a fifth for noise and for sorting."""
    small = seconds(usual)
    return Figure(work.format(f"{10 * usual:,}"), seconds(10 * usual), f"{usual:,}", small, within=12)


def conditions(rig: Rig, load_before: float) -> str:
    names = "'server_version', 'fsync', 'synchronous_commit', 'shared_buffers'"
    settings = sql(rig.server.dsn(), f"SELECT name, current_setting(name) FROM pg_settings WHERE name IN ({names})")
    commit = subprocess.run(["git", "describe", "--always", "--dirty"], cwd=ROOT, capture_output=True, text=True)
    libraries = ("airflow-provider-bollhav", "apache-airflow", "psycopg", "pyarrow", "pgpq", "pandas", "polars")
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    rows = {
        "hardware": f"{_processor()}, {os.cpu_count()} cores, {memory:.0f} GiB; load {load_before:.1f} at the start",
        "system": f"{platform.system()} {platform.machine()}, Python {platform.python_version()}",
        "PostgreSQL": "on loopback; " + ", ".join(f"{name} {value}" for name, value in settings),
        "ours": ", ".join([*(f"{name} {version(name)}" for name in libraries), f"commit {commit.stdout.strip()}"]),
        "peers": ", ".join(f"{name} {number}" for name, number in versions.items()) or "not run",
        "runs": f"best of {rig.repeats}, or one where it takes over {LONG_ENOUGH_ONCE} s; scale {rig.scale:g}",
    }
    return "\n".join(["| | |", "| --- | --- |", *(f"| {name} | {text} |" for name, text in rows.items())])


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    return next((it.partition(":")[2].strip() for it in lines if it.startswith("model name")), platform.processor())
