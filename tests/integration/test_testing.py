from zoneinfo import ZoneInfo

import pytest

from bollhav.model import Curfew, DataError, DefinitionError, Rigidity, WriteMode
from bollhav.testing import load_window
from tests.kit import day, failing_on, model, on

COUNTS = (
    "SELECT {{ since }} AS at, count(*)::int AS n FROM {{ ref('raw') }} WHERE at >= {{ since }} AND at < {{ until }}"
)
REPEATABLE = {"write_mode": WriteMode.RECREATE_PARTITION}


def test_it_loads_the_one_window_that_holds_the_instant_and_leaves_nothing(dw):
    local = model(time={"tz": ZoneInfo("Europe/Stockholm"), "rigidity": Rigidity.FLUID}, target=REPEATABLE)
    assert load_window(local, "2024-01-03T00:30", dsn=dw.dsn) == [{"at": day(2, -1), "n": 1}]
    assert load_window(model(chunk=None), dsn=dw.dsn) == [{"at": day(0), "n": 1}]
    assert dw.schemas() == set()


def test_by_default_it_is_the_latest_window_at_any_hour(dw, monkeypatch):
    monkeypatch.setenv("TARGET_DSN", dw.dsn)
    always = Curfew(days=set(range(7)))
    late = model(end=day(5), time={"lookback": 2}, target=REPEATABLE, curfew=always, enabled=False)
    assert load_window(late) == [{"at": day(4), "n": 1}]


def test_given_rows_stand_in_for_production(dw):
    raw = model("raw", target=REPEATABLE)
    dw.load(raw)
    counts = model(query_builder=COUNTS, upstream=[on("raw", deactivate_for_dev=True)])
    rows = [{"at": day(1, hour), "n": 0} for hour in (-1, 0, 23, 24)]
    assert load_window(counts, day(1), given={raw: rows}, dsn=dw.dsn) == [{"at": day(1), "n": 2}]
    assert load_window(counts, day(1), given={raw: []}, dsn=dw.dsn) == [{"at": day(1), "n": 0}]
    assert (dw.loaded("raw"), dw.schemas()) == ([day(0), day(1), day(2)], {"s", "z_bollhav"})


def test_failures_are_raised(dw):
    with pytest.raises(RuntimeError, match="the source is down"):
        load_window(model(read=failing_on(day(1))), day(1), dsn=dw.dsn)
    with pytest.raises(DataError, match="'n'"):
        load_window(model(read=lambda run, interval: [{"at": day(0), "n": "many"}]), day(0), dsn=dw.dsn)
    with pytest.raises(DefinitionError, match="no complete window of its contract holds 2023-01-01"):
        load_window(model(), "2023-01-01", dsn=dw.dsn)
    assert dw.schemas() == set()
