"""What earlier releases stored opens whole. The dumps are never edited: a new format gets a new one."""

from pathlib import Path

import psycopg

from bollhav.model import Temporality, WriteMode
from bollhav.state import readers
from bollhav.state.store import StateStore
from tests.kit import Warehouse, day, days, model, on

MODELS = [
    model("appends"),
    model("late", time={"lookback": 1}, target={"write_mode": WriteMode.RECREATE_PARTITION}, upstream=[on("appends")]),
    model("once", None, temporality=Temporality.TIMELESS),
]


def test_format_1(postgres):
    """At day 4, `appends` has days 0 and 2 applied, day 1 in error, and day 3 landed but still marked running."""
    dw = Warehouse(postgres.create_database(), postgres.create_database())
    dw.sql(Path(__file__).with_name("1_target.sql").read_text())
    dw.state_sql(Path(__file__).with_name("1_state.sql").read_text())
    with psycopg.connect(dw.state_dsn, autocommit=True) as conn:
        assert [it["name"] for it in readers.plain(readers.lineage(StateStore(conn)))["nodes"]] == [
            it.name for it in MODELS
        ]

    report = dw.load(*MODELS, now=day(4))
    assert (report["dw.s.appends"].applied, report["dw.s.appends"].landed_before) == (days(1, 2), days(3, 4))
    assert (report["dw.s.late"].applied, report["dw.s.once"].applied) == (days(1, 2) + days(3, 4), [])
    assert dw.load(model("stateless", state=None), now=day(4), backfill=True)["dw.s.stateless"].applied == days(2, 4)
    assert dw.loaded("appends") == dw.loaded("late") == dw.loaded("stateless") == [day(n) for n in range(4)]
    assert dw.state_sql("SELECT error_message FROM z_bollhav.errors") == [("the source is down",)]
    assert dw.load(*MODELS, now=day(4), tags="r:[once]").totals()["applied"] == 1
