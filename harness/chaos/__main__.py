"""Rounds of faults until the count is reached. It exits with 1 on the first round that breaks the promise."""

import argparse
import itertools
import shlex
import subprocess
from collections import Counter
from contextlib import closing

from bollhav.engine.connections import backend_for, connect
from bollhav.model import Database
from harness.chaos.storm import Servers, weather
from harness.postgres import ThrowawayPostgres

FAULTS_IN_A_ROUND = 50


def empty_mssql(dsn: str) -> None:
    with closing(connect(dsn)) as conn:
        backend = backend_for(conn)
        if schemas := [schema for schema in ("chaos", "chaos_stage", "chaos_copy") if backend.has_schema(schema)]:
            with backend.transaction():
                backend.drop_schemas(schemas)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--mssql", metavar="DSN", help="a scratch T-SQL database as the target; its chaos schemas are dropped"
    )
    parser.add_argument("--restart-mssql", metavar="COMMAND", help="a command that crashes and restarts that server")
    arguments = parser.parse_args()
    faults: Counter[str] = Counter()
    windows = reads = grouped = 0
    with ThrowawayPostgres() as first, ThrowawayPostgres() as second:
        for seed in itertools.count(arguments.seed):
            state = first.create_database()
            servers = Servers(Database.POSTGRES, state, state, first.create_database(), [first.crash_and_restart])
            if arguments.mssql:
                empty_mssql(arguments.mssql)
                servers.database, servers.target = Database.MSSQL, arguments.mssql
                if command := arguments.restart_mssql:
                    servers.restarts.append(
                        lambda: subprocess.run(shlex.split(command), check=True, capture_output=True)
                    )
            elif seed % 2:
                servers.target = second.create_database()
                servers.restarts.append(second.crash_and_restart)
            outcome = weather(servers, seed, min(FAULTS_IN_A_ROUND, arguments.faults))
            faults, windows, reads = faults + outcome.faults, windows + outcome.windows, reads + outcome.reads
            grouped += outcome.grouped
            print(f"seed {seed}: {outcome.faults.total()} faults, {len(outcome.violations)} violations", flush=True)
            if outcome.violations:
                one_of_each = {text.strip().splitlines()[-1]: text for text in outcome.violations}
                print(*list(one_of_each.values())[:10], sep="\n\n")
                return 1
            if faults.total() >= arguments.faults:
                break
    print(*(f"{count:6} {fault}" for fault, count in faults.most_common()), sep="\n")
    print(f"At least {grouped} loads of a window landed in groups")
    print(f"{faults.total()} faults over {windows} windows and {reads} reads: nothing lost, doubled or seen in part")
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
