"""What the lineage page costs with 1,000 hourly models, most of them late: `python -m benchmarks.page`."""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from functools import partial
from urllib.request import urlopen

import psutil
from playwright.sync_api import Browser

from bollhav.definition.dialect import TableName
from bollhav.engine.connections import connect
from bollhav.intervals import Spans, TZInterval
from bollhav.model import Batch, Contract, Model, Source, SourceApi, State, Target, TimeChunking, UpstreamContract
from bollhav.planning.owed import Progress, grid_identity
from bollhav.planning.run import ModelRun
from bollhav.postgres import PostgresColumn
from bollhav.state.library import Description, describe, state_table_name
from bollhav.state.store import StateStore
from bollhav.writing.backend import Backend
from bollhav.writing.ledger import Entry, Kind, Ledger
from bollhav.writing.records import create_records_table, write_record
from harness.browser import chromium, served_page
from harness.postgres import ThrowawayPostgres

END = datetime.now(UTC).replace(minute=0, second=0, microsecond=0)
STUCK_SINCE = END - timedelta(days=2)
LAYERS, WIDTH = ("raw", "clean", "core", "mart"), 5  # of each pipeline
COLUMNS = [PostgresColumn(f"column_{number}") for number in range(10)]

FILL = """
INSERT INTO {table} (model_name, run_id, since, until, status, blocked_reason, applied_at)
SELECT $1, gen_random_uuid(), since, since + interval '1 hour', CASE WHEN open THEN $4 ELSE 'applied' END,
       CASE WHEN open AND $4 = 'blocked' THEN 'STATE_002: upstream (encapsulate)' END,
       CASE WHEN NOT open THEN since + interval '1 hour' END
FROM generate_series($2::timestamptz, $3::timestamptz - interval '1 hour', '1 hour') AS since,
     LATERAL (SELECT $4::text <> 'applied' AND since >= $5::timestamptz) AS it (open)
"""


def name_of(pipeline: int, layer: int, number: int) -> str:
    return f"dw.{LAYERS[layer]}_{pipeline:02}.table_{number % WIDTH}"


MART = name_of(0, len(LAYERS) - 1, 0)


def models(count: int, history: TZInterval, stuck_in_ten: int) -> Iterator[tuple[Model, str]]:
    """Each with the status of its last two days. A model reads two of the layer before; a mart another pipeline too."""
    for index in range(count):
        pipeline, (layer, number) = index // (len(LAYERS) * WIDTH), divmod(index % (len(LAYERS) * WIDTH), WIDTH)
        inputs = [name_of(pipeline, layer - 1, number + step) for step in (0, 1) if layer]
        if LAYERS[layer] == "mart" and pipeline and not number:
            inputs.append(name_of(pipeline // 2, layer - 1, 0))
        gated = [Source(name, contract=UpstreamContract.ENCAPSULATE) for name in inputs]
        catalog, schema, table = name_of(pipeline, layer, number).split(".")
        model = Model(
            Target(table, schema=schema, catalog=catalog, columns=COLUMNS),
            Contract(history.start),
            Batch(TimeChunking("@hourly")),
            state=State(),
            upstream=gated or [Source(f"api_{pipeline:02}", type=SourceApi())],
        )
        yield model, ("blocked" if layer else "error") if pipeline % 10 < stuck_in_ten else "applied"


def fill(dsn: str, count: int, history: TZInterval, stuck_in_ten: int) -> None:
    with connect(dsn) as conn:
        store = StateStore(conn)
        store.ensure()
        for model, status in models(count, history, stuck_in_ten):
            place = TableName(store.schema, state_table_name(model.name))
            table = store.backend.dialect.table(place)
            store.ensure_model_table(model.name, place)
            store.backend.bound(FILL.format(table=table), model.name, history.start, END, status, STUCK_SINCE)
            store.backend.execute(f"ANALYZE {table}")
            description = describe(ModelRun(model, now=END))
            store.register(model.name, place, description)
            store.save_progress(model.name, Progress(grid_identity(model), Spans([history]), END), 0)
            landed = TZInterval(history.start, END if status == "applied" else STUCK_SINCE)
            fill_target(store.backend, model, description, landed)


def fill_target(backend: Backend, model: Model, description: Description, landed: TZInterval) -> None:
    """Gives a model an empty table, a record and a ledger."""
    target = model.target
    backend.execute(f"CREATE SCHEMA IF NOT EXISTS {target.schema}; CREATE TABLE {target.schema}.{target.name} ()")
    create_records_table(backend, target)
    write_record(backend, target.table, {"name": model.name, "suffix": None, "description": asdict(description)})
    Ledger(backend, target).add(lambda _: [Entry(Kind.LANDED, landed, seen=1, as_of=landed.end)])


def cpu_seconds(postmaster: psutil.Process) -> float:
    """Returns the CPU time of this process and of the Postgres server, with its sessions that have ended."""
    times = [postmaster.cpu_times()]
    for child in postmaster.children():
        with suppress(psutil.NoSuchProcess):
            times.append(child.cpu_times())
    return float(time.process_time() + sum(it.user + it.system + it.children_user + it.children_system for it in times))


def fetching(url: str, postmaster: psutil.Process) -> float:
    """Returns the CPU time of one answer, in this process and in Postgres."""
    started = cpu_seconds(postmaster)
    with urlopen(url) as response:
        response.read()
    time.sleep(0.5)  # a session that ends while the times are read would be missed
    return cpu_seconds(postmaster) - started


def opening(browser: Browser, url: str, ready: str) -> float:
    """From a tab with an empty cache to the frame that shows `ready`."""
    with browser.new_page(viewport={"width": 1600, "height": 900}) as page:
        page.goto(url, wait_until="commit")
        page.wait_for_function("selector => document.querySelector(selector)", arg=ready)
        return float(page.evaluate("new Promise(requestAnimationFrame).then(() => performance.now())")) / 1000


def report(what: str, measure: Callable[[], float]) -> None:
    seconds = [measure() for _ in range(5)]
    print(f"{what:42} median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")


def measure_answers(dsn: str) -> None:
    with connect(dsn) as conn:
        postmaster = psutil.Process(conn.info.backend_pid).parent()
    for variable in ("TARGET_DSN", "STATE_DSN"):
        with served_page(dsn, variable) as url:
            for route in ("status", f"model?name={MART}"):
                what = f"CPU of api/{route.partition('?')[0]}, with {variable}"
                report(what, partial(fetching, f"{url}api/{route}", postmaster))


def measure_page(dsn: str) -> None:
    with served_page(dsn) as url, chromium() as browser:
        report("the graph is drawn, with its health", partial(opening, browser, url, ".card.failing"))
        report("a link to a model shows the root cause", partial(opening, browser, f"{url}?model={MART}", ".root"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=1000)
    parser.add_argument("--days", type=int, default=30, help="of history")
    parser.add_argument("--stuck", type=int, default=9, help="how many pipelines in ten have been stuck for two days")
    parser.add_argument("--no-browser", action="store_true")
    args = parser.parse_args()
    with ThrowawayPostgres(fsync="off", autovacuum="off") as server:
        fill(server.dsn(), args.models, TZInterval(END - timedelta(days=args.days), END), args.stuck)
        measure_answers(server.dsn())
        if not args.no_browser:
            measure_page(server.dsn())
