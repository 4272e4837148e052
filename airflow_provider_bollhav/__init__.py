"""Time-windowed data models under Apache Airflow."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from airflow_provider_bollhav.assets import applied_asset as applied_asset
    from airflow_provider_bollhav.assets import model_asset as model_asset
    from airflow_provider_bollhav.dags.factory import BollhavDagFactory as BollhavDagFactory
    from airflow_provider_bollhav.hooks.mssql import BollhavMsSqlHook as BollhavMsSqlHook
    from airflow_provider_bollhav.hooks.postgres import BollhavPostgresHook as BollhavPostgresHook
    from airflow_provider_bollhav.hooks.state import BollhavStateHook as BollhavStateHook
    from airflow_provider_bollhav.notices import Notice as Notice
    from airflow_provider_bollhav.operators.run import BollhavOperator as BollhavOperator
    from airflow_provider_bollhav.sensors.state import BollhavStateSensor as BollhavStateSensor
    from airflow_provider_bollhav.triggers.applied import BollhavAppliedTrigger as BollhavAppliedTrigger

# Imported on first use: the hooks bring database drivers, which parsing a DAG must not pay for.
_MODULES = {
    "BollhavAppliedTrigger": "triggers.applied",
    "BollhavDagFactory": "dags.factory",
    "BollhavMsSqlHook": "hooks.mssql",
    "BollhavOperator": "operators.run",
    "BollhavPostgresHook": "hooks.postgres",
    "BollhavStateHook": "hooks.state",
    "BollhavStateSensor": "sensors.state",
    "Notice": "notices",
    "applied_asset": "assets",
    "model_asset": "assets",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
