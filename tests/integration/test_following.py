"""Readers wait for their inputs and follow them, under default settings, until they equal a fresh build."""

import threading
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import psycopg
import pytest

from bollhav.engine import sources
from bollhav.engine.inputs import Input
from bollhav.model import (
    Materialization,
    Rigidity,
    Source,
    SourceModel,
    State,
    StateMode,
    UpstreamContract,
    WriteMode,
)
from bollhav.postgres import PostgresColumn, PostgresType
from bollhav.postgres.backend import PostgresBackend
from tests.kit import BEGIN, KEYED, Warehouse, day, days, failing_on, model, on, one_row

EXISTS, EXACT, ENCAPSULATE, THROUGH, WHOLE = UpstreamContract
REPLACES = {"write_mode": WriteMode.RECREATE_PARTITION}
STOCKHOLM = ZoneInfo("Europe/Stockholm")
IN_WINDOW = "at >= {{ since }} AND at < {{ until }}"


def giving(number):
    return lambda run, interval: [{"at": interval.since if interval else BEGIN, "n": number}]


def numbers(dw, name):
    return [n for (n,) in dw.sql(f"SELECT n FROM s.{name} ORDER BY at")]


def summing(name, source, chunk="@daily", *, contract=None, where=IN_WINDOW, **keywords):
    query = f"SELECT {{{{ since }}}} AS at, coalesce(sum(n), 0) AS n FROM {{{{ ref('{source}') }}}} WHERE {where}"
    upstream = [Source(f"s.{source}", contract=contract)]
    return model(name, chunk, upstream=upstream, query_builder=query, target=REPLACES, **keywords)


def total(name, source, **keywords):
    query = f"SELECT min(at) AS at, sum(n) AS n FROM {{{{ ref('{source}') }}}}"
    return model(name, None, upstream=[Source(f"s.{source}")], query_builder=query, **keywords)


def view(name, *names, contract=None, **keywords):
    query = f"SELECT * FROM {{{{ ref('{names[0]}') }}}}"
    upstream = [Source(f"s.{it}", contract=contract) for it in names]
    return model(name, None, materialization=Materialization.VIEW, query_builder=query, upstream=upstream, **keywords)


@pytest.mark.parametrize(("inner", "outer"), [(None, None), (None, ENCAPSULATE), (EXISTS, None)])
def test_a_failure_does_not_pass_through_a_view(dw, inner, outer):
    below = view("v", "raw", contract=inner), summing("mart", "v", contract=outer)
    dw.run(model("raw", read=failing_on(day(2))), *below)
    assert dw.state("mart") == ["applied", "applied", "blocked"]
    dw.load(model("raw"), *below)
    assert numbers(dw, "mart") == [1, 1, 1]


def test_a_model_with_no_state_that_runs_alone_waits_for_one_with_state(any_dw):
    mart = summing("mart", "raw", contract=ENCAPSULATE, state=None)
    any_dw.load(model("raw"), now=day(2))
    assert any_dw.run(model("raw"), mart, tags="[mart]")["dw.s.mart"].blocked == 1
    any_dw.load(model("raw"), mart)
    assert numbers(any_dw, "mart") == [1]


def test_another_pipelines_model_is_waited_for_and_followed_with_no_contract(dw):
    dw.load(model("raw"), now=day(2))
    assert dw.load(summing("mart", "raw"))["dw.s.mart"].blocked == 1
    dw.load(model("raw", read=giving(5)), since=day(1), state_mode=StateMode.BULLDOZER)
    dw.load(summing("mart", "raw"))
    assert numbers(dw, "mart") == [1, 5, 5]


def test_a_monthly_mart_waits_for_the_whole_month(dw):
    models = model("raw"), summing("mart", "raw", "@monthly")
    dw.load(*models, now=day(32), until=day(4))
    dw.load(*models, now=day(32))
    assert numbers(dw, "mart") == [31]


def test_a_reader_in_another_zone_waits_for_all_its_hours_but_not_for_time_before_the_input(dw):
    def hours(run, interval):
        return [{"at": interval.since + timedelta(hours=hour), "n": 1} for hour in range(24)]

    models = model("raw", read=hours), summing("mart", "raw", time={"tz": STOCKHOLM})
    for now in (day(0, 23.5), day(1, 23.5), day(3)):
        dw.load(*models, now=now)
    assert numbers(dw, "mart") == [23, 24, 24]


