"""Leaving tasks out of a DAG that is parsed only so that one task can run."""

from collections.abc import Callable, Set
from typing import Any

from airflow.sdk import DAG

from airflow_provider_bollhav.dags.layout import WAIT_FOR


class _TasksOnDemand(dict[str, Any]):
    """A DAG's tasks by id. Asking for one that was left out builds all of those."""

    def __init__(self, tasks: dict[str, Any], left_out: Set[str], build: Callable[[], None]) -> None:
        super().__init__(tasks)
        self._left_out, self._build = left_out, build

    def __contains__(self, task_id: object) -> bool:
        self._provide(task_id)
        return super().__contains__(task_id)

    def __getitem__(self, task_id: str) -> Any:
        self._provide(task_id)
        return super().__getitem__(task_id)

    def get(self, task_id: str, default: Any = None) -> Any:
        self._provide(task_id)
        return super().get(task_id, default)

    def _provide(self, task_id: object) -> None:
        if isinstance(task_id, str) and task_id.partition(WAIT_FOR)[0] in self._left_out:
            self._left_out = frozenset()
            self._build()


def build_on_demand(dag: DAG, left_out: Set[str], build: Callable[[], None]) -> None:
    """Has `build` add the tasks that were left out, if the DAG file asks for one of them, as by `dag.get_task`."""
    dag.task_dict = _TasksOnDemand(dag.task_dict, left_out, build)
