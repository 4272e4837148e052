"""Where each contender runs: we here, and each peer in a virtual environment of its own."""

import re
import subprocess
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

ROOT = Path(__file__).parent.parent
OURS, NAMESAKE, SQLMESH, DLT, COSMOS, DBT = "ours", "PyPI bollhav", "SQLMesh", "dlt", "Cosmos", "dbt"

# The first requirement is the one whose version is reported.
_REQUIREMENTS = {
    NAMESAKE: ("bollhav==3.2.1", "psycopg[binary]", "polars"),
    SQLMESH: ("sqlmesh", "psycopg2-binary"),
    DLT: ("dlt[postgres,parquet,sql_database]", "adbc-driver-postgresql", "connectorx", "psycopg[binary]"),
    COSMOS: ("astronomer-cosmos", "apache-airflow-providers-postgres", f"apache-airflow=={version('apache-airflow')}"),
    DBT: ("dbt-core<1.11", "dbt-postgres"),  # writes the files that Cosmos reads; 1.12 fetches a binary from GitHub
}
NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "SQLMESH__DISABLE_ANONYMIZED_ANALYTICS": "true",
    "RUNTIME__DLTHUB_TELEMETRY": "false",
    "AIRFLOW__COSMOS__ENABLE_TELEMETRY": "false",
    "SCARF_NO_ANALYTICS": "true",
    "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
}

versions: dict[str, str] = {}  # of the peers that have run


@cache
def python_of(contender: str) -> Path:
    """The contender's interpreter. A peer is installed when it is first needed."""
    if contender == OURS:
        return Path(sys.executable)
    requirements = _REQUIREMENTS[contender]
    home = ROOT / ".venv-peers" / contender.lower().replace(" ", "-")
    python, stamp = home / "bin" / "python", home / ".installed"
    if not stamp.exists() or stamp.read_text() != repr(requirements):
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--allow-existing", "--python", sys.executable, home], check=True)
        subprocess.run([*uv, "pip", "install", "--compile-bytecode", "--python", python, *requirements], check=True)
        stamp.write_text(repr(requirements))
    name = re.split(r"[\[=<]", requirements[0])[0]
    ask = f"from importlib.metadata import version; print(version({name!r}))"
    versions[contender] = subprocess.check_output([python, "-c", ask], text=True).strip()
    return python
