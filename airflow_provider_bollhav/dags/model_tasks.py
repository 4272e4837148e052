"""A task for each model, with its edges and sensors."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence, Set
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from inspect import signature
from typing import Any

from airflow.sdk import DAG, Asset, BaseOperator, TaskGroup
from airflow.sdk import literal as untemplated

from airflow_provider_bollhav import compat
from airflow_provider_bollhav.assets import model_asset
from airflow_provider_bollhav.dags import layout
from airflow_provider_bollhav.dags.environment import Environment
from airflow_provider_bollhav.dags.layout import WAIT_FOR
from airflow_provider_bollhav.dags.on_demand import build_on_demand
from airflow_provider_bollhav.operators.run import BollhavOperator
from airflow_provider_bollhav.operators.wait import BollhavWaitOperator
from airflow_provider_bollhav.runtime.connections import by_variable
from airflow_provider_bollhav.runtime.wiring import Wiring
from airflow_provider_bollhav.runtime.work import OPTION_NAMES
from airflow_provider_bollhav.sensors.upstream import BollhavUpstreamSensor
from bollhav.api import Graph, finder, literal
from bollhav.errors import DefinitionError
from bollhav.model import Model

MakeTask = Callable[[Model, dict[str, str], dict[str, Any]], BaseOperator | None]

_PLACEMENT = ("queue", "executor", "executor_config", "run_as_user")
_OUR_ARGUMENTS = set(signature(BollhavOperator.__init__).parameters)


def outlets_for(models: list[Model], arguments: Mapping[str, Any]) -> list[Asset]:
    """A suffix that is a template names no one sandbox. Production's assets serve the runs where it is empty."""
    suffix = arguments.get("schema_suffix")
    return [model_asset(model, suffix if isinstance(suffix, str) and "{" not in suffix else None) for model in models]


