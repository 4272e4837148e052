"""DAGs and task groups from a folder of models."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from airflow.sdk import DAG, Asset, TaskGroup
from airflow.sdk.definitions.param import ParamsDict

from airflow_provider_bollhav import notices
from airflow_provider_bollhav.assets import model_asset
from airflow_provider_bollhav.dags import form
from airflow_provider_bollhav.dags.model_tasks import (
    MakeTask,
    ModelTasks,
    TaskSettings,
    our_arguments,
    outlets_for,
    placement,
)
from airflow_provider_bollhav.dags.schedules import period_before, with_intervals
from airflow_provider_bollhav.operators.announce import BollhavAnnounceOperator
from airflow_provider_bollhav.operators.health import BollhavHealthOperator
from airflow_provider_bollhav.operators.run import BollhavOperator
from airflow_provider_bollhav.runtime.connections import by_variable
from airflow_provider_bollhav.runtime.wiring import Wiring
from bollhav.api import TARGET_DSN, Graph, choose, discover_what_imports, select
from bollhav.errors import DefinitionError, did_you_mean
from bollhav.model import Model

Arguments = Mapping[str, Any]


class BollhavDagFactory:
    """One folder of models and its connections. It imports the model files, and opens no connection.

    :param folder: the folder of model files
    :param target_conn_id: a postgres or mssql connection, for models that name no `dsn_env_var`
    :param state_conn_id: the postgres connection that holds z_bollhav, for timers and sensors; it may be the target's
    :param conn_ids: a connection for each `dsn_env_var` in the models
    :param run_model: your `@model_lifecycle` function, or its "module:name", for Python models with no `read`
    :param operator_args: arguments for every task that runs models: Airflow's, and those of `BollhavOperator`
    :param args_by_tag: more such arguments for the models that a tag expression matches; later entries win
    :param sensor_args: arguments for the sensors on upstreams outside the selection
    :param group_by_schema: puts each schema's tasks in a group
    :param make_task: `fn(model, env, args)` that returns your own operator for a model, or None for the usual one
    :param emit_assets: False leaves the models' assets out
    """

    def __init__(
        self,
        folder: str | Path,
        target_conn_id: str | None = None,
        state_conn_id: str | None = None,
        *,
        conn_ids: Mapping[str, str] | None = None,
        run_model: str | Callable[..., Any] | None = None,
        operator_args: Arguments | None = None,
        args_by_tag: Mapping[str, Arguments] | None = None,
        sensor_args: Arguments | None = None,
        group_by_schema: bool = False,
        make_task: MakeTask | None = None,
        emit_assets: bool = True,
    ) -> None:
        self.folder = Path(folder).resolve()
        models, self._broken_files = discover_what_imports(self.folder)
        self.graph = Graph.of(models)
        self.state_conn_id = state_conn_id
        self._variables = by_variable(target_conn_id, state_conn_id, conn_ids)
        self._arguments = {
            "folder": self.folder,
            "target_conn_id": target_conn_id,
            "conn_ids": conn_ids,
            "run_model": run_model,
            **(operator_args or {}),
        }
        tags = {name: model.tags for name, model in self.graph.models.items()}
        with self._blaming_broken_files():
            args_by_model = [
                (select(expression, tags, self.graph.upstreams).names, arguments)
                for expression, arguments in (args_by_tag or {}).items()
            ]
        self._settings = TaskSettings(
            state_conn_id, args_by_model, sensor_args or {}, group_by_schema, make_task, emit_assets
        )

    def stateless(
        self,
        dag_id: str,
        tags: str = "[all]",
        *,
        schedule: Any,
        operator_args: Arguments | None = None,
        dag_tags: Collection[str] = ("bollhav",),
        whole_on_workers: bool = False,
        **dag_args: Any,
    ) -> DAG:
        """Returns a DAG with a task for each model, over each run's interval. Other keyword arguments go to `DAG`.

        :param dag_id: the DAG's id
        :param tags: a tag expression that selects its models
        :param schedule: a cron, a duration or any other schedule of Airflow's
        :param operator_args: arguments for its tasks, on top of the factory's
        :param dag_tags: the DAG's own tags
        :param whole_on_workers: builds every task also where the file is parsed to run one, for code that needs all
            of `dag.tasks` there
        """
        self._refuse_broken_files()
        models = self._select(tags)
        dag_args = {"catchup": True, **dag_args}
        start = dag_args.get("start_date") or (dag_args.get("default_args") or {}).get("start_date")
        zone = DAG("zone", start_date=start, auto_register=False).timezone
        timetable = with_intervals(schedule, zone, dag_args.get("end_date"))
        if timetable is not schedule:
            # The timetable stops there. With an end date of its own, the DAG would give a later manual run no tasks.
            dag_args.pop("end_date", None)
        if start is None:
            dag_args["start_date"] = _first_run(models, timetable)
        if not (start or dag_args["start_date"]):
            if dag_args["catchup"] and period_before(timetable, datetime.now(UTC)):
                raise DefinitionError(f"{dag_id}: no model has a contract begin to catch up from; give it a start_date")
            dag_args["catchup"] = False
        with _dag(dag_id, timetable, dag_tags, form.params(), dag_args) as dag:
            arguments = {**self._arguments, "trigger_form": True, **(operator_args or {})}
            tasks = ModelTasks(self.graph, self._settings, models, arguments, tags)
            if whole_on_workers:
                tasks.add_all()
            else:
                tasks.add_what_is_needed(dag)
        return dag

    def timer(
        self,
        dag_id: str,
        tags: str = "[all]",
        *,
        schedule: Any,
        workers: int = 1,
        time_budget: timedelta | float | None = None,
        notify: notices.Notifier | Sequence[notices.Notifier] | None = None,
        operator_args: Arguments | None = None,
        dag_tags: Collection[str] = ("bollhav",),
        **dag_args: Any,
    ) -> DAG:
        """Returns a DAG that loads whatever state says is owed, and is red while one of its models is unhealthy.

        Other keyword arguments go to `DAG`.

        :param dag_id: the DAG's id
        :param tags: a tag expression that selects its models
        :param schedule: how often it looks for work, such as `"*/5 * * * *"`
        :param workers: the number of identical tasks that share the work
        :param time_budget: how long a worker may start new windows, as a duration or in seconds
        :param notify: an Airflow notifier, a function of the context, or a list of them. Each is called once when a
            model turns failing, late or undecided, and once when it recovers. The context has a `Notice` as `notice`.
        :param operator_args: arguments for its workers, on top of the factory's
        :param dag_tags: the DAG's own tags
        """
        if not self.state_conn_id:
            raise DefinitionError(
                f"{dag_id}: a timer keeps its state in Postgres, so give the factory a state_conn_id "
                "(it may be the target's); without a Postgres, use stateless()"
            )
        if workers < 1:
            raise DefinitionError(f"{dag_id}: workers is at least 1, not {workers}")
        with self._blaming_broken_files():
            models = self._select(tags)
        arguments = {"time_budget": time_budget, **self._arguments, "trigger_form": True, **(operator_args or {})}
        outlets = outlets_for(models, arguments) if self._settings.emit_assets else []
        arguments.update(tags=tags, state_conn_id=self.state_conn_id)
        dag_args = {"catchup": False, "max_active_runs": 1, **dag_args}
        with _dag(dag_id, schedule, dag_tags, form.timer_params(), dag_args) as dag:
            ids = [f"worker_{number + 1}" for number in range(workers)]
            tasks = [BollhavOperator(task_id=task_id, **arguments) for task_id in ids]
            for task in tasks:
                task.wiring = Wiring(resets=task is tasks[0], keeps_up=workers > 1, announced_elsewhere=bool(outlets))
            if outlets:
                # A teardown runs after failed workers too, and its success does not hide their failure.
                announce = BollhavAnnounceOperator(
                    task_id="announce", workers=ids, outlets=outlets, retries=3, **placement(arguments)
                )
                announce.as_teardown().set_upstream(tasks)
            health = BollhavHealthOperator(
                task_id="health",
                workers=ids,
                notifiers=notices.listed(notify),
                trigger_rule="all_done",
                retries=0,
                **our_arguments(arguments),
            )
            health.wiring = Wiring(selection=tags)
            health.set_upstream(tasks)
        return dag

    def task_group(
        self,
        group_id: str,
        tags: str = "[all]",
        *,
        trigger_form: bool = False,
        operator_args: Arguments | None = None,
        **group_args: Any,
    ) -> TaskGroup:
        """Returns the tasks of `stateless` as a group in your own DAG. Other keyword arguments go to `TaskGroup`.

        :param group_id: the group's id
        :param tags: a tag expression that selects its models
        :param trigger_form: adds the form's fields to that DAG's params, and makes the tasks follow them
        :param operator_args: arguments for its tasks, on top of the factory's
        """
        self._refuse_broken_files()
        models = self._select(tags)
        with TaskGroup(group_id, **group_args) as group:
            if trigger_form:
                group.dag.params.update(
                    {name: it for name, it in form.params().items() if name not in group.dag.params}
                )
            arguments = {**self._arguments, "trigger_form": trigger_form, **(operator_args or {})}
            ModelTasks(self.graph, self._settings, models, arguments, tags).add_all()
        return group

    def asset(self, name: str) -> Asset:
        """Returns a model's asset, for `schedule=[...]`.

        :param name: the model's name, which may leave out the catalog; a wrong one is an error
        """
        model = self.graph.find(name)
        if model is None:
            self._refuse_broken_files()
            raise DefinitionError(f"no model is called {name!r}{did_you_mean(name, self.graph.models)}")
        return model_asset(model, self._arguments.get("schema_suffix"))

    def _refuse_broken_files(self) -> None:
        if self._broken_files:
            raise self._broken_files[0]

    @contextmanager
    def _blaming_broken_files(self) -> Iterator[None]:
        """Reports a broken file in place of another error, such as that a tag matches no model."""
        try:
            yield
        except DefinitionError:
            self._refuse_broken_files()
            raise

    def _select(self, tags: str) -> list[Model]:
        selection = choose(self.graph, tags)
        if selection.reloads:
            raise DefinitionError(f"{tags!r} would reload on every run; use 'r:' in the trigger form instead")
        models = [self.graph.models[name] for name in self.graph.order if name in selection.names]
        for model in models:
            is_users_to_run = self._arguments["run_model"] and not (model.is_sql_file or model.mirror)
            reads_itself = model.read or is_users_to_run  # and may connect to its sources as it likes
            needed = {model.target.connection, *(() if reads_itself else model.foreign_connections)}
            for variable in sorted(needed - set(self._variables)):
                mend = "a target_conn_id" if variable == TARGET_DSN else f"conn_ids={{{variable!r}: ...}}"
                raise DefinitionError(f"{model.name}: there is no connection for {variable}; give the factory {mend}")
        return models


@contextmanager
def _dag(dag_id: str, schedule: Any, tags: Collection[str], params: Arguments, dag_args: Arguments) -> Iterator[DAG]:
    # Otherwise a task that is cleared after its model was mended would run the commit in which it failed.
    dag_args = {"disable_bundle_versioning": True, **dag_args}
    with DAG(dag_id, schedule=schedule, tags=set(tags), **dag_args) as dag:
        yield dag
    # The form comes last, since Airflow gives each task that it builds two deep copies of the DAG's params.
    dag.params = ParamsDict({**params, **dict(dag.params.items())})


def _first_run(models: list[Model], timetable: Any) -> datetime | None:
    """The start of the run that holds the earliest window. Airflow itself would round up, and so skip it."""
    starts = {(it.chunking.grid, it.contract.begin) for it in models if it.chunking and it.contract}
    begins = [grid.floor(begin) for grid, begin in starts if begin]
    if not begins:
        return None
    period = period_before(timetable, min(begins))
    return period.end if period else min(begins)
