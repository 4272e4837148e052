"""The first runs on what format 1 stored load nothing again, double and lose nothing, and leave nothing waiting.

The dumps in `1/` were made by the last release of that format, when days 0 to 2 were complete. State is `together`
with the tables or `apart` from them.

- `settled`: all is loaded.
- `stateless`: the same, by a run with no state for each day, whose keys are "day 1" to "day 3".
- `sandbox`: production is loaded, and the sandbox `pr1` has days 0 and 1.
- `unfinished`: each model was left in the middle of something, which `LEFT_TO_DO` tells.
"""

import json
from pathlib import Path

import pytest

from bollhav import api
from bollhav.__main__ import main
from bollhav.model import StateMode, TZInterval
from tests.formats.format_1_models import EMPTIED, SANDBOXED, SETTLED, UNFINISHED
from tests.kit import Warehouse, day, days

DUMPS = Path(__file__).with_name("1")
TABLES = "SELECT schemaname, tablename FROM pg_tables WHERE schemaname !~ '^(pg_|information_schema)' ORDER BY 1, 2"

in_both_places = pytest.mark.parametrize("place", ["together", "apart"])


def holding(old=(), new=()):
    """The days of a table's rows from before the upgrade, and of those written since."""
    return {"old": list(old), "new": list(new)}


UNTOUCHED = {
    **dict.fromkeys(["appends", "arrivals", "upserts", "replaces", "late"], holding([0, 1, 2])),
    **dict.fromkeys(["gated", "ungated"], holding([0, 1, 2])),
    "mart": holding([0, 1]),  # format 1 built it only once, and it follows from its input's next change on
    **dict.fromkeys(["log", "dimension"], holding([0])),
}
A_DAY_LATER = {
    **dict.fromkeys(["appends", "arrivals", "upserts", "replaces", "gated", "ungated"], holding([0, 1, 2], [3])),
    "late": holding([0, 1], [2, 3]),
    "log": holding([0]),
    "dimension": holding(new=[0]),
    "mart": holding(new=[0, 1, 2, 3]),
}
LEFT_TO_DO = {
    "failed": holding([0, 2], [1]),  # day 1 failed
    "blocked": holding([0, 2], [1]),  # it reads `failed`
    "killed": holding([0, 1], [2]),  # killed just after day 1's commit
    "killed_log": holding([0]),  # killed just after its only commit
    "killed_redo": holding([0, 1, 2]),  # a bulldozer on day 1, killed just after its commit
    "reset": holding([0, 2], [1]),  # day 1 was reset
    "bulldozed": holding([0, 2], [1]),  # a bulldozer on day 1 failed
    "torched": holding([0, 2], [1]),  # a torch failed on day 1
    "earlier": holding([2], [0, 1]),  # it has no begin, and a backfill of days 0 and 1 failed
    "unrefreshed": holding(new=[0]),  # its last refresh failed
    "restated": holding([0, 1, 2]),  # day 1 was loaded again
    "follower": holding([0, 2], [1]),  # it follows `restated`, and has not run since
}


@pytest.fixture
def restore(postgres):
    """Returns a function that makes a warehouse from a dump, with `n` set to 0 in all the models' rows."""

    def restored(name, place=None):
        stem = f"{name}_{place}" if place else name
        if place == "apart":
            dw = Warehouse(postgres.create_database(), postgres.create_database())
            dw.sql((DUMPS / f"{stem}_target.sql").read_text())
            dw.state_sql((DUMPS / f"{stem}_state.sql").read_text())
        else:
            dw = Warehouse(postgres.create_database())
            dw.sql((DUMPS / f"{stem}.sql").read_text())
        dw.sql("; ".join(f"UPDATE {schema}.{table} SET n = 0" for schema, table in model_tables(dw)))
        return dw

    return restored


def model_tables(dw):
    return [(schema, table) for schema, table in dw.sql(TABLES) if "z_bollhav" not in schema + table]


def contents(dw, schema="s"):
    found = {table: holding() for its_schema, table in model_tables(dw) if its_schema == schema}
    query = " UNION ALL ".join(f"SELECT '{table}', at, n FROM {schema}.{table}" for table in found)
    for table, at, n in dw.sql(f"{query} ORDER BY at"):
        found[table]["new" if n else "old"].append((at - day(0)).days)
    return found


def all_that_is_stored(dw):
    stored = {}
    for sql in (dw.sql, dw.state_sql):
        rows = [f"SELECT '{schema}.{table}', it::text FROM {schema}.{table} AS it" for schema, table in sql(TABLES)]
        stored[sql.__name__] = sql(TABLES), sorted(sql(" UNION ALL ".join(rows)))
    return stored


def finish(dw, models, **options):
    """Makes a run after which nothing waits."""
    report = dw.load(*models, **options)
    assert {name: it.summary() for name, it in report.models.items() if it.blocked or it.left or it.elsewhere} == {}
    return report


