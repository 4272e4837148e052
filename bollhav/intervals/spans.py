"""A set of instants, kept as sorted windows that neither touch nor overlap."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from datetime import datetime
from operator import attrgetter

from bollhav.intervals.interval import TZInterval

_MOST_QUERIES = 16
_START, _END = attrgetter("start"), attrgetter("end")


class Spans:
    __slots__ = ("_spans",)

    def __init__(self, windows: Iterable[TZInterval | None] = ()) -> None:
        bounds: list[list[datetime]] = []
        for window in sorted(filter(None, windows), key=_START):
            if bounds and window.start <= bounds[-1][1]:
                bounds[-1][1] = max(bounds[-1][1], window.end)
            else:
                bounds.append([window.start, window.end])
        self._spans = [TZInterval(*pair) for pair in bounds]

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
        if not other:
            return self
        return Spans(gap for span in self for gap in other.gaps(span))

    def __and__(self, other: Spans) -> Spans:
        return self - (self - other)

    @property
    def hull(self) -> TZInterval | None:
        """From the first instant to the last."""
        return TZInterval(self._spans[0].start, self._spans[-1].end) if self._spans else None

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
