"""The lineage page in Airflow's navigation. Every Airflow process imports this, so the page waits for a request."""

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from airflow.plugins_manager import AirflowPlugin
from airflow.sdk.configuration import conf

from airflow_provider_bollhav.links import ROUTE, page_path

if TYPE_CHECKING:
    from starlette.types import ASGIApp, Receive, Scope, Send

    from bollhav.gui.databases import Databases

_ADVICE = "in Airflow's settings, name the connections in [bollhav] state_conn_id and target_conn_ids"


def _databases() -> "Databases":
    from airflow_provider_bollhav.runtime.connections import connect
    from bollhav.api import STATE_DSN
    from bollhav.gui.databases import Databases

    state = conf.get("bollhav", "state_conn_id", fallback=None)
    listed = (conf.get("bollhav", "target_conn_ids", fallback=None) or "").replace(",", " ").split()
    targets = list(dict.fromkeys([state, *listed] if state else listed))
    openers: dict[str, Callable[[], Any]] = {conn_id: partial(connect, conn_id) for conn_id in targets}
    if state:
        openers[STATE_DSN] = openers[state]
    return Databases(openers, targets, _ADVICE)


@cache
def _page() -> "ASGIApp":
    from airflow.api_fastapi.app import get_auth_manager
    from airflow.api_fastapi.auth.managers.models.resource_details import DagAccessEntity
    from airflow.api_fastapi.core_api.security import GetUserDep, requires_access_asset

    from bollhav.gui.app import create_app

    def may_read_task_logs(user: GetUserDep) -> bool:
        return get_auth_manager().is_authorized_dag(method="GET", access_entity=DagAccessEntity.TASK_LOGS, user=user)

    # Airflow leaves a plugin's routes open to anyone.
    return create_app(_databases(), requires_access_asset("GET"), may_read_task_logs)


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