def as_orchestrated(number):
    """Returns the options of the stateless run that is due when this many days are complete."""
    interval = TZInterval(day(number - 1), day(number))
    return {"now": day(number), "state_disabled": True, "run_key": f"day {number}", "data_interval": interval}


def loads_of(report):
    return {name.removeprefix("dw.s."): it.applied for name, it in report.models.items() if it.applied}


@in_both_places
def test_a_settled_warehouse_loads_nothing_until_more_is_due(restore, place):
    dw = restore("settled", place)
    assert loads_of(finish(dw, SETTLED)) == {}
    assert contents(dw) == UNTOUCHED
    finish(dw, SETTLED, now=day(4))
    assert contents(dw) == A_DAY_LATER


@in_both_places
def test_the_first_run_may_have_a_new_day_to_load(restore, place):
    dw = restore("settled", place)
    finish(dw, SETTLED, now=day(4))
    assert contents(dw) == A_DAY_LATER
    assert loads_of(finish(dw, SETTLED, now=day(4))) == {}


def test_state_may_be_lost_after_the_first_run(restore):
    dw = restore("settled", "together")
    finish(dw, SETTLED)
    dw.lose_state()
    finish(dw, SETTLED)
    assert contents(dw) == UNTOUCHED


def test_readers_may_run_before_their_inputs_have_been_upgraded(restore):
    dw = restore("settled", "apart")
    readers = "[gated][ungated][mart]"
    assert loads_of(finish(dw, SETTLED, tags=readers)) == {}
    early = dw.load(*SETTLED, tags=readers, now=day(4))
    assert (early["dw.s.gated"].blocked, early["dw.s.ungated"].blocked) == (1, 1)
    assert contents(dw) == UNTOUCHED
    finish(dw, SETTLED, now=day(4))
    assert contents(dw) == A_DAY_LATER


@in_both_places
def test_a_stateless_run_may_come_first_and_a_stateful_one_after(restore, place):
    dw = restore("settled", place)
    finish(dw, SETTLED, **as_orchestrated(4))
    # To a whole table that follows it, it is news that an input's ledger takes over days from state.
    assert list(loads_of(finish(dw, SETTLED, now=day(4)))) == ["mart"]
    assert contents(dw) == {**A_DAY_LATER, "log": holding([0], [0])}  # with no state, each run adds to a log


def test_a_stateless_run_after_a_stateful_one_appends_only_what_is_missing(restore):
    dw = restore("settled", "apart")
    finish(dw, SETTLED)
    report = finish(dw, SETTLED, tags="[appends][arrivals][ungated]", state_disabled=True, backfill=True)
    assert loads_of(report) == {}
    finish(dw, SETTLED, **as_orchestrated(4))
    assert contents(dw) == {**A_DAY_LATER, "log": holding([0], [0])}


def test_a_stateless_warehouse_goes_on_with_its_next_run(restore):
    dw = restore("stateless")
    finish(dw, SETTLED, **as_orchestrated(4))
    assert contents(dw) == {**A_DAY_LATER, "log": holding([0, 0, 0], [0])}


def test_a_stateless_run_that_is_tried_again_across_the_upgrade_appends_nothing(restore):
    dw = restore("stateless")
    finish(dw, SETTLED, **as_orchestrated(3))
    found = contents(dw)
    assert found["appends"] == found["arrivals"] == holding([0, 1, 2])
    assert found["log"] == holding([0, 0, 0])
    assert found["replaces"] == found["gated"] == found["ungated"] == holding([0, 1], [2])


def test_a_stateless_warehouse_may_be_given_state(restore):
    dw = restore("stateless")
    finish(dw, SETTLED, now=day(4))
    found = contents(dw)
    assert found["appends"] == found["arrivals"] == holding([0, 1, 2], [3])
    assert found["log"] == holding([0, 0, 0])
    # Format 1 kept no record of what it could load again, so these are loaded once more, as it would have done.
    for name in ("upserts", "replaces", "gated", "ungated", "mart"):
        assert found[name] == holding(new=[0, 1, 2, 3]), name
    assert loads_of(finish(dw, SETTLED, now=day(4))) == {}


def test_a_sandbox_and_production_are_upgraded_each_by_itself(restore):
    dw = restore("sandbox")
    finish(dw, SANDBOXED, schema_suffix="pr1")
    assert contents(dw, "s_pr1") == dict.fromkeys(["appends", "gated"], holding([0, 1], [2]))
    assert dw.sql("SELECT version FROM z_bollhav.format") == [(1,)]
    finish(dw, SANDBOXED, now=day(4))
    assert contents(dw) == dict.fromkeys(["appends", "gated"], holding([0, 1, 2], [3]))


