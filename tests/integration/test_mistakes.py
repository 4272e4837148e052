"""Ordinary mistakes and changes between runs, none of which may lose or double a row."""

from zoneinfo import ZoneInfo

import pytest

from bollhav.model import (
    DefinitionError,
    Materialization,
    Source,
    SourceHardcoded,
    SourceModel,
    StateMode,
    TargetError,
    WriteMode,
    execute_lifecycle,
)
from bollhav.postgres import PostgresColumn, PostgresType, write
from tests.integration.test_decorators import planned
from tests.kit import BEGIN, COLUMNS, UNPARTITIONED, Warehouse, day, days, failing_on, model, on, one_row

THREE_DAYS = [day(0), day(1), day(2)]
REPLACES = {"write_mode": WriteMode.RECREATE_PARTITION}


def test_a_read_that_forgets_to_return_empties_nothing(dw):
    dw.load(model(chunk=None, state=None))
    assert "returned None" in dw.error(model(chunk=None, state=None, read=lambda run, interval: None))
    assert dw.loaded() == [BEGIN]


def test_with_no_batching_recreate_partition_replaces_only_the_window_that_is_named(dw, conn):
    @execute_lifecycle
    def execute(run, interval, data_conn, window):
        for _ in range(2):
            write(data_conn, run, one_row(run, window), window.since, window.until)

    it = model(chunk=None, state=None, target=REPLACES)
    for window in days(0, 2) * 2:
        execute(planned(it), None, conn, window)
    assert "needs a window to replace" in dw.error(it)
    assert dw.loaded() == [day(0), day(0), day(1), day(1)]


def test_an_input_with_no_contract_is_not_read_where_this_run_failed_to_load_it(dw):
    below = model("down", upstream=[Source("s.t")]), model("further", upstream=[Source("s.down")])
    dw.run(model(read=failing_on(day(1))), *below)
    assert dw.state("down") == dw.state("further") == ["applied", "blocked", "applied"]
    dw.load(model(), *below)
    assert dw.loaded("further") == THREE_DAYS


def test_a_stateless_model_keeps_in_step_with_a_coarser_input(dw):
    models = model("up", "@weekly", state=None), model(state=None, upstream=[on("up")])
    loaded = [dw.load(*models, now=day(now, hours=1))["dw.s.t"].applied for now in range(4, 8)]
    assert loaded == [[], [], days(0, 6), []]


def test_frames_that_a_first_try_has_spent_are_not_retried(dw, conn):
    @execute_lifecycle
    def execute(run, interval, data_conn, frames):
        write(data_conn, run, frames)

    run, [unit] = planned(model(retries=1)), days(0, 1)
    with pytest.raises(RuntimeError):
        execute(run, unit, conn, failing_on(day(0))(run, unit))
    assert dw.state()[0] == "error"
    with pytest.raises(DefinitionError, match="None is not one of its windows"):
        execute(run, None, conn, [])


def test_a_write_outside_a_unit_never_empties_the_table(dw, conn):
    run = planned(model(chunk=None, state=None))
    with pytest.raises(TargetError, match="inside an @execute_lifecycle"):
        write(conn, run, one_row(run, None))


def test_two_models_cannot_write_one_table(dw):
    with pytest.raises(DefinitionError, match=r"both write s\.t"):
        dw.run(model(), model(target={"catalog": "other"}))


def test_taking_the_batching_away_does_not_wipe_the_history(dw):
    dw.load(model(state=None), backfill=True)
    assert "would replace the windows" in dw.error(model(chunk=None, state=None))
    assert dw.loaded() == THREE_DAYS


def test_a_renamed_model_or_a_moved_state_goes_on_where_the_table_is(dw, postgres):
    dw.load(model(), now=day(1))
    dw.load(model(target={"catalog": "renamed"}), now=day(2))
    Warehouse(dw.dsn, postgres.create_database()).load(model())
    assert dw.loaded() == THREE_DAYS


