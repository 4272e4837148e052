"""The jobs of a first load: catching up a year, copying a table, and then keeping that copy and its marts."""

import subprocess
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from benchmarks.cases.windows import ROUND_TRIP, check_rows, through
from benchmarks.delay_proxy import delay_proxy
from benchmarks.environments import DLT, OURS, SQLMESH
from benchmarks.hourly import YEAR, settle
from benchmarks.report import Figure, side_by_side
from benchmarks.rig import Program, Rig, checksum, expect, sql, timed
from harness.postgres import find_binaries

ROWS = 2_000_000
_BEGIN, _END = "2024-01-02", "2025-01-01"
_ORDERS = f"""
    CREATE SCHEMA shop;
    CREATE TABLE shop.orders AS
    SELECT n::bigint AS id, placed_at, placed_at AS updated_at, (n::bigint * 7919 % 50000)::int AS customer,
           n % 12 AS store, (n::bigint * 31 % 100000 / 100.0)::numeric(12, 2) AS amount, n % 9 = 0 AS is_gift,
           'order number ' || n AS note
    FROM generate_series(0, {{rows}} - 1) AS n,
         LATERAL (SELECT timestamptz '{_BEGIN} 00:00Z' + n::float8 / {{rows}} * interval '{YEAR} h') AS t (placed_at);
    ALTER TABLE shop.orders ADD PRIMARY KEY (id);
    CREATE INDEX ON shop.orders (placed_at);
    CREATE INDEX ON shop.orders (updated_at)
"""
_COLUMNS = "id, placed_at, updated_at, customer, store, amount, is_gift, note"
_SALES = """
    SELECT date_trunc('{grain}', placed_at) AS at, {by}, count(*) AS orders, sum(amount) AS amount
    FROM {orders} WHERE {within} GROUP BY 1, 2
"""
_OUR_WINDOW = "placed_at >= {{ since }} AND placed_at < {{ until }}"
_MARTS = {"by_store": "store", "by_gift": "is_gift"}


def catch_up(rig: Rig) -> Iterator[Figure]:
    with rig.database() as dsn, delay_proxy(rig.server.port, ROUND_TRIP) as port:
        _create_orders(rig, dsn)
        whole = _SALES.format(grain="hour", by="store", orders="shop.orders", within="true")
        wanted = checksum(dsn, whole)
        work = f"catch up {YEAR:,} hourly windows of a GROUP BY over {rig.size(ROWS):,} rows"

        def attempt(contender: str, way: str) -> float:
            _drop_all_but_the_shop(dsn)
            seconds = (_our_catch_up if contender == OURS else _sqlmesh_catch_up)(rig, way)
            expect(f"{contender}'s rows", checksum(dsn, "SELECT at, store, orders, amount FROM marts.sales"), wanted)
            return seconds

        for name, way in ((work, dsn), (f"{work}, with 2 ms round trips", through(rig, dsn, port))):
            times = {it: rig.best(partial(attempt, it, way)) for it in rig.contenders(SQLMESH)}
            yield from side_by_side(name, times, {SQLMESH: 2})
            if way == dsn:
                one = timed(lambda: sql(dsn, f"CREATE TABLE marts.in_one AS {whole}"))
                yield Figure(name, times[OURS], "one statement", one)


def reads(rig: Rig) -> Iterator[Figure]:
    hours = rig.size(YEAR)

    def attempt(port: int) -> float:
        with rig.database() as dsn:
            seconds = rig.program(OURS, "bollhav", through(rig, dsn, port), hours=hours).answer("reads.py")
            check_rows(OURS, dsn, hours, 10)
        return float(seconds) / hours

    work = f"each of {hours:,} ten-row windows from `read`"
    yield Figure(work, rig.best(partial(attempt, rig.server.port)), "the target", 0.00025, within=1)
    with delay_proxy(rig.server.port, ROUND_TRIP) as port:
        yield Figure(f"{work}, with 2 ms round trips", rig.best(partial(attempt, port)), "the target", 0.0005, within=1)


