"""What earlier releases stored opens whole. The dumps are never edited: a new format gets a new one."""

from pathlib import Path

import psycopg

from bollhav.intervals import ALL_TIME
from bollhav.model import Temporality, WriteMode
from bollhav.state import readers
from bollhav.state.store import StateStore
from tests.formats.format_1_models import SETTLED
from tests.formats.format_3_project import FILES, project_in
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


def test_format_2(postgres):
    """Days 0 to 2 are loaded. Day 1 of `upserts` is reset, and `ungated` has yet to follow a reload of its day 1."""
    dw = Warehouse(postgres.create_database())
    dw.sql(Path(__file__).with_name("2.sql").read_text())
    report = dw.load(*SETTLED)
    loaded = {name: it.applied for name, it in report.models.items() if it.applied}
    assert loaded == {"dw.s.upserts": days(1, 2), "dw.s.ungated": days(1, 2), "dw.s.mart": [ALL_TIME]}
    dw.load(*SETTLED, now=day(4))
    for table in ("appends", "arrivals", "upserts", "replaces", "late", "gated", "ungated", "mart"):
        assert dw.loaded(table) == [day(n) for n in range(4)], table


def test_format_3(postgres, tmp_path):
    """Days 0 to 2 are loaded. On day 3 order 1 changed from 10 to 11, and only the mirror has loaded that day."""
    dw = Warehouse(postgres.create_database())
    dw.sql(Path(__file__).with_name("3.sql").read_text())
    report = dw.load(*project_in(tmp_path), now=day(4))
    assert (report["raw.orders"].applied, report["core.versions"].applied) == ([], days(3, 4))
    assert sorted(report["marts.sales"].applied) == days(0, 1) + days(3, 4)
    assert not any(it.edit for it in report.models.values())
    assert dw.sql("TABLE marts.total") == [(61,)]

    dw.sql("INSERT INTO shop.orders VALUES (4, %s, 40, %s)", day(4), day(4))
    doubled = {"marts/sales.sql": FILES["marts/sales.sql"].replace("sum(amount)", "sum(2 * amount)")}
    report = dw.load(*project_in(tmp_path, doubled), now=day(5))
    assert list(report["marts.sales"].edit.reasons) == ["its query"]
    assert dw.sql("TABLE marts.total") == [(202,)]
    assert dw.sql("SELECT count(*) FROM core.versions") == [(4,)]
