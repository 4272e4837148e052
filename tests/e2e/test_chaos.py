"""The short form of the chaos suite. `make chaos` is the long one."""

import sys

import pytest

from bollhav.model import Database
from harness.chaos.storm import Servers, weather
from harness.postgres import ThrowawayPostgres


@pytest.mark.skipif(sys.platform != "linux", reason="it finds frozen workers in /proc")
@pytest.mark.parametrize("state_elsewhere", [False, True])
def test_no_row_is_lost_or_doubled_under_faults(state_elsewhere):
    with ThrowawayPostgres() as server:
        target = server.create_database()
        state = server.create_database() if state_elsewhere else target
        servers = Servers(Database.POSTGRES, target, state, server.create_database(), [server.crash_and_restart])
        outcome = weather(servers, seed=7, faults=20)
    assert outcome.violations == []
    assert outcome.windows > 100
    assert outcome.reads > 0
