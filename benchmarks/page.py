"""How soon the lineage page is usable with 1,000 models and a year of hourly state: `python -m benchmarks.page`."""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from urllib.request import urlopen

from playwright.sync_api import Browser

from bollhav.definition.dialect import TableName
from bollhav.engine.connections import connect
from bollhav.intervals import Spans, TZInterval
from bollhav.model import Batch, Contract, Model, Source, SourceApi, State, Target, TimeChunking, UpstreamContract
from bollhav.planning.owed import Progress, grid_identity
from bollhav.planning.run import ModelRun
from bollhav.postgres import PostgresColumn
from bollhav.state.library import describe, state_table_name
from bollhav.state.store import StateStore
from harness.browser import chromium, served_page
from harness.postgres import ThrowawayPostgres

END = datetime.now(UTC).replace(minute=0, second=0, microsecond=0)
YEAR = TZInterval(END - timedelta(days=365), END)
LAYERS, WIDTH = ("raw", "clean", "core", "mart"), 5  # of each pipeline
COLUMNS = [PostgresColumn(f"column_{number}") for number in range(10)]

# Every tenth pipeline has been stuck for two days.
FILL = """
INSERT INTO {table} (model_name, run_id, since, until, status, blocked_reason, applied_at)
SELECT $1, gen_random_uuid(), since, since + interval '1 hour', CASE WHEN open THEN $4 ELSE 'applied' END,
       CASE WHEN open AND $4 = 'blocked' THEN 'STATE_002: upstream (encapsulate)' END,
       CASE WHEN NOT open THEN since + interval '1 hour' END
FROM generate_series($2::timestamptz, $3::timestamptz - interval '1 hour', '1 hour') AS since,
     LATERAL (SELECT $4::text <> 'applied' AND since >= $3::timestamptz - interval '2 days') AS it (open)
"""


def name_of(pipeline: int, layer: int, number: int) -> str:
    return f"dw.{LAYERS[layer]}_{pipeline:02}.table_{number % WIDTH}"


def models(count: int) -> Iterator[tuple[Model, str]]:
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
            Contract(YEAR.start),
            Batch(TimeChunking("@hourly")),
            state=State(),
            upstream=gated or [Source(f"api_{pipeline:02}", type=SourceApi())],
        )
        yield model, "applied" if pipeline % 10 else "blocked" if layer else "error"


def fill(dsn: str, count: int) -> None:
    with connect(dsn) as conn:
        store = StateStore(conn)
        store.ensure()
        for model, status in models(count):
            place = TableName(store.schema, state_table_name(model.name))
            table = store.backend.dialect.table(place)
            store.ensure_model_table(model.name, place)
            store.backend.bound(FILL.format(table=table), model.name, YEAR.start, YEAR.end, status)
            store.backend.execute(f"ANALYZE {table}")
            store.register(model.name, place, describe(ModelRun(model, now=END)))
            store.save_progress(model.name, Progress(grid_identity(model), Spans([YEAR]), END), 0)


def fetching(url: str) -> float:
    started = time.perf_counter()
    with urlopen(url) as response:
        response.read()
    return time.perf_counter() - started


def opening(browser: Browser, url: str, ready: str) -> float:
    """From a tab with an empty cache to the frame that shows `ready`."""
    with browser.new_page(viewport={"width": 1600, "height": 900}) as page:
        page.goto(url, wait_until="commit")
        page.wait_for_function("selector => document.querySelector(selector)", arg=ready)
        return float(page.evaluate("new Promise(requestAnimationFrame).then(() => performance.now())")) / 1000


def report(what: str, measure: Callable[[], float]) -> None:
    seconds = [measure() for _ in range(5)]
    print(f"{what:42} median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")


def measure(dsn: str) -> None:
    mart = name_of(0, len(LAYERS) - 1, 0)
    with served_page(dsn) as url, chromium() as browser:
        report("the graph is drawn", partial(opening, browser, url, ".card"))
        report("its lights are on", partial(opening, browser, url, ".card.error"))
        report("a link to a model shows the root cause", partial(opening, browser, f"{url}?model={mart}", ".root"))
        for route in ("graph", "status", f"model?name={mart}", "outdated"):
            report(f"api/{route}", partial(fetching, f"{url}api/{route}"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=1000)
    with ThrowawayPostgres(fsync="off") as server:
        fill(server.dsn(), parser.parse_args().models)
        measure(server.dsn())