def test_a_whole_table_follows_new_and_changed_windows_and_is_otherwise_left_alone(any_dw):
    models = model("raw"), total("mart", "raw")
    any_dw.load(*models)
    any_dw.load(*models, now=day(5))
    assert (numbers(any_dw, "mart"), any_dw.load(*models, now=day(5)).totals()["applied"]) == ([5], 0)
    any_dw.reset("raw", until=day(1))
    any_dw.load(model("raw", read=giving(10)), models[1], now=day(5))
    assert numbers(any_dw, "mart") == [14]


def test_one_run_carries_a_change_through_a_running_balance(dw):
    query = (
        "SELECT {{ since }} AS at, (SELECT coalesce(max(n), 0) FROM {{ ref('balance') }} WHERE at < {{ since }}) + "
        f"(SELECT sum(n) FROM {{{{ ref('raw') }}}} WHERE {IN_WINDOW}) AS n"
    )
    balance = model("balance", upstream=[on("raw"), on("balance", THROUGH)], query_builder=query, target=REPLACES)
    below = balance, summing("report", "balance")
    dw.load(model("raw"), *below, now=day(4))
    dw.reset("raw", since=day(1), until=day(2))
    report = dw.load(model("raw", read=giving(10)), *below, now=day(4))
    assert (numbers(dw, "report"), report["dw.s.report"].applied) == ([1, 11, 12, 13], days(1, 4))


def test_a_query_that_reaches_back_follows_earlier_windows_that_change_or_come_late(dw):
    mart = summing("mart", "raw", where="at >= {{ since }} - interval '1 day' AND at < {{ until }}")
    dw.run(model("raw", read=failing_on(day(1))), mart)
    dw.load(model("raw"), mart)
    assert numbers(dw, "mart") == [1, 2, 2]
    dw.reset("raw", since=day(1), until=day(2))
    dw.load(model("raw", read=giving(5)), mart)
    assert numbers(dw, "mart") == [1, 6, 6]


@pytest.mark.parametrize("keywords", [{"contract": EXISTS}, {"state": State(follow_upstream=False)}])
def test_following_can_be_turned_off(dw, keywords):
    mart = summing("mart", "raw", **keywords)
    dw.load(model("raw"), mart)
    dw.reset("raw")
    assert dw.load(model("raw", read=giving(5)), mart)["dw.s.mart"].applied == []


def test_a_change_outlives_lost_state_and_may_come_from_a_stateless_run(dw):
    mart = summing("mart", "raw")
    dw.load(model("raw", target=REPLACES), mart)
    dw.load(model("raw", target=REPLACES, read=giving(5)), since=day(1), until=day(2), state_disabled=True)
    dw.lose_state()
    assert dw.load(model("raw", target=REPLACES), mart).totals()["applied"] == 1
    assert numbers(dw, "mart") == [1, 5, 1]


def test_a_window_that_the_contract_cut_short_is_never_loaded_in_two_parts(dw):
    hours = "generate_series({{ since }}, {{ until }} - interval '1 hour', '1 hour')"
    query = f"SELECT date_trunc('day', hour) AS at, count(*)::int AS n FROM {hours} AS hour GROUP BY 1"
    target = {"write_mode": WriteMode.UPSERT_NO_DELETE, "key": ["at"]}
    short, longer = (model(end=end, query_builder=query, target=target) for end in (day(1, hours=6), day(2)))
    assert dw.load(short, model("reader", upstream=[Source("dw.s.t")], target=REPLACES))["dw.s.reader"].blocked == 0
    assert "in two parts" in dw.error(longer)
    assert dw.sql("SELECT n FROM s.t ORDER BY at") == [(24,), (6,)]
    dw.load(longer, state_mode=StateMode.TORCH)
    assert dw.sql("SELECT n FROM s.t ORDER BY at") == [(24,), (24,)]


def test_lookback_owes_the_days_before_an_outage_after_a_partial_backfill(dw):
    late = model(time={"lookback": 2}, target=REPLACES)
    dw.load(late, now=day(4))
    assert dw.load(late, now=day(9), since=day(4), until=day(7))["dw.s.t"].applied == days(2, 7)
    assert dw.load(late, now=day(9))["dw.s.t"].applied == days(5, 9)


