"""Options from the environment, and the windows that they pick."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bollhav.intervals import Grid
from bollhav.model import BollhavError, DefinitionError, StateMode, TZInterval, WriteMode
from bollhav.planning.options import RunOptions
from bollhav.planning.planner import plan_runs
from tests.kit import day, days, model, on

STOCKHOLM = ZoneInfo("Europe/Stockholm")


def planned(*models, now=None, **env):
    return plan_runs(models or [model()], RunOptions.from_env({"TAGS": "[all]", **env}), now or day(10))


def test_options_survive_the_environment():
    options = RunOptions(
        tags="[a]",
        data_interval=days(0, 1)[0],
        state_mode=StateMode.TORCH,
        lookback_override=0,
        timezone_override=STOCKHOLM,
        schema_suffix="pr-1",
        dry_state=True,
        time_budget=1.5,
    )
    assert RunOptions.from_env(options.to_env()) == options


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({"TAGS": ""}, "say which models"),
        ({"LATEST_ENABLED": "true", "BACKFILL_ENABLED": "true"}, "contradicts"),
        ({"LATEST_ENABLED": "1", "RUN_SINCE": "2024-01-01"}, "contradicts"),
        ({"BACKFILL_ENABLED": "false", "BACKFILL_SINCE": "2024-01-01"}, "is false, but"),
        ({"RUN_SINCE": "2024-01-01", "BACKFILL_SINCE": "2024-01-02"}, "mean the same but differ"),
        ({"RUN_SINCE": "2024-01-03", "RUN_UNTIL": "2024-01-02"}, "is not after"),
        ({"RUN_SINCE": "03/04/2026"}, "ambiguous"),
        ({"RUN_SINCE": "yesterday"}, "not an ISO 8601"),
        ({"TAGS": "r:[all]", "LATEST_ENABLED": "true"}, "contradicts"),
        ({"TABLE_SUFFIX": "dev"}, "use SCHEMA_SUFFIX"),
        ({"DRY_RUN": "maybe"}, "DRY_RUN='maybe': use true or false"),
        ({"STATE_MODE": "flame"}, "use discover, bulldozer or torch"),
        ({"STATE_MARK_APPLIED": "true", "DRY_STATE": "true"}, "contradicts"),
        ({"USE_SCHEMA_SUFFIX": "true"}, "SCHEMA_SUFFIX is not set"),
        ({"SCHEMA_SUFFIX": 'x"; DROP'}, "may hold only"),
        ({"SCHEMA_SUFFIX": "x" * 62}, "longer than"),
        ({"TIMEZONE_OVERRIDE": "Europe/Stockhlom"}, "TIMEZONE_OVERRIDE"),
        ({"INTERVAL_OVERRIDE": "daily"}, "not a cron"),
        ({"LOOKBACK_OVERRIDE": "2"}, "APPEND is not for"),
    ],
)
def test_options_that_are_wrong_or_contradict_are_refused(env, message):
    with pytest.raises(DefinitionError, match=message):
        planned(**env)


def test_bounds_with_no_offset_and_the_grid_are_in_the_models_zone():
    [run] = planned(model(time={"tz": STOCKHOLM}), BACKFILL_SINCE="2024-01-02", RUN_UNTIL="2024-01-03T23:00Z")
    assert [it.since.isoformat() for it in run.intervals] == ["2024-01-02T00:00:00+01:00", "2024-01-03T00:00:00+01:00"]
    assert (run.is_backfill, run.is_latest, run.is_reload, run.notes) == (True, False, False, [])


def test_overrides_rewrite_a_copy_of_the_model():
    declared = model(target={"write_mode": WriteMode.RECREATE_PARTITION})
    env = {"INTERVAL_OVERRIDE": "@hourly", "WINDOW_OVERRIDE": "@daily", "TIMEZONE_OVERRIDE": "Asia/Tokyo"}
    [run] = planned(declared, LATEST_ENABLED="true", LOOKBACK_OVERRIDE="3", **env)
    assert (len(run.intervals), run.window.start, run.model.chunking.lookback) == (24, day(8, hours=15), 3)
    assert declared.chunking.chunk == "@daily"


def test_a_window_is_complete_when_it_has_ended():
    [on_the_tick], [just_before] = (planned(model(state=None), now=now) for now in (day(2), day(2, hours=-1e-6)))
    assert [*just_before.intervals, *on_the_tick.intervals] == days(0, 2)


def test_a_suffix_applies_unless_it_is_switched_off():
    assert planned(SCHEMA_SUFFIX="pr1")[0].model.target.full_name == "dw.s_pr1.t"
    assert planned(SCHEMA_SUFFIX="pr1", USE_SCHEMA_SUFFIX="false")[0].model.target.full_name == "dw.s.t"


def test_a_suffix_must_not_lead_into_production():
    with pytest.raises(DefinitionError, match="'s_raw', a production schema"):
        planned(model(), model(target={"schema": "s_raw"}), SCHEMA_SUFFIX="raw")


def test_an_interval_that_has_not_ended_does_not_pass_for_done():
    with pytest.raises(BollhavError, match="not complete yet"):
        planned(DATA_INTERVAL=f"{day(10).isoformat()}/{day(11).isoformat()}", STATE_DISABLED="true")


crons = st.sampled_from(["@hourly", "@daily", "0 */6 * * *", "0 9 * * 1-5", "@weekly"])
zones = st.sampled_from([UTC, STOCKHOLM, ZoneInfo("Asia/Kolkata"), ZoneInfo("America/New_York")])


@given(st.lists(st.tuples(crons, zones), min_size=3, max_size=3), st.sampled_from(["0 */8 * * *", "@daily"]), zones)
def test_successive_intervals_tile_every_model_and_none_runs_ahead_of_its_input(grids, schedule, zone):
    begin = datetime(2024, 3, 20, tzinfo=UTC)
    chain = [
        model(f"m{at}", cron, begin=begin, time={"tz": tz}, upstream=[on(f"m{at - 1}")] * bool(at))
        for at, (cron, tz) in enumerate(grids)
    ]
    loaded = [[], [], []]
    for interval in Grid(schedule, zone).cut(TZInterval(begin, begin + timedelta(days=24))):
        options = RunOptions(tags="[all]", data_interval=interval, state_disabled=True)
        for cells, run in zip(loaded, plan_runs(chain, options, interval.end), strict=True):
            cells += run.intervals
        assert all(not down or down[-1].end <= max([begin, *(it.end for it in up)]) for up, down in pairwise(loaded))
    for cells, it in zip(loaded, chain, strict=True):
        grid = it.chunking.grid
        assert cells == grid.cut(TZInterval(grid.floor(begin), cells[-1].end))
