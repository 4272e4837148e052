"""What state costs a whole process: the first prefill, and ticks that have nothing to run."""

from collections.abc import Iterator
from functools import cache

from benchmarks.environments import NAMESAKE, OURS, SQLMESH
from benchmarks.hourly import YEAR, all_state, hourly_project, mark_all_applied, settle, statuses
from benchmarks.report import Figure, side_by_side
from benchmarks.rig import Program, Rig, checksum, expect, timed

MODELS = 100
_NOISE = 1.1  # what "no slower" allows


def prefill(rig: Rig) -> Iterator[Figure]:
    times = {name: _year(rig, name)[0] for name in rig.contenders(NAMESAKE)}
    yield from side_by_side(f"first prefill of {rig.size(MODELS) * YEAR:,} windows", times, {NAMESAKE: 10})


def idle(rig: Rig) -> Iterator[Figure]:
    times = {name: _year(rig, name)[1] for name in rig.contenders(NAMESAKE)}
    if rig.peers:
        times[SQLMESH] = _sqlmesh_idle(rig)
    work = f"idle tick, {rig.size(MODELS)} hourly models, a year applied"
    yield from side_by_side(work, times, {SQLMESH: 3, NAMESAKE: 200})


def decade(rig: Rig) -> Iterator[Figure]:
    one_year, ten_years = _year(rig, OURS), _prefill_then_idle(rig, OURS, 10 * YEAR)
    yield Figure("idle tick, ten years applied", ten_years[1], "one year", one_year[1], within=_NOISE)
    yield Figure("first prefill, ten years", ten_years[0], "one year", one_year[0], within=10 * _NOISE)


def backlog(rig: Rig) -> Iterator[Figure]:
    models = rig.size(MODELS)
    with rig.database() as dsn:
        project = hourly_project(rig, OURS, dsn, hours=YEAR, models=models, gated=True)
        project.run("prefill.py", TAGS="[up]")
        first = _idle_tick(project)
        expect("state", statuses(dsn), {"blocked": models * YEAR, "pending": YEAR})
        settle(dsn)
        versions = all_state(dsn, "tableoid, ctid, xmin")
        before = checksum(dsn, versions)
        later = rig.best(lambda: _idle_tick(project))
        expect("row versions after further ticks", checksum(dsn, versions), before)
    yield Figure("tick over a year's blocked backlog; no row rewritten", later, "idle", _year(rig, OURS)[1], within=2)
    yield Figure("the first such tick, which prefills and blocks", first)


@cache
def _year(rig: Rig, contender: str) -> tuple[float, float]:
    return _prefill_then_idle(rig, contender, YEAR)


def _prefill_then_idle(rig: Rig, contender: str, hours: int) -> tuple[float, float]:
    """The prefill runs once: it is long enough to be steady."""
    models = rig.size(MODELS)
    with rig.database() as dsn:
        project = hourly_project(rig, contender, dsn, hours=hours, models=models)
        first = project.seconds("prefill.py")
        expect(f"{contender}'s state", statuses(dsn), {"pending": models * hours})
        mark_all_applied(dsn)
        if contender == OURS:
            _idle_tick(project)  # the first one enters in the ledgers what was marked behind their back
        return first, rig.best(lambda: _idle_tick(project))


def _idle_tick(project: Program) -> float:
    return timed(lambda: expect("windows run", project.answer("tick.py"), []))


def _sqlmesh_idle(rig: Rig) -> float:
    with rig.database() as dsn:
        project = rig.program(SQLMESH, "sqlmesh", dsn, hours=YEAR, models=rig.size(MODELS))
        project.run("project.py", "create")
        command = (str(project.python.with_name("sqlmesh")), "run", "--skip-janitor")

        def tick(workers: str) -> float:
            wanted = "No models are ready to run"
            return timed(lambda: expect(wanted, wanted in project.run(*command, MAX_FORK_WORKERS=workers), True))

        return rig.best(lambda: min(tick("1"), tick("2")))
