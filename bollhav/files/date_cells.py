"""Dates and times as people write them."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from itertools import chain, product

import pyarrow as pa
import pyarrow.compute as pc

from bollhav.values.canonical import TEXT
from bollhav.values.times import ISO_MOMENT, cast_iso_text, parse_moment
from bollhav.values.types import Kind, LiveColumn
from bollhav.values.unfit import Refused, Unfit, map_values

_CLOCKS = ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M %p", "%I:%M:%S %p")
_ENDINGS = ("", *map("".join, product((" ", ", ", "T"), _CLOCKS, ("", "%z", " %z", " UTC"))))
_YEAR_LAST = re.compile(r"(\d\d?)([/.-])(\d\d?)\2\d{4}\b", re.ASCII)
_COMPACT = re.compile(r"(19|20)\d{6}", re.ASCII)
_ONE_MEANING = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d"),
    *("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y"),
)


class DateCells:
    """Reads one file's dates. Day and month are in the order that is given, or that a column's values prove."""

    def __init__(self, dateformat: str | None) -> None:
        self._given = dateformat
        self._day_first: dict[str, bool] = {}
        self._used: dict[tuple[str, str], None] = {}

    def read(self, column: LiveColumn, cells: pa.Array) -> pa.Array:
        """Timestamps or ISO text; either way the zone is still to be applied."""
        if column.type.kind is Kind.TIME:
            return _each_distinct(_time_of_day, cells)
        if not self._given:
            if (parsed := cast_iso_text(cells, column.type)) is not None:
                return parsed
            self._learn_order(column.name, cells)
        return _each_distinct(partial(self._to_iso, column.name), cells)

    def _learn_order(self, name: str, cells: pa.Array) -> None:
        if name not in self._day_first:
            for match in filter(None, map(_YEAR_LAST.match, cells.drop_null().unique().to_pylist())):
                if (int(match[1]) > 12) != (int(match[3]) > 12):
                    self._day_first[name] = int(match[1]) > 12
                    return

    def _to_iso(self, name: str, text: str) -> str:
        if ISO_MOMENT.fullmatch(text) and not (self._given or "").startswith("%Y-%d"):
            return parse_moment(text).isoformat()
        if self._given:
            formats: tuple[str, ...] = (self._given, re.split(r",?[ T]%[HI]", self._given)[0])
            reason = f"that is no date in the dateformat {self._given!r}"
        elif match := _YEAR_LAST.match(text):
            formats, reason = self._year_last_format(name, match)
        else:
            formats = ("%Y%m%d",) if _COMPACT.fullmatch(text) else _ONE_MEANING
            reason = "write it as 2026-04-03, or give SourceFile a dateformat such as '%d/%m/%y'"
        likely = [each for each in self._used if each[0] in formats]
        for each in chain(likely, product(formats, _ENDINGS)):
            if not (each[1] and re.search("%[HI]", each[0])):
                with suppress(ValueError):
                    moment = datetime.strptime(text, "".join(each))
                    self._used[each] = None
                    return moment.isoformat() + (
                        "Z" if text.endswith((" UTC", " GMT", "Z")) and not moment.tzinfo else ""
                    )
        raise Refused(reason)

    def _year_last_format(self, name: str, match: re.Match[str]) -> tuple[tuple[str], str]:
        day_first, month_first = (match[2].join(order) for order in (("%d", "%m", "%Y"), ("%m", "%d", "%Y")))
        if name not in self._day_first and int(match[1]) != int(match[3]):
            raise Refused(
                f"day and month could be either way; give SourceFile dateformat={day_first!r} or {month_first!r}"
            )
        chosen = day_first if self._day_first.get(name, True) else month_first
        return (chosen,), f"that is no date as {chosen!r}, the order of the column's other dates"


def _time_of_day(text: str) -> str:
    for clock in _CLOCKS:
        with suppress(ValueError):
            return datetime.strptime(text, clock).time().isoformat()
    return text


def _each_distinct(convert: Callable[[str], str], cells: pa.Array) -> pa.Array:
    distinct = cells.dictionary_encode()
    try:
        return pa.array(map_values(convert, distinct.dictionary.to_pylist()), TEXT).take(distinct.indices)
    except Unfit as unfit:
        raise Unfit(pc.index(distinct.indices, unfit.index).as_py(), unfit.reason) from None
