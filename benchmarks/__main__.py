"""Runs the cases and prints a Markdown table. It fails if a case does; a missed target is only reported."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
import traceback
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.cases import CASES
from benchmarks.environments import ROOT
from benchmarks.report import HEADER, conditions
from benchmarks.rig import Rig
from harness.postgres import ThrowawayPostgres

# These print their own figures, which follow the table.
SCRIPTS = {"page": "benchmarks.page", "mssql": "benchmarks.mssql_load"}


def main() -> int:
    known = [*CASES, *SCRIPTS]
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"by default all of: {' '.join(known)}")
    parser.add_argument("--no-peers", dest="peers", action="store_false", help="run only our side")
    parser.add_argument("--repeats", type=int, default=3, help="take the best of this many")
    parser.add_argument("--scale", type=float, default=1, help="0.1 for a quick look; the targets are meant for 1")
    args = parser.parse_args()
    if unknown := set(args.cases) - set(known):
        parser.error(f"no case is called {', '.join(sorted(unknown))}; there are {', '.join(known)}")
    names = args.cases or [it for it in known if it != "mssql" or os.environ.get("BOLLHAV_TEST_MSSQL_DSN")]

    for package in ("bollhav", "airflow_provider_bollhav"):  # as an installed package is
        compileall.compile_dir(ROOT / package, quiet=1)
    load = os.getloadavg()[0]
    with ThrowawayPostgres() as server, tempfile.TemporaryDirectory(prefix="bollhav-bench-") as scratch:
        rig = Rig(server, Path(scratch), args.peers, args.repeats, args.scale)
        print(HEADER, flush=True)
        passed = [_run_case(rig, name) for name in names if name in CASES]
        print(f"\n{conditions(rig, load)}")
    passed += [_run_script(SCRIPTS[name]) for name in names if name in SCRIPTS]
    return int(not all(passed))


def _run_case(rig: Rig, name: str) -> bool:
    start = time.monotonic()
    try:
        for figure in CASES[name](rig):
            print(figure, flush=True)
    except Exception:
        traceback.print_exc()
        print(f"| {name} | **failed** | | | | | |", flush=True)
        return False
    print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    return True


def _run_script(module: str) -> bool:
    fence = "```" if module == SCRIPTS["page"] else ""  # the other prints Markdown
    print(f"\n`python -m {module}`:\n{fence}", flush=True)
    done = subprocess.run([sys.executable, "-m", module], cwd=ROOT)
    print(fence, flush=True)
    return done.returncode == 0


if __name__ == "__main__":
    sys.exit(main())
