"""What a run decides about a model's state, with no database."""

from dataclasses import replace

import pytest

from bollhav.errors import StateError
from bollhav.intervals import Spans, TZInterval
from bollhav.model import StateMode
from bollhav.planning.grid_changes import can_follow, refuse_another_grid
from bollhav.planning.options import RunOptions
from bollhav.planning.owed import ONE_UNIT, Progress, Row, Status, changes_for, grid_identity, in_running_order
from bollhav.planning.planner import plan_runs
from tests.kit import day, days, model

TWO_DAYS, THREE_DAYS = Spans(days(0, 2)), Spans(days(0, 3))
BEFORE = Progress(grid=grid_identity(model()), filled=TWO_DAYS, horizon=day(2))


def run_of(it=None, **options):
    [run] = plan_runs([it or model()], RunOptions(tags="[all]", **options), day(3))
    return run


@pytest.mark.parametrize(
    ("state_mode", "foreign", "clear_reopen_recut", "fill"),
    [
        (None, False, (False, False, False), days(2, 3)),
        (None, True, (False, False, True), days(2, 3)),
        (StateMode.BULLDOZER, False, (False, True, True), days(2, 3)),
        (StateMode.TORCH, False, (True, False, False), days(0, 3)),
    ],
)
def test_what_a_run_changes_in_state(state_mode, foreign, clear_reopen_recut, fill):
    changes = changes_for(run_of(state_mode=state_mode), BEFORE, THREE_DAYS, foreign=foreign)
    assert (changes.clear, changes.reopen, changes.recut) == clear_reopen_recut
    assert (changes.fill, changes.progress.filled, changes.progress.horizon) == (Spans(fill), THREE_DAYS, day(3))


def test_only_the_first_worker_of_a_run_starts_its_redo():
    run = run_of(state_mode=StateMode.TORCH)
    first = changes_for(run, BEFORE, THREE_DAYS, foreign=False)
    second = changes_for(run, first.progress, THREE_DAYS, foreign=False)
    assert (first.clear, second.clear, second.fill) == (True, False, Spans())


def test_a_worker_whose_clock_is_behind_does_not_move_the_horizon_back():
    assert changes_for(run_of(), replace(BEFORE, horizon=day(5)), THREE_DAYS, foreign=False).progress.horizon == day(5)


@pytest.mark.parametrize(
    ("failures", "one_by_one", "order"),
    [(2, False, [1, 2, 3, 4, 0]), (3, False, [4, 0, 1, 2, 3]), (3, True, [0, 1, 2, 3, 4])],
)
def test_windows_that_keep_failing_or_lost_their_worker_go_last(failures, one_by_one, order):
    statuses = [Status.RUNNING, *[Status.ERROR] * failures, *[Status.PENDING] * (4 - failures)]
    rows = [Row(window, status, started_at=window.end) for window, status in zip(days(0, 5), statuses, strict=True)]
    assert [it.start for it in in_running_order(rows[::-1], one_by_one)] == [day(n) for n in order]


@pytest.mark.parametrize(
    ("recorded", "wanted", "follows"),
    [
        ("@daily in UTC", "@daily in UTC", True),
        ("@daily", "@daily in UTC", True),
        ("@daily in UTC", "@daily in Asia/Tokyo", False),
        ("@daily in UTC", "@hourly in UTC", False),
        ("@daily in UTC", "fluid @hourly in UTC", True),
        (ONE_UNIT, "fluid @hourly in UTC", False),
    ],
)
def test_which_grid_can_follow_which(recorded, wanted, follows):
    assert can_follow(recorded, wanted) is follows


def test_rows_in_a_zone_that_is_not_recorded_are_refused_unless_the_run_starts_over():
    shifted = Progress(filled=Spans([TZInterval(day(0, 1), day(2, 1))]))
    with pytest.raises(StateError, match="give TimeChunking that zone"):
        refuse_another_grid(run_of(), shifted)
    assert refuse_another_grid(run_of(state_mode=StateMode.TORCH), shifted) is None
