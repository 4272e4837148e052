import pytest

from bollhav.model import Check, StateMode
from tests.contract.kit import APPEND, RECREATE, UPSERT, giving


@pytest.mark.parametrize("mode", [APPEND, UPSERT, RECREATE])
def test_checks_see_just_the_units_rows_and_keep_bad_ones_out(db, mode):
    checks = [
        Check("positive", "n > 0"),
        Check.not_null("n"),
        Check.unique("at", "n"),
        Check.accepted_values("n", [-1, 1, 2, 3]),
        Check.min_rows(2),
        Check("in time", query="SELECT n FROM {{ rows }} AS unit WHERE at < {{ since }}"),
    ]

    def run(*frames):
        return db.run(db.model(mode=mode, checks=checks, read=giving(*frames)), state_mode=StateMode.BULLDOZER)

    assert run([1], [2]).ok
    assert "'positive' found 1 bad row" in run([3], [-1]).failures[0].message
    assert "'min_rows(2)' found 0 rows" in run().failures[0].message
    assert db.values() == [1, 2]


def test_a_check_that_only_warns_lets_a_rebuild_land(db):
    report = db.load(db.model(chunk=None, checks=[Check.unique("n", warn=True)], read=giving([1, 1])))
    assert "2 bad rows" in report.models["dw.s.t"].notes[0]
    assert db.values() == [1, 1]