@pytest.mark.parametrize(
    "keywords",
    [{"chunk": None, "state": State(refresh="@daily")}, {"time": {"lookback": 1}, "target": REPLACES}],
    ids=["refresh", "lookback"],
)
def test_a_tick_that_comes_while_the_window_runs_makes_it_owed_again(any_dw, keywords):
    def overtaken(run, interval):
        Warehouse(*any_dw.dsns.values()).load(model(read=giving(2), **keywords), now=day(2))
        return one_row(run, interval)

    any_dw.load(model(read=overtaken, **keywords), now=day(1))
    any_dw.load(model(read=giving(3), **keywords), now=day(2))
    assert numbers(any_dw, "t")[0] == 3


def test_a_reader_that_runs_while_its_input_is_truncated_and_reloaded_follows(dw):
    target = {"truncate_table": True}
    dw.load(model("raw", target=target))

    def read(run, interval):
        if interval.since == day(1):
            Warehouse(dw.dsn).run(model("raw", target=target, read=failing_on(day(1))), tags="r:[raw]")
        return run.query("SELECT %(s)s AS at, count(*) AS n FROM s.raw WHERE at = %(s)s", {"s": interval.since})

    dw.load(model("raw", target=target), model("mart", upstream=[on("raw")], read=read, target=REPLACES))
    dw.load(model("raw", target=target), summing("mart", "raw"))
    assert numbers(dw, "mart") == [1, 1, 1]


def with_products(dw, **keywords):
    dw.sql("CREATE TABLE IF NOT EXISTS products AS SELECT 1 AS n")
    query = "SELECT now() AS at, n FROM products"
    fact = "SELECT at, n FROM {{ ref('sales') }} JOIN (SELECT n FROM {{ ref('dim') }}) AS d USING (n) WHERE "
    fact += IN_WINDOW
    zone = {"time": {"tz": STOCKHOLM}, "begin": day(0, -1)}
    return (
        model("sales", read=lambda run, interval: [{"at": interval.since, "n": interval.since.day}], **zone),
        model("dim", None, query_builder=query, state=State(refresh="@daily")),
        model(
            "fact",
            upstream=[Source("s.sales"), Source("s.dim")],
            query_builder=fact,
            target=REPLACES,
            **zone,
            **keywords,
        ),
    )


@pytest.mark.parametrize(("follow", "redone"), [(None, 1), (True, 3)])
def test_a_window_that_met_an_older_dimension_is_owed_once_more(dw, follow, redone):
    models = with_products(dw, state=State(follow_upstream=follow))
    dw.sql("INSERT INTO products VALUES (2)")
    dw.load(*models, now=day(2, 0.1))
    dw.sql("INSERT INTO products VALUES (3)")
    dw.load(*models, now=day(2, 23.1))
    assert numbers(dw, "fact") == [1, 2]
    assert len(dw.load(*models, now=day(3, 0.1))["dw.s.fact"].applied) == redone
    assert numbers(dw, "fact") == [1, 2, 3]


def test_all_history_follows_a_whole_table_that_the_query_cuts_by_time(dw):
    def raw(number):
        return model("raw", None, read=lambda run, _: [{"at": day(0), "n": number}], state=State(refresh="@daily"))

    dw.load(raw(1), summing("mart", "raw"))
    dw.load(raw(5), summing("mart", "raw"), now=day(4))
    assert numbers(dw, "mart") == [5, 0, 0, 0]


@pytest.mark.parametrize(
    "body",
    [
        {"query_builder": "SELECT {{ since }} AS at, sum(n) AS n FROM {{ ref('raw') }}", "upstream": [on("raw")]},
        {
            "read": lambda run, it: run.query("SELECT %s AS at, sum(n) AS n FROM s.raw", [it.since]),
            "upstream": [on("raw", snapshot=True)],
        },
    ],
    ids=["SQL", "Python"],
)
def test_a_snapshot_is_redone_only_when_asked(dw, body):
    snapshot = model("snapshot", target=REPLACES, **body)
    for now in (1, 2, 3):
        dw.load(model("raw"), snapshot, now=day(now))
    assert list(dw.reset("raw", downstream=True).left_out) == ["dw.s.snapshot"]
    dw.load(model("raw", read=giving(10)), snapshot)
    dw.load(model("raw"), snapshot, state_disabled=True, backfill=True)
    assert numbers(dw, "snapshot") == [1, 2, 3]
    dw.load(model("raw"), snapshot, tags="[snapshot]", state_mode=StateMode.BULLDOZER)
    assert numbers(dw, "snapshot") == [1, 2, 30]


