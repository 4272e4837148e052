"""The factory's sensor on an upstream that is outside the selection."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from airflow.sdk import Context

from airflow_provider_bollhav.runtime.wait import Wait
from airflow_provider_bollhav.runtime.work import plan_work
from airflow_provider_bollhav.sensors.state import BollhavStateSensor


class BollhavUpstreamSensor(BollhavStateSensor):
    """Waits for the windows that a stateless task is about to load, which are not always the DAG run's interval.

    :param folder: that task's folder of models
    :param run_options: its run options, with the `tags` of its one model
    :param trigger_form: whether it reads the trigger form
    :param deactivate_for_dev: does not wait where a sandbox reads the upstream from production
    """

    template_fields: Sequence[str] = (*BollhavStateSensor.template_fields, "run_options")

    def __init__(
        self,
        *,
        folder: str | Path,
        run_options: Mapping[str, Any],
        trigger_form: bool = False,
        deactivate_for_dev: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.folder, self.run_options = folder, run_options
        self.trigger_form, self.deactivate_for_dev = trigger_form, deactivate_for_dev

    def _what_to_await(self, context: Context) -> Wait:
        work = plan_work(context, self.folder, self.run_options, stateful=False, trigger_form=self.trigger_form)
        if not work.runs or work.asked.dry_run:
            return Wait(self._read, [])
        [run] = work.runs
        windows, suffix = run.cut([run.stateless_scope()]), run.options.schema_suffix
        if windows and suffix and not self._is_in_sandbox(suffix):
            # The task will read it from production.
            return Wait(self._read, [] if self.deactivate_for_dev else windows)
        return Wait(self._read, windows, suffix)

    def _is_in_sandbox(self, suffix: str) -> bool:
        from airflow_provider_bollhav.hooks.state import BollhavStateHook

        with BollhavStateHook(self.state_conn_id).store(suffix) as store:
            return store.find(self.model) is not None