def copy(rig: Rig) -> Iterator[Figure]:
    with rig.database() as source:
        _create_orders(rig, source)
        wanted = checksum(source, f"SELECT {_COLUMNS} FROM shop.orders")

        def attempt(copier: Callable[[str], float]) -> float:
            with rig.database() as dsn:
                sql(dsn, "CHECKPOINT")
                seconds = copier(dsn)
                expect("the copy", checksum(dsn, f"SELECT {_COLUMNS} FROM raw.orders"), wanted)
            return seconds

        def ours(dsn: str) -> float:
            model = '/* bollhav source_dsn_env_var = "SOURCE_DSN" */ SELECT * FROM {{ ref("shop.orders") }}'
            return _tick(_our_project(rig, dsn, {"raw/orders.sql": model}, source))

        def dlt(dsn: str) -> float:
            return rig.program(DLT, "dlt", dsn, merges=False).seconds("copy_table.py", SOURCE_DSN=source)

        times = {it: rig.best(partial(attempt, ours if it == OURS else dlt)) for it in rig.contenders(DLT)}
        work = f"copy {rig.size(ROWS):,} rows to another database"
        yield from side_by_side(work, times, {DLT: 3.5})
        yield Figure(
            work, times[OURS], "psql's binary COPY, piped", rig.best(partial(attempt, partial(_piped, source)))
        )


def mirror(rig: Rig) -> Iterator[Figure]:
    """Each side first loads the year, and is then timed on a tick in which one order in a hundred has changed."""
    with rig.database() as source, rig.database() as ours, rig.database() as theirs:
        _create_orders(rig, source)
        ticks = {OURS: (ours, _our_mirror(rig, source, ours))}
        if rig.peers:
            ticks[f"{DLT} with {SQLMESH}"] = theirs, _their_mirror(rig, source, theirs)
        first = {name: tick(_END) for name, (_, tick) in ticks.items()}
        sql(source, f"UPDATE shop.orders SET amount = amount + 1, updated_at = '{_END} 12:00Z' WHERE id % 100 = 0")
        for dsn in (source, ours, theirs):
            settle(dsn)
        busy_before = _busy_seconds(ours)
        later = {name: tick("2025-01-02") for name, (_, tick) in ticks.items()}
        in_server = _busy_seconds(ours) - busy_before
        for name, (dsn, _) in ticks.items():
            for mart, by in _MARTS.items():
                wanted = checksum(source, _SALES.format(grain="day", by=by, orders="shop.orders", within="true"))
                expect(f"{name}'s {mart}", checksum(dsn, f"SELECT at, {by}, orders, amount FROM marts.{mart}"), wanted)
    rows = f"{rig.size(ROWS):,} rows"
    yield from side_by_side(f"a mirror's first load of {rows}, and its two marts", first, {})
    work = f"a mirror's tick with 1% of {rows} changed, and its two marts"
    yield from side_by_side(work, later, dict.fromkeys(later, 2))
    yield Figure(work, later[OURS], "its statements in the target", in_server)


def _busy_seconds(dsn: str) -> float:
    """Returns for how long the database has been running the statements of sessions that have ended."""
    return float(sql(dsn, "SELECT active_time / 1000 FROM pg_stat_database WHERE datname = current_database()")[0][0])


def _create_orders(rig: Rig, dsn: str) -> None:
    sql(dsn, _ORDERS.format(rows=rig.size(ROWS)))
    settle(dsn)


def _drop_all_but_the_shop(dsn: str) -> None:
    for (schema,) in sql(dsn, "SELECT nspname FROM pg_namespace WHERE nspname !~ '^(pg_|public|information|shop)'"):
        sql(dsn, f'DROP SCHEMA IF EXISTS "{schema}" CASCADE')
    sql(dsn, "CHECKPOINT")


def _with_files(program: Program, files: dict[str, str]) -> Program:
    for name, text in files.items():
        path = program.folder / "models" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return program


def _our_project(rig: Rig, dsn: str, files: dict[str, str], source: str = "") -> Program:
    program = _with_files(rig.program(OURS, "bollhav", dsn), files)
    return replace(program, env=program.env | {"SOURCE_DSN": source})


def _tick(project: Program) -> float:
    return project.seconds("-m", "bollhav", "run", "--folder", "models", "--tags", "[all]")


