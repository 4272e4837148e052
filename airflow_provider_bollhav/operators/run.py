"""Running models in a task."""

from __future__ import annotations

import inspect
import logging
import pkgutil
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from airflow.sdk import BaseOperator, Context
from airflow.sdk.exceptions import AirflowFailException

from airflow_provider_bollhav import compat
from airflow_provider_bollhav.links import ModelLink
from airflow_provider_bollhav.runtime import connections, earlier_runs
from airflow_provider_bollhav.runtime.loads import Unannounced, announce
from airflow_provider_bollhav.runtime.reset import reset_once
from airflow_provider_bollhav.runtime.wiring import Wiring
from airflow_provider_bollhav.runtime.work import OPTION_NAMES, Work, no_retry_for_definitions, plan_work
from bollhav import api
from bollhav.api import (
    ALL_TIME,
    OPTIONS,
    Connections,
    Fate,
    ModelReport,
    ModelRun,
    Observer,
    RunContext,
    RunOptions,
    RunReport,
    Spans,
    TZInterval,
    printable,
)
from bollhav.errors import BollhavError, DefinitionError

Left = dict[str, list[str] | None]  # what a curfew left of each model: its bounds, or None for all of it
Constructor = TypeVar("Constructor", bound=Callable[..., None])

_CHECKPOINT_SECONDS = 10
_MOST_SPANS_LOGGED = 20
_MOST_TROUBLES_RAISED = 5


def _attribute(option: str) -> str:
    return "is_dry_run" if option == "dry_run" else option  # `dry_run` is a method of every operator


def _taking_run_options(constructor: Constructor) -> Constructor:
    """Puts the run options in a constructor's signature, where Airflow looks for `default_args` and for mapping."""
    signature = inspect.signature(constructor)
    *named, rest = signature.parameters.values()
    options = [name for name in OPTION_NAMES if name not in signature.parameters]
    added = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in options]
    constructor.__signature__ = signature.replace(parameters=[*named, *added, rest])  # type: ignore[attr-defined]
    return constructor


