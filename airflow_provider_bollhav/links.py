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
    """Opens the page at an operator's `model`, or at what its `tags` select, in the sandbox of its `schema_suffix`."""

    @property
    def name(self) -> str:
        return "Lineage and state"

    def get_link(self, operator: BaseOperator, *, ti_key: "TaskInstanceKey") -> str:
        fields = {"env": "schema_suffix", "model": "model", "tags": "tags"}
        view = {key: value for key, field in fields.items() if (value := getattr(operator, field, None))}
        # Airflow hands what follows a plugin's route to its frame.
        return f"{_base_path()}/plugin/{ROUTE}{page_path()}?{urlencode(view)}"
