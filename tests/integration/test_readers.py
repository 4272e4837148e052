import json
from datetime import timedelta, timezone

import psycopg
import pytest
from pendulum import FixedTimezone

from bollhav.errors import StateError
from bollhav.intervals import TZInterval
from bollhav.model import Freshness, Source, SourceApi, StateMode, UpstreamContract, WriteMode
from bollhav.state import readers
from bollhav.state.store import StateStore
from tests.kit import KEYED, day, days, failing_on, model, on, one_row

UPSERT = {"columns": KEYED, "write_mode": WriteMode.UPSERT_NO_DELETE}


@pytest.fixture
def store(conn):
    conn.execute("SET default_transaction_read_only = on")
    return StateStore(conn)


@pytest.fixture
def broken(dw):
    """`raw` failed on day 1, and two more wait in line behind it."""
    raw = model("raw", read=failing_on(day(1)), upstream=[Source("shop", type=SourceApi())])
    dw.run(raw, model("clean", upstream=[on("raw")]), model("mart", upstream=[on("clean", UpstreamContract.THROUGH)]))


def statuses(store, now=None):
    return {it.name.removeprefix("dw.s."): it for it in readers.overview(store, now=now or day(3))}


def outdated(store):
    picture = readers.Picture(store)
    return {entry.name: list(spans) for entry in picture.entries if (spans := picture.outdated(entry))}


def chain(store, name, now=None, **keywords):
    found = readers.blockers(store, name, now=now or day(3), **keywords)
    return [(it.depth, it.model.removeprefix("dw.s."), it.cause) for it in found]


def test_an_empty_database_has_nothing_and_gains_nothing(dw, store, conn):
    assert readers.environments(conn) == readers.overview(store) == readers.errors(store) == []
    assert readers.lineage(store) == readers.Lineage([], [])
    assert dw.schemas() == set()


def test_environments(dw, conn):
    dw.load(model())
    dw.load(model(), schema_suffix="pr1")
    conn.execute("CREATE SCHEMA z_bollhav_no_library; CREATE SCHEMA z_bollhavx; CREATE TABLE z_bollhavx.library ()")
    assert [it.suffix for it in readers.environments(conn)] == [None, "pr1"]


def test_overview_counts_what_is_open_and_stops_at_the_first_gap(broken, store):
    raw, clean, mart = (statuses(store)[name] for name in ("raw", "clean", "mart"))
    assert (raw.light, raw.error, raw.loaded_until, raw.unasked) == ("error", 1, day(1), 0)
    assert (clean.light, clean.blocked, mart.blocked) == ("blocked", 1, 2)
    assert clean.blocked_reason == "STATE_002: upstream 'dw.s.raw' (encapsulate)"
    assert raw.last_applied is not None


def test_a_model_that_no_run_has_reached_is_overdue_unless_its_contract_has_ended(dw, store):
    dw.load(model("open"), model("ended", end=day(2)), model("once", None))
    later = statuses(store, day(5))
    assert {name: (it.light, it.unasked) for name, it in later.items()} == {
        "open": ("pending", 2),
        "ended": ("applied", 0),
        "once": ("applied", 0),
    }
    assert chain(store, "open", day(5)) == [(0, "open", "not_run")]
    assert chain(store, "open") == chain(store, "ended", day(5)) == chain(store, "once", day(5)) == []


@pytest.mark.parametrize("tz", [timezone(timedelta(hours=-1), "Factory floor"), FixedTimezone(-3600)])
def test_a_fixed_offset_of_any_class_stops_neither_gates_nor_readers(dw, store, tz):
    dw.load(model("odd", time={"tz": tz}), model(upstream=[on("odd")]), now=day(3, 2))
    assert dw.state() == ["applied"] * 3
    assert statuses(store)["odd"].loaded_until == day(3, 1)


def test_lineage_has_sources_contracts_and_upstreams_that_never_ran(dw, broken, store):
    dw.load(model("late", upstream=[on("gone", freshness=Freshness(timedelta(hours=1)))]))
    graph = readers.plain(readers.lineage(store))
    assert {it["name"]: it["kind"] for it in graph["nodes"] if not it["managed"]} == {
        "shop": "api",
        "dw.s.gone": "unregistered",
    }
    assert {(it["upstream"], it["contract"], it["fresh_within_seconds"]) for it in graph["edges"]} == {
        ("shop", None, None),
        ("dw.s.raw", "encapsulate", None),
        ("dw.s.clean", "through", None),
        ("dw.s.gone", "encapsulate", 3600),
    }
    assert chain(store, "late") == [(0, "late", "waiting"), (1, "gone", "unregistered")]


def test_timeline_merges_neighbours_but_not_across_a_gap(dw, store):
    dw.run(model(read=failing_on(day(2))), now=day(9), backfill=True, since=day(0), until=day(4))
    dw.load(model(), now=day(9), backfill=True, since=day(6), until=day(8))
    assert [(it.since, it.until, it.status.value, it.units) for it in readers.timeline(store, "t")] == [
        (day(0), day(2), "applied", 2),
        (day(2), day(3), "error", 1),
        (day(3), day(4), "applied", 1),
        (day(6), day(8), "applied", 2),
    ]


def test_the_chain_ends_at_the_error(broken, store):
    assert chain(store, "mart") == [(0, "mart", "waiting"), (1, "clean", "waiting"), (2, "raw", "failed")]
    root = readers.blockers(store, "mart")[-1]
    assert (root.window, root.explanation) == (days(1, 2)[0], "failed with RuntimeError: the source is down")
    assert chain(store, "mart", window=days(0, 1)[0]) == []


