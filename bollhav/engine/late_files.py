"""Which windows have got another file, or a corrected one, since they landed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from bollhav.definition.sources import SourceFile
from bollhav.files.finding import arrivals, has_wildcards, matching, path_for, path_for_any_window
from bollhav.intervals import Spans, TZInterval
from bollhav.intervals.interval import to_micros
from bollhav.planning.run import ModelRun
from bollhav.writing.destination import Destination


class LateFiles(NamedTuple):
    to_load: Spans
    incomplete: Spans
    """Windows of which the files may now have only a part, so that loading them again could lose rows."""


def arrivals_of(run: ModelRun, file: SourceFile) -> dict[str, datetime]:
    """Returns when each file of any window came, by the clock of its file system."""
    return arrivals(run.model.path_of(path_for_any_window(str(file.path))))


def late_files(
    run: ModelRun, file: SourceFile, table: Destination, landed: Spans, is_new: Mapping[str, bool]
) -> LateFiles:
    """Returns the landed windows that the new files are about. `is_new` has all the files that are there."""
    windows = run.cut(landed)
    if not windows:
        return LateFiles(Spans(), Spans())
    if file.is_one_for_each_window:
        verdicts = _by_names(run, str(file.path), windows, is_new)
    else:
        verdicts = _by_rows(file, table, windows, is_new)
    found = dict(verdicts)
    return LateFiles(Spans(it for it in found if found[it]), Spans(it for it in found if not found[it]))


def _by_names(
    run: ModelRun, pattern: str, windows: list[TZInterval], is_new: Mapping[str, bool]
) -> Iterable[tuple[TZInterval, bool]]:
    """Yields each window that has a new file, and whether its earlier files are still there."""
    new = {path for path in is_new if is_new[path]}
    old = is_new.keys() - new

    def has_one_of(paths: set[str], window: TZInterval) -> bool:
        return bool(matching(paths, run.model.path_of(path_for(pattern, *run.bounds_of(window)))))

    for before, window in zip([None, *windows], windows, strict=False):
        if has_one_of(new, window):
            # Where the window before still has its files, the folder keeps what has been loaded.
            yield window, not has_wildcards(pattern) or any(it and has_one_of(old, it) for it in (window, before))


def _by_rows(
    file: SourceFile, table: Destination, windows: list[TZInterval], is_new: Mapping[str, bool]
) -> Iterable[tuple[TZInterval, bool]]:
    """Yields each window of which a new file has rows, and whether the files have at least as many as the table."""
    rows_by_file = {path: _rows_in_each(Path(path), file, table, windows) for path in is_new}
    for place, window in enumerate(windows):
        if any(rows[place] for path, rows in rows_by_file.items() if is_new[path]):
            count = f"SELECT COUNT(*) FROM {table.quoted} WHERE {table.partition(window).condition()}"
            [(in_table,)] = table.backend.rows(count)
            yield window, sum(rows[place] for rows in rows_by_file.values()) >= in_table


def _rows_in_each(path: Path, file: SourceFile, table: Destination, windows: list[TZInterval]) -> list[int]:
    import numpy as np
    import pyarrow as pa

    from bollhav.files.reading import read_source
    from bollhav.values.frames import conform

    model, partitions = table.model, [table.partition(window) for window in windows]
    # A column with no zone is compared on the wall clock, for which UTC stands in on both sides.
    edges = np.array([[to_micros(it.replace(tzinfo=it.tzinfo or UTC)) for it in part.bounds] for part in partitions])
    counts = np.zeros(len(windows), dtype=int)
    for frame in read_source(path, file, table.columns, model.frame_size):
        values = conform(frame, table.columns, model.tz, model=model.name)[partitions[0].column.name].drop_null()
        times = np.sort(values.cast(pa.timestamp("us", getattr(values.type, "tz", None))).cast("int64").to_numpy())
        counts += np.searchsorted(times, edges[:, 1]) - np.searchsorted(times, edges[:, 0])
    return counts.tolist()
