"""`make check-pins`: this package resolves beside each supported Airflow without moving a package that Airflow pins.

Airflow's constraints files hold the newest versions on the day of each release, so resolving as of that day gives
them again. `python -m harness.pins 3.2.0` prints one release's.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

RELEASED = {"3.2.0": "2026-04-08", "3.3.0": "2026-07-07", "3.4.1": "2026-12-15"}

# What we or our tests need, and Airflow's constraints pin too, since one of its providers uses it.
_ALSO_PINNED = (
    "apache-airflow-providers-microsoft-mssql",
    "apache-airflow-providers-openlineage",
    "apache-airflow-providers-postgres",
    "pandas",
    "psycopg[binary]",
    "pyarrow",
    "sqlglot",
)
_PROJECT = Path(__file__).parent.parent / "pyproject.toml"


def pins(version: str) -> str:
    wanted = "\n".join([f"apache-airflow=={version}", *_ALSO_PINNED])
    return _resolve("--exclude-newer", RELEASED[version], "-", given=wanted)


def check(version: str) -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as constraints:
        constraints.write(pins(version))
        constraints.flush()
        resolved = _resolve("--constraints", constraints.name, str(_PROJECT)).split()
    print(f"It resolves under the pins of Airflow {version}, to {sum('==' in it for it in resolved)} packages.")


def _resolve(*arguments: str, given: str = "") -> str:
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--no-header", "--no-annotate", *arguments]
    done = subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise SystemExit(done.returncode)  # uv has said why
    return done.stdout


if __name__ == "__main__":
    if sys.argv[1:]:
        print(pins(sys.argv[1]))
    else:
        for release in RELEASED:
            check(release)
