from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bollhav.model import Curfew, DefinitionError

MONDAY, SATURDAY = datetime(2024, 1, 1, tzinfo=UTC), datetime(2024, 1, 6, tzinfo=UTC)
STOCKHOLM = ZoneInfo("Europe/Stockholm")
OFFICE, NIGHT, ALL = set(range(9, 17)), {22, 23, *range(6)}, set(range(24))


@pytest.mark.parametrize(
    ("curfew", "monday", "saturday"),
    [
        (Curfew.work_hours(), OFFICE, OFFICE),
        (Curfew.work_hours(allowed=True), ALL - OFFICE, ALL - OFFICE),
        (Curfew.business_hours(), OFFICE, set()),
        (Curfew.business_hours(tz=STOCKHOLM), set(range(8, 16)), set()),
        (Curfew.after_work(), set(range(17, 24)), set(range(17, 24))),
        (Curfew.overnight(), NIGHT, NIGHT),
        (Curfew.weekend(), set(), ALL),
        (Curfew(windows=[(time(1), time(2)), (time(5), time(7))]), {1, 5, 6}, {1, 5, 6}),
        (Curfew(windows=[(time(22), time(6))], days={5}), set(), NIGHT),
        (Curfew(), ALL, ALL),
    ],
)
def test_the_hours_that_are_blocked(curfew, monday, saturday):
    for day, expected in ((MONDAY, monday), (SATURDAY, saturday)):
        assert {hour for hour in range(24) if curfew.blocks(day + timedelta(hours=hour))} == expected


@given(
    st.lists(st.tuples(st.integers(0, 23), st.integers(1, 23)), max_size=2),
    st.none() | st.sets(st.integers(0, 6)),
    st.booleans(),
    st.sampled_from([datetime(2024, 3, 30, tzinfo=UTC), datetime(2024, 10, 26, tzinfo=UTC)]),
    st.integers(0, 48),
)
def test_it_lifts_at_the_first_free_moment(windows, days, allowed, day, hours):
    windows = [(time(start, 30), time((start + length) % 24, 10)) for start, length in windows]
    curfew, moment = Curfew(windows, days, STOCKHOLM, allowed), day + timedelta(hours=hours)
    later = (moment + timedelta(minutes=10 * step) for step in range(14 * 144))
    assert curfew.lifts_at(moment) == next((it for it in later if not curfew.blocks(it)), None)


@pytest.mark.parametrize("keywords", [{"days": {7}}, {"windows": [("9", "17")]}, {"windows": [(time(9), time(9))]}])
def test_a_curfew_that_makes_no_sense_is_refused(keywords):
    with pytest.raises(DefinitionError, match="Curfew"):
        Curfew(**keywords)
