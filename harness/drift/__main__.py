"""Plays random histories and compares every table with a fresh build. It exits with 1 if any history differs."""

import argparse
import logging
import multiprocessing
import os
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from harness.drift.account import account_of
from harness.drift.databases import Databases, Dsns, throwaway_server
from harness.drift.draw_history import draw_history
from harness.drift.shrinking import shrink
from harness.drift.simulation import Verdict, play

_databases: Databases  # each job's own


def start_job(unused_dsns: multiprocessing.SimpleQueue) -> None:
    global _databases
    _databases = Databases(unused_dsns.get())


def play_seed(seed: int, calm: bool) -> Verdict:
    return play(draw_history(seed, calm=calm), _databases, pauses=True)


def shrunk_account(seed: int, verdict: Verdict, calm: bool) -> str:
    return account_of(*shrink(draw_history(seed, calm=calm), verdict, partial(play, databases=_databases, pauses=True)))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m harness.drift", description=__doc__)
    parser.add_argument("--histories", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0, help="that of the first history; the others count up from it")
    parser.add_argument("--jobs", type=int, default=min(os.cpu_count() or 1, 8))
    parser.add_argument("--shrink", type=int, default=3, metavar="N", help="how many differences to shrink and print")
    parser.add_argument("--calm", action="store_true", help="only build afresh, which checks the oracle itself")
    parser.add_argument(
        "--mssql",
        metavar="DSN",
        help="a scratch T-SQL database as the target, with one job; schemas drift and drift_source are dropped",
    )
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    logging.disable()  # runs would log each failure that a history causes
    seeds = range(arguments.seed, arguments.seed + arguments.histories)
    job_count = 1 if arguments.mssql else min(arguments.jobs, len(seeds))
    processes = multiprocessing.get_context("fork")  # another kind could not find the functions of this `__main__`
    differing: dict[int, Verdict] = {}
    counts: Counter[str] = Counter()
    with throwaway_server() as server:
        unused_dsns = processes.SimpleQueue()
        for _ in range(job_count):
            unused_dsns.put(Dsns.create(server, arguments.mssql))
        with ProcessPoolExecutor(job_count, processes, start_job, (unused_dsns,)) as jobs:
            started = time.monotonic()
            verdicts = jobs.map(partial(play_seed, calm=arguments.calm), seeds)
            for played, (seed, verdict) in enumerate(zip(seeds, verdicts, strict=True), start=1):
                if verdict.difference:
                    differing[seed] = verdict
                    print(f"seed {seed}: {verdict.difference.kind}\n{verdict.difference.detail}", flush=True)
                else:
                    counts.update(windows=verdict.windows, loads=verdict.loads, rows=verdict.rows)
                    counts.update(grouped=verdict.grouped)
                if played % 100 == 0:
                    print(f"{played} histories played", flush=True)
            seconds = time.monotonic() - started
            shown = list(differing)[: arguments.shrink]
            accounts = [jobs.submit(shrunk_account, seed, differing[seed], arguments.calm) for seed in shown]
            for seed, account in zip(shown, accounts, strict=True):
                print(f"\nSeed {seed}, shrunk. Replay it with --seed {seed} --histories 1")
                print(account.result(), flush=True)
    print(f"\n{len(seeds)} histories in {seconds:.0f} s: {len(differing)} differ")
    for kind, count in Counter(verdict.difference.kind for verdict in differing.values()).most_common():
        print(f"{count:6} {kind}")
    if counts["windows"]:
        loads = counts["loads"] / counts["windows"]
        print(f"Those that agree have {counts['rows']} rows in {counts['windows']} windows: {loads:.2f} loads a window")
        print(f"Of their {counts['loads']} loads of a window, {counts['grouped']} landed in groups")
    return 1 if differing else 0


if __name__ == "__main__":
    raise SystemExit(main())
