"""What the parser makes of a query's use of its window."""

from datetime import timedelta

import pytest
from psycopg import sql

from bollhav.model import ModelRun, Source, UpstreamContract, WriteMode
from bollhav.mssql import MssqlColumn
from bollhav.planning.options import RunOptions
from bollhav.planning.planner import plan_runs
from bollhav.planning.queries import window_use
from bollhav.planning.snapshots import is_snapshot
from tests.kit import KEYED, day, model


def use_of(query, **keywords):
    if isinstance(query, str):
        query = query.replace("SINCE", "{{ since }}").replace("UNTIL", "{{ until }}")
    return window_use(ModelRun(model(query_builder=query, **keywords)))


def compared(query, **keywords):
    return {(cut.table, cut.column) for cut in use_of(query, **keywords).cuts}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT * FROM raw.orders WHERE placed_at >= SINCE AND UNTIL > placed_at", {("orders", "placed_at")}),
        (
            "SELECT * FROM orders o JOIN lines l USING (id) WHERE o.placed_at::date = SINCE::date",
            {("orders", "placed_at")},
        ),
        ("SELECT * FROM orders JOIN lines USING (id) WHERE placed_at BETWEEN SINCE AND UNTIL", {(None, "placed_at")}),
        (
            "WITH o AS (SELECT placed_at AS t FROM orders) SELECT * FROM o WHERE t >= SINCE",
            {(None, "t"), ("orders", "placed_at")},
        ),
        ("WITH w AS (SELECT SINCE AS lo) SELECT o.* FROM orders o, w WHERE o.at >= w.lo", {("orders", "at")}),
        ("SELECT SINCE AS at, count(*) FROM orders WHERE status = 'paid' AND at > '2020-01-01'", set()),
        (lambda run, since, until: f"SELECT * FROM orders WHERE day = '{since:%Y%m%d}'", {("orders", "day")}),
        (lambda run, since, until: sql.SQL("SELECT * FROM orders WHERE at < {}").format(until), {("orders", "at")}),
    ],
)
def test_the_columns_that_are_compared_with_the_window(query, expected):
    assert compared(query) == expected


def test_t_sql_is_read_too():
    query = "SELECT TOP 5 * FROM [raw].[Orders] WITH (NOLOCK) WHERE [PlacedAt] >= SINCE"
    assert compared(query, target={"columns": [MssqlColumn("n")]}) == {("orders", "placedat")}


def test_a_query_that_does_not_parse_gives_no_answer():
    assert use_of("SELECT FROM WHERE ((( SINCE") is None


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT * FROM t WHERE at >= SINCE AND at < UNTIL", False),
        ("SELECT * FROM t WHERE day >= SINCE::date AND day < UNTIL::date", False),
        ("SELECT * FROM t WHERE at >= SINCE - interval '7 days' AND at < UNTIL", True),
        ("SELECT * FROM t WHERE at >= date_trunc('month', SINCE) AND at < UNTIL", True),
        (lambda run, since, until: f"SELECT * FROM t WHERE at >= '{since - timedelta(days=7)}'", True),
    ],
)
def test_whether_it_reaches_back_before_its_window(query, expected):
    assert any(cut.reaches_back for cut in use_of(query).cuts) is expected


@pytest.mark.parametrize(
    ("query", "overlaps"),
    [
        ("SELECT * FROM t WHERE at >= SINCE AND at < UNTIL", False),
        ("SELECT * FROM t WHERE at > SINCE AND at <= UNTIL", False),
        ("SELECT * FROM t WHERE at >= SINCE AND at < SINCE + interval '1 day'", False),
        ("SELECT * FROM t WHERE at BETWEEN SINCE AND UNTIL - interval '1 microsecond'", False),
        ("SELECT * FROM t WHERE day = SINCE::date", False),
        ("SELECT * FROM t WHERE tstzrange(SINCE, UNTIL) @> at", False),
        ("SELECT * FROM orders_between(SINCE, UNTIL)", False),
        ("SELECT SINCE AS at, sum(n) AS n FROM t WHERE at < UNTIL", False),
        ("SELECT SINCE AS at, * FROM t WHERE valid_to > SINCE AND valid_from <= UNTIL", False),
        ("SELECT SINCE AS at, * FROM t WHERE at >= SINCE", True),
        ("SELECT * FROM t WHERE at < UNTIL", True),
        ("SELECT * FROM t WHERE at BETWEEN SINCE AND UNTIL", True),
        ("SELECT SINCE AS day, sum(n) FROM t WHERE at BETWEEN SINCE AND UNTIL", True),
    ],
)
def test_whether_two_windows_would_take_the_same_rows(query, overlaps):
    assert bool(use_of(query).overlap()) is overlaps


@pytest.mark.parametrize(
    ("condition", "mode", "contract", "expected"),
    [
        ("true", None, None, True),
        ("at >= {{ since }} AND at < {{ until }}", None, None, False),
        ("at < {{ until }}", None, None, False),
        ("at < {{ until }}", WriteMode.UPSERT_NO_DELETE, None, True),
        ("at < {{ until }}", WriteMode.UPSERT_NO_DELETE, UpstreamContract.THROUGH, False),
    ],
)
def test_what_is_a_snapshot(condition, mode, contract, expected):
    query = "SELECT {{ since }} AS at, sum(n) AS n FROM {{ ref('raw') }} WHERE " + condition
    raw = model("raw", target={"write_mode": mode, "columns": KEYED})
    reader = model(query_builder=query, upstream=[Source("s.raw", contract=contract)])
    assert is_snapshot(plan_runs([raw, reader], RunOptions(tags="[t]"), day(3))[0]) is expected