@pytest.mark.parametrize("chunk", ["@daily", None])
@pytest.mark.parametrize("how", ["query", "run.query", "run.query on a source"])
def test_a_model_reads_dates_in_its_zone(dw, how, chunk):
    dw.dsns["CRM_DSN"] = dw.dsn
    query = "SELECT TIMESTAMPTZ '2024-01-02 00:30+01'::date AS at"
    source = "CRM_DSN" if "source" in how else None
    body = {"query_builder": query} if how == "query" else {"read": lambda run, _: run.query(query, dsn_env_var=source)}
    zone = {"time": {"tz": STOCKHOLM}} if chunk else {"tz": STOCKHOLM}
    columns = [PostgresColumn("at", data_type=PostgresType.DATE, primary_key=True)]
    dw.load(model(chunk=chunk, target={"columns": columns, "write_mode": WriteMode.UPSERT_NO_DELETE}, **zone, **body))
    assert [it.day for it in dw.loaded()] == [2]


def test_refresh_ticks_in_the_models_zone(dw):
    it = model(chunk=None, tz=STOCKHOLM, state=State(refresh="@daily"))
    assert [dw.load(it, now=day(1, hours)).totals()["applied"] for hours in (12, 22.5, 23.5, 24.5)] == [1, 0, 1, 0]


@pytest.mark.parametrize("sees_other_sessions", [True, False])
def test_a_source_transaction_that_is_open_across_the_end_keeps_its_row(dw, postgres, monkeypatch, sees_other_sessions):
    crm = dw.dsns["CRM_DSN"] = postgres.create_database()
    dw.sql("CREATE TABLE orders (at timestamptz, n int); GRANT SELECT ON orders TO PUBLIC", dsn=crm)
    if not sees_other_sessions:
        dw.sql(f"CREATE ROLE {(role := 'reader_' + crm.rpartition('_')[2])}")
        dw.dsns["CRM_DSN"] = f"{crm}?options=-crole%3D{role}"
    source = Source(
        "public.orders", SourceModel(dsn_env_var="CRM_DSN", read_query=f"SELECT * FROM orders WHERE {IN_WINDOW}")
    )
    it = model(read=None, upstream=[source], time={"rigidity": Rigidity.FLUID}, target=REPLACES, state=None)
    since = datetime.now(UTC) - timedelta(seconds=1)
    with psycopg.connect(crm) as writer:
        writer.execute("INSERT INTO orders VALUES (now(), 1)")
        bounds = {"since": since, "until": datetime.now(UTC), "now": since + timedelta(days=2)}
        with monkeypatch.context() as impatient:
            impatient.setattr(sources, "_PATIENCE_WITHOUT", 0)
            assert f"process {writer.info.backend_pid}" in dw.run(it, **bounds)["dw.s.t"].blocked_reason
        commits = threading.Timer(0.5, writer.commit)
        commits.start()
        dw.load(it, **bounds)
        commits.join()
    assert len(dw.loaded()) == 1


@pytest.mark.parametrize("stateless", [False, True])
def test_settle_holds_a_window_back(dw, stateless):
    it = model(time={"settle": timedelta(hours=2)})
    loaded = [dw.load(it, now=day(1, hours), state_disabled=stateless)["dw.s.t"].applied for hours in (1.9, 2)]
    assert loaded == [[], days(0, 1)]


def test_a_stateless_reader_loads_the_days_that_its_input_has(dw):
    models = model("raw", read=failing_on(day(2), day(4))), summing("mart", "raw")
    assert not dw.run(*models, now=day(7), backfill=True, state_disabled=True).ok
    assert dw.loaded("mart") == [day(n) for n in (0, 1, 3, 5, 6)]


def test_a_stateless_run_with_no_bounds_gives_a_daily_reader_a_whole_day(dw):
    dw.load(model("raw", "@hourly"), summing("mart", "raw"), now=day(3, 5), state_disabled=True, schema_suffix="try")
    assert dw.sql("SELECT at, n FROM s_try.mart") == [(day(2), 24)]


def test_a_stateless_reader_makes_do_with_an_input_that_is_owed_again_and_follows_later(dw):
    def raw(read):
        return model("raw", state=None, target=REPLACES, read=read)

    mart = summing("mart", "raw", state=None)
    dw.load(raw(one_row))
    dw.run(raw(failing_on(day(2))))
    dw.load(raw(one_row), mart, tags="[mart]")
    dw.load(raw(giving(5)), mart, now=day(4))
    assert numbers(dw, "mart") == [5, 5]


