"""What Airflow reads through the `apache_airflow_provider` entry point."""

from typing import Any

_MODULES = {
    "hooks": ("postgres", "mssql", "state"),
    "operators": ("run", "announce", "health", "wait"),
    "sensors": ("state", "upstream"),
    "triggers": ("state", "applied", "earlier_runs"),
}
_STATE_CONN_ID = {
    "description": "The postgres connection that holds z_bollhav",
    "version_added": "0.1.0",
    "type": "string",
    "example": "warehouse",
    "default": None,
}
_TARGET_CONN_IDS = {
    **_STATE_CONN_ID,
    "description": "The connections in whose ledgers the page also looks, separated by commas",
    "example": "warehouse,reporting",
}
_OPTIONS = {"state_conn_id": _STATE_CONN_ID, "target_conn_ids": _TARGET_CONN_IDS}


def get_provider_info() -> dict[str, Any]:
    return {
        "package-name": "airflow-provider-bollhav",
        "name": "Bollhav",
        "description": "Time-windowed Python data models, loaded exactly once into Postgres and SQL Server",
        "extra-links": [f"{__package__}.links.ModelLink"],
        "config": {"bollhav": {"description": "The lineage page", "options": _OPTIONS}},
        **{
            kind: [{"integration-name": "Bollhav", "python-modules": [f"{__package__}.{kind}.{it}" for it in modules]}]
            for kind, modules in _MODULES.items()
        },
    }
