"""Waiting for tasks of earlier runs of the same DAG."""

import asyncio
import time
from collections.abc import AsyncIterator
from typing import Any

from airflow.triggers.base import BaseTrigger, TriggerEvent

from airflow_provider_bollhav import compat
from airflow_provider_bollhav.runtime.earlier_runs import DONE

_POLL_SECONDS = 2
_SLOWEST_POLL_SECONDS = 30
_FIRST_IDLE_SECONDS, _LONGEST_IDLE_SECONDS = 10, 300
_MOST_RUNS = 100  # their ids go into a URL; the task looks again before it runs


class EarlierRunsTrigger(BaseTrigger):
    """Fires when the tasks have succeeded, or have been stuck for `patience` seconds.

    Waiting for ever would fill the DAG's `max_active_runs`, and then a run that is cleared could never start again.

    It also fires when none of them has been running for a while. A deferred task keeps its place under
    `max_active_tis_per_dag`, and in a pool with `include_deferred`, and they may be waiting for that place.

    :param waits: how often the task has deferred before; the while doubles each time
    """

    def __init__(self, dag_id: str, waiting: dict[str, list[str]], patience: float, waits: int = 0) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.dag_id, self.waiting = dag_id, dict(sorted(waiting.items())[:_MOST_RUNS])
        self.patience, self.waits = patience, waits

    def serialize(self) -> tuple[str, dict[str, Any]]:
        names = ("dag_id", "waiting", "patience", "waits")
        return f"{__name__}.{type(self).__name__}", {name: getattr(self, name) for name in names}

    async def run(self) -> AsyncIterator[TriggerEvent]:
        started = unstuck_at = busy_at = time.monotonic()
        idle_limit = min(_FIRST_IDLE_SECONDS * 2**self.waits, _LONGEST_IDLE_SECONDS)
        while True:
            states, stuck = await compat.in_a_thread(self._look)
            now = time.monotonic()
            if not stuck:
                unstuck_at = now
            if states & {"queued", "running"}:
                busy_at = now
            if stuck and now - unstuck_at >= self.patience:
                yield TriggerEvent({"stuck": stuck})
                return
            if not states or (not stuck and now - busy_at >= idle_limit):
                yield TriggerEvent({"stuck": {}})
                return
            await asyncio.sleep(min(_POLL_SECONDS + (now - started) / 20, _SLOWEST_POLL_SECONDS))

    def _look(self) -> tuple[set[str | None], dict[str, list[str]]]:
        """Returns the states of the tasks that are still awaited, and those tasks that nothing is working on."""
        ask = compat.task_instance_class()
        tasks = sorted({task for tasks in self.waiting.values() for task in tasks})
        found = ask.get_task_states(self.dag_id, task_ids=tasks, run_ids=list(self.waiting))
        states = {
            (run_id, task): state
            for run_id, tasks in self.waiting.items()
            for task in tasks
            if (state := found.get(run_id, {}).get(task, "removed")) not in DONE
        }
        left = sorted({run_id for run_id, _ in states})
        stuck: dict[str, list[str]] = {}
        none_started = left and ask.get_dr_count(self.dag_id, None, left, ["queued"]) == len(left)
        for (run_id, task), state in states.items():
            if none_started or state in ("failed", "upstream_failed", "skipped"):
                stuck.setdefault(run_id, []).append(task)
        return set(states.values()), stuck
