"""The history of errors."""

import pkgutil
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from textwrap import dedent

import bollhav
from bollhav.intervals import TZInterval
from bollhav.masking import printable
from bollhav.state.readers.catalog import ReadingStore
from bollhav.state.readers.summaries import SQL
from bollhav.state.store import StateStore
from bollhav.state.table import StateTable

_FRAME = re.compile(r'^ +File "(.+)", line \d+.*(?:\n {4}.*)*', re.MULTILINE)
_OUR_MODULES = "|".join(module.name for module in pkgutil.iter_modules(bollhav.__path__))
_LIBRARY_PATH = re.compile(
    rf"^<|/(site|dist)-packages/|/lib/python3[\d.]*/|/airflow_provider_bollhav/|/bollhav/({_OUR_MODULES})[/.]"
)


@dataclass(frozen=True)
class RecordedError:
    id: int
    model: str
    run_id: str
    since: datetime | None
    until: datetime | None
    error_type: str
    message: str
    traceback: str
    created_at: datetime
    is_mended: bool = False  # its window has landed since, or the model has been set up without failing


def errors(
    store: StateStore,
    models: Collection[str] | None = None,
    *,
    after: datetime | None = None,
    run_id: str | None = None,
    window: TZInterval | None = None,
    limit: int | None = 50,
) -> list[RecordedError]:
    """Newest first. `models` are full names; `after` bounds when it was raised, and `window` which window raised it."""
    if not store.backend.bound(SQL["has_errors_table"], store.schema)[0][0]:
        return []
    sql = SQL["errors"].format(schema=store.backend.dialect.quote(store.schema))
    names = None if models is None else list(models)
    bounds = (window.start, window.end) if window else (None, None)
    found = [RecordedError(*row) for row in store.backend.bound(sql, names, after, run_id, *bounds, limit)]
    reading = ReadingStore.of(store)
    open_ids = {id for model in {it.model for it in found} for id in _unmended(reading, model, found)}
    # Another program may have recorded an error without masking the passwords in it.
    return [
        replace(it, message=printable(it.message), traceback=printable(it.traceback), is_mended=it.id not in open_ids)
        for it in found
    ]


def users_frame(traceback: str) -> str:
    """Returns the innermost frame of a traceback that is in no library, with its code. It is "" if there is none."""
    frames = [frame[0] for frame in _FRAME.finditer(traceback) if not _LIBRARY_PATH.search(frame[1].replace("\\", "/"))]
    return dedent(frames[-1]) if frames else ""


def _unmended(store: ReadingStore, model: str, errors: Sequence[RecordedError]) -> list[int]:
    """Returns the ids of those of a model's errors whose trouble goes on."""
    own, last = [it for it in errors if it.model == model], store.last_runs.get(model)
    failed_since = last.failed_since if last else None
    ids = [it.id for it in own if it.since is None and failed_since and it.created_at >= failed_since]
    if table := StateTable.of(store, store.entry(model)):
        in_windows = [it for it in own if it.since or not table.windowed]
        columns = [[getattr(it, name) for it in in_windows] for name in ("since", "until", "created_at")]
        places = store.backend.bound(table.filled_in(SQL["still_failing"]), *columns)
        ids += [in_windows[place - 1].id for (place,) in places]
    return ids
