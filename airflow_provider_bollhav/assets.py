"""Models as Airflow assets."""

from urllib.parse import quote

from airflow.sdk import Asset, AssetWatcher

from airflow_provider_bollhav import compat
from airflow_provider_bollhav.triggers.applied import BollhavAppliedTrigger
from bollhav.model import Model

GROUP = "bollhav"


def model_asset(model: Model | str, schema_suffix: str | None = None) -> Asset:
    """Returns the asset that gets an event when a task loads the model.

    Each sandbox has assets of its own, so that it never starts production's consumers.

    :param model: the model, or its full `catalog.schema.name`
    :param schema_suffix: the sandbox, if it is not production's asset
    """
    name = _name(model, schema_suffix)
    # A postgres:// URI would need the host, and so a connection look-up while the DAG is parsed.
    return Asset(name, f"bollhav://models/{quote(name, safe='@')}", group=GROUP)


def applied_asset(
    model: Model | str,
    state_conn_id: str,
    schema_suffix: str | None = None,
    *,
    settle: float = 5,
    poll_interval: float = 60,
) -> Asset:
    """Returns an asset that gets an event when z_bollhav shows new windows of the model, whoever applied them.

    It is not `model_asset`: Airflow drops an asset's watchers whenever it parses a file that names it without them.

    :param model: the model, or its name, which may leave out the catalog
    :param state_conn_id: the postgres connection that holds z_bollhav
    :param schema_suffix: watches this sandbox instead of production
    :param settle: the seconds without a newly applied window that end a burst, for which there is one event
    :param poll_interval: the seconds between looks, for writers that do not notify and for poolers
    """
    compat.require_3_3("applied_asset")  # its trigger keeps its place in the asset's state store
    name = _name(model, schema_suffix)
    trigger = BollhavAppliedTrigger(_name(model, None), state_conn_id, schema_suffix, settle, poll_interval)
    return Asset(
        f"{name} in {state_conn_id}",
        f"bollhav://applied/{quote(state_conn_id, safe='')}/{quote(name, safe='@')}",
        group=GROUP,
        watchers=[AssetWatcher(name, trigger)],
    )


def is_model_asset(outlet: object) -> bool:
    return isinstance(outlet, Asset) and outlet.uri.startswith("bollhav://models/")


def _name(model: Model | str, schema_suffix: str | None) -> str:
    return (model if isinstance(model, str) else model.name) + (f"@{schema_suffix}" if schema_suffix else "")