def _sqlmesh(project: Program, *arguments: str) -> float:
    return project.seconds(str(project.python.with_name("sqlmesh")), *arguments, MAX_FORK_WORKERS="1")


def _our_catch_up(rig: Rig, dsn: str) -> float:
    header = f'/* bollhav\nchunk = "@hourly"\nbegin = {_BEGIN}\nend = {_END}\npartition_on = "at"\n*/'
    query = _SALES.format(grain="hour", by="store", orders="{{ ref('shop.orders') }}", within=_OUR_WINDOW)
    return _tick(_our_project(rig, dsn, {"marts/sales.sql": header + query}))


def _sqlmesh_catch_up(rig: Rig, dsn: str) -> float:
    header = f"""MODEL (name marts.sales, kind INCREMENTAL_BY_TIME_RANGE (time_column "at"), cron '@hourly',
                        start '{_BEGIN}', end '2024-12-31');"""
    query = _SALES.format(
        grain="hour", by="store", orders="shop.orders", within="placed_at BETWEEN @start_dt AND @end_dt"
    )
    project = _with_files(
        rig.program(SQLMESH, "sqlmesh", dsn), {"sales.sql": header + query.replace("AS at", 'AS "at"')}
    )
    return _sqlmesh(project, "plan", "--auto-apply", "--no-prompts", "--skip-tests", "--skip-linter")


def _piped(source: str, dsn: str) -> float:
    columns = (
        "id bigint, placed_at timestamptz, updated_at timestamptz, customer int, store int, amount numeric(12, 2), "
        "is_gift boolean, note text"
    )
    sql(dsn, f"CREATE SCHEMA raw; CREATE TABLE raw.orders ({columns})")
    psql = str(find_binaries() / "psql")

    def pipe() -> None:
        with subprocess.Popen(
            [psql, source, "-c", "COPY shop.orders TO STDOUT (FORMAT binary)"], stdout=subprocess.PIPE
        ) as out:
            subprocess.run(
                [psql, dsn, "-qc", "COPY raw.orders FROM STDIN (FORMAT binary)"], stdin=out.stdout, check=True
            )

    return timed(pipe)


def _our_mirror(rig: Rig, source: str, dsn: str) -> Callable[[str], float]:
    """Returns a function that runs a tick up to a day. Deletes are not looked for, as the peers would find none."""
    files = {
        "raw.py": "from bollhav.model import mirror\n\n"
        'orders = mirror("shop.orders", dsn_env_var="SOURCE_DSN", schema="raw", changed_at="updated_at", deletes=None)'
    }
    for mart, by in _MARTS.items():
        query = _SALES.format(grain="day", by=by, orders="{{ ref('raw.orders') }}", within=_OUR_WINDOW)
        files[f"marts/{mart}.sql"] = f'/* bollhav partition_on = "at" */{query}'
    project = _our_project(rig, dsn, files, source)

    def tick(end: str) -> float:
        return _tick(_with_files(project, {"defaults.toml": f'chunk = "@daily"\nbegin = {_BEGIN}\nend = {end}'}))

    return tick


def _their_mirror(rig: Rig, source: str, dsn: str) -> Callable[[str], float]:
    """Their marts are FULL models, which is the quickest way in which SQLMesh takes in changes to old rows."""
    loader, marts = rig.program(DLT, "dlt", dsn, merges=True), rig.program(SQLMESH, "sqlmesh", dsn)
    for mart, by in _MARTS.items():
        query = _SALES.format(grain="day", by=by, orders="raw.orders", within="true").replace("AS at", 'AS "at"')
        _with_files(marts, {f"{mart}.sql": f"MODEL (name marts.{mart}, kind FULL, start '{_BEGIN}');{query}"})

    def tick(end: str) -> float:
        first = ("plan", "--auto-apply", "--no-prompts", "--skip-tests", "--skip-linter", "--execution-time", end)
        command = first if end == _END else ("run", "--skip-janitor")
        return loader.seconds("copy_table.py", SOURCE_DSN=source) + _sqlmesh(marts, *command)

    return tick
