"""Waiting on z_bollhav."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, timedelta
from typing import Any

from airflow.sdk import BaseSensorOperator, Context, conf
from airflow.sdk.exceptions import (
    AirflowFailException,
    AirflowNotFoundException,
    AirflowSkipException,
    TaskDeferralError,
)

from airflow_provider_bollhav.dags.schedules import run_interval
from airflow_provider_bollhav.links import ModelLink
from airflow_provider_bollhav.runtime.wait import Wait, judge
from airflow_provider_bollhav.runtime.work import no_retry_for_definitions
from bollhav.api import ALL_TIME, Bound, Read, TZInterval, check_suffix, printable, read_bound
from bollhav.errors import DefinitionError
from bollhav.model import Freshness, Model, Source, UpstreamContract


class BollhavStateSensor(BaseSensorOperator):
    """Waits until z_bollhav says that a model meets a contract. It needs no model code.

    The window is the DAG run's interval, or `since` to `until`. With neither, the whole model is awaited.

    :param model: the model's name; the catalog may be left out where only one model fits
    :param state_conn_id: the postgres connection that holds z_bollhav
    :param contract: an `UpstreamContract`, or its name
    :param since: the window's start, instead of the run's; with no offset it is in UTC
    :param until: the window's end, likewise
    :param freshness: a `Freshness`, or how long ago the newest awaited window may have been applied
    :param schema_suffix: watches this sandbox instead of production
    :param fail_on_error: fails at once, without retries, when an awaited window is in `error`
    :param deferrable: waits in the triggerer, which wakes on the commit and polls every `poke_interval` besides
    """

    template_fields: Sequence[str] = ("model", "state_conn_id", "since", "until", "schema_suffix")
    operator_extra_links = (ModelLink(),)
    ui_color = "#e4eef1"

    def __init__(
        self,
        *,
        model: str | Model,
        state_conn_id: str,
        contract: UpstreamContract | str = UpstreamContract.ENCAPSULATE,
        since: Bound | None = None,
        until: Bound | None = None,
        freshness: Freshness | timedelta | None = None,
        schema_suffix: str | None = None,
        fail_on_error: bool = False,
        deferrable: bool = conf.getboolean("operators", "default_deferrable", fallback=False),
        **kwargs: Any,
    ) -> None:
        # Rendered natively, a suffix or a name could become a number.
        super().__init__(**{**kwargs, "render_template_as_native_obj": False})
        self._wait: Wait | None = None
        self._has_looked = False
        self.model = model.name if isinstance(model, Model) else model
        self.state_conn_id, self.schema_suffix = state_conn_id, schema_suffix
        self.since, self.until = since, until
        self.contract = _contract(contract)
        self.freshness = Freshness(freshness) if isinstance(freshness, timedelta) else freshness
        self.fail_on_error, self.deferrable = fail_on_error, deferrable
        Source(self.model, contract=self.contract, freshness=self.freshness)  # refuses a pair that means nothing

    def execute(self, context: Context) -> None:
        # Outside `poke`, so that `soft_fail` does not pass a wrong argument off as a skip.
        with no_retry_for_definitions():
            self._wait = self._what_to_await(context)
            self._wait_for_it(context, self._wait)

    def _wait_for_it(self, context: Context, wait: Wait) -> None:
        if not wait.units:
            self.log.info("Nothing of %s is needed in this run", self.model)
        elif not self.deferrable:
            super().execute(context)
        elif not self._is_met(wait):
            from airflow_provider_bollhav.triggers.state import BollhavStateTrigger

            trigger = BollhavStateTrigger(wait.to_json(), self.state_conn_id, self.fail_on_error, self.poke_interval)
            self.defer(trigger=trigger, method_name="execute_complete", timeout=timedelta(seconds=self.timeout))

    def poke(self, context: Context) -> bool:
        import psycopg

        try:
            return self._is_met(self._wait or self._what_to_await(context))
        except (AirflowNotFoundException, psycopg.OperationalError) as error:
            if not self._has_looked:
                raise
            self.log.warning("%s: %s; trying again", self.state_conn_id, printable(str(error)).strip())
            return False

    def execute_complete(self, context: Context, event: dict[str, str]) -> None:
        self._give_up_if(event["failed"])
        self.log.info("The %s contract on %s is met", self.contract.name, self.model)

    def resume_execution(self, next_method: str, next_kwargs: dict[str, Any] | None, context: Context) -> Any:
        try:
            return super().resume_execution(next_method, next_kwargs, context)
        except AirflowSkipException as skip:
            # `soft_fail` means "skip if the data does not come", but Airflow would also skip if the trigger crashes.
            if isinstance(skip.__cause__, TaskDeferralError) and not self.never_fail:
                raise skip.__cause__ from None
            raise

    def _what_to_await(self, context: Context) -> Wait:
        if self.schema_suffix:
            check_suffix(self.schema_suffix)
        return Wait(self._read, [self._window(context)], self.schema_suffix or None)

    @property
    def _read(self) -> Read:
        return Read(self.model, self.contract, self.freshness)

    def _window(self, context: Context) -> TZInterval:
        interval = None if (self.since and self.until) or "dag_run" not in context else run_interval(context)
        since = read_bound(self.since, UTC) if self.since else interval and interval.start
        until = read_bound(self.until, UTC) if self.until else interval and interval.end
        if since and until:
            return TZInterval(since, until)
        if until and self.contract is UpstreamContract.THROUGH:
            return TZInterval(until - timedelta(microseconds=1), until)
        if since or until:
            raise DefinitionError(f"{self.model}: this run has no interval, so give the sensor both since and until")
        return ALL_TIME

    def _is_met(self, wait: Wait) -> bool:
        from airflow_provider_bollhav.hooks.state import BollhavStateHook

        with closing(BollhavStateHook(self.state_conn_id).connect()) as conn:
            [verdict] = judge(conn, [wait])
        self._has_looked = True
        if verdict.unmet:
            self.log.info("Waiting for %s", verdict)
            if self.fail_on_error:
                self._give_up_if("; ".join(verdict.failed))
        return not verdict.unmet

    def _give_up_if(self, failed: str) -> None:
        if failed:
            raise (AirflowSkipException if self.soft_fail or self.never_fail else AirflowFailException)(failed)


def _contract(given: UpstreamContract | str) -> UpstreamContract:
    if isinstance(given, str) and given.upper() not in UpstreamContract.__members__:
        raise DefinitionError(f"contract={given!r}: use one of {', '.join(UpstreamContract.__members__)}")
    return UpstreamContract[given.upper()] if isinstance(given, str) else given
