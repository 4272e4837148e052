"""Finding, and loading again, what was built from a window that has been loaded again."""

import psycopg
import pytest

from bollhav.intervals import ALL_TIME
from bollhav.model import DefinitionError, Materialization, Source, State, StateMode, UpstreamContract, WriteMode
from bollhav.state.restating import apply_reset, outdated, plan_reset
from bollhav.state.store import StateStore
from tests.kit import UNPARTITIONED, day, days, model, on

EXISTS, EXACT, ENCAPSULATE, THROUGH, WHOLE = UpstreamContract
HOUR = {"since": "2024-01-02T05:00", "until": "2024-01-02T06:00"}


def table(name, chunk="@daily", *upstream, **keywords):
    target = {"write_mode": WriteMode.RECREATE_PARTITION} if chunk else {}
    return model(name, chunk, upstream=upstream, target=target, **keywords)


MODELS = [
    table("raw", "@hourly"),
    table("daily", "@daily", on("raw")),
    table("through", "@daily", on("raw", THROUGH)),
    table("whole", "@daily", on("raw", WHOLE)),
    table("exists", "@daily", on("raw", EXISTS)),
    table("total", None, on("raw")),
    table("second", "0 */12 * * *", on("daily")),
    table("running", "@daily", on("daily", EXACT), on("running", THROUGH)),
    model("view", None, materialization=Materialization.VIEW, query_builder="SELECT 1 AS n", upstream=[on("raw")]),
    table("viewer", "@daily", on("view")),
    model("appends", upstream=[on("raw")], target={"columns": UNPARTITIONED}),
    table("after_appends", "@daily", on("appends")),
]


@pytest.fixture
def store(dsn):
    with psycopg.connect(dsn, autocommit=True) as conn:
        yield StateStore(conn)


def all_outdated(store):
    return {entry.name[5:]: units for entry in store.entries() if (units := outdated(store, entry))}


@pytest.mark.parametrize("how", ["bulldozer", "by hand"])
def test_windows_older_than_their_inputs_are_found_by_each_contract(dw, store, how):
    dw.load(*MODELS)
    assert all_outdated(store) == {}
    if how == "by hand":
        dw.sql(f"UPDATE {dw.state_table('raw')} SET status = 'pending' WHERE since = %s", day(1, 5))
    dw.load(*MODELS, tags="[raw]", state_mode=StateMode.BULLDOZER if how == "bulldozer" else None, **HOUR)
    assert all_outdated(store) == {
        "daily": days(1, 2),
        "through": days(1, 3),
        "whole": days(0, 3),
        "total": [ALL_TIME],
        "viewer": days(1, 2),
        "appends": days(1, 2),
    }


def test_a_torch_outdates_all_that_read_the_model(dw, store):
    dw.load(*MODELS[:2])
    dw.load(*MODELS[:2], tags="[raw]", state_mode=StateMode.TORCH)
    assert all_outdated(store) == {"daily": days(0, 3)}


def test_a_new_window_outdates_only_a_model_that_has_none(dw, store):
    dw.load(*MODELS)
    dw.load(*MODELS, now=day(4), tags="[not:total]")
    assert all_outdated(store) == {"total": [ALL_TIME]}


def test_reset_reopens_exactly_what_read_the_windows(dw, store):
    dw.load(*MODELS)
    plan = plan_reset(store, ["dw.s.raw"], **HOUR, downstream=True)
    counts = {"raw": 1, "daily": 1, "through": 2, "whole": 3, "total": 1, "second": 2, "running": 2, "viewer": 1}
    assert {name[5:]: len(units) for name, units in plan.reopen.items()} == counts
    assert list(plan.left_out) == ["dw.s.appends"]
    assert dw.state("raw") == ["applied"] * 72

    apply_reset(store, plan)
    report = dw.load(*MODELS)
    assert {name: model.applied for name, model in report.models.items() if model.applied} == plan.reopen
    assert all_outdated(store) == {"appends": days(1, 2)}


def test_a_named_append_model_is_reset_only_when_that_is_asked_for(dw, store):
    dw.load(*MODELS)
    plan = plan_reset(store, ["dw.s.appends"], **HOUR, downstream=True)
    assert (plan.reopen, list(plan.left_out)) == ({"dw.s.after_appends": days(1, 2)}, ["dw.s.appends"])
    plan = plan_reset(store, ["dw.s.appends"], **HOUR, include_append=True)
    assert (plan.reopen, list(plan.left_out)) == ({"dw.s.appends": days(1, 2)}, [])


@pytest.mark.parametrize("mode", [{}, {"latest": True}])
def test_follow_upstream_carries_late_data_down_the_graph_once(any_dw, mode):
    follows = State(follow_upstream=True)
    models = [
        table("raw", time={"lookback": 1}),
        table("clean", "@daily", on("raw"), state=follows),
        table("mart", "@daily", on("clean"), state=follows),
    ]
    any_dw.load(*models)
    planned = any_dw.plan(*models, now=day(4), **mode)
    report = any_dw.load(*models, now=day(4), **mode)
    assert report["dw.s.mart"].applied == planned["dw.s.mart"].applied == days(2, 4)
    assert any_dw.load(*models, now=day(4), **mode).totals()["applied"] == 0


def test_a_reader_with_no_contract_is_restated_too(dw, store):
    view = model(
        "view", None, materialization=Materialization.VIEW, query_builder="SELECT 1", upstream=[Source("s.raw")]
    )
    models = [table("raw"), view, table("plain", "@daily", Source("s.raw")), table("viewer", "@daily", on("view"))]
    dw.load(*models)
    plan = plan_reset(store, ["dw.s.raw"], **HOUR, downstream=True)
    assert plan.reopen == {f"dw.s.{name}": days(1, 2) for name in ("raw", "plain", "viewer")}
    dw.load(*models, tags="[raw]", state_mode=StateMode.BULLDOZER, **HOUR)
    assert all_outdated(store) == {"plain": days(1, 2), "viewer": days(1, 2)}


def test_with_no_state_a_follower_loads_what_lookback_reaches_in_its_inputs(dw):
    follows = State(follow_upstream=True)
    models = [
        table("raw", "@hourly", time={"lookback": 30}),
        table("clean", "@daily", on("raw"), state=follows),
        table("mart", "@daily", Source("s.clean"), state=follows),
        table("still", "@daily", on("raw"), state=State(follow_upstream=False)),
    ]
    dw.load(*models, now=day(4), backfill=True, state_disabled=True)
    report = dw.load(*models, now=day(5), data_interval=days(4, 5)[0], state_disabled=True)
    assert [report[f"dw.s.{name}"].applied for name in ("clean", "mart", "still")] == [
        days(2, 5),
        days(2, 5),
        days(4, 5),
    ]


def test_an_append_model_with_no_partition_column_cannot_follow():
    with pytest.raises(DefinitionError, match="follow_upstream"):
        model(state=State(follow_upstream=True), target={"columns": UNPARTITIONED})
