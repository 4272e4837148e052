"""One graph of daily models, a file each: as our project, as dbt's, and as a list of edges."""

import json
import random
from pathlib import Path

CHAIN = 6  # the first models run one after another, and all the rest wait for them
_MODEL = '''
from datetime import UTC, datetime

from bollhav.model import Batch, Contract, Model, Source, State, Target, TimeChunking, UpstreamContract
from bollhav.postgres import PostgresColumn, PostgresType


def read(run, interval):
    return [dict(at=interval.since, id=n, amount=n / 4, paid=True, note="text") for n in range(10)]


QUERY = """
    SELECT {{{{ since }}}} AS at, n AS id, n / 4.0 AS amount, true AS paid, 'text' AS note FROM generate_series(0, 9) n
"""

model = Model(
    Target(
        "{name}",
        schema="s",
        catalog="dw",
        columns=[
            PostgresColumn("at", data_type=PostgresType.TIMESTAMPTZ, partition_on=True),
            PostgresColumn("id", data_type=PostgresType.BIGINT),
            PostgresColumn("amount", data_type=PostgresType.DOUBLE_PRECISION),
            PostgresColumn("paid", data_type=PostgresType.BOOLEAN),
            PostgresColumn("note"),
        ],
    ),
    Contract(datetime(2024, 1, 1, tzinfo=UTC), datetime(2024, 1, 3, tzinfo=UTC)),
    Batch(TimeChunking("@daily")),
    state=State(),
    upstream=[Source(f"dw.s.{{name}}", contract=UpstreamContract.ENCAPSULATE) for name in {upstream}],
    {body},
)
'''


def upstreams(count: int) -> dict[str, list[str]]:
    pick = random.Random(0).randrange
    numbers = [range(n)[-1:] if n <= CHAIN else {pick(CHAIN - 1, n), pick(CHAIN - 1, n)} for n in range(count)]
    return {f"m{n}": [f"m{it}" for it in sorted(before)] for n, before in enumerate(numbers)}


def write_projects(folder: Path, count: int) -> None:
    """Models with an even number give rows from Python; the others are SQL."""
    graph = upstreams(count)
    (folder / "upstreams.json").write_text(json.dumps(graph))
    for models in (folder / "models", folder / "dbt/models"):
        models.mkdir(parents=True)
    for number, (name, upstream) in enumerate(graph.items()):
        body = "query_builder=QUERY" if number % 2 else "read=read"
        (folder / f"models/{name}.py").write_text(_MODEL.format(name=name, upstream=upstream, body=body))
        refs = "".join(f", {{{{ ref('{it}') }}}}" for it in upstream)
        (folder / f"dbt/models/{name}.sql").write_text(f"SELECT n FROM generate_series(0, 9) AS n{refs}")
