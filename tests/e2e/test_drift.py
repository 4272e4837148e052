"""The short form of the drift simulator. `make drift` is the long one."""

from contextlib import closing

import pytest

from harness.drift.account import account_of
from harness.drift.databases import Databases, Dsns, throwaway_server
from harness.drift.draw_history import draw_history
from harness.drift.simulation import play


@pytest.fixture(scope="module")
def databases():
    with throwaway_server() as server, closing(Databases(Dsns.create(server))) as it:
        yield it


def assert_no_drift(history, databases):
    verdict = play(history, databases)
    assert verdict.difference is None, account_of(history, verdict)
    assert verdict.loads >= verdict.windows > 0


@pytest.mark.parametrize("seed", range(8))
def test_the_oracle_agrees_with_a_fresh_build(databases, seed):
    assert_no_drift(draw_history(seed, calm=True), databases)


@pytest.mark.parametrize("seed", range(50))
def test_after_a_quiet_run_every_table_equals_a_fresh_build(databases, seed):
    """To shrink one that fails: `make drift ARGS="--seed <seed> --histories 1"`."""
    assert_no_drift(draw_history(seed), databases)