@in_both_places
def test_what_was_unfinished_is_finished_and_no_more(restore, place):
    dw = restore("unfinished", place)
    finish(dw, UNFINISHED)
    assert contents(dw) == {**LEFT_TO_DO, "emptied": holding([0, 2])}
    assert loads_of(finish(dw, UNFINISHED)) == {}
    assert {status for it in UNFINISHED for status in dw.state(it.target.name)} == {"applied"}


def test_a_stateless_run_that_comes_first_leaves_the_unfinished_work_owed(restore):
    dw = restore("unfinished", "apart")
    windowed = [it for it in UNFINISHED if it.batching]
    finish(dw, windowed, **as_orchestrated(4))
    finish(dw, windowed, now=day(4))
    found = contents(dw)
    for name in (it.target.name for it in windowed):
        assert found[name] == holding(LEFT_TO_DO[name]["old"], [*LEFT_TO_DO[name]["new"], 3]), name


def test_a_pending_reset_of_a_table_with_no_partition_column_waits_for_the_users_word(restore):
    dw = restore("unfinished", "together")
    assert "INCLUDE_APPEND" in dw.error(EMPTIED)
    assert contents(dw)["emptied"] == holding([0, 2])
    finish(dw, [EMPTIED], include_append=True)
    assert contents(dw)["emptied"] == holding([0, 2], [1])


@pytest.mark.parametrize(("name", "models"), [("settled", SETTLED), ("unfinished", UNFINISHED)])
def test_a_plan_changes_nothing_and_says_what_the_first_run_does(restore, name, models):
    dw = restore(name, "apart")
    before = all_that_is_stored(dw)
    planned = dw.plan(*models, now=day(4))
    assert all_that_is_stored(dw) == before
    assert planned.ok
    assert loads_of(planned) == loads_of(finish(dw, models, now=day(4)))


def test_status_changes_nothing_and_shows_what_state_says(restore, monkeypatch, capsys):
    dw = restore("unfinished", "apart")
    before = all_that_is_stored(dw)
    for variable, dsn in dw.dsns.items():
        monkeypatch.setenv(variable, dsn)
    assert main(["status", "--json"]) == 0
    shown = {it["name"].removeprefix("dw.s."): it for it in json.loads(capsys.readouterr().out)}
    assert (shown["failed"]["error"], shown["blocked"]["blocked"], shown["reset"]["pending"]) == (1, 1, 1)
    assert all_that_is_stored(dw) == before


def test_status_with_no_state_shows_no_hole_where_a_table_has_rows(restore):
    dw = restore("stateless")
    holdings = dw.run(*SETTLED, using=lambda context, runs: api.status(context.connections, runs))
    assert {it.name: it.holes for it in holdings if it.holes} == {}


@in_both_places
def test_a_reset_may_come_before_the_first_run(restore, place):
    dw = restore("settled", place)
    dw.reset("replaces", "upserts", since=day(1), until=day(2), downstream=True)
    finish(dw, SETTLED)
    redone = dict.fromkeys(["replaces", "upserts", "ungated"], holding([0, 2], [1]))
    assert contents(dw) == {**UNTOUCHED, **redone, "mart": holding(new=[0, 1, 2])}


def test_an_append_table_can_be_reset_once_a_run_has_recorded_its_partition_column(restore):
    dw = restore("settled", "together")
    assert list(dw.reset("appends", since=day(1), until=day(2)).left_out) == ["dw.s.appends"]
    finish(dw, SETTLED, tags="[appends][arrivals]")
    plan = dw.reset("appends", "arrivals", since=day(1), until=day(2))
    assert (plan.reopen, list(plan.left_out)) == ({"dw.s.appends": days(1, 2)}, ["dw.s.arrivals"])
    finish(dw, SETTLED)
    assert contents(dw) == {**UNTOUCHED, **dict.fromkeys(["appends", "gated"], holding([0, 2], [1]))}


def test_the_first_run_may_be_a_bulldozer(restore):
    dw = restore("settled", "together")
    redo = {"state_mode": StateMode.BULLDOZER, "since": day(1), "until": day(2)}
    assert "cannot tell which rows" in dw.error(*SETTLED, tags="[arrivals]", **redo)
    finish(dw, SETTLED, tags="[appends]", **redo)
    finish(dw, SETTLED)
    assert contents(dw) == {**UNTOUCHED, **dict.fromkeys(["appends", "gated"], holding([0, 2], [1]))}


def test_the_target_may_be_restored_to_a_backup_from_before_the_upgrade(restore):
    dw = restore("settled", "apart")
    windowed = [it for it in SETTLED if it.target.name in ("appends", "arrivals", "replaces")]
    finish(dw, windowed, now=day(4))
    dw = Warehouse(restore("settled", "apart").dsn, dw.state_dsn)
    finish(dw, windowed, now=day(4))
    found = contents(dw)
    assert found["appends"] == found["arrivals"] == holding([0, 1, 2], [3])
    assert found["replaces"] == holding(new=[0, 1, 2, 3])
