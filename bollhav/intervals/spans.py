"""A set of instants, kept as sorted windows that neither touch nor overlap."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from operator import attrgetter

from bollhav.intervals.interval import TZInterval

_MOST_QUERIES = 16
_START, _END = attrgetter("start"), attrgetter("end")


class Spans:
    __slots__ = ("_spans",)

    def __init__(self, windows: Iterable[TZInterval | None] = ()) -> None:
        self._spans: list[TZInterval] = []
        first, end = None, None
        for window in sorted(filter(None, windows), key=_START):
            if end and window.start <= end:
                end = max(end, window.end)
                continue
            if first and end:
                self._spans.append(_in_utc(first, end))
            first, end = window, window.end
        if first and end:
            self._spans.append(_in_utc(first, end))

    def __iter__(self) -> Iterator[TZInterval]:
        return iter(self._spans)

    def __len__(self) -> int:
        return len(self._spans)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spans) and self._spans == other._spans

    def __repr__(self) -> str:
        return f"Spans({', '.join(map(str, self))})"

    def __or__(self, other: Iterable[TZInterval | None]) -> Spans:
        return Spans([*self, *other])

    def __sub__(self, other: Spans) -> Spans:
        if not (self._spans and other._spans):
            return self
        return Spans(gap for span in self for gap in other.gaps(span))

    def __and__(self, other: Spans) -> Spans:
        return self - (self - other) if other._spans else other

    @property
    def hull(self) -> TZInterval | None:
        """From the first instant to the last."""
        return _in_utc(self._spans[0], self._spans[-1].end) if self._spans else None

    def or_hull(self) -> list[TZInterval]:
        """Returns the spans to query one by one, or their hull where there are so many that one query is quicker."""
        return [self.hull] if self.hull and len(self) > _MOST_QUERIES else list(self)

    def covers(self, window: TZInterval) -> bool:
        span = self._first_ending_after(window.start)
        return span is not None and span.covers(window)

    def overlaps(self, window: TZInterval) -> bool:
        span = self._first_ending_after(window.start)
        return span is not None and span.overlaps(window)

    def unbroken_from(self, moment: datetime) -> datetime:
        """The first instant at or after `moment` that is not in the set."""
        span = self._first_ending_after(moment)
        return span.end if span and span.start <= moment else moment

    def gaps(self, window: TZInterval) -> Iterator[TZInterval]:
        """The parts of `window` that are not in the set."""
        cursor = window.start
        for index in range(bisect_right(self._spans, cursor, key=_END), len(self._spans)):
            span = self._spans[index]
            if span.start >= window.end:
                break
            if span.start > cursor:
                yield TZInterval(cursor, span.start)
            cursor = span.end
        if cursor < window.end:
            yield TZInterval(cursor, window.end)

    def _first_ending_after(self, moment: datetime) -> TZInterval | None:
        index = bisect_right(self._spans, moment, key=_END)
        return self._spans[index] if index < len(self._spans) else None


def _in_utc(first: TZInterval, end: datetime) -> TZInterval:
    """Returns the span from the start of `first` to `end`, which is mostly `first` itself and then costs nothing."""
    is_same = first.until is end and first.since.tzinfo is UTC
    return first if is_same else TZInterval(first.start, end)
