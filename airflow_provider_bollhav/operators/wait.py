"""What `BollhavOperator` waits for before it loads, as a task before one of the user's own making."""

from typing import Any

from airflow.sdk import Context

from airflow_provider_bollhav.operators.run import BollhavOperator
from airflow_provider_bollhav.runtime.work import Work


class BollhavWaitOperator(BollhavOperator):
    """Succeeds once the earlier DAG runs have loaded what the model will read in this one. It loads nothing."""

    ui_color = "#e4eef1"

    def _run(self, context: Context, work: Work, *, resumed: bool) -> dict[str, Any] | None:
        return None
