"""Where the lineage page is in Airflow, and the link that leads there from a task."""

from typing import TYPE_CHECKING
from urllib.parse import urlencode, urlsplit

from airflow.sdk import BaseOperator, BaseOperatorLink
from airflow.sdk.configuration import conf

if TYPE_CHECKING:
    from airflow.sdk.types import TaskInstanceKey

ROUTE = "bollhav"


def page_path() -> str:
    """The page by itself, as Airflow's frame loads it."""
    return f"{_base_path()}/{ROUTE}/"


def _base_path() -> str:
    return urlsplit(conf.get("api", "base_url", fallback="") or "").path.rstrip("/")


class ModelLink(BaseOperatorLink):
    """Opens the page at an operator's `model`, or at what its `tags` select, in the sandbox of its run.

    From a task with no state it opens what the task's own databases hold, as state may be about others.
    """

    @property
    def name(self) -> str:
        return "Lineage and state"

    def get_link(self, operator: BaseOperator, *, ti_key: "TaskInstanceKey") -> str:
        # What the task planned has the form's answers and the suffix's appendix. It has no plan if it failed early.
        asked = getattr(operator, "planned", None) or operator
        view = {
            "env": getattr(asked, "schema_suffix", None),
            "target": None if getattr(operator, "state_conn_id", None) else _targets(operator),
            "model": getattr(operator, "model", None),
            "tags": getattr(asked, "tags", None),
        }
        query = urlencode({key: value for key, value in view.items() if value})
        # Airflow hands what follows a plugin's route to its frame.
        return f"{_base_path()}/plugin/{ROUTE}{page_path()}?{query}"


def _targets(operator: BaseOperator) -> str:
    """Returns the connections that a task's tables may be in."""
    conn_ids = [getattr(operator, "target_conn_id", None), *(getattr(operator, "conn_ids", None) or {}).values()]
    return ",".join(dict.fromkeys(filter(None, conn_ids)))
