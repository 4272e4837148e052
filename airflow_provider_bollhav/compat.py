"""Every use of an Airflow name that is private, or that only some of the supported versions have."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import Any, TypeVar

import airflow
from airflow.sdk import BaseOperator, Context, Variable, get_parsing_context
from airflow.timetables import interval

from bollhav.api import digest
from bollhav.errors import DefinitionError

T = TypeVar("T")

DataIntervalTimetable = interval._DataIntervalTimetable

IS_AT_LEAST_3_3 = tuple(map(int, airflow.__version__.split(".")[:2])) >= (3, 3)

_TIMETABLE_FIELDS = ("delta", "expression", "timezone")


def require_3_3(feature: str) -> None:
    if not IS_AT_LEAST_3_3:
        raise DefinitionError(f"{feature} needs Airflow 3.3 or later, and this is {airflow.__version__}")


def task_memory(context: Context) -> Any:
    """Returns a store with `get`, `set` and `delete`, whose small values outlast a task's tries. XComs do not."""
    return context["task_state_store"] if IS_AT_LEAST_3_3 else _InVariables(context["ti"])


class _InVariables:
    """A task's memory on Airflow 3.2, which has no task state store."""

    def __init__(self, ti: Any) -> None:
        self._owner = f"{ti.task_id} in {ti.run_id} of {ti.dag_id}"
        self._ending = digest(self._owner, ti.map_index)

    def get(self, key: str) -> Any:
        return Variable.get(f"{key}_{self._ending}", default=None, deserialize_json=True)

    def set(self, key: str, value: Any) -> None:
        Variable.set(f"{key}_{self._ending}", value, f"Kept for the next try of {self._owner}", serialize_json=True)

    def delete(self, key: str) -> None:
        Variable.delete(f"{key}_{self._ending}")


async def in_a_thread(function: Callable[..., T], *arguments: Any, executor: ThreadPoolExecutor | None = None) -> T:
    """Runs a trigger's blocking function, where that talks to Airflow, if only to mask a password.

    From any other kind of thread, Airflow 3.2 would talk on a second event loop, and its triggerer dies of that.
    """
    from asgiref.sync import sync_to_async

    return await sync_to_async(function, thread_sensitive=False, executor=executor)(*arguments)


def task_being_run() -> tuple[str, str] | None:
    """Returns the DAG's id and the task's, if this process is a worker's that runs one task."""
    parsing = get_parsing_context()
    # Airflow leaves that context in the environment, where a command that the task starts would find it too.
    runner = sys.modules.get("airflow.sdk.execution_time.task_runner")
    if parsing.dag_id and parsing.task_id and hasattr(runner, "SUPERVISOR_COMMS"):
        return parsing.dag_id, parsing.task_id
    return None


def put_after(task: BaseOperator, earlier: BaseOperator) -> None:
    """Makes an edge between two plain tasks of one DAG. `set_upstream` hashes all the DAG's task ids for each edge."""
    task.upstream_task_ids.add(earlier.task_id)
    earlier.downstream_task_ids.add(task.task_id)


def dag_run(dag_id: str, run_id: str) -> Any:
    """Returns a DAG run. A task's public interface gives only the one before its own."""
    from airflow.sdk.execution_time import comms, task_runner

    return task_runner.SUPERVISOR_COMMS.send(comms.GetDagRun(dag_id=dag_id, run_id=run_id))


def task_instance_class() -> Any:
    """Returns the class whose static methods ask for the states of tasks and runs. A trigger has no instance of it."""
    from airflow.sdk.execution_time.task_runner import RuntimeTaskInstance

    return RuntimeTaskInstance


def timetable_fields(timetable: Any) -> dict[str, Any]:
    """Returns a timetable's `delta`, or its `expression` and `timezone`. One with no periods has none of them."""
    # Airflow has each timetable twice: the SDK's with public fields, and the scheduler's with private ones.
    names = [name for name in dir(timetable) if name.lstrip("_") in _TIMETABLE_FIELDS]
    return {name.lstrip("_"): getattr(timetable, name) for name in names}


def next_tick(timetable: Any, moment: datetime) -> Any:
    """Returns the first tick after `moment` of one of the scheduler's data-interval timetables."""
    return timetable._get_next(moment)
