"""A task for each model, with its edges and sensors."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from inspect import signature
from typing import Any

from airflow.sdk import Asset, BaseOperator, TaskGroup
from airflow.sdk import literal as untemplated

from airflow_provider_bollhav.assets import model_asset
from airflow_provider_bollhav.dags import layout
from airflow_provider_bollhav.dags.environment import Environment
from airflow_provider_bollhav.operators.run import BollhavOperator
from airflow_provider_bollhav.operators.wait import BollhavWaitOperator
from airflow_provider_bollhav.runtime.connections import by_variable
from airflow_provider_bollhav.runtime.work import OPTION_NAMES
from airflow_provider_bollhav.sensors.upstream import BollhavUpstreamSensor
from bollhav.api import Graph, literal, select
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


class ModelTasks:
    def __init__(
        self,
        graph: Graph,
        state_conn_id: str | None,
        args_by_tag: Mapping[str, Mapping[str, Any]],
        sensor_args: Mapping[str, Any],
        group_by_schema: bool,
        make_task: MakeTask | None,
        emit_assets: bool,
    ) -> None:
        self._graph, self._state_conn_id, self._sensor_args = graph, state_conn_id, sensor_args
        self._group_by_schema, self._make_task, self._emit_assets = group_by_schema, make_task, emit_assets
        tags = {name: model.tags for name, model in graph.models.items()}
        self._args_by_tag = [(select(text, tags, graph.upstreams).names, args) for text, args in args_by_tag.items()]

    def add(self, models: list[Model], shared: Mapping[str, Any], selection: str) -> None:
        """Adds to the DAG or group whose `with` block is open. `models` are in order, producers first."""
        ids, selected = layout.task_ids(models), {model.name for model in models}
        groups: dict[str, TaskGroup] = {}
        tasks: dict[str, BaseOperator] = {}
        for model in models:
            group, task_id = None, ids[model.name]
            head, _, tail = task_id.partition(".")
            if self._group_by_schema and head and tail:
                group, task_id = groups.get(head) or groups.setdefault(head, TaskGroup(head)), tail
            inputs = layout.inputs_of(model, self._graph, selected)
            arguments = {"task_id": task_id, "selection": selection, **self._arguments(model, shared)}
            with group or nullcontext():
                first, last = self._tasks_of(model, arguments, inputs)
                tasks[model.name] = last
                if before := [*(tasks[name] for name in sorted(inputs.after)), *self._sensors(arguments, inputs)]:
                    first.set_upstream(before)
            if isinstance(first, BollhavOperator):
                first.inputs = {tasks[name].task_id: history for name, history in inputs.windowed.items()}

    def _arguments(self, model: Model, shared: Mapping[str, Any]) -> dict[str, Any]:
        arguments: dict[str, Any] = {"doc_md": layout.documentation(model)}
        if model.people and model.people.owners:
            arguments["owner"] = ", ".join(owner.name for owner in model.people.owners)
        arguments.update(shared)
        for names, more in self._args_by_tag:
            arguments.update(more if model.name in names else {})
        expression = literal(model.name)
        return {**arguments, "tags": untemplated(expression) if "{" in expression else expression}

    def _tasks_of(
        self, model: Model, arguments: dict[str, Any], inputs: layout.Inputs
    ) -> tuple[BaseOperator, BaseOperator]:
        """The first and the last of the model's tasks."""
        made = self._make_task and _made_by(self._make_task, model, arguments)
        if made is None:
            outlets = [*(outlets_for([model], arguments) if self._emit_assets else ()), *arguments.get("outlets", ())]
            task = BollhavOperator(**{**arguments, "outlets": outlets})
            return task, task
        if not inputs.windowed:
            return made, made
        ours = {key: value for key, value in arguments.items() if key in _OUR_ARGUMENTS}
        wait = BollhavWaitOperator(
            task_id=f"{arguments['task_id']}.wait_for.earlier_runs", **ours, **placement(arguments)
        )
        wait.set_downstream(made)
        return wait, made

    def _sensors(self, arguments: Mapping[str, Any], inputs: layout.Inputs) -> list[BaseOperator]:
        return [
            BollhavUpstreamSensor(
                task_id=f"{arguments['task_id']}.wait_for.{layout.legal(name)[-80:]}",
                model=name,
                state_conn_id=self._state_conn_id,
                contract=read.contract,
                freshness=read.freshness,
                deactivate_for_dev=read.in_production,
                folder=arguments["folder"],
                run_options=_run_options(arguments),
                trigger_form=arguments.get("trigger_form", False),
                **{"deferrable": True, **placement(arguments), **self._sensor_args},
            )
            for name, read in inputs.outside.items()
            if self._state_conn_id
        ]


def _run_options(arguments: Mapping[str, Any]) -> dict[str, Any]:
    return {key: arguments[key] for key in OPTION_NAMES if key in arguments}


def _made_by(make_task: MakeTask, model: Model, arguments: Mapping[str, Any]) -> BaseOperator | None:
    conn_ids = by_variable(arguments["target_conn_id"], None, arguments["conn_ids"])
    form = arguments.get("trigger_form", False)
    environment = Environment(arguments["folder"], _run_options(arguments), form, conn_ids, arguments["selection"])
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
