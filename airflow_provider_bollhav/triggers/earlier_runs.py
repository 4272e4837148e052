"""Waiting for tasks of earlier runs of the same DAG."""

import asyncio
import time
from collections.abc import AsyncIterator
from typing import Any

from airflow.sdk.execution_time.task_runner import RuntimeTaskInstance
from airflow.triggers.base import BaseTrigger, TriggerEvent

from airflow_provider_bollhav.runtime.earlier_runs import DONE

_POLL_SECONDS = 2
_SLOWEST_POLL_SECONDS = 30
_MOST_RUNS = 100  # their ids go into a URL; the task looks again before it runs


class EarlierRunsTrigger(BaseTrigger):
    """Fires when the tasks have succeeded, or have been stuck for `patience` seconds.

    Waiting for ever would fill the DAG's `max_active_runs`, and then a run that is cleared could never start again.
    """

    def __init__(self, dag_id: str, waiting: dict[str, list[str]], patience: float) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.dag_id, self.waiting, self.patience = dag_id, dict(sorted(waiting.items())[:_MOST_RUNS]), patience

    def serialize(self) -> tuple[str, dict[str, Any]]:
        arguments = {"dag_id": self.dag_id, "waiting": self.waiting, "patience": self.patience}
        return f"{__name__}.{type(self).__name__}", arguments

    async def run(self) -> AsyncIterator[TriggerEvent]:
        started = moving_at = time.monotonic()
        while True:
            left, stuck = await asyncio.to_thread(self._look)
            now = time.monotonic()
            moving_at = moving_at if stuck else now
            if not left or (stuck and now - moving_at >= self.patience):
                yield TriggerEvent({"stuck": stuck})
                return
            await asyncio.sleep(min(_POLL_SECONDS + (now - started) / 20, _SLOWEST_POLL_SECONDS))

    def _look(self) -> tuple[list[str], dict[str, list[str]]]:
        """The runs that are still awaited, and the tasks among them that nothing is working on."""
        tasks = sorted({task for tasks in self.waiting.values() for task in tasks})
        found = RuntimeTaskInstance.get_task_states(self.dag_id, task_ids=tasks, run_ids=list(self.waiting))
        states = {
            (run_id, task): state
            for run_id, tasks in self.waiting.items()
            for task in tasks
            if (state := found.get(run_id, {}).get(task, "removed")) not in DONE
        }
        left = sorted({run_id for run_id, _ in states})
        stuck: dict[str, list[str]] = {}
        none_started = left and RuntimeTaskInstance.get_dr_count(self.dag_id, None, left, ["queued"]) == len(left)
        for (run_id, task), state in states.items():
            if none_started or state in ("failed", "upstream_failed", "skipped"):
                stuck.setdefault(run_id, []).append(task)
        return left, stuck
