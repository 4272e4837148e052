"""The folder into which the source drops a file for each window. During an outage that file is late."""

import csv
from pathlib import Path
from zoneinfo import ZoneInfo

from harness.drift.oracle import due_windows, extracted
from harness.drift.project import RENAMED_AMOUNT, Spec
from harness.drift.source import SourceSystem

_STAMP = "%Y%m%dT%H"


def pattern_of(spec: Spec) -> str:
    return f"{spec.name}-{{since:{_STAMP}}}.csv"


def drop_files(spec: Spec, source: SourceSystem, folder: Path) -> None:
    """Writes each complete window's file anew. It has `amount` under both of the names that the model may give it."""
    for window in due_windows(spec, source.now):
        path = folder / pattern_of(spec).format(since=window.since.astimezone(ZoneInfo(spec.grid.zone)))
        if source.fails(spec.name, window.since):
            path.unlink(missing_ok=True)
            continue
        with path.open("w", newline="") as file:
            writer = csv.DictWriter(file, [*spec.columns, RENAMED_AMOUNT])
            writer.writeheader()
            rows = extracted(spec, window, source.rows(spec.feed))
            writer.writerows({**row, RENAMED_AMOUNT: row["amount"]} for row in rows)