def placement(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the arguments that say where a task runs. The tasks that wait or announce must run there too."""
    return {name: arguments[name] for name in _PLACEMENT if name in arguments}


def our_arguments(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the arguments for a task that plans the models as their own task does, and runs in the same place."""
    return {name: value for name, value in arguments.items() if name in _OUR_ARGUMENTS} | placement(arguments)


@dataclass(frozen=True)
class TaskSettings:
    """What the factory was told about the tasks that run one model each."""

    state_conn_id: str | None
    args_by_model: Sequence[tuple[Set[str], Mapping[str, Any]]]  # the models that a tag matches, and their arguments
    sensor_args: Mapping[str, Any]
    group_by_schema: bool
    make_task: MakeTask | None
    emit_assets: bool


class ModelTasks:
    """The tasks of one selection, for the DAG or group whose `with` block is open.

    :param models: the selected models, producers first
    :param shared: the arguments of every model's task
    :param selection: the tag expression that has selected them
    """

    def __init__(
        self, graph: Graph, settings: TaskSettings, models: list[Model], shared: Mapping[str, Any], selection: str
    ) -> None:
        self._graph, self._settings, self._shared, self._selection = graph, settings, shared, selection
        self._models, self._ids = models, layout.task_ids(models)
        find = cache(finder(graph))
        self._inputs_of = cache(lambda model: layout.inputs_of(model, graph, self._ids.keys(), find))
        schemas = dict.fromkeys(self._schema_and_id(model)[0] for model in models)
        self._groups = {schema: TaskGroup(schema) for schema in schemas if schema}
        self._first: dict[str, BaseOperator] = {}  # the first and the last task of each model that has been added
        self._last: dict[str, BaseOperator] = {}

    def add_all(self) -> None:
        self._add(self._models)

    def add_what_is_needed(self, dag: DAG) -> None:
        """Adds all the tasks, unless a worker parses the file to run a task that needs only a few, or none."""
        needed = self._needed_by_running_task(dag.dag_id)
        if needed is None:
            self.add_all()
            return
        self._add([model for model in self._models if model.name in needed])

        def add_the_rest() -> None:
            with dag, dag.task_group:  # the file may ask from inside a group of its own
                self.add_all()

        build_on_demand(dag, {task_id for name, task_id in self._ids.items() if name not in needed}, add_the_rest)

    def _needed_by_running_task(self, dag_id: str) -> Set[str] | None:
        """Returns the running task's model and its neighbours, or None where the whole DAG may be needed."""
        running = compat.task_being_run()
        # A task of the user's own may look at any other, as one that skips all that follows it does.
        if running is None or self._settings.make_task:
            return None
        running_dag, running_task = running
        if running_dag != dag_id:
            return set()
        names = {task_id: name for name, task_id in self._ids.items()}
        name = names.get(running_task) or names.get(running_task.partition(WAIT_FOR)[0])
        if name is None:
            return None
        inputs = self._inputs_of(self._graph.models[name])
        return {name, *inputs.after, *inputs.windowed, *self._graph.downstreams.get(name, ())}

    def _add(self, models: list[Model]) -> None:
        """Adds the tasks that these models lack, and their edges to the tasks that are there."""
        for model in models:
            inputs = self._inputs_of(model)
            if model.name not in self._first:
                schema, task_id = self._schema_and_id(model)
                with self._groups.get(schema) or nullcontext():
                    self._add_tasks_of(model, {"task_id": task_id, **self._arguments(model)}, inputs)
            first = self._first[model.name]
            for earlier in (self._last[name] for name in sorted(inputs.after) if name in self._last):
                if isinstance(first, BollhavOperator) and isinstance(earlier, BollhavOperator):
                    compat.put_after(first, earlier)
                else:
                    first.set_upstream(earlier)
            if isinstance(first, BollhavOperator):
                loaders = {self._last[name].task_id: it for name, it in inputs.windowed.items() if name in self._last}
                first.wiring = Wiring(selection=self._selection, inputs=loaders)

    def _schema_and_id(self, model: Model) -> tuple[str, str]:
        """Returns the model's task group, which is blank if it has none, and its task's id within that."""
        task_id = self._ids[model.name]
        head, _, tail = task_id.partition(".")
        return (head, tail) if self._settings.group_by_schema and head and tail else ("", task_id)

    def _arguments(self, model: Model) -> dict[str, Any]:
        arguments: dict[str, Any] = {"doc_md": layout.documentation(model)}
        if model.people and model.people.owners:
            arguments["owner"] = ", ".join(owner.name for owner in model.people.owners)
        arguments.update(self._shared)
        for names, more in self._settings.args_by_model:
            arguments.update(more if model.name in names else {})
        expression = literal(model.name)
        return {**arguments, "tags": untemplated(expression) if "{" in expression else expression}

    def _add_tasks_of(self, model: Model, arguments: dict[str, Any], inputs: layout.Inputs) -> None:
        make_task = self._settings.make_task
        first = last = _made_by(make_task, model, arguments, self._selection) if make_task else None
        if first is None or last is None:
            assets = outlets_for([model], arguments) if self._settings.emit_assets else ()
            first = last = BollhavOperator(**{**arguments, "outlets": [*assets, *arguments.get("outlets", ())]})
        elif inputs.windowed:
            task_id = f"{arguments['task_id']}{WAIT_FOR}earlier_runs"
            first = BollhavWaitOperator(task_id=task_id, **our_arguments(arguments))
            first.set_downstream(last)
        if sensors := self._sensors(arguments, inputs):
            first.set_upstream(sensors)
        self._first[model.name], self._last[model.name] = first, last

    def _sensors(self, arguments: Mapping[str, Any], inputs: layout.Inputs) -> list[BaseOperator]:
        return [
            BollhavUpstreamSensor(
                task_id=f"{arguments['task_id']}{WAIT_FOR}{layout.legal(name)[-80:]}",
                model=name,
                state_conn_id=self._settings.state_conn_id,
                contract=read.contract,
                freshness=read.freshness,
                deactivate_for_dev=read.in_production,
                folder=arguments["folder"],
                run_options=_run_options(arguments),
                trigger_form=arguments.get("trigger_form", False),
                **{"deferrable": True, **placement(arguments), **self._settings.sensor_args},
            )
            for name, read in inputs.outside.items()
            if self._settings.state_conn_id
        ]


def _run_options(arguments: Mapping[str, Any]) -> dict[str, Any]:
    return {key: arguments[key] for key in OPTION_NAMES if key in arguments}


def _made_by(make_task: MakeTask, model: Model, arguments: Mapping[str, Any], selection: str) -> BaseOperator | None:
    conn_ids = by_variable(arguments["target_conn_id"], None, arguments["conn_ids"])
    form = arguments.get("trigger_form", False)
    environment = Environment(arguments["folder"], _run_options(arguments), form, conn_ids, selection)
    theirs = {name: value for name, value in arguments.items() if name not in _OUR_ARGUMENTS}
    # Environment variables are text, also in a DAG that renders its templates natively.
    task = make_task(model, environment.templates(), {"render_template_as_native_obj": False, **theirs})
    if task is not None:
        if model.curfew:
            raise DefinitionError(
                f"{model.name}: under its curfew `bollhav run` would succeed without loading, and nothing would "
                "remember the windows; let make_task return None for it, or use a timer"
            )
        environment.attach(task)
    return task
