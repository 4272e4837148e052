"""Counts the lines of both warehouses, runs them through two rounds, and compares their marts."""

import os
import shutil
import subprocess
import sys
import tempfile
from datetime import datetime
from pathlib import Path

from psycopg.conninfo import conninfo_to_dict

from benchmarks.environments import DLT, NO_TELEMETRY, ROOT, SQLMESH, python_of, versions
from benchmarks.rig import Program, expect, sql
from benchmarks.warehouse.sources import FIRST_DAY, Business
from harness.postgres import ThrowawayPostgres

HERE = Path(__file__).parent
_BOLLHAV_AT = """
import sys, datetime, time_machine
from bollhav.__main__ import main
with time_machine.travel(datetime.datetime.fromisoformat(sys.argv[1])):
    sys.exit(main(["run", "--tags", "[all]"]))
"""


def size_of(project: str) -> tuple[int, int]:
    """Returns the lines that are not blank, and the characters that are not white space, in all a project's files."""
    files = [path for path in (HERE / project).rglob("*") if path.suffix in (".py", ".sql", ".toml", ".yaml")]
    lines = [line for path in files for line in path.read_text().splitlines() if line.strip()]
    return len(lines), sum(len("".join(line.split())) for line in lines)


def run_ours(folder: Path, env: dict[str, str], now: datetime) -> None:
    Program(Path(sys.executable), folder, env).run("-c", _BOLLHAV_AT, now.isoformat(), PYTHONPATH=str(ROOT))


def run_peers(folder: Path, env: dict[str, str], now: datetime, *, is_first: bool) -> None:
    Program(python_of(DLT), folder, env).run("load.py")
    # Its connection comes from the environment, as ours does, so that neither project spends lines on one.
    login = conninfo_to_dict(env["TARGET_DSN"])
    login |= {"type": "postgres", "database": login.pop("dbname")}
    settings = {f"SQLMESH__GATEWAYS__MAIN__CONNECTION__{key.upper()}": str(it) for key, it in login.items()}
    # Only because the first round pretends to be in the past, before the start that SQLMesh assumes.
    settings["SQLMESH__MODEL_DEFAULTS__START"] = str(FIRST_DAY)
    command = ["plan", "--auto-apply", "--no-prompts", "--execution-time", now.isoformat()] if is_first else ["run"]
    python = python_of(SQLMESH)
    Program(python, folder, env | settings).run(str(python.with_name("sqlmesh")), *command)


def main() -> None:
    uv_install = [sys.executable, "-m", "uv", "--quiet", "pip", "install", "--python", python_of(DLT)]
    subprocess.run([*uv_install, "pandas"], check=True)  # dlt reads CSV files with it
    business = Business()
    with ThrowawayPostgres(fsync="off") as server, tempfile.TemporaryDirectory() as scratch, business.api() as api:
        erp = server.create_database()
        shared = {"PATH": os.environ["PATH"], "HOME": scratch, "ERP_DSN": erp, "API_URL": api, **NO_TELEMETRY}
        folders = {name: shutil.copytree(HERE / name, Path(scratch, name)) for name in ("ours", "peers")}
        envs = {name: {**shared, "TARGET_DSN": server.create_database()} for name in folders}
        for number, days in ((1, 7), (2, 2)):
            if number == 2:
                business.correct_the_past()
            business.trade(days)
            business.publish(erp, [folder / "drop" for folder in folders.values()])
            run_ours(folders["ours"], envs["ours"], business.now)
            run_peers(folders["peers"], envs["peers"], business.now, is_first=number == 1)
            for mart, right in business.marts().items():
                ours, theirs = (sorted(sql(env["TARGET_DSN"], f"TABLE marts.{mart}")) for env in envs.values())
                expect(f"round {number}, our {mart}", ours, sorted(right))
                expect(f"round {number}, the peers' {mart}", theirs, ours)
                print(f"round {number}: both have the right {len(right)} rows in {mart}")
    peers = f"dlt {versions[DLT]} with SQLMesh {versions[SQLMESH]}"
    for label, project in (("bollhav", "ours"), (peers, "peers")):
        lines, characters = size_of(project)
        print(f"{label}: {lines} lines, {characters:,} characters")


if __name__ == "__main__":
    main()
