"""The lineage page in Airflow's navigation. Every Airflow process imports this, so the page waits for a request."""

from functools import cache
from typing import TYPE_CHECKING, Any

from airflow.plugins_manager import AirflowPlugin
from airflow.sdk.configuration import conf

from airflow_provider_bollhav.links import ROUTE, page_path
from bollhav.errors import DefinitionError

if TYPE_CHECKING:
    from starlette.types import ASGIApp, Receive, Scope, Send


def _connect() -> Any:
    from airflow_provider_bollhav.hooks.state import BollhavStateHook

    if not (conn_id := conf.get("bollhav", "state_conn_id", fallback=None)):
        raise DefinitionError("set it, or AIRFLOW__BOLLHAV__STATE_CONN_ID, to the connection that holds z_bollhav")
    return BollhavStateHook(conn_id).connect()


@cache
def _page() -> "ASGIApp":
    from airflow.api_fastapi.core_api.security import requires_access_asset

    from bollhav.gui.app import create_app

    # Airflow leaves a plugin's routes open to anyone.
    return create_app(_connect, "[bollhav] state_conn_id", guard=requires_access_asset("GET"))


async def _serve(scope: "Scope", receive: "Receive", send: "Send") -> None:
    await _page()(scope, receive, send)


class BollhavPlugin(AirflowPlugin):
    name = "bollhav"
    fastapi_apps = [{"name": "Bollhav", "app": _serve, "url_prefix": f"/{ROUTE}"}]  # noqa: RUF012
    external_views = [  # noqa: RUF012
        {
            "name": "Bollhav",
            "destination": "nav",
            "url_route": ROUTE,
            "href": page_path(),
            "icon": f"{page_path()}icon.svg",
        }
    ]
