"""What the readers say, as the page shows it. Times are worded here, so that the page and the commands agree."""

import shlex
from collections.abc import Sequence
from datetime import datetime, tzinfo
from typing import Any

from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.intervals.wording import bounds_as_flags, end_in_words, moment_in_words, span_in_words
from bollhav.masking import printable
from bollhav.planning.selection import literal
from bollhav.state import readers
from bollhav.state.library import Entry
from bollhav.state.readers.overview import count_windows

Document = dict[str, Any]

_ERRORS_READ, _ERRORS_SHOWN = 200, 20


def statuses(picture: readers.Picture, entries: Sequence[Entry]) -> list[Document]:
    """Returns each model's status, with its health."""
    found = picture.statuses(entries)
    return [_status(picture, *it) for it in zip(entries, found, readers.health(picture, entries, found), strict=True)]


def details(picture: readers.Picture, entry: Entry, span: TZInterval | None, *, with_tracebacks: bool) -> Document:
    """Returns all that a model's panel shows. With a `span`, its blockers, windows and errors are those in it."""
    [status], store, tz = statuses(picture, [entry]), picture.store, entry.tz
    windows = readers.windows(store, entry.name, span or ALL_TIME) if store else []
    health: readers.Health = status["health"]
    own_trouble = health.window if health.root == entry.name else None
    return {
        "status": status,
        "metadata": entry.description.metadata,
        "zone": str(getattr(tz, "key", tz)),
        "begins": _moment(entry.begin, tz),
        "ends": entry.end and end_in_words(entry.end, tz),
        "asked": span and _span(span, tz),
        "command": _command(picture, entry, span) if span or not entry.windowed else None,
        "timeline": _timeline(picture, entry),
        "outdated": [_span(it, tz) for it in picture.outdated(entry)],
        "windows": [{**vars(it), **_between(it.since, it.until, tz)} for it in windows],
        "blockers": [_blocker(picture, it, entry) for it in picture.blockers(entry, span)],
        "errors": _errors(picture, entry, span, span or own_trouble, with_tracebacks),
        "hides_tracebacks": not with_tracebacks,
    }


def _status(picture: readers.Picture, entry: Entry, status: readers.ModelStatus, health: readers.Health) -> Document:
    tz = entry.tz
    return {
        **vars(status),
        # Another program may have recorded a reason without masking the passwords in it.
        "blocked_reason": status.blocked_reason and printable(status.blocked_reason),
        "health": health,
        "is_stateless": picture.stateless(entry) is not None,
        "words": {
            "since": _moment(health.since, tz),
            "loaded_until": status.loaded_until and end_in_words(status.loaded_until, tz),
            "last_applied": _moment(status.last_applied, tz),
        },
    }


def _timeline(picture: readers.Picture, entry: Entry) -> list[Document]:
    """Returns the model's stretches, oldest first. Time that no run has been asked for has the status "due"."""
    stretches = [
        {**_between(it.since, it.until, entry.tz), "status": it.status, "windows": it.units}
        for it in picture.timeline(entry)
    ]
    stretches += [
        {**_span(it, entry.tz), "status": "due", "windows": count_windows(entry, Spans([it]))}
        for it in picture.unasked(entry)
    ]
    return sorted(stretches, key=lambda it: it["since"] or ALL_TIME.start)


def _command(picture: readers.Picture, entry: Entry, span: TZInterval | None) -> str:
    """Returns the command that makes a span owed again. For a model with no state it returns just the bounds."""
    bounds = bounds_as_flags(span, entry.tz) if span and entry.windowed else ""
    if entry.table is None:
        return bounds
    words = ["bollhav", "reset", "--tags", literal(entry.name)]
    if picture.suffix:
        words += ["--suffix", picture.suffix]
    return f"{shlex.join(words)} {bounds}".strip()


def _blocker(picture: readers.Picture, blocker: readers.Blocker, asked_about: Entry) -> Document:
    tz = picture.library.entries.get(blocker.model, asked_about).tz
    window = _span(blocker.window, tz) if blocker.window and blocker.window != ALL_TIME else None
    return {**vars(blocker), "window": window, "explanation": printable(blocker.explanation)}


def _errors(
    picture: readers.Picture, entry: Entry, span: TZInterval | None, first: TZInterval | None, with_tracebacks: bool
) -> list[Document]:
    """Returns the errors in `span`, with repeats counted: those of `first`, the other open ones, and the mended."""
    if picture.store is None:
        return []
    found = readers.errors(picture.store, [entry.name], window=span, limit=_ERRORS_READ)
    if first and first != ALL_TIME:
        # However many others have been raised since, the error that is the root cause must be there.
        leading = [it for it in readers.errors(picture.store, [entry.name], window=first) if it.since]
        found = list({it.id: it for it in (*leading, *found)}.values())
    repeats: dict[tuple[object, ...], list[readers.RecordedError]] = {}
    for it in sorted(found, key=lambda it: it.is_mended):
        repeats.setdefault((it.since, it.until, it.error_type, it.message, it.is_mended), []).append(it)
    return [
        {
            **vars(newest),
            **_between(newest.since, newest.until, entry.tz),
            "raised": moment_in_words(newest.created_at, entry.tz),
            "repeats": len(older),
            "traceback": newest.traceback if with_tracebacks else "",
            "users_frame": readers.users_frame(newest.traceback) if with_tracebacks else "",
        }
        for newest, *older in list(repeats.values())[:_ERRORS_SHOWN]
    ]


def _between(since: datetime | None, until: datetime | None, tz: tzinfo) -> Document:
    return _span(TZInterval(since, until) if since and until else ALL_TIME, tz)


def _span(span: TZInterval, tz: tzinfo) -> Document:
    since, until = (None, None) if span == ALL_TIME else (span.start, span.end)
    return {"since": since, "until": until, "words": span_in_words(span, tz)}


def _moment(moment: datetime | None, tz: tzinfo) -> str | None:
    return moment_in_words(moment, tz) if moment else None
