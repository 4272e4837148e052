import pytest

from bollhav.model import State, StateMode
from bollhav.state.claims import Claims
from tests.contract.kit import APPEND
from tests.kit import day, days, failing_on


def receipts(db):
    return db.sql("SELECT COUNT(*) FROM s.z_bollhav_receipts WHERE scope <> 'applied'")[0][0]


def test_a_stateless_retry_appends_only_what_is_missing(db):
    bounds = {"since": day(0), "until": day(3)}
    db.error(db.model(read=failing_on(day(1))), **bounds)
    for _ in range(2):
        db.load(db.model(), **bounds)
        assert db.values("at") == [day(0), day(1), day(2)]
    assert receipts(db) == 1


def test_a_deliberate_redo_appends_once_for_each_run(db):
    db.load(db.model())
    for run_key, rows in (("a", 2), ("a", 2), ("b", 3)):
        db.load(db.model(), state_mode=StateMode.BULLDOZER, run_key=run_key)
        assert len(db.values()) == rows


def test_an_append_with_no_windows_lands_once_for_each_run(db):
    for run_key in "aab":
        db.load(db.model(chunk=None, mode=APPEND), run_key=run_key)
    assert db.values() == [1, 1]


@pytest.mark.parametrize("statement", ["DROP TABLE s.t", "DELETE FROM s.t"])
def test_receipts_go_with_their_tables_rows(db, statement):
    db.load(db.model())
    db.sql(statement)
    db.load(db.model())
    assert db.values() == [1]


def test_state_elsewhere_runs_what_is_owed_and_leaves_no_receipt(hybrid):
    hybrid.error(hybrid.model(state=State(), read=failing_on(day(1))))
    assert hybrid.state() == ["applied", "error", "applied"]
    hybrid.load(hybrid.model(state=State()), now=day(4))
    assert hybrid.values("at") == [day(number) for number in range(4)]
    assert receipts(hybrid) == 0


def test_a_crash_between_the_rows_and_their_state_loads_nothing_twice(hybrid, monkeypatch):
    def crash(*_):
        raise SystemExit

    model = hybrid.model(state=State())
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Claims, "seal", crash)
        hybrid.run(model)
    assert hybrid.values("at") == [day(0)] and hybrid.state()[0] != "applied"

    assert len(hybrid.load(model).models["dw.s.t"].landed_before) == 1
    assert hybrid.values("at") == [day(0), day(1), day(2)]
    assert hybrid.state() == ["applied"] * 3


def test_state_adopts_what_stateless_runs_appended(hybrid):
    hybrid.load(hybrid.model())
    hybrid.load(hybrid.model(state=State()))
    assert hybrid.values("at") == [day(0), day(1), day(2)]


def test_with_no_postgres_stateful_models_run_stateless_and_the_run_says_so_once(sql_server, caplog):
    report = sql_server.load(*(sql_server.model(name, state=State()) for name in "ab"))
    assert [model.applied for model in report.models.values()] == [days(2, 3)] * 2
    assert caplog.text.count("run stateless") == 1
