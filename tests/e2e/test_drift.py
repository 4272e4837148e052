"""The short form of the drift simulator. `make drift` is the long one."""

from contextlib import closing
from dataclasses import replace

import pytest

from harness.drift.account import account_of
from harness.drift.databases import Databases, Dsns, throwaway_server
from harness.drift.draw_history import draw_history
from harness.drift.history import Deploy
from harness.drift.project import Edit, Kind, Running, Write
from harness.drift.simulation import play

SEEDS = range(50)


@pytest.fixture(scope="module")
def databases():
    with throwaway_server() as server, closing(Databases(Dsns.create(server))) as it:
        yield it


def assert_no_drift(history, databases):
    verdict = play(history, databases)
    assert verdict.difference is None, account_of(history, verdict)
    assert verdict.loads >= verdict.windows > 0


def test_the_short_form_draws_every_kind_of_model_and_of_edit():
    histories = [draw_history(seed) for seed in SEEDS]
    drawn = {it for history in histories for spec in history.project for it in (spec.kind, spec.write, spec.running)}
    drawn |= {step.edit for history in histories for step in history.steps if isinstance(step, Deploy)}
    assert drawn >= {*Kind, *Write, *Running, *Edit}


def test_windows_land_in_groups(databases):
    histories = (replace(draw_history(seed, calm=True), groups_early=True) for seed in SEEDS)
    assert any(play(history, databases).grouped for history in histories)


@pytest.mark.parametrize("seed", range(8))
def test_the_oracle_agrees_with_a_fresh_build(databases, seed):
    assert_no_drift(draw_history(seed, calm=True), databases)


@pytest.mark.parametrize("seed", SEEDS)
def test_after_a_quiet_run_every_table_equals_a_fresh_build(databases, seed):
    """To shrink one that fails: `make drift ARGS="--seed <seed> --histories 1"`."""
    assert_no_drift(draw_history(seed), databases)