@pytest.mark.parametrize("in_state", ["pending", "absent"])
def test_a_reset_reaches_windows_that_a_run_with_no_state_has_loaded(any_dw, in_state):
    def project(read):
        return model("raw", read=read, target=REPLACES), summing("mart", "raw")

    any_dw.load(*project(giving(1)), now=day(1))
    if in_state == "pending":
        any_dw.run(*project(failing_on(day(1), day(2))))
        any_dw.state_sql(f"UPDATE {any_dw.state_table('raw')} SET status = 'pending' WHERE status = 'error'")
    any_dw.load(*project(giving(1)), state_disabled=True, since=day(1), until=day(3))
    any_dw.reset("raw", since=day(2), until=day(3))
    any_dw.load(*project(giving(2)))
    assert numbers(any_dw, "mart") == [1, 1, 2]
    assert any_dw.load(*project(giving(3))).totals()["applied"] == 0


def test_a_reset_takes_no_window_from_before_a_begin_that_has_moved(dw):
    dw.run(model("raw", read=failing_on(day(1))), summing("mart", "raw"), now=day(4))
    moved = model("raw", begin=day(2)), summing("mart", "raw", begin=day(2))
    dw.load(*moved, now=day(4))
    assert dw.reset("raw", downstream=True).reopen == {"dw.s.raw": days(2, 4), "dw.s.mart": days(2, 4)}
    dw.load(*moved, now=day(4))
    assert set(dw.state("raw") + dw.state("mart")) == {"applied"}


def test_a_view_waits_for_a_view_that_is_blocked_even_under_exists(dw):
    views = view("inner", "raw", contract=ENCAPSULATE), view("outer", "inner", contract=EXISTS)
    report = dw.run(model("raw", read=failing_on(day(0))), *views)
    assert (len(report.failures), dw.state("outer")) == (1, ["blocked"])
    dw.load(model("raw"), *views)
    assert len(dw.loaded("outer")) == 3


@pytest.fixture
def traffic(monkeypatch):
    """Returns a function that runs another, and gives the statements that it sent and the rows that came back."""
    counts = [0, 0]

    def counted(real):
        def statement(*arguments):
            result = real(*arguments)
            counts[:] = counts[0] + 1, counts[1] + (len(result) if isinstance(result, list) else 0)
            return result

        return statement

    for method in ("execute", "rows", "bound"):
        monkeypatch.setattr(PostgresBackend, method, counted(getattr(PostgresBackend, method)))

    def measure(work):
        counts[:] = 0, 0
        work()
        return tuple(counts)

    return measure


def test_a_gate_costs_the_same_however_many_paths_lead_through_views(dw, traffic):
    def statements(layers):
        below, views = ["raw"], []
        for layer in range(layers):
            names = [f"v{layers}_{layer}_{place}" for place in range(3)]
            views, below = views + [view(name, *below, contract=EXISTS) for name in names], names
        models = model("raw"), *views, summing(f"mart{layers}", below[0], contract=ENCAPSULATE)
        dw.load(*models, tags=f"[not:mart{layers}]")
        return traffic(lambda: dw.load(*models, tags=f"[mart{layers}]"))[0]

    assert statements(1) >= statements(7)


def test_an_idle_tick_of_a_follower_costs_the_same_however_long_the_history(dw, traffic):
    def cost(name, hours):
        keywords = {"begin": day(3, -hours), "target": REPLACES}
        models = (
            model(name, "@hourly", time={"lookback": 2}, **keywords),
            model(f"{name}_mart", "@hourly", upstream=[on(name)], **keywords),
        )
        dw.sql(
            f"CREATE SCHEMA IF NOT EXISTS s; CREATE TABLE s.{name} (at timestamptz, n int); "
            f"CREATE TABLE s.{name}_mart (LIKE s.{name})"
        )
        dw.load(*models, mark_applied=True)
        dw.state_sql(f"UPDATE {dw.state_table(name)} SET reload = true")
        assert dw.load(*models, now=day(3, 1))[f"dw.s.{name}_mart"].applied[0].start == day(3, -2)
        return traffic(lambda: dw.load(*models, now=day(3, 1)))

    assert cost("short", 100) == cost("long", 10_000)


