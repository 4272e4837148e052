"""The five upstream contracts, and freshness."""

from datetime import timedelta

import pytest

from bollhav.model import Freshness, FreshnessScope, Materialization, Source, Temporality, UpstreamContract, WriteMode
from tests.kit import day, days, failing_on, model, on, one_row

EXISTS, EXACT, ENCAPSULATE, THROUGH, WHOLE = UpstreamContract
APPLIED, BLOCKED = "applied", "blocked"


@pytest.mark.parametrize(
    ("contract", "expected"),
    [
        (EXISTS, [APPLIED, APPLIED, APPLIED]),
        (EXACT, [APPLIED, BLOCKED, APPLIED]),
        (ENCAPSULATE, [APPLIED, BLOCKED, APPLIED]),
        (THROUGH, [APPLIED, BLOCKED, BLOCKED]),
        (WHOLE, [BLOCKED, BLOCKED, BLOCKED]),
    ],
)
def test_a_window_stays_blocked_until_its_upstream_is_applied(any_dw, contract, expected):
    down = model("down", upstream=[on("up", contract)])
    any_dw.run(model("up", read=failing_on(day(1))), down)
    assert any_dw.state("down") == expected
    reasons = set(any_dw.state("down", "blocked_reason")) - {None}
    assert reasons <= {f"STATE_002: upstream 'dw.s.up' ({contract.value})"}
    any_dw.load(model("up"), down)
    assert any_dw.loaded("down") == [day(0), day(1), day(2)]
    assert any_dw.state("down", "blocked_reason") == [None] * 3


def test_encapsulate_takes_any_grain_and_exact_does_not(dw):
    hourly = model("up", "@hourly", read=failing_on(day(1, hours=23)))
    report = dw.run(hourly, model("daily", upstream=[on("up")]), model("exact", upstream=[on("up", EXACT)]))
    assert dw.state("daily") == [APPLIED, BLOCKED, APPLIED]
    assert dw.state("exact") == [BLOCKED] * 3
    assert "can never be met" in report["dw.s.exact"].notes[0]


def test_a_finer_model_waits_for_the_covering_window(dw):
    dw.load(model("up"), model("down", "@hourly", upstream=[on("up")]), now=day(1, hours=2))
    assert dw.state("down") == [APPLIED] * 24 + [BLOCKED] * 2


@pytest.mark.parametrize("contract", [ENCAPSULATE, THROUGH, WHOLE])
def test_a_timeless_upstream_is_one_row(dw, contract):
    down = model("down", upstream=[on("up", contract)])
    dw.run(model("up", None, temporality=Temporality.TIMELESS, read=failing_on(None)), down)
    assert dw.state("down") == [BLOCKED] * 3
    dw.load(model("up", None, temporality=Temporality.TIMELESS), down)
    assert dw.state("down") == [APPLIED] * 3


@pytest.mark.parametrize("contract", [THROUGH, WHOLE])
@pytest.mark.parametrize("bounds", [{"since": "2024-01-02"}, {"until": "2024-01-02"}])
def test_history_that_was_never_recorded_is_not_loaded(dw, contract, bounds):
    models = model("up"), model("down", upstream=[on("up", contract)])
    dw.load(*models, tags="[up]", **bounds)
    dw.load(*models, tags="[down]")
    assert dw.state("down")[1:] == [BLOCKED] * 2


def test_a_model_with_no_window_reads_all_of_its_upstream(dw):
    down = model("down", None, upstream=[on("up")])
    dw.run(model("up", read=failing_on(day(2))), down)
    assert dw.state("down") == [BLOCKED]
    dw.load(model("up"), down)
    assert dw.state("down") == [APPLIED]


def test_the_reason_names_every_missing_upstream_and_follows_them(dw):
    down = model("down", upstream=[on("a"), on("b", WHOLE)])
    dw.run(model("a", read=failing_on(day(0))), model("b", read=failing_on(day(0))), down, now=day(1))
    both = "STATE_002: upstream 'dw.s.a' (encapsulate), upstream 'dw.s.b' (whole)"
    assert dw.state("down", "blocked_reason") == [both]
    dw.run(model("a"), model("b", read=failing_on(day(0))), down, now=day(1))
    assert dw.state("down", "blocked_reason") == ["STATE_002: upstream 'dw.s.b' (whole)"]


def test_contracts_gate_across_pipelines_and_may_leave_out_the_catalog(dw):
    down = model("down", upstream=[Source("s.orders", contract=ENCAPSULATE)])
    dw.load(model("order"))
    assert dw.load(down)["dw.s.down"].blocked_reason == (
        "STATE_001: upstream 's.orders' (not registered) (did you mean 's.order'?)"
    )
    dw.load(model("orders"))
    assert dw.load(down)["dw.s.down"].applied == days(0, 3)


def test_a_name_that_fits_two_models_is_an_error(dw):
    dw.load(model("up"))
    dw.load(model("up", target={"catalog": "other"}))
    assert "fits dw.s.up and other.s.up" in dw.error(model("down", upstream=[Source("s.up", contract=EXISTS)]))


