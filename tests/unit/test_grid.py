"""Grids tile time."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo, available_timezones

import pytest
from cronsim import CronSim
from hypothesis import given, settings
from hypothesis import strategies as st

from bollhav.errors import DefinitionError
from bollhav.intervals import Grid, Spans, TZInterval

STOCKHOLM = ZoneInfo("Europe/Stockholm")
AWKWARD = ["Australia/Lord_Howe", "America/Havana", "America/Sao_Paulo", "Pacific/Apia", "America/St_Johns"]
zones = st.sampled_from(AWKWARD) | st.sampled_from(sorted(available_timezones() - {"localtime"}))
crons = st.sampled_from(["@hourly", "@daily", "@weekly", "30 2 * * *", "0 9 * * 1-5", "*/20 */3 * * *", "0 0 L * *"])
instants = st.datetimes(datetime(1990, 1, 1), datetime(2037, 1, 1), timezones=st.just(UTC))


def local_days(year, month, first, count=1, tz=STOCKHOLM):
    start = datetime(year, month, first, tzinfo=tz)
    return TZInterval(start, start + timedelta(days=count))


@settings(max_examples=120)
@given(crons, zones, instants, st.floats(0, 1))
def test_a_year_of_cells_has_no_gap_and_no_overlap_wherever_it_is_cut(cron, zone, start, fraction):
    grid = Grid(cron, ZoneInfo(zone))
    year = grid.widen(TZInterval(start, start + timedelta(days=366)))
    bounds = grid.bounds(year)
    assert all(earlier < later for earlier, later in pairwise(bounds))
    moment = year.start + year.duration * fraction
    below, above = grid.floor(moment), grid.ceil(moment)
    assert below <= moment <= above
    assert bounds.index(above) - bounds.index(below) == (below != moment)
    assert grid.back(year.end, len(bounds) - 1) == year.start


@given(zones, st.integers(1990, 2036))
def test_each_daily_cell_is_one_local_date(zone, year):
    tz = ZoneInfo(zone)
    grid = Grid("@daily", tz)
    cells = grid.cut(grid.widen(local_days(year, 1, 1, 366, UTC)))
    dates = [cell.start.astimezone(tz).date() for cell in cells]
    assert dates == sorted(set(dates))
    assert all(
        (cell.start - timedelta(seconds=1)).astimezone(tz).date() < cell.start.astimezone(tz).date() for cell in cells
    )


@pytest.mark.parametrize("cron", ["0 * * * *", "0 0 * * *", "30 2 * * *", "0 9 * * 1-5", "0 0 1,15 * 1"])
def test_ticks_agree_with_cron_itself(cron):
    span = local_days(2023, 1, 1, 730)
    ticks = Grid(cron, STOCKHOLM).bounds(span)[1:-1]
    assert ticks == [tick.astimezone(UTC) for _, tick in zip(ticks, CronSim(cron, span.since), strict=False)]


@pytest.mark.parametrize(("month", "first", "hours"), [(3, 31, 23), (6, 1, 24), (10, 27, 25)])
def test_a_local_day_has_23_24_or_25_hours(month, first, hours):
    day = local_days(2024, month, first)
    cells = [cell.astimezone(STOCKHOLM) for cell in Grid("@hourly", STOCKHOLM).cut(day)]
    assert len(set(cells)) == hours
    assert {cell.duration for cell in cells} == {timedelta(hours=1)}
    assert Grid("@daily", STOCKHOLM).cut(day) == [day]


def test_an_irregular_cron_gives_a_long_weekend_cell():
    monday = datetime(2024, 1, 8, 9, tzinfo=UTC)
    assert Grid("0 9 * * 1-5").back(monday, 1) == datetime(2024, 1, 5, 9, tzinfo=UTC)


def test_going_back_counts_ticks_not_durations():
    assert Grid("@monthly").back(datetime(2024, 3, 1, tzinfo=UTC), 1) == datetime(2024, 2, 1, tzinfo=UTC)


def test_weeks_start_on_sunday():
    assert Grid("@weekly").floor(datetime(2024, 1, 3, tzinfo=UTC)).strftime("%A") == "Sunday"


@pytest.mark.parametrize("cron", ["@dayly", "* * * *", "0 0 0 * * *", "0 0 31 2 *", "61 * * * *", ""])
def test_what_is_not_a_cron_is_refused(cron):
    with pytest.raises(DefinitionError, match="not a cron expression"):
        Grid(cron)


def test_a_minutely_grid_from_1970_is_refused():
    with pytest.raises(DefinitionError, match="more than 1,000,000 windows"):
        Grid("@minutely").bounds(TZInterval(datetime(1970, 1, 1, tzinfo=UTC), datetime(2026, 1, 1, tzinfo=UTC)))


def spans_of(hours):
    start = datetime(2024, 1, 1, tzinfo=UTC)
    return Spans(TZInterval(start + timedelta(hours=it), start + timedelta(hours=it + 1)) for it in hours)


@given(st.sets(st.integers(0, 20)), st.sets(st.integers(0, 20)))
def test_spans_behave_like_sets(left, right):
    assert spans_of(left) | spans_of(right) == spans_of(left | right)
    assert spans_of(left) - spans_of(right) == spans_of(left - right)
    assert all(map(spans_of(left).covers, spans_of(right))) == (right <= left)
    assert any(map(spans_of(left).overlaps, spans_of(right))) == bool(left & right)
