"""Which windows a changed row reaches, for the shapes that queries take."""

import pytest

from bollhav.model import Materialization, Source
from bollhav.planning.options import RunOptions
from bollhav.planning.planner import plan_runs
from bollhav.planning.reach import Reach, reach_in_query
from bollhav.planning.reads import Read
from bollhav.planning.snapshots import is_snapshot
from tests.kit import day, days, model

BY_PLACED = Reach(frozenset({"placed"}))
AND_LATER = Reach(frozenset({"placed"}), later_windows=True)
ALL = Reach(all_windows=True)
AHEAD = Reach(all_windows=True, looks_ahead=True)
LOOKUP = Reach(frozenset())

VIEWS = {
    "daily": "SELECT placed::date AS day, sum(n) AS n FROM s.orders GROUP BY 1",
    "running": "SELECT day, sum(n) OVER (ORDER BY day) AS n FROM s.daily",
    "joined": "SELECT e.at, o.n FROM s.events e JOIN s.orders o USING (id)",
    "both_kinds": "SELECT at AS t FROM s.events UNION ALL SELECT placed FROM s.orders",
}


def cut(column):
    return f"{column} >= SINCE AND {column} < UNTIL"


def above(value, ending="", distinct=""):
    return f"SELECT * FROM (SELECT {distinct} placed, {value} FROM s.orders {ending}) a WHERE {cut('placed')}"


def planned(query):
    query = query.replace("SINCE", "{{ since }}").replace("UNTIL", "{{ until }}")
    views = [model(name, None, materialization=Materialization.VIEW, query_builder=sql) for name, sql in VIEWS.items()]
    reader = model(query_builder=query, upstream=[Source(f"s.{name}") for name in (*VIEWS, "orders")])
    return plan_runs([model("orders"), *views, reader], RunOptions(tags="[t]"), day(3))[0]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (f"SELECT * FROM s.orders WHERE ({cut('placed')}) AND n > 0", BY_PLACED),
        (f"SELECT * FROM s.orders JOIN s.lines USING (id) WHERE {cut('placed')}", BY_PLACED),
        ("SELECT * FROM s.orders WHERE placed::date = SINCE::date", BY_PLACED),
        (f"WITH o AS (SELECT placed AS t FROM s.orders) SELECT * FROM o WHERE {cut('t')}", BY_PLACED),
        (f"WITH orders AS (SELECT * FROM s.orders) SELECT * FROM orders WHERE {cut('placed')}", BY_PLACED),
        (
            "WITH b AS (SELECT SINCE a, UNTIL z) SELECT * FROM s.orders, b WHERE placed >= a AND placed < z",
            BY_PLACED,
        ),
        (f"SELECT SINCE, (SELECT sum(n) FROM s.orders WHERE {cut('placed')})", BY_PLACED),
        (f"SELECT row_number() OVER (PARTITION BY id) FROM s.orders WHERE {cut('placed')}", BY_PLACED),
        (f"SELECT * FROM s.events e JOIN s.orders o ON o.placed = e.at WHERE {cut('e.at')}", BY_PLACED),
        (f"SELECT * FROM s.daily WHERE {cut('day')}", BY_PLACED),
        (f"SELECT * FROM s.both_kinds WHERE {cut('t')}", BY_PLACED),
        ("SELECT * FROM s.orders WHERE placed >= SINCE - interval '1 day' AND placed < UNTIL", AND_LATER),
        ("SELECT * FROM s.orders WHERE placed < UNTIL AND closed >= SINCE", AND_LATER),
        ("SELECT * FROM s.orders WHERE placed < UNTIL AND (closed IS NULL OR closed >= SINCE)", AND_LATER),
        ("SELECT * FROM s.orders WHERE placed >= SINCE AND placed < UNTIL + interval '7 days'", AHEAD),
        ("SELECT SINCE, (SELECT min(placed) FROM s.orders WHERE placed >= UNTIL)", AHEAD),
        (above("lead(n) OVER (ORDER BY placed)"), AHEAD),
        (above("sum(n) OVER (ORDER BY placed ROWS BETWEEN 3 PRECEDING AND 3 FOLLOWING)"), AHEAD),
        (above("n / sum(n) OVER (PARTITION BY id)"), AHEAD),
        (above("row_number() OVER (PARTITION BY id ORDER BY placed DESC)"), AHEAD),
        (above("rank() OVER (ORDER BY n)"), AHEAD),
        (above("rank() OVER (PARTITION BY placed::date ORDER BY n)"), ALL),
        (above("row_number() OVER (PARTITION BY id ORDER BY placed)"), ALL),
        (above("sum(n) OVER w", "WINDOW w AS (ORDER BY placed)"), ALL),
        (above("sum(n) OVER w", "WINDOW w AS (ORDER BY placed ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING)"), AHEAD),
        (above("n", "ORDER BY id, placed DESC", "DISTINCT ON (id)"), AHEAD),
        (above("n", "ORDER BY id, placed", "DISTINCT ON (id)"), ALL),
        (f"SELECT * FROM (SELECT max(placed) AS f FROM s.orders GROUP BY id) a WHERE {cut('f')}", AHEAD),
        (f"SELECT * FROM (SELECT min(placed) AS f, sum(n) FROM s.orders GROUP BY id) a WHERE {cut('f')}", AHEAD),
        (f"SELECT id FROM s.orders GROUP BY id HAVING {cut('max(placed)')}", AHEAD),
        (f"SELECT sum(n) FROM s.orders GROUP BY id HAVING {cut('min(placed)')}", AHEAD),
        (f"SELECT * FROM (SELECT placed, lag(n) OVER (ORDER BY placed) FROM s.orders) a WHERE {cut('placed')}", ALL),
        (f"SELECT * FROM (SELECT min(placed) AS f FROM s.orders GROUP BY id) a WHERE {cut('f')}", ALL),
        (f"SELECT id FROM s.orders GROUP BY id HAVING {cut('min(placed)')}", ALL),
        (f"SELECT * FROM s.orders a JOIN s.orders b ON b.placed = a.placed - 1 WHERE {cut('a.placed')}", ALL),
        ("SELECT * FROM generate_series(SINCE, UNTIL, '1 day') d JOIN s.orders ON placed::date = d::date", ALL),
        ("SELECT * FROM s.orders WHERE placed <@ tstzrange(SINCE, UNTIL)", ALL),
        (f"SELECT * FROM s.running WHERE {cut('day')}", ALL),
        (f"SELECT * FROM s.events e JOIN s.orders o USING (id) WHERE {cut('e.at')}", LOOKUP),
        (f"SELECT * FROM s.events WHERE {cut('at')} AND id IN (SELECT id FROM s.orders)", LOOKUP),
        (f"SELECT * FROM s.joined WHERE {cut('at')}", LOOKUP),
        ("SELECT * FROM orders_between(SINCE, UNTIL)", None),
    ],
)
def test_how_far_a_changed_order_reaches(query, expected):
    assert (
        reach_in_query(planned(query), Read("dw.s.orders"), "s", {"id", "placed", "closed", "n"}.__contains__)
        == expected
    )


