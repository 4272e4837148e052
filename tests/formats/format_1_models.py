"""The models that the dumps in `1/` were made with. Each writes a row for a window, whose `n` is 1."""

from bollhav.model import Materialization, Source, State, Temporality, WriteMode
from bollhav.postgres import PostgresColumn, PostgresType
from tests.kit import COLUMNS, KEYED, model, on

BY_ARRIVAL = {"columns": (PostgresColumn("at", data_type=PostgresType.TIMESTAMPTZ), COLUMNS[1])}
UPSERT = {"write_mode": WriteMode.UPSERT_NO_DELETE, "columns": KEYED}
REPLACE = {"write_mode": WriteMode.RECREATE_PARTITION}
LOG = {"write_mode": WriteMode.APPEND, **BY_ARRIVAL}


def copy_of(name):
    return f"SELECT at, 1 AS n FROM {{{{ ref('dw.s.{name}') }}}} WHERE at >= {{{{ since }}}} AND at < {{{{ until }}}}"


def whole(name, **keywords):
    return model(name, None, temporality=Temporality.TIMELESS, **keywords)


SETTLED = [
    model("appends"),
    model("arrivals", target=BY_ARRIVAL),
    model("upserts", target=UPSERT),
    model("replaces", target=REPLACE),
    model("late", target=REPLACE, time={"lookback": 1}),
    whole("log", target=LOG),
    whole("dimension", state=State(refresh="@daily")),
    model(
        "view",
        None,
        materialization=Materialization.VIEW,
        query_builder="SELECT * FROM {{ ref('dw.s.appends') }}",
        upstream=[on("appends")],
    ),
    model("gated", target=REPLACE, query_builder=copy_of("view"), upstream=[on("view")]),
    model("ungated", query_builder=copy_of("replaces"), upstream=[Source("dw.s.replaces")]),
    model("mart", None, query_builder="SELECT at, 1 AS n FROM {{ ref('dw.s.upserts') }}", upstream=[on("upserts")]),
]

SANDBOXED = [it for it in SETTLED if it.target.name in ("appends", "view", "gated")]

UNFINISHED = [
    model("failed", target=BY_ARRIVAL),
    model("blocked", query_builder=copy_of("failed"), upstream=[on("failed")]),
    model("killed", target=BY_ARRIVAL),
    whole("killed_log", target=LOG),
    model("killed_redo", target=REPLACE),
    model("reset", target=REPLACE),
    model("bulldozed"),
    model("torched", target=UPSERT),
    model("earlier", begin=None),
    whole("unrefreshed", state=State(refresh="@daily")),
    model("restated", target=REPLACE),
    model(
        "follower",
        target=REPLACE,
        query_builder=copy_of("restated"),
        upstream=[on("restated")],
        state=State(follow_upstream=True),
    ),
]

# Apart from the others, since the upgrade cannot tell whether its reset window still has rows.
EMPTIED = model("emptied", target=BY_ARRIVAL)
