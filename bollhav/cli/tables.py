"""Laying data out for people."""

import sys
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, time, tzinfo

from bollhav.cli.output import plain, show
from bollhav.intervals import ALL_TIME, Spans, TZInterval

_COLOURS = {"applied": "green", "running": "cyan", "blocked": "yellow", "stale": "yellow", "error": "red"}
_COLOURS |= {"healthy": "green", "failing": "red", "late": "red", "undecided": "yellow", "outdated": "yellow"}
_MOST_SPANS = 3


def show_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """A line for each row, which only a terminal wraps. A column with nothing in it is left out."""
    columns = [
        [heading.upper(), *(" ".join(plain(row[number]).split()) for row in rows)]
        for number, heading in enumerate(headings)
        if any(row[number] for row in rows)
    ]
    if sys.stdout.isatty():
        _show_on_terminal(columns)
        return
    widths = [max(map(len, column)) for column in columns]
    for line in zip(*columns, strict=True):
        show("  ".join(map(str.ljust, line, widths)).rstrip())


def count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def seconds(duration: float) -> str:
    return f"{duration * 1000:.3g} ms" if duration < 0.9995 else f"{duration:,.1f} s"


def moment(instant: datetime | None, tz: tzinfo = UTC) -> str:
    return f"{instant.astimezone(tz):%Y-%m-%d %H:%M %Z}" if instant else ""


def stretches(windows: Iterable[TZInterval | None], tz: tzinfo) -> str:
    """Windows in brief: merged where they touch, and cut short."""
    spans = list(Spans(windows))
    listed = ", ".join(_stretch(span, tz) for span in spans[:_MOST_SPANS])
    return f"{listed}, and {len(spans) - _MOST_SPANS:,} more" if len(spans) > _MOST_SPANS else listed


def _stretch(span: TZInterval, tz: tzinfo) -> str:
    if span == ALL_TIME:
        return str(span)
    local = span.astimezone(tz)
    whole_days = local.since.time() == local.until.time() == time()
    return " → ".join(f"{it:%Y-%m-%d}" if whole_days else f"{it:%Y-%m-%d %H:%M}" for it in (local.since, local.until))


def _show_on_terminal(columns: Sequence[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(column[0], overflow="fold") for column in columns), box=None, pad_edge=False)
    for row in zip(*(column[1:] for column in columns), strict=True):
        table.add_row(*(Text(cell, _COLOURS.get(cell, "")) for cell in row))
    Console().print(table)
