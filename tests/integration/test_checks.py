"""Checks keep bad rows from being published."""

import pytest

from bollhav.model import Check, DefinitionError, Staging, WriteMode
from tests.kit import KEYED, day, model, on

TARGETS = {
    "append": {},
    "staged": {"staging": Staging()},
    "replace": {"write_mode": WriteMode.RECREATE_PARTITION},
    "upsert": {"write_mode": WriteMode.UPSERT_NO_DELETE, "columns": KEYED},
}


def values(on_day_one):
    """Day 1 has these values of n, each in a frame of its own. Other days have 1 and 2."""

    def read(run, interval):
        for hour, n in enumerate(on_day_one if interval.start == day(1) else [1, 2]):
            yield [{"at": interval.since.replace(hour=hour), "n": n}]

    return read


@pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)
def test_a_failing_check_publishes_nothing_and_holds_dependants_back(any_dw, target):
    checks = [Check("positive", "n > 0"), Check.unique("n")]
    any_dw.run(model(read=values([3, -1, -2]), checks=checks, target=target), model("down", upstream=[on("t")]))
    assert any_dw.loaded() == [day(0), day(0, 1), day(2), day(2, 1)]
    assert (any_dw.state(), any_dw.state("down")[1]) == (["applied", "error", "applied"], "blocked")
    assert any_dw.state_sql("SELECT error_message FROM z_bollhav.errors") == [
        ("dw.s.t: check 'positive' found 2 bad rows, such as " + f"(at={day(1, 1)}, n=-1), (at={day(1, 2)}, n=-2)",)
    ]


@pytest.mark.parametrize(
    ("check", "rows", "complaint"),
    [
        (Check.not_null("at", "n"), [1, None], "'not_null(at, n)' found 1 bad row"),
        (Check.unique("n"), [1, 2, 1], "'unique(n)' found 2 bad rows"),
        (Check.accepted_values("n", [1, 2]), [None, 1, 7], "'accepted_values(n)' found 1 bad row"),
        (Check.min_rows(2), [], "'min_rows(2)' found 0 rows"),
        (Check("odd", "n % 7 <> 0 -- a comment"), [7, None], "'odd' found 1 bad row"),
        (
            Check("early", query="SELECT * FROM {{ rows }} AS r WHERE at > {{ since }} + interval '1 hour';"),
            [1, 2, 3],
            "'early' found 1 bad row",
        ),
    ],
)
@pytest.mark.parametrize("state_disabled", [False, True])
def test_each_kind_of_check(dw, check, rows, complaint, state_disabled):
    report = dw.run(model(read=values(rows), checks=[check]), backfill=True, state_disabled=state_disabled)
    assert [failure.message.partition(", such as")[0] for failure in report.failures] == [f"dw.s.t: check {complaint}"]
    assert len(dw.loaded()) == 4


def test_a_check_can_warn_only(dw):
    report = dw.load(model(read=values([-1]), checks=[Check("positive", "n > 0", warn=True)]))
    assert len(dw.loaded()) == 5
    assert report["dw.s.t"].notes == [
        "2024-01-02 00:00+00:00 → 2024-01-03 00:00+00:00: check 'positive' found 1 bad row, such as "
        f"(at={day(1)}, n=-1)"
    ]


def test_a_rebuild_that_fails_its_check_keeps_the_old_rows(dw):
    def table(n):
        query = f"SELECT now() AS at, {n} AS n"
        return model(chunk=None, state=None, query_builder=query, checks=[Check("positive", "n > 0")])

    dw.load(table(1))
    assert "positive" in dw.error(table(-1))
    assert dw.sql("SELECT n FROM s.t") == [(1,)]


def test_a_check_that_cannot_run_is_named(dw):
    assert "check 'typo' could not run" in dw.error(model(checks=[Check("typo", "m > 0")]))


def test_a_check_takes_a_condition_or_a_query():
    with pytest.raises(DefinitionError, match="either"):
        Check("empty")
