"""One graph of daily models, a file each: as our project, as dbt's, and as a list of edges."""

import json
import random
from pathlib import Path

CHAIN = 6  # the first models run one after another, and all the rest wait for them
_DEFAULTS = """
catalog = "dw"
begin = 2024-01-01
end = 2024-01-03
"""
_MODEL = """/* bollhav
chunk = "@daily"
partition_on = "at"
*/
SELECT {{{{ since }}}} AS at, n AS id, n / 4.0 AS amount, true AS paid, 'text' AS note
FROM generate_series(0, 9) AS n
WHERE true{conditions}
"""
_HAS_THE_ROW = (
    "\n  AND n IN (SELECT id FROM {{{{ ref('s.{name}') }}}} WHERE at >= {{{{ since }}}} AND at < {{{{ until }}}})"
)


def upstreams(count: int) -> dict[str, list[str]]:
    pick = random.Random(0).randrange
    numbers = [range(n)[-1:] if n <= CHAIN else {pick(CHAIN - 1, n), pick(CHAIN - 1, n)} for n in range(count)]
    return {f"m{n}": [f"m{it}" for it in sorted(before)] for n, before in enumerate(numbers)}


def write_projects(folder: Path, count: int) -> None:
    """Writes a SQL file for each model, in our form and in dbt's."""
    graph = upstreams(count)
    (folder / "upstreams.json").write_text(json.dumps(graph))
    for models in (folder / "models/s", folder / "dbt/models"):
        models.mkdir(parents=True)
    (folder / "models/defaults.toml").write_text(_DEFAULTS)
    for name, upstream in graph.items():
        conditions = "".join(_HAS_THE_ROW.format(name=it) for it in upstream)
        (folder / f"models/s/{name}.sql").write_text(_MODEL.format(conditions=conditions))
        refs = "".join(f", {{{{ ref('{it}') }}}}" for it in upstream)
        (folder / f"dbt/models/{name}.sql").write_text(f"SELECT n FROM generate_series(0, 9) AS n{refs}")
