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
    :param deactivate_for_dev: does not wait in a sandbox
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
        for run in work.runs:
            if not (run.options.dry_run or (run.options.schema_suffix and self.deactivate_for_dev)):
                return Wait(self._read, run.cut([run.stateless_scope()]), run.options.schema_suffix)
        return Wait(self._read, [])