@pytest.mark.parametrize("contract", [EXACT, ENCAPSULATE, THROUGH, WHOLE])
def test_a_long_blocked_backlog_opens_when_its_upstream_lands(dw, contract):
    broken = model("up", read=failing_on(*map(day, range(90))))
    down = model("down", upstream=[on("up", contract)])
    for _ in range(2):
        assert dw.run(broken, down, now=day(90))["dw.s.down"].blocked == 90
    dw.load(model("up"), down, now=day(90), tags="[up]", since="2024-03-01")
    assert len(dw.load(model("up"), down, now=day(90), tags="[down]")["dw.s.down"].applied) == (
        30 if contract in (EXACT, ENCAPSULATE) else 0
    )
    dw.load(model("up"), down, now=day(90))
    assert len(dw.loaded("down")) == 90


@pytest.mark.parametrize(
    ("contract", "scope", "expected"),
    [
        (ENCAPSULATE, FreshnessScope.LATEST, [APPLIED, BLOCKED, APPLIED]),
        (THROUGH, FreshnessScope.LATEST, [APPLIED] * 3),
        (THROUGH, FreshnessScope.ALL, [APPLIED, BLOCKED, BLOCKED]),
        (WHOLE, FreshnessScope.LATEST, [APPLIED] * 3),
        (WHOLE, FreshnessScope.ALL, [BLOCKED] * 3),
    ],
)
def test_an_upstream_older_than_the_bound_is_stale(dw, contract, scope, expected):
    dw.load(model("up"))
    dw.sql(f"UPDATE {dw.state_table('up')} SET applied_at = now() - interval '2 hours' WHERE since = %s", day(1))
    dw.load(model("down", upstream=[on("up", contract, freshness=Freshness(timedelta(hours=1), scope))]))
    assert dw.state("down") == expected
    assert set(dw.state("down", "blocked_reason")) <= {None, f"STATE_002: upstream 'dw.s.up' ({contract.value}, stale)"}


def test_an_upstream_reset_in_mid_run_blocks_the_units_that_follow(dw):
    dw.load(model("up"))

    def read(run, interval):
        dw.sql(f"UPDATE {dw.state_table('up')} SET status = 'pending' WHERE since = %s", day(1))
        return one_row(run, interval)

    dw.load(model("down", upstream=[on("up")], read=read))
    assert dw.state("down") == [APPLIED, BLOCKED, APPLIED]


def test_a_model_that_reads_itself_runs_in_order(any_dw):
    any_dw.run(model(upstream=[on("t", THROUGH)], read=failing_on(day(1))), now=day(5))
    assert any_dw.state() == [APPLIED, "error", BLOCKED, BLOCKED, BLOCKED]
    assert any_dw.load(model(upstream=[on("t", THROUGH)]), now=day(5))["dw.s.t"].applied == days(1, 5)


def test_a_model_that_reads_itself_does_not_start_in_the_middle(dw):
    assert dw.load(model(upstream=[on("t", THROUGH)]), latest=True)["dw.s.t"].blocked == 1


def test_a_gate_on_a_view_waits_for_the_tables_behind_it(dw):
    view = model(
        "v",
        None,
        materialization=Materialization.VIEW,
        query_builder="SELECT * FROM {{ ref('up') }}",
        upstream=[on("up", EXISTS)],
    )
    dw.run(model("up", read=failing_on(day(1))), view, model("down", upstream=[on("v")]))
    assert dw.state("down") == [APPLIED, BLOCKED, APPLIED]


def test_a_contract_on_a_model_with_no_state_goes_by_its_ledger(dw):
    dw.load(model("up", state=None), model("down", upstream=[on("up")]))
    assert dw.state("down") == [BLOCKED, BLOCKED, APPLIED]


def test_a_plan_says_what_would_run_and_writes_nothing(dw):
    models = [model("up"), model("down", upstream=[on("up", WHOLE)]), model("waits", upstream=[on("absent")])]
    plan = dw.plan(*models)
    assert plan["dw.s.down"].applied == days(0, 3)
    assert (plan["dw.s.waits"].blocked, plan["dw.s.waits"].blocked_reason[:9]) == (3, "STATE_001")
    assert dw.schemas() == set()
    dw.load(*models)
    assert dw.plan(*models, now=day(4))["dw.s.down"].applied == days(3, 4)
    assert dw.plan(*models, tags="r:[down]")["dw.s.down"].applied == days(0, 3)
    assert dw.state("down") == [APPLIED] * 3


def test_dry_state_writes_data_and_gates_on_what_it_did_itself(dw):
    down = model("down", upstream=[on("up")], target={"write_mode": WriteMode.RECREATE_PARTITION})
    dw.load(model("up"), down, now=day(1))
    dw.run(model("up", read=failing_on(day(2))), down, now=day(4), dry_state=True)
    assert dw.loaded("down") == [day(0), day(1), day(3)]
    assert dw.state("up") == dw.state("down") == [APPLIED]
    assert dw.sql("SELECT count(*) FROM z_bollhav.errors") == [(0,)]
    assert dw.load(model("up"), down, now=day(4)).totals()["applied"] == 2
    assert dw.loaded("up") == dw.loaded("down") == [day(n) for n in range(4)]


def test_dry_state_creates_no_state(dw):
    dw.load(model("up"), model("down", upstream=[on("up", THROUGH)]), dry_state=True)
    assert (dw.schemas(), len(dw.loaded("down"))) == ({"s"}, 3)


def test_a_dry_run_needs_no_connection(dw):
    dw.dsns.clear()
    assert dw.load(model(), dry_run=True)["dw.s.t"].applied == days(0, 3)
