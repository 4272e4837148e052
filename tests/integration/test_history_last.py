"""History that is loaded again does not hold up new windows."""

from datetime import UTC, datetime
from functools import partial

from bollhav import api
from bollhav.engine import runner
from tests.kit import day, model, on, one_row

DAYS = 60  # enough to count as a long backlog


def recording(order):
    def read(run, window):
        order.append((run.model.target.name, (window.since - day(0)).days))
        return one_row(run, window)

    return read


def test_every_models_new_window_comes_before_any_history(dw):
    order = []
    models = [model(name, read=recording(order)) for name in ("a", "b")]
    models.append(model("reader", read=recording(order), upstream=[on("a")]))
    dw.load(*models, now=day(DAYS))
    dw.reset("a")
    order.clear()
    dw.load(*models, now=day(DAYS + 1))
    assert sorted(order[:3]) == [("a", DAYS), ("b", DAYS), ("reader", DAYS)]
    assert order[3:] == [(name, n) for name in ("a", "reader") for n in range(DAYS)]
    assert dw.loaded("a") == dw.loaded("reader") == [day(n) for n in range(DAYS + 1)]


def test_a_run_that_yields_leaves_history_once_a_new_window_is_due(dw, monkeypatch):
    dw.load(model(), now=day(DAYS))
    dw.reset("t")
    monkeypatch.setattr(runner, "_next_due", lambda runs: datetime.now(UTC))
    report = dw.load(model(), now=day(DAYS + 1), using=partial(api.run, yields=True))
    assert [it.start for it in report["dw.s.t"].applied] == [day(DAYS)]
    assert len(dw.load(model(), now=day(DAYS + 1))["dw.s.t"].applied) == DAYS