class BollhavOperator(BaseOperator):
    """Runs the models that `tags` selects: what is owed if there is a `state_conn_id`, else the DAG run's interval.

    It also takes the options of `bollhav run`, such as `since`, `state_mode` and `dry_run`. An outlet made by
    `model_asset` gets an event only if its model was loaded. The task returns a small JSON report.

    :param folder: the folder of model files
    :param tags: a tag expression
    :param target_conn_id: a postgres or mssql connection, for models that name no `dsn_env_var`
    :param state_conn_id: the postgres connection that holds z_bollhav; it may be the target's
    :param conn_ids: a connection for each `dsn_env_var` in the models
    :param run_model: your `@model_lifecycle` function, or its "module:name", for Python models with no `read`
    :param partition_keys: gives asset events a partition key for each window
    :param trigger_form: takes the fields of the trigger form from the DAG run's params
    :param earlier_runs_patience: how long a task of the factory's waits for an earlier run that has failed
    """

    template_fields: Sequence[str] = (
        *(name for name in OPTION_NAMES if OPTIONS[name].templated),
        *("target_conn_id", "state_conn_id", "conn_ids"),
    )
    operator_extra_links = (ModelLink(),)
    ui_color = "#d5e8cd"

    wiring = Wiring()  # the factory gives each of its tasks its own
    _running: RunContext | None = None
    _killed = False
    _ran: Sequence[ModelRun] = ()
    planned: RunOptions | None = None  # from which the task's link takes the sandbox of its run

    @_taking_run_options
    def __init__(
        self,
        *,
        folder: str | Path,
        tags: str,
        target_conn_id: str | None = None,
        state_conn_id: str | None = None,
        conn_ids: Mapping[str, str] | None = None,
        run_model: str | Callable[..., Any] | None = None,
        partition_keys: bool = False,
        trigger_form: bool = False,
        earlier_runs_patience: timedelta = timedelta(hours=1),
        **kwargs: Any,
    ) -> None:
        options = {name: kwargs.pop(name, None) for name in OPTION_NAMES} | {"tags": tags}
        # Rendered natively, a tag expression would become a list and a suffix a number.
        super().__init__(**{**kwargs, "render_template_as_native_obj": False})
        if partition_keys:
            compat.require_3_3("partition_keys=True")
        # Airflow's `__setattr__` is slow enough to show in a DAG of a thousand tasks, and does nothing for these.
        vars(self).update({_attribute(name): value for name, value in options.items()})
        self.folder, self.run_model = folder, run_model
        self.target_conn_id, self.state_conn_id, self.conn_ids = target_conn_id, state_conn_id, conn_ids
        self.partition_keys, self.trigger_form = partition_keys, trigger_form
        self.earlier_runs_patience = earlier_runs_patience

    def execute(
        self, context: Context, event: Any = None, left: Left | None = None, waits: int = 0
    ) -> dict[str, Any] | None:
        with no_retry_for_definitions():
            work = self._plan(context)
            self.planned = work.runs[0].options if work.runs else None
            if left is None and work.runs:
                self._await_earlier_runs(context, work, event, waits)
            if left is not None:
                work = replace(work, runs=_narrow(work.runs, left))
            return self._run(context, work, resumed=left is not None)

    def on_kill(self) -> None:
        self._killed = True
        if self._running:
            self._running.stop()

    def get_openlineage_facets_on_complete(self, task_instance: Any) -> Any:
        from airflow_provider_bollhav.runtime.openlineage import lineage_of

        return lineage_of(self._ran, self._conn_ids())

    def _plan(self, context: Context) -> Work:
        arguments = {name: getattr(self, _attribute(name)) for name in OPTION_NAMES}
        stateful = self.state_conn_id is not None
        if stateful and not self.state_conn_id:
            raise DefinitionError("state_conn_id is empty; leave it out to run without state")
        return plan_work(
            context,
            self.folder,
            arguments,
            stateful=stateful,
            trigger_form=self.trigger_form,
            selection=self.wiring.selection,
        )

    def _conn_ids(self) -> dict[str, str]:
        return connections.by_variable(self.target_conn_id, self.state_conn_id, self.conn_ids)

    def _connections(self) -> Connections:
        return Connections({name: partial(connections.connect, it) for name, it in self._conn_ids().items()})

    def _await_earlier_runs(self, context: Context, work: Work, event: Any, waits: int) -> None:
        """Defers while the ledgers lack what the model reads, and a task of an earlier run is to load that."""
        waiting = earlier_runs.unfinished(context, work.runs[0], self.wiring.inputs)
        if not waiting or self._has_its_inputs(work):
            return
        if event and event["stuck"]:
            raise AirflowFailException(
                f"it reads what {earlier_runs.describe(event['stuck'])} did not load; "
                "clear those tasks, and then this one"
            )
        from airflow_provider_bollhav.triggers.earlier_runs import EarlierRunsTrigger

        self.log.info("Waiting for %s", earlier_runs.describe(waiting))
        trigger = EarlierRunsTrigger(self.dag_id, waiting, self.earlier_runs_patience.total_seconds(), waits)
        self.defer(trigger=trigger, method_name="execute", kwargs={"waits": waits + 1})

    def _has_its_inputs(self, work: Work) -> bool:
        graph = work.runs[0].graph
        models = graph.models.values() if graph else ()
        if any(it.chunking and not (it.contract and it.contract.begin) for it in models):
            return False  # with no begin, a ledger cannot tell that earlier windows are still to come
        with self._connections() as opened:
            return api.plan(RunContext(work.runs[0].options, opened, Observer(lambda *_: None)), work.runs).ok

    def _run(self, context: Context, work: Work, *, resumed: bool) -> dict[str, Any] | None:
        if not work.runs:
            self.log.info("This run has nothing for the task's models to do")
            announce(self, context, {})
            return _as_json(RunReport(), work)
        unannounced = Unannounced(
            context, work, shared=self.wiring.announced_elsewhere, partitioned=self.partition_keys, resumed=resumed
        )
        with self._connections() as opened:
            log = _TaskLog(self.log.log)
            self._running = running = RunContext(work.runs[0].options, opened, log)
            report = running.report
            log.checkpoint = partial(unannounced.checkpoint, report)
            try:
                self._call_engine(context, running, work)
                self._refuse_unfinished(report)
                _refuse_broken_files(work)
            except BaseException as error:
                running.stop()  # a timeout leaves the statement running on the server
                ti = context["ti"]
                last_try = ti.try_number > ti.max_tries or isinstance(error, AirflowFailException | DefinitionError)
                unannounced.close(report, keep=not (self.wiring.announced_elsewhere and last_try))
                if self.do_xcom_push:
                    ti.xcom_push("return_value", _as_json(report, work))
                raise
            finally:
                self._running = None
                self._ran = [run for run in work.runs if running.report_of(run).applied and not work.asked.dry_run]
        curfewed = [run for run in work.runs if run.model.name in _under_curfew(report) and not work.asked.dry_run]
        loads = unannounced.close(report, keep=bool(curfewed))
        if curfewed:
            self._defer_until_lifted(curfewed, report)
        announce(self, context, loads)
        return _as_json(report, work)

    def _call_engine(self, context: Context, running: RunContext, work: Work) -> None:
        if self._killed:
            running.stop()
        for error in work.broken_files:
            self.log.error("Going on without %s", printable(str(error)))
        if "reset" in work.answers and (self.wiring.resets or work.asked.dry_run):
            reset_once(context, work, running, self.log.info)
        api.suppose_loaded(running, work.supposed)
        # With state a next tick comes, so a long rebuild of history can give way to new windows.
        yields = not work.asked.state_disabled
        api.run(running, work.runs, self._user_function(), keep_up=self.wiring.keeps_up, yields=yields)

    def _user_function(self) -> Callable[..., Any] | None:
        if not isinstance(self.run_model, str):
            return self.run_model
        try:
            function: Callable[..., Any] = pkgutil.resolve_name(self.run_model)
        except (ImportError, AttributeError, ValueError) as error:
            raise DefinitionError(f"run_model={self.run_model!r} cannot be imported: {error}") from None
        return function

    def _refuse_unfinished(self, report: RunReport) -> None:
        """Fails the task unless the run succeeded, or only a curfew has kept it from doing so."""
        if self._killed and not report.failures:
            raise BollhavError("the task was stopped; its windows are still owed")
        if report.ok or (not report.failures and _under_curfew(report)):
            return
        text = in_brief(report.trouble(), "models")
        is_hopeless = report.failures and all(isinstance(it.error, DefinitionError) for it in report.failures)
        raise AirflowFailException(text) if is_hopeless else BollhavError(text)

    def _defer_until_lifted(self, curfewed: list[ModelRun], report: RunReport) -> NoReturn:
        from airflow.providers.standard.triggers.temporal import DateTimeTrigger

        now = datetime.now(UTC)
        moments = [moment for run in curfewed if run.model.curfew and (moment := run.model.curfew.lifts_at(now))]
        if len(moments) < len(curfewed):
            raise DefinitionError("a model's curfew never lifts, so its windows cannot be loaded")
        hulls = {it.name: it.forgotten.hull for it in report.models.values() if it.forgotten}
        left = {name: hull and [hull.start.isoformat(), hull.end.isoformat()] for name, hull in hulls.items()}
        self.log.info("Waiting until the curfew lifts at %s", min(moments))
        self.defer(trigger=DateTimeTrigger(min(moments)), method_name="execute", kwargs={"left": left})


