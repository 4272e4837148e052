import pytest

from bollhav.model import State, Temporality
from tests.contract.kit import APPEND, giving
from tests.kit import day

FLAGS = ["truncate_table", "recreate_table"]


@pytest.mark.parametrize("flag", [None, *FLAGS])
def test_a_rebuild_replaces_every_row_and_a_failed_one_none(db, flag):
    def timeless(*frames):
        target = {flag: True} if flag else {}
        return db.model(chunk=None, temporality=Temporality.TIMELESS, target=target, read=giving(*frames))

    db.load(timeless([1, 2]))
    db.error(timeless([3], RuntimeError()))
    assert db.values() == [1, 2]
    db.load(timeless([4], [5]))
    assert db.values() == [4, 5]


def test_an_idle_tick_leaves_the_rows(hybrid):
    for numbers in ([1], [2]):
        hybrid.load(hybrid.model(chunk=None, state=State(), target={"truncate_table": True}, read=giving(numbers)))
    assert hybrid.values() == [1]


def test_recreate_table_takes_the_new_columns(db):
    db.load(db.holding([{"at": day(0), "n": 1}]))
    db.load(db.holding([{"n": "one"}], columns=[db.column("n", "text")], target={"recreate_table": True}))
    assert db.rows() == [("one",)]


@pytest.mark.parametrize("flag", FLAGS)
def test_a_batched_model_starts_afresh_once_and_only_for_its_whole_contract(db, flag):
    wider = [db.column("n", "bigint"), db.column("at", "instant")]
    db.load(db.model(columns=wider, read=giving([9])))
    model = db.model(target={flag: True})
    assert "whole contract" in db.error(model)
    assert db.values() == [9]
    for _ in range(2):
        db.load(model, tags="[r:all]")
        assert db.rows("at, n") == [(day(0), 1), (day(1), 1), (day(2), 1)]


def test_somebody_elses_table_is_emptied_only_when_the_model_says_so(db):
    db.prepare("CREATE TABLE s.t (n INT)", "INSERT INTO s.t VALUES (1)")
    mine = {"rows": [{"n": 2}], "columns": [db.column("n")]}
    assert "truncate_table=True" in db.error(db.holding(**mine))
    db.load(db.holding(**mine, mode=APPEND))
    assert db.values() == [1, 2]
    db.load(db.holding(**mine, target={"truncate_table": True}))
    assert db.values() == [2]


def test_a_table_made_by_hand_in_the_place_of_ours_is_not_ours(db):
    model = db.holding([{"n": 2}], columns=[db.column("n")])
    db.load(model)
    db.sql("DROP TABLE s.t")
    db.sql("CREATE TABLE s.t (n INT)")
    assert "did not create" in db.error(model)
