"""The timer's last task, which is red while a model is unhealthy, and sends the notices."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from airflow.sdk import Context
from airflow.sdk.exceptions import AirflowFailException

from airflow_provider_bollhav import notices
from airflow_provider_bollhav.operators.run import BollhavOperator, in_brief
from airflow_provider_bollhav.runtime.work import Work
from bollhav import api
from bollhav.api import Connections, printable
from bollhav.errors import BollhavError

if TYPE_CHECKING:
    from bollhav.state.readers import Health


class BollhavHealthOperator(BollhavOperator):
    """Fails while one of the models is unhealthy, or if a worker of this run has failed. It loads nothing.

    :param workers: the ids of the tasks that load the models
    :param notifiers: each is called once when a model turns failing, late or undecided, and once when it recovers
    """

    ui_color = "#f1ece4"

    def __init__(self, *, workers: Sequence[str], notifiers: Sequence[notices.Notifier] = (), **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.workers, self.notifiers = workers, notifiers

    def _run(self, context: Context, work: Work, *, resumed: bool) -> dict[str, Any] | None:
        troubles: list[str] = []

        def report(trouble: str) -> None:
            troubles.append(printable(trouble))
            logging.getLogger("airflow.task").error("%s", troubles[-1])

        if not work.asked.dry_run:
            with self._connections() as opened:
                try:
                    # The models of a broken file are not examined, so they would never be reported as late.
                    healths, outage = self._examine(opened, work), _one_line(*work.broken_files)
                except BollhavError as error:
                    healths, outage = [], _one_line(error)
                    report(f"The models' health cannot be told: {outage}")
                # Root causes come before the readers that they hold up.
                for health in sorted(healths, key=lambda it: len(it.held_up_by)):
                    if _counts(health, work):
                        report(health.summary)
                if not work.asked.schema_suffix:
                    for failure in self._notify(context, opened, work, healths, outage):
                        report(failure)
        for broken in work.broken_files:
            report(str(broken))
        # As the DAG's last task, this one decides the run's state.
        for worker in self._failed_workers(context):
            report(f"{worker} has failed; its log says why")
        if troubles:
            raise AirflowFailException(in_brief(troubles, "lines in the log"))
        self.log.info("A dry run checks nothing" if work.asked.dry_run else "No model needs attention")
        return None

    def _examine(self, opened: Connections, work: Work) -> list[Health]:
        """Returns the health of all the DAG's models, also of those that the form has left out of this run."""
        runs = api.plan_runs(work.project, replace(work.asked, tags=self.wiring.selection))
        targets = {run.model.target.connection for run in runs}
        return api.health(api.picture(opened, runs[0].options.schema_suffix, more_targets=sorted(targets)), runs)

    def _notify(
        self, context: Context, opened: Connections, work: Work, healths: Sequence[Health], outage: str
    ) -> list[str]:
        """Sends the notices that are due. Returns a line for each notifier that failed.

        `outage` says why some or all of the models are missing from `healths`, and is empty if none is.
        """
        models = [work.project.models[name] for name in sorted(api.choose(work.project, self.wiring.selection).names)]
        owners = [owner for model in models if model.people for owner in model.people.owners]
        failures = []
        for number, notifier in enumerate(self.notifiers, 1):
            # With a channel for each, one that is broken does not make the others repeat themselves.
            channel = self.dag_id if number == 1 else f"{self.dag_id} {number}"
            try:
                notices.tell_of_outage(notifier, context, channel, outage, owners)
                if healths:
                    store = api.state_store(opened, None)
                    api.tell_of_turns(store, channel, healths, partial(notices.send, notifier, context))
            except Exception as error:
                name = getattr(notifier, "__name__", type(notifier).__name__)
                failures.append(f"{name} failed to send, and the next run tries again: {type(error).__name__}: {error}")
        return failures

    def _failed_workers(self, context: Context) -> list[str]:
        ti = context["ti"]
        states = ti.get_task_states(ti.dag_id, task_ids=list(self.workers), run_ids=[ti.run_id]).get(ti.run_id, {})
        return [worker for worker in self.workers if states.get(worker) in ("failed", "upstream_failed")]


def _one_line(*errors: Exception) -> str:
    return " ".join(printable(in_brief([str(error) for error in errors], "errors")).split())


def _counts(health: Health, work: Work) -> bool:
    """Returns whether a model's health makes the run red."""
    if health.is_healthy or health.mends_itself:
        return False
    # A sandbox that is given bounds is not meant to hold the other windows.
    return not (health.condition == "late" and work.asked.schema_suffix and work.asked.backfill)