class _TaskLog(Observer):
    """Also names the windows that were loaded. It calls `checkpoint` before a model loads, and now and then after."""

    checkpoint: Callable[[], None]

    def model_started(self, report: ModelReport, units: int) -> None:
        if units:
            self.checkpoint()
        self._checkpoint_at = time.monotonic() + _CHECKPOINT_SECONDS

    def unit_finished(self, report: ModelReport, unit: TZInterval) -> None:
        if time.monotonic() > self._checkpoint_at:
            self.say(logging.INFO, f"{report.name}: so far {report.summary()}")
            self.model_started(report, 1)

    def model_finished(self, report: ModelReport, options: RunOptions) -> None:
        super().model_finished(report, options)
        spans = [span for span in Spans(report.applied) if span != ALL_TIME]
        for span in () if options.dry_run else spans[:_MOST_SPANS_LOGGED]:  # a plan lists its own
            self.say(logging.INFO, f"{report.name}: loaded {span}")
        if len(spans) > _MOST_SPANS_LOGGED and not options.dry_run:
            self.say(logging.INFO, f"{report.name}: and {len(spans) - _MOST_SPANS_LOGGED} more spans")


def in_brief(troubles: Sequence[str], what: str) -> str:
    """Returns the first few troubles as one message, and counts the others."""
    more = f"; and {len(troubles) - _MOST_TROUBLES_RAISED} more {what}" if troubles[_MOST_TROUBLES_RAISED:] else ""
    return "; ".join(troubles[:_MOST_TROUBLES_RAISED]) + more


def _refuse_broken_files(work: Work) -> None:
    if work.broken_files:
        raise DefinitionError("; ".join(map(str, work.broken_files)))


def _under_curfew(report: RunReport) -> set[str]:
    """Returns the models of which a curfew has left windows that no later run would load."""
    return {
        name
        for name, it in report.models.items()
        if any(o.forgotten and o.fate is Fate.UNDER_CURFEW for o in it.outcomes)
    }


def _narrow(runs: list[ModelRun], left: Left) -> list[ModelRun]:
    runs = [run for run in runs if run.model.name in left]
    for run in runs:
        if (bounds := left[run.model.name]) and run.calendar and not run.model.target.starts_afresh:
            run.due = TZInterval(*map(datetime.fromisoformat, bounds))
            whole: dict[str, Any] = {"since": None, "until": None, "backfill": False, "latest": False}
            run.options = replace(run.options, data_interval=run.due, **whole)
    return runs


def _as_json(report: RunReport, work: Work) -> dict[str, Any]:
    """Returns the task's XCom. Idle models are left out, so that it stays small."""
    whole = report.to_json()
    whole["ok"] = report.ok and not work.broken_files
    whole["models"] = [it for it in whole["models"] if it["applied"] or set(it) - {"model", "applied", "seconds"}]
    if work.asked.dry_run:
        for part in (whole, *whole["models"]):
            part.update(would_apply=part["applied"], applied=0)
    return whole
