"""Whether a model is healthy. The models here keep up with the real clock, as state's times are the database's."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from bollhav import api
from bollhav.intervals import TZInterval
from bollhav.intervals.wording import bounds_as_flags, end_in_words, span_in_words
from bollhav.model import Check, Contact, Curfew, NotReady, People, Source, State, StateMode, WriteMode
from bollhav.postgres import PostgresColumn, PostgresType
from bollhav.state import readers
from bollhav.state.store import StateStore
from tests import kit
from tests.kit import COLUMNS, failing_on, on, one_row

NOW = datetime.now(UTC)
TODAY = NOW.replace(hour=0, minute=0, second=0, microsecond=0)
REPEATABLE = {"write_mode": WriteMode.RECREATE_PARTITION}


def ago(days):
    return TODAY - timedelta(days=days)


def model(name="t", chunk="@daily", **keywords):
    return kit.model(name, chunk, **{"begin": ago(5), **keywords})


def waiting_for(start):
    def read(run, interval):
        if interval.start == start:
            raise NotReady("the file has not come")
        return one_row(run, interval)

    return read


def health(dw, later=timedelta(), targets=True):
    openers = dw.openers() if targets else {"STATE_DSN": dw.openers()["TARGET_DSN"]}
    with api.Connections(openers) as connections:
        picture = api.picture(connections, None, now=datetime.now(UTC) + later)
        return {it.name.removeprefix("dw.s."): it for it in readers.health(picture)}


def conditions(dw, *arguments, **keywords):
    return {name: it.condition for name, it in health(dw, *arguments, **keywords).items()}


def test_a_window_that_is_not_ready_is_no_error_and_is_late_only_in_time(dw):
    state = State(late_after=timedelta(days=2))
    project = model("raw", read=waiting_for(ago(1)), state=state), model("mart", upstream=[on("raw")], state=state)
    report = dw.load(*project, now=NOW)
    assert report["dw.s.raw"].blocked_reason == "not ready: the file has not come"
    assert dw.sql("SELECT count(*) FROM z_bollhav.errors") == [(0,)]
    assert conditions(dw) == {"raw": "healthy", "mart": "healthy"}
    late = health(dw, timedelta(days=2))
    assert (late["raw"].condition, late["raw"].since, late["mart"].held_up_by) == ("late", ago(-2), ["dw.s.raw"])
    assert late["mart"].cause == late["raw"].cause and late["raw"].cause.endswith("is not ready: the file has not come")


def test_with_no_state_a_window_that_is_not_ready_fails_the_run(dw):
    report = dw.run(model(read=waiting_for(ago(1)), state=None), now=NOW)
    assert (report.ok, report.failures) == (False, [])


def test_a_misspelt_upstream_is_late_at_once(dw):
    dw.load(model("orders"), model("mart", upstream=[on("order")]), now=NOW)
    assert health(dw)["mart"].cause == "dw.s.order has never run in this environment (did you mean 'dw.s.orders'?)"


def test_the_chain_leads_to_a_failed_input_with_no_contract(dw):
    dw.run(model("raw", read=failing_on(ago(4))), model("mart", upstream=[Source("dw.s.raw")]), now=NOW)
    found = health(dw)
    assert (found["raw"].condition, found["mart"].condition, found["mart"].root) == ("failing", "late", "dw.s.raw")
    assert found["mart"].window == TZInterval(ago(4), ago(3))
    dw.load(model("raw"), model("mart", upstream=[Source("dw.s.raw")]), now=NOW)
    with api.Connections(dw.openers()) as connections:
        assert [it.is_mended for it in readers.errors(api.state_store(connections, None))] == [True]
    assert set(conditions(dw).values()) == {"healthy"}


@pytest.mark.parametrize("has_run", [False, True])
def test_a_target_that_cannot_be_reached_is_recorded(any_dw, has_run):
    away = model("raw", target={"dsn_env_var": "OTHER_DSN"})
    any_dw.dsns["OTHER_DSN"] = any_dw.dsn
    if has_run:
        any_dw.load(away, now=ago(3))
    any_dw.dsns["OTHER_DSN"] = any_dw.dsn + "_gone"
    any_dw.run(away, model("mart", upstream=[on("raw")]), now=NOW, tags="[raw]")
    assert "cannot connect to OTHER_DSN" in health(any_dw)["raw"].cause
    assert any_dw.state_sql("SELECT error_type FROM z_bollhav.errors") == [("TargetError",)]
    any_dw.dsns["OTHER_DSN"] = any_dw.dsn
    any_dw.load(away, now=NOW)
    assert conditions(any_dw) == {"raw": "healthy"}


def test_a_failure_in_set_up_is_red(dw):
    dw.load(model(), now=NOW)
    dw.run(model(chunk="@hourly"), now=NOW)
    assert (health(dw)["t"].condition, "Two grids never mix" in health(dw)["t"].cause) == ("failing", True)


def test_windows_that_no_run_has_asked_for_are_counted_and_late(dw):
    dw.load(model(), model("whole", None, state=State(refresh="@daily")), now=NOW, latest=True)
    assert conditions(dw) == {"t": "late", "whole": "healthy"}
    assert conditions(dw, timedelta(days=3))["whole"] == "late"
    with api.Connections(dw.openers()) as connections:
        status = readers.overview(api.state_store(connections, None))[0]
    assert (status.light, status.unasked) == ("pending", 4)


def test_a_backfill_is_late_only_once_it_stops(dw):
    def read(run, interval):
        if interval.start == ago(4):
            dw.context.stop()
        return one_row(run, interval)

    dw.run(model("raw", read=read, state=State(late_after=timedelta(hours=1))), now=NOW)
    assert conditions(dw) == {"raw": "healthy"}
    assert conditions(dw, timedelta(hours=2)) == {"raw": "late"}


def test_a_curfew_does_not_count(dw):
    minute = timedelta(minutes=1)
    only_now = Curfew([((datetime.now(UTC) - minute).time(), (datetime.now(UTC) + 30 * minute).time())], allowed=True)
    dw.load(model("free"), model("held", curfew=only_now), now=ago(3))
    assert conditions(dw) == {"free": "late", "held": "healthy"}


def test_a_reader_of_a_coarser_input_is_not_late_while_that_is_not_due(dw):
    year, strict = TODAY.replace(month=1, day=1, year=TODAY.year - 1), State(late_after=timedelta(seconds=1))
    dw.load(model("years", "@yearly", begin=year), model("days", upstream=[on("years")], state=strict), now=NOW)
    assert conditions(dw) == {"years": "healthy", "days": "healthy"}


@pytest.mark.parametrize("targets", [True, False])
def test_a_model_that_is_older_than_its_input_is_not_healthy(dw, targets):
    project = model("raw", target=REPEATABLE), model("mart", target=REPEATABLE, upstream=[on("raw")])
    dw.load(*project, now=NOW)
    dw.load(*project, now=NOW, tags="[raw]", state_mode=StateMode.BULLDOZER)
    found = health(dw, targets=targets)["mart"]
    assert (found.condition, found.outdated, found.mends_itself) == ("outdated", 1, True)
    dw.load(*project, now=NOW)
    assert set(conditions(dw, targets=targets).values()) == {"healthy"}


def test_the_ledger_is_believed_over_state(dw):
    dw.load(model(), model("dropped"), now=NOW)
    dw.sql("UPDATE s.z_bollhav_ledger SET until_us = until_us - 3600000000 WHERE kind = 'landed'")
    dw.sql("DROP TABLE s.dropped")
    assert "missing from its table" in health(dw)["t"].cause
    assert health(dw)["dropped"].cause == "dw.s.dropped has lost its table s.dropped"


def test_models_with_no_state_are_judged_by_their_ledgers(dw):
    project = (
        model("raw", state=None, target=REPEATABLE),
        model("mart", state=None, target=REPEATABLE, upstream=[on("raw")]),
    )
    dw.load(*project, now=NOW, backfill=True)
    assert (conditions(dw), dw.schemas()) == ({"raw": "healthy", "mart": "healthy"}, {"s"})
    dw.load(*project, now=NOW, tags="[raw]")
    assert conditions(dw)["mart"] == "outdated"
    assert conditions(dw, timedelta(days=3))["raw"] == "late"


def test_history_that_awaits_a_decision_is_not_healthy_until_it_is_reset(dw):
    def extract(n):
        return model(query_builder=f"SELECT {{{{ since }}}} AS at, {n} AS n", target=REPEATABLE)

    dw.load(extract(1), now=ago(1))
    dw.load(extract(2), now=NOW)
    assert conditions(dw) == conditions(dw, targets=False) == {"t": "undecided"}
    with api.Connections(dw.openers()) as connections:
        store = api.state_store(connections, None)
        api.reset(store, ["dw.s.t"], api.RunOptions(), downstream=False, changed=True, approve=lambda plan: None)
    assert len(dw.load(extract(2), now=NOW)["dw.s.t"].applied) == 4
    assert (conditions(dw), dw.sql("SELECT DISTINCT n FROM s.t")) == ({"t": "healthy"}, [(2,)])


def test_only_a_model_whose_rows_the_role_may_not_read_is_unknown(dw, conn):
    role = f"reader_{conn.info.dbname}"
    dw.load(model("old"), now=NOW)
    conn.execute(f"CREATE ROLE {role}; GRANT USAGE ON SCHEMA z_bollhav TO {role}")
    conn.execute(f"GRANT SELECT ON ALL TABLES IN SCHEMA z_bollhav TO {role}; SET ROLE {role}")
    dw.load(model("new"), now=NOW)
    picture = api.picture(api.Connections({"TARGET_DSN": lambda: conn}), None)
    assert [(it.name, it.condition) for it in readers.health(picture)] == [
        ("dw.s.new", "unknown"),
        ("dw.s.old", "healthy"),
    ]


def test_a_channel_hears_once_of_the_root_and_once_of_its_recovery(dw):
    heard, owners = [], People([Contact("Data", "data@example.com")])

    def tick(read, send=heard.append):
        dw.run(model("raw", read=read, people=owners), model("mart", upstream=[on("raw")]), now=NOW)
        with api.Connections(dw.openers()) as connections:
            api.tell_of_turns(api.state_store(connections, None), "dag", list(health(dw).values()), send)

    with pytest.raises(ZeroDivisionError):
        tick(failing_on(ago(4)), send=lambda turn: 1 / 0)
    for read in (failing_on(ago(4)), failing_on(ago(4)), one_row, one_row):
        tick(read)
    assert [(it.health.name, it.has_recovered, it.held_up) for it in heard] == [
        ("dw.s.raw", False, ["dw.s.mart"]),
        ("dw.s.raw", True, []),
    ]
    assert heard[0].health.owners == list(owners.owners) and heard[0].since == heard[1].since


@pytest.mark.parametrize(
    "body",
    [
        {"read": lambda run, interval: [{"at": interval.since, "ssn": "19800101-1234"}]},
        {"read": lambda run, interval: [{"at": interval.since, "ssn": int("19800101-1234")}]},
        {"read": lambda run, interval: [{"at": interval.since, "ssn": 198001011234}]},
        {"read": lambda run, interval: [{"at": interval.since, "ssn": 19800101}] * 2},
        {"read": lambda run, interval: [{"at": interval.since, "ssn": 19800101}], "checks": [Check("c", "ssn < 0")]},
        {"query_builder": "SELECT {{ since }} AS at, (1980 || '0101-1234')::int AS ssn"},
        {"query_builder": "SELECT {{ since }} AS at, 1980 * 100000000::bigint + 1011234 AS ssn"},
    ],
)
def test_a_sensitive_value_is_in_no_error(dw, body):
    ssn = PostgresColumn("ssn", data_type=PostgresType.INTEGER, sensitive=True, unique=True)
    dw.run(model(target={"columns": [COLUMNS[0], ssn], **REPEATABLE}, **body), now=ago(4))
    [(message, traceback)] = dw.sql("SELECT error_message, traceback FROM z_bollhav.errors")
    without_code = [line for line in traceback.splitlines() if not line.startswith("  ")]
    assert "19800101" not in "".join([message, *without_code])


def test_spans_are_worded_with_a_last_day_that_is_included():
    stockholm = ZoneInfo("Europe/Stockholm")
    first, second, third = (datetime(2027, 1, day, tzinfo=stockholm) for day in (1, 2, 3))
    assert end_in_words(second, stockholm) == "through Fri 1 Jan 2027 (Europe/Stockholm)"
    assert end_in_words(second, UTC) == "up to Fri 1 Jan 2027 23:00 (UTC)"
    assert (
        span_in_words(TZInterval(first, third), stockholm) == "Fri 1 Jan 2027 through Sat 2 Jan 2027 (Europe/Stockholm)"
    )


@pytest.mark.parametrize(
    ("since", "words"),
    [
        ("2026-10-24T12:00+02:00", "Sat 24 Oct 2026 12:00 up to 13:00"),
        ("2026-10-24T00:00+02:00", "Sat 24 Oct 2026 00:00 up to 01:00"),
        ("2026-10-24T23:00+02:00", "Sat 24 Oct 2026 23:00 up to 24:00"),
        ("2026-10-25T02:00+02:00", "Sun 25 Oct 2026 02:00 CEST up to 02:00 CET"),
    ],
)
def test_an_hour_is_worded_and_given_as_flags_in_its_zone(since, words):
    stockholm, start = ZoneInfo("Europe/Stockholm"), datetime.fromisoformat(since)
    hour = TZInterval(start, start + timedelta(hours=1))
    assert span_in_words(hour, stockholm) == f"{words} (Europe/Stockholm)"
    _, given_since, _, given_until = bounds_as_flags(hour, stockholm).split()
    assert (given_since, datetime.fromisoformat(given_until)) == (since, hour.end)


def test_late_models_cost_no_statements_of_their_own(dw, conn, monkeypatch):
    def statements_with(readers_of_raw):
        marts = [model(f"m{number}", upstream=[on("raw")]) for number in range(readers_of_raw)]
        dw.run(model("raw", read=failing_on(ago(4))), *marts, now=NOW)
        picture, sent = readers.Picture(StateStore(conn)), []
        send = picture.store.backend.bound
        monkeypatch.setattr(picture.store.backend, "bound", lambda *given: sent.append(given) or send(*given))
        assert [it.condition for it in readers.health(picture)] == [*["late"] * readers_of_raw, "failing"]
        return len(sent)

    assert statements_with(1) == statements_with(4)
