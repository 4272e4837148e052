"""Emitting the asset events of tasks that may have failed."""

from collections.abc import Sequence
from typing import Any

from airflow.sdk import BaseOperator, Context

from airflow_provider_bollhav.runtime.loads import KEY, announce, total


class BollhavAnnounceOperator(BaseOperator):
    """Emits an event for each of its outlets whose model the `workers` loaded, whether or not they succeeded.

    :param workers: the ids of the timer's tasks that load the models
    """

    ui_color = "#e8f1e4"

    def __init__(self, *, workers: Sequence[str], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.workers = workers

    def execute(self, context: Context) -> None:
        loads = total(context["ti"].xcom_pull(worker, key=KEY) for worker in self.workers)
        announce(self, context, loads)
        self.log.info("Announcing %s", ", ".join(outlet.name for outlet in self.outlets) or "nothing")
