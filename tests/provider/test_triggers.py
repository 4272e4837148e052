"""The triggers on an event loop, as a triggerer runs them."""

import asyncio
import time
from datetime import timedelta

import pytest

from airflow_provider_bollhav import BollhavAppliedTrigger
from airflow_provider_bollhav.runtime.wait import Wait
from airflow_provider_bollhav.triggers.state import BollhavStateTrigger
from bollhav.api import Read
from bollhav.errors import DefinitionError
from bollhav.intervals import TZInterval
from bollhav.model import UpstreamContract
from tests.kit import day, days, failing_on, model

NEVER = 3600  # a poll interval that leaves only NOTIFY to wake a trigger
OURS = "FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'bollhav'"


def waiting(unit, name="s.t", poll=NEVER, fail_on_error=False):
    wait = Wait(Read(name, UpstreamContract.ENCAPSULATE), [unit])
    _, arguments = BollhavStateTrigger(wait.to_json(), "dw", fail_on_error, poll).serialize()
    return asyncio.create_task(first_event(BollhavStateTrigger(**arguments).run()))


async def first_event(events):
    return (await anext(events)).payload


async def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        await asyncio.sleep(0.05)


async def settled(dw):
    """Both connections are open, and the first look is over."""
    await until(lambda: dw.sql(f"SELECT count(*) {OURS} AND state = 'idle' AND query !~ '^$|pg_settings'") == [(2,)])
    await asyncio.sleep(0.3)


def within_reason(awaitable):
    return asyncio.wait_for(awaitable, 30)


def test_500_sensors_share_two_connections_and_only_those_whose_window_landed_wake(dw):
    async def scenario():
        hour = timedelta(hours=1)
        sensors = [waiting(TZInterval(day(0, n), day(0, n) + hour), f"s.t{n % 5}") for n in range(500)]
        await settled(dw)
        await asyncio.to_thread(dw.load, *(model(f"t{n}") for n in range(5)), now=day(10))
        await within_reason(asyncio.gather(*sensors[:240]))
        assert not any(sensor.done() for sensor in sensors[240:])
        await until(lambda: dw.sql(f"SELECT count(*) {OURS}") == [(2,)])
        for sensor in sensors:
            sensor.cancel()
        await until(lambda: dw.sql(f"SELECT count(*) {OURS}") == [(0,)])

    asyncio.run(scenario())


def test_a_commit_while_the_connections_were_dropped_is_not_missed(dw):
    async def scenario():
        first, second = (waiting(unit) for unit in days(0, 2))
        await settled(dw)
        dw.sql(f"SELECT pg_terminate_backend(pid, 5000) {OURS}")
        dw.load(model(), now=day(1))  # on the loop, so that nothing reconnects meanwhile
        assert await within_reason(first) == {"failed": ""}
        await settled(dw)
        dw.load(model(), now=day(2))
        assert await within_reason(second) == {"failed": ""}

    asyncio.run(scenario())


def test_sensors_wait_on_while_the_secrets_backend_is_down_during_a_reconnect(airflow_database, dw, monkeypatch):
    async def scenario():
        sensor = waiting(days(0, 1)[0], poll=0.2)
        await settled(dw)
        monkeypatch.delenv("AIRFLOW_CONN_DW")
        dw.sql(f"SELECT pg_terminate_backend(pid, 5000) {OURS}")
        await asyncio.sleep(2)
        assert not sensor.done()
        monkeypatch.setenv("AIRFLOW_CONN_DW", dw.dsn)
        dw.load(model())
        assert await within_reason(sensor) == {"failed": ""}

    asyncio.run(scenario())


def test_polling_notices_a_writer_that_does_not_notify(dw):
    async def scenario():
        dw.run(model(read=failing_on(day(0))))
        polling, listening = waiting(days(0, 1)[0], poll=0.2), waiting(days(0, 1)[0])
        await settled(dw)
        dw.sql(f"UPDATE {dw.state_table()} SET status = 'applied'")
        await within_reason(polling)
        assert not listening.done()

    asyncio.run(scenario())


def test_a_failure_wakes_a_sensor_that_fails_early_and_a_bad_name_troubles_only_its_own(dw):
    async def scenario():
        dw.load(model("twin"), model("twin", target={"schema": "other"}))
        early, patient = waiting(days(0, 1)[0], fail_on_error=True), waiting(days(0, 1)[0])
        with pytest.raises(DefinitionError, match="write the full name"):
            await within_reason(waiting(days(0, 1)[0], "twin"))
        dw.run(model(read=failing_on(day(0))))
        assert "has failed for 2024-01-01" in (await within_reason(early))["failed"]
        assert not patient.done()

    asyncio.run(scenario())


class Memory(dict):
    set = dict.__setitem__


class Watcher:
    def __init__(self, memory):
        trigger = BollhavAppliedTrigger("s.t", "dw", settle=0.5, poll_interval=0.2)
        trigger.asset_state_store = memory
        self.events = []
        self.task = asyncio.create_task(self._collect(trigger))

    async def _collect(self, trigger):
        async for event in trigger.run():
            self.events.append((event.payload["units"], event.payload["windows"][-1]["until"]))


def test_a_watcher_fires_once_for_a_burst_and_neither_repeats_nor_misses_across_a_restart(dw):
    async def scenario():
        memory = Memory()
        dw.load(model(), now=day(1))
        watcher = Watcher(memory)
        await until(lambda: memory)
        dw.load(model(), now=day(4))
        await until(lambda: watcher.events)
        await asyncio.sleep(1)
        watcher.task.cancel()
        assert watcher.events == [(3, day(4).isoformat())]

        dw.load(model(), now=day(5))
        restarted = Watcher(memory)
        await until(lambda: restarted.events)
        await asyncio.sleep(1)
        assert restarted.events == [(1, day(5).isoformat())]

    asyncio.run(scenario())


def test_a_watcher_notices_a_commit_that_shows_up_after_a_later_one(dw):
    async def scenario():
        dw.run(model(read=failing_on(day(2))))
        watcher = Watcher(memory := Memory())
        await until(lambda: memory)
        late = "status = 'applied', applied_at = now() - interval '1 minute'"
        dw.sql(f"UPDATE {dw.state_table()} SET {late} WHERE status = 'error'")
        await until(lambda: watcher.events)
        assert watcher.events[0][1] == day(3).isoformat()

    asyncio.run(scenario())