def test_another_project_with_no_state_at_all_is_waited_for_and_followed_by_its_ledger(dw):
    raw, mart = model("raw", target=REPLACES, state=None), summing("mart", "raw", state=None)
    dw.load(raw, now=day(2))
    assert dw.run(mart)["dw.s.mart"].blocked == 1
    dw.load(mart, now=day(2))
    dw.load(model("raw", target=REPLACES, state=None, read=giving(5)), since=day(1))
    dw.load(mart)
    assert numbers(dw, "mart") == [5, 5]


@pytest.mark.parametrize("reader", [total("all", "mart"), view("all", "mart", contract=ENCAPSULATE)])
def test_a_reader_of_all_does_not_wait_for_windows_that_cannot_be_loaded_yet(any_dw, reader):
    models = model("raw"), summing("mart", "raw", "0 */12 * * *"), reader
    any_dw.load(*models, now=day(2, 13))
    assert (sum(numbers(any_dw, "all")), any_dw.state("mart")[-1]) == (2, "blocked")
    any_dw.load(*models, now=day(3, 13))
    assert sum(numbers(any_dw, "all")) == 3


def test_a_window_that_ran_ahead_of_its_input_under_whole_follows_and_no_other(dw):
    models = model("raw"), summing("mart", "raw", contract=WHOLE)
    dw.load(*models)
    dw.load(*models, now=day(4), tags="[mart]")
    assert numbers(dw, "mart") == [1, 1, 1, 0]
    assert dw.load(*models, now=day(4))["dw.s.mart"].applied == days(3, 4)
    assert dw.load(*models, now=day(5))["dw.s.mart"].applied == days(4, 5)
    assert numbers(dw, "mart") == [1] * 5


@pytest.mark.parametrize("partition_on", [True, False])
def test_a_python_reader_that_names_no_column_loses_a_row_that_has_moved_on(dw, partition_on):
    columns = [
        PostgresColumn("at", data_type=PostgresType.TIMESTAMPTZ, partition_on=partition_on),
        PostgresColumn("n", data_type=PostgresType.INTEGER, primary_key=True),
    ]
    orders = model("orders", target={"columns": columns, "write_mode": WriteMode.UPSERT_NO_DELETE})

    def read(run, interval):
        return run.query(f"SELECT * FROM s.orders WHERE at >= '{interval.since}' AND at < '{interval.until}'")

    for now in (day(1), day(2)):
        dw.load(orders, model("copy", upstream=[on("orders")], read=read, target=REPLACES), now=now)
    assert dw.loaded("copy") == [day(1)]


def test_a_reader_waits_for_an_input_that_another_worker_creates_while_it_looks(dw, monkeypatch):
    look = Input.is_there_unrecorded

    def look_late(self):
        Warehouse(dw.dsn).run(model("raw", read=failing_on(day(0), day(1), day(2))))
        return look(self)

    models = model("raw"), summing("mart", "raw")
    with monkeypatch.context() as patched:
        patched.setattr(Input, "is_there_unrecorded", look_late)
        assert dw.load(*models, tags="[mart]")["dw.s.mart"].applied == []
    dw.load(*models)
    assert numbers(dw, "mart") == [1, 1, 1]


def test_another_projects_table_is_waited_for_before_its_first_window_lands(dw):
    dw.run(model("raw", state=None, read=failing_on(day(2))))
    assert not dw.run(summing("mart", "raw", state=None)).ok
    assert numbers(dw, "mart") == []


@pytest.mark.parametrize(("follow", "expected"), [(None, [1, 1, 1]), (True, [1, 9, 9])])
def test_a_table_that_is_looked_up_by_key_is_followed_as_a_dimension_is(dw, follow, expected):
    query = "SELECT e.at, o.n FROM s.events e JOIN s.orders o ON o.at = least(e.at, '2024-01-02Z') WHERE "
    query += "e.at >= {{ since }} AND e.at < {{ until }}"
    upstream, state = [on("events"), on("orders")], State(follow_upstream=follow)
    others = model("events"), model("mart", query_builder=query, upstream=upstream, state=state, target=REPLACES)
    target = {"columns": KEYED, "write_mode": WriteMode.UPSERT_NO_DELETE}
    dw.load(model("orders", target=target), *others)
    dw.load(model("orders", target=target, read=lambda run, it: [{"at": day(1), "n": 9}]), *others, now=day(4))
    assert numbers(dw, "mart") == [*expected, 9]


