"""Which windows have got another file, or a corrected one, since they landed."""

from __future__ import annotations

from datetime import datetime
from typing import NamedTuple

from bollhav.definition.sources import SourceFile
from bollhav.files.finding import arrivals, has_wildcards, matching, path_for, path_for_any_window
from bollhav.intervals import Spans, TZInterval
from bollhav.planning.run import ModelRun


class LateFiles(NamedTuple):
    newest: datetime | None
    """When the newest file came, by the clock of its file system."""
    to_load: Spans
    incomplete: Spans
    """Windows whose earlier files may have been moved away, so that loading them again could lose those rows."""


def late_files(run: ModelRun, file: SourceFile, landed: Spans, last_seen: datetime | None) -> LateFiles:
    """Returns the landed windows with a file that has come after `last_seen`, which is None at the first look."""
    pattern, model = str(file.path), run.model
    arrived_at = arrivals(model.path_of(path_for_any_window(pattern)))
    new = {path for path, moment in arrived_at.items() if last_seen and moment > last_seen}
    old = arrived_at.keys() - new

    def has_one_of(paths: set[str], window: TZInterval) -> bool:
        return bool(matching(paths, model.path_of(path_for(pattern, *run.bounds_of(window)))))

    to_load, incomplete = list[TZInterval](), list[TZInterval]()
    windows = run.cut(landed) if new else []
    for before, window in zip([None, *windows], windows, strict=False):
        if has_one_of(new, window):
            # Where the window before still has its files, the folder keeps what has been loaded.
            is_whole = not has_wildcards(pattern) or any(it and has_one_of(old, it) for it in (window, before))
            (to_load if is_whole else incomplete).append(window)
    return LateFiles(max(arrived_at.values(), default=None), Spans(to_load), Spans(incomplete))