@pytest.mark.parametrize("columns", [COLUMNS, (PostgresColumn("at", data_type=PostgresType.TIMESTAMPTZ),)])
def test_new_state_over_rows_of_unknown_origin_is_refused(dw, columns):
    dw.sql(f"CREATE SCHEMA s; CREATE TABLE s.t AS SELECT TIMESTAMPTZ '{day(0)}' AS at, 1 AS n")
    it = model(target={"columns": columns})
    assert "APPEND would double" in dw.error(it)
    dw.load(it, mark_applied=True, until="2024-01-02")
    dw.load(it)
    assert dw.loaded() == THREE_DAYS


def test_rows_from_before_the_contract_are_no_obstacle(dw):
    dw.sql(f"CREATE SCHEMA s; CREATE TABLE s.t AS SELECT TIMESTAMPTZ '{day(-1)}' AS at, 1 AS n")
    assert dw.load(model())["dw.s.t"].applied == days(0, 3)


def test_runs_with_and_without_state_see_each_others_appends(any_dw):
    any_dw.run(model(read=failing_on(day(1))))
    assert any_dw.load(model(), state_disabled=True, backfill=True)["dw.s.t"].applied == days(1, 2)
    assert any_dw.load(model())["dw.s.t"].applied == []
    assert (any_dw.loaded(), any_dw.state()) == (THREE_DAYS, ["applied"] * 3)
    assert any_dw.load(model(), state_mode=StateMode.BULLDOZER, since="2024-01-02")["dw.s.t"].applied == days(1, 3)


def test_a_window_that_has_landed_in_part_is_replaced_whole(dw):
    dw.load(model(chunk="@hourly"), state_disabled=True, until="2024-01-01T06:00")
    dw.load(model())
    assert dw.loaded() == THREE_DAYS


def test_a_window_that_has_landed_in_part_and_cannot_be_replaced_fails_until_the_rest_is_there(dw):
    target = {"columns": UNPARTITIONED}
    dw.load(model(chunk="@hourly", target=target), state_disabled=True, until="2024-01-01T06:00")
    assert "in whole or in part" in dw.error(model(target=target))
    dw.load(model(target=target), state_disabled=True, until="2024-01-02")
    dw.load(model(target=target))
    assert dw.loaded() == [*(day(0, hours) for hours in range(7)), day(1), day(2)]


def test_a_torch_with_a_window_leaves_the_rest_to_be_replaced(dw):
    dw.load(model())
    assert dw.load(model(), state_mode=StateMode.TORCH, latest=True)["dw.s.t"].applied == days(2, 3)
    assert dw.load(model())["dw.s.t"].applied == days(0, 2)
    assert dw.loaded() == THREE_DAYS


def test_a_streamed_query_is_read_in_the_models_zone(dw, postgres):
    dw.dsns["CRM_DSN"] = postgres.create_database()
    query = "SELECT {{ since }} AS at, extract(day FROM {{ since }})::int AS n"
    source = Source("crm", SourceModel(dsn_env_var="CRM_DSN"))
    dw.load(model(query_builder=query, time={"tz": ZoneInfo("Europe/Stockholm")}, upstream=[source]))
    assert dw.sql("SELECT n FROM s.t ORDER BY at") == [(1,), (2,), (3,)]


def test_a_query_function_that_ignores_its_window_appends_nothing(dw):
    assert "same rows for every window" in dw.error(model(query_builder=lambda *_: "SELECT now() AS at, 1 AS n"))
    assert dw.loaded() == []


def test_a_view_can_become_a_table(dw):
    dw.load(model(chunk=None, materialization=Materialization.VIEW, query_builder="SELECT 1 AS n"))
    assert "is a view" in dw.error(model(chunk=None))
    dw.sql("DROP VIEW s.t")
    dw.load(model(chunk=None))
    assert dw.loaded() == [BEGIN]


def test_hardcoded_rows_and_sql_make_a_frame(conn):
    for source in (SourceHardcoded([{"n": 1}]), SourceHardcoded(sql="SELECT 1 AS n")):
        assert source.to_dataframe(conn).to_dicts() == [{"n": 1}]