def test_a_query_that_reads_its_own_table_goes_in_order_without_saying_so(dw):
    query = "SELECT {{ since }} AS at, sum(n) + coalesce((SELECT max(n) FROM s.balance WHERE at < {{ since }}), 0) AS n"
    query += f" FROM s.raw WHERE {IN_WINDOW}"
    balance = model("balance", query_builder=query, upstream=[on("raw")], target=REPLACES)
    dw.load(model("raw"), balance)
    dw.reset("raw", since=day(0), until=day(1))
    dw.load(model("raw", read=giving(10)), balance)
    assert numbers(dw, "balance") == [10, 11, 12]


def test_a_stateless_whole_table_asks_for_no_window_that_cannot_be_loaded_yet(dw):
    models = model("raw"), summing("mart", "raw", "0 */12 * * *"), total("all", "mart")
    dw.load(*models, now=day(2, 13), state_disabled=True)
    assert numbers(dw, "all") == [2]


def test_a_stateless_backfill_of_a_balance_first_loads_the_earlier_windows_that_are_owed_again(dw):
    query = "SELECT {{ since }} AS at, sum(n) + coalesce((SELECT max(n) FROM s.balance WHERE at < {{ since }}), 0) AS n"
    query += f" FROM s.raw WHERE {IN_WINDOW}"
    balance = model("balance", query_builder=query, upstream=[on("raw")], target=REPLACES, state=None)
    dw.load(model("raw", state=None), balance, since=day(0), until=day(2))
    dw.load(model("raw", state=None, target=REPLACES, read=giving(10)), since=day(0), until=day(3))
    dw.load(model("raw", state=None, target=REPLACES), balance, tags="[balance]", since=day(2), until=day(3))
    assert numbers(dw, "balance") == [10, 20, 30]


@pytest.mark.parametrize("stateful", [True, False])
@pytest.mark.parametrize(
    ("where", "expected", "most_loaded"),
    [
        ("at >= {{ since }} AND at < {{ until }} + interval '2 days'", [72, 72, 72, 72, 48, 24], 6),
        ("(at AT TIME ZONE 'America/Phoenix')::date = {{ since }}::date", [24, 24, 24, 24, 24, 17], 3),
        ("(at AT TIME ZONE 'UTC')::date = {{ since }}::date", [24] * 6, 1),
    ],
)
def test_a_query_that_looks_ahead_follows_the_new_windows_of_its_input(dw, stateful, where, expected, most_loaded):
    models = model("raw", "@hourly"), summing("mart", "raw", where=where)
    for today in range(1, 7):
        report = dw.load(*models, now=day(today), state_disabled=not stateful)
    assert numbers(dw, "mart") == expected
    assert len(report.models["dw.s.mart"].applied) == most_loaded or not stateful
    assert not dw.load(*models, now=day(6)).models["dw.s.mart"].applied


def test_a_snapshot_with_no_state_waits_for_an_input_that_could_not_be_built_again(dw):
    def project(stock):
        query = "SELECT {{ since }} AS at, n FROM {{ ref('s.stock') }}"
        return model("stock", None, read=stock, state=None), model(query_builder=query, target=REPLACES, state=None)

    dw.load(*project(giving(1)), now=day(1))
    assert not dw.run(*project(failing_on(None)), now=day(2)).ok
    assert numbers(dw, "t") == [1]
    dw.load(*project(giving(2)), now=day(2))
    assert numbers(dw, "t") == [1, 2]


def test_a_running_total_follows_an_earlier_window_whose_reload_failed_at_first(dw):
    running = summing("mart", "raw", where="at >= {{ since }} - interval '9 days' AND at < {{ until }}")
    dw.load(model("raw"), running)
    dw.reset("raw", since=day(0), until=day(1))
    dw.run(model("raw", read=failing_on(day(0))), running)
    dw.load(model("raw", read=giving(10)), running)
    assert numbers(dw, "mart") == [10, 11, 12]


def test_a_query_that_reads_only_itself_loads_its_missing_windows_with_no_state(dw):
    dw.load(model(query_builder="SELECT {{ since }} AS at, count(*) + 1 AS n FROM s.t", target=REPLACES, state=None))
    assert numbers(dw, "t") == [1, 2, 3]