def test_a_mended_upstream_leaves_its_downstream_ready(dw, broken, store):
    dw.load(model("raw"))
    assert chain(store, "mart") == [(0, "mart", "waiting"), (1, "clean", "ready")]


def test_an_upstream_that_has_not_run_is_told_from_one_that_never_will(dw, store):
    dw.load(model("idle"), model("ended", end=day(3)))
    dw.load(model(upstream=[on("idle"), on("ended")]), now=day(5))
    assert chain(store, "t", day(5)) == [(0, "t", "waiting"), (1, "idle", "not_run"), (1, "ended", "never")]


def test_stale_is_blocked_by_freshness_alone(dw, store):
    dw.load(model("fx"))
    dw.state_sql(f"UPDATE {dw.state_table('fx')} SET applied_at = %s", day(1))
    fresh = on("fx", freshness=Freshness(timedelta(hours=1)))
    dw.load(model("stale", upstream=[fresh]), model("both", upstream=[fresh, on("gone")]))
    assert (statuses(store)["stale"].light, statuses(store)["both"].light) == ("stale", "blocked")
    assert chain(store, "stale") == [(0, "stale", "waiting"), (1, "fx", "stale")]


def test_a_unit_in_flight_is_told_from_one_whose_worker_died(dw, store):
    seen = []

    def read(run, interval):
        seen.append((statuses(store)["t"].light, chain(store, "t")))
        return one_row(run, interval)

    dw.load(model(read=read), now=day(1))
    assert seen == [("running", [(0, "t", "running")])]
    dw.state_sql(f"UPDATE {dw.state_table()} SET status = 'running'")
    assert chain(store, "t") == [(0, "t", "crashed")]


def test_what_was_built_before_a_reload_is_outdated(dw, store):
    raw, clean = model("raw", target=UPSERT), model("clean", upstream=[on("raw")])
    dw.load(raw, clean)
    assert outdated(store) == {}
    dw.load(raw, backfill=True, since=day(1), until=day(3), state_mode=StateMode.BULLDOZER)
    assert outdated(store) == {"dw.s.clean": [TZInterval(day(1), day(3))]}


def test_a_sandbox_does_not_wait_for_an_upstream_that_it_reads_from_production(dw, conn):
    dw.load(model(upstream=[on("live", deactivate_for_dev=True), on("gone")]), schema_suffix="pr1")
    assert [it[2] for it in chain(StateStore(conn, "pr1"), "t")] == ["no_state"]


def test_errors_are_filtered(dw, broken, store):
    dw.run(model("other", None, read=failing_on(None)))
    other, raw = readers.errors(store)
    assert (raw.model, raw.since, other.since) == ("dw.s.raw", day(1), None)
    assert "raise RuntimeError" in raw.traceback
    assert readers.errors(store, ["dw.s.raw"]) == readers.errors(store, run_id=raw.run_id) == [raw]
    assert readers.errors(store, after=other.created_at) == readers.errors(store, limit=1) == [other]
    assert readers.errors(store, ["dw.s.raw"], window=TZInterval(day(2), day(3))) == []


def test_the_users_frame_is_the_innermost_that_is_in_no_library(dw, store):
    def read(run, interval):
        return json.loads("{")

    dw.run(model(chunk=None, read=read))
    place, code, *_ = readers.users_frame(readers.errors(store)[0].traceback).splitlines()
    assert (place.startswith(f'File "{__file__}"'), code.strip()) == (True, 'return json.loads("{")')
    assert readers.users_frame("ValueError: no frames") == ""


def test_more_windows_than_a_run_would_cut_do_not_hide_the_other_models(dw, store, monkeypatch):
    dw.load(model("fine"), model("many", "@hourly"), now=day(1))
    monkeypatch.setattr("bollhav.intervals.grid.MAX_WINDOWS", 100)
    assert {name: it.unasked > 100 for name, it in statuses(store, day(9)).items()} == {"fine": False, "many": True}


def test_an_unknown_name_gets_a_suggestion(broken, store):
    with pytest.raises(StateError, match=r"no model 'marts'.*did you mean 'mart'"):
        readers.timeline(store, "marts")


def test_a_table_that_is_gone(dw, broken, store):
    dw.state_sql(f"DROP TABLE {dw.state_table('raw')}")
    assert (statuses(store)["raw"].light, statuses(store)["raw"].has_table) == ("pending", False)
    assert (readers.timeline(store, "raw"), outdated(store)) == ([], {})
    assert chain(store, "clean") == [(0, "clean", "waiting"), (1, "raw", "no_state")]


def test_another_programs_schema_through_a_role_that_may_only_read(dw, broken, dsn):
    for name in ("raw", "clean", "mart"):
        dw.state_sql(f"ALTER TABLE {dw.state_table(name)} DROP receipt, DROP started_at")
    dw.state_sql("DROP TABLE z_bollhav.progress, z_bollhav.format; UPDATE z_bollhav.library SET metadata = '{}'")
    dw.state_sql("CREATE ROLE onlooker IN ROLE pg_read_all_data")
    with psycopg.connect(dsn, autocommit=True, options="-c role=onlooker") as conn:
        store = StateStore(conn)
        assert {it.light for it in statuses(store).values()} == {"error", "blocked"}
        assert statuses(store)["raw"].loaded_until == day(1)
        assert chain(store, "mart")[-1] == (2, "raw", "failed")
        assert outdated(store) == {}
        everything = [readers.lineage(store), readers.timeline(store, "raw"), readers.blockers(store, "mart")]
        assert "2024-01-02T00:00:00+00:00" in json.dumps(readers.plain([*everything, readers.errors(store)]))