def test_a_date_in_another_zone_reaches_the_days_around_it():
    query = "SELECT * FROM s.orders WHERE (placed AT TIME ZONE 'Asia/Tokyo')::date = SINCE::date"
    reached = reach_in_query(planned(query), Read("dw.s.orders"), "s", bool).of(days(5, 6)[0])
    assert (reached.start, reached.end) == (day(4, -2), day(7, 2))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (f"SELECT SINCE, (SELECT sum(n) FROM s.orders), (SELECT count(*) FROM s.events WHERE {cut('at')})", True),
        (f"SELECT SINCE, sum(n), count(*) FILTER (WHERE {cut('placed')}) FROM s.orders", True),
        (f"SELECT SINCE, count(*) FILTER (WHERE {cut('placed')}) FROM s.orders", False),
        (f"SELECT SINCE, sum(n) * (SELECT rate FROM s.settings) FROM s.orders WHERE {cut('placed')}", False),
        (
            f"SELECT SINCE, (SELECT sum(n) FROM s.lines WHERE id = o.id) FROM s.orders o WHERE {cut('placed')}",
            False,
        ),
        (f"WITH o AS (SELECT * FROM s.orders WHERE {cut('placed')}) SELECT SINCE, sum(n) FROM o", False),
        (f"SELECT SINCE, sum(n) FROM s.daily WHERE {cut('day')}", False),
    ],
)
def test_a_total_of_present_contents_makes_a_snapshot_whatever_else_is_cut(query, expected):
    assert is_snapshot(planned(query)) is expected
