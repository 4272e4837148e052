"""What one window costs, and how far workers share the windows."""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import psycopg

from benchmarks.delay_proxy import delay_proxy
from benchmarks.environments import NAMESAKE, OURS, SQLMESH
from benchmarks.hourly import hourly_project, mark_all_applied, rows_of_windows, statuses
from benchmarks.report import Figure, side_by_side
from benchmarks.rig import Rig, answer_in, checksum, expect, timed

_BODIES: dict[str, dict[str, Any]] = {
    "empty": {},
    "gated": {"gated": True},
    "10 rows": {"rows": 10},
    "10 rows, staged": {"rows": 10, "staged": True},
}
_TARGETS = {NAMESAKE: 2, SQLMESH: 10}
ROUND_TRIP = 0.002


def window(rig: Rig) -> Iterator[Figure]:
    yield from _each_body(rig, "a window", rig.server.port, rig.size(1000), rig.size(100))


def delay(rig: Rig) -> Iterator[Figure]:
    with delay_proxy(rig.server.port, ROUND_TRIP) as port:
        yield Figure("a round trip through the delaying proxy", _round_trip(through(rig, rig.server.dsn(), port)))
        yield from _each_body(rig, "a delayed window", port, rig.size(30), rig.size(15))


def workers(rig: Rig) -> Iterator[Figure]:
    wait = 0.1
    one, eight = (_with_workers(rig, count, count * max(rig.size(80), 40), wait) for count in (1, 8))
    work = f"a window that waits {wait} s and writes 10 rows, 8 workers"
    yield Figure(work, eight[0], "1 worker", one[0], faster=7)
    yield Figure(f"{work}, their start included", eight[1], "1 worker", one[1], is_peer=True)


def _each_body(rig: Rig, work: str, port: int, hours: int, sqlmesh_hours: int) -> Iterator[Figure]:
    sqlmesh: dict[str, float] = {}
    for body, settings in _BODIES.items():
        if rig.peers and "staged" not in settings:  # it has no staging, so its plain 10 rows stand for that too
            sqlmesh[SQLMESH] = _sqlmesh_window(rig, port, max(sqlmesh_hours, 10), settings)
        for place, second in (("the same", False), ("a second", True)):
            attempt = partial(_window, rig, port, hours, settings | {"second_connection": second})
            times = {name: rig.best(partial(attempt, name)) for name in rig.contenders(NAMESAKE)}
            yield from side_by_side(f"{work}: {body}; state on {place} connection", times | sqlmesh, _TARGETS)


def _window(rig: Rig, port: int, hours: int, settings: dict[str, Any], contender: str) -> float:
    """The mean over all windows but the first, which pays for imports."""
    with rig.database() as dsn:
        if settings.get("gated"):
            hourly_project(rig, contender, dsn, hours=hours, **settings).run("prefill.py", TAGS="[up]")
            mark_all_applied(dsn)
        starts = hourly_project(rig, contender, through(rig, dsn, port), hours=hours, **settings).answer("tick.py")
        expect(f"windows that {contender} ran", len(starts), hours)
        expect(f"{contender}'s statuses", set(statuses(dsn)), {"applied"})
        check_rows(contender, dsn, hours, settings.get("rows", 0))
    return float(starts[-1] - starts[1]) / (hours - 2)


def _sqlmesh_window(rig: Rig, port: int, hours: int, settings: dict[str, Any]) -> float:
    with rig.database() as dsn:
        project = rig.program(SQLMESH, "sqlmesh", through(rig, dsn, port), hours=hours, **settings)
        seconds = float(project.answer("project.py", "windows"))
        check_rows(SQLMESH, dsn, hours, settings.get("rows", 0))
    return seconds


def _with_workers(rig: Rig, count: int, hours: int, wait: float) -> tuple[float, float]:
    """The time for each window: while all the workers are at work, and from the first's launch to the last's exit."""
    with rig.database() as dsn:
        project = hourly_project(rig, OURS, dsn, hours=hours, rows=10, wait=wait)
        launch = time.perf_counter()
        starts = [answer_in(project.finish(it)) for it in [project.start("tick.py") for _ in range(count)]]
        whole = time.perf_counter() - launch
        check_rows(OURS, dsn, hours, 10)
    since, until = max(it[1] for it in starts), min(it[-1] for it in starts)
    return (until - since) / sum(since <= start < until for it in starts for start in it), whole / hours


def check_rows(contender: str, dsn: str, hours: int, rows: int) -> None:
    expect(f"{contender}'s rows", checksum(dsn, "SELECT at, n FROM s.m0"), checksum(dsn, rows_of_windows(hours, rows)))


def through(rig: Rig, dsn: str, port: int) -> str:
    return dsn.replace(f":{rig.server.port}/", f":{port}/")


def _round_trip(dsn: str) -> float:
    with psycopg.connect(dsn, autocommit=True) as conn:
        return timed(lambda: [conn.execute("SELECT 1") for _ in range(100)]) / 100
