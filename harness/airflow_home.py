"""An Airflow home that shares nothing with the machine's own."""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "dags_examples"


def settings(home: Path, dags: Path, connections: Mapping[str, str] | None = None) -> dict[str, str]:
    """Environment variables for an Airflow in `home`. `connections` maps connection ids to DSNs."""
    return {
        "AIRFLOW_HOME": str(home),
        "AIRFLOW__CORE__DAGS_FOLDER": str(dags),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
        "AIRFLOW__OPENLINEAGE__DISABLED": "True",
        **{f"AIRFLOW_CONN_{conn_id.upper()}": dsn for conn_id, dsn in (connections or {}).items()},
    }


def foreign_settings() -> list[str]:
    """The variables by which the caller's own Airflow, with its database and connections, would leak in."""
    return [name for name in os.environ if name.startswith("AIRFLOW")]


def adopt(variables: Mapping[str, str]) -> None:
    """Makes this process use the settings. Call it before Airflow is imported."""
    for name in foreign_settings():
        del os.environ[name]
    os.environ.update(variables)


def run_cli(*arguments: str, env: Mapping[str, str] | None = None) -> str:
    """Runs `airflow ...` to its end, and returns what it printed."""
    done = subprocess.run([sys.executable, "-m", "airflow", *arguments], env=env, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"airflow {' '.join(arguments)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout
