"""Times and spans in words that nobody can misread: in a named zone, and with a last day that is included."""

from datetime import datetime, time, tzinfo

from bollhav.intervals.interval import ALL_TIME, TZInterval


def moment_in_words(moment: datetime, tz: tzinfo) -> str:
    """Returns a text like "Fri 1 Jan 2027 13:00 (Europe/Stockholm)"."""
    return f"{_minute(moment.astimezone(tz))} ({_zone(tz)})"


def end_in_words(until: datetime, tz: tzinfo) -> str:
    """Returns how far a span reaches, like "through Fri 1 Jan 2027 (UTC)" or "up to Fri 1 Jan 2027 13:00 (UTC)"."""
    return f"{_end(until, tz)} ({_zone(tz)})"


def span_in_words(span: TZInterval, tz: tzinfo) -> str:
    """Returns a text like "Fri 1 Jan 2027 (UTC)", or one with a start and an end."""
    if span == ALL_TIME:
        return "the whole table"
    if span.start == ALL_TIME.start:
        return f"all {end_in_words(span.end, tz)}"
    since = span.start.astimezone(tz)
    start = _day(since) if _begins_a_day(span.start, tz) else _minute(since)
    if span.end == ALL_TIME.end:
        return f"all from {start} ({_zone(tz)})"
    end, until = _end(span.end, tz), span.end.astimezone(tz)
    if since.utcoffset() != until.utcoffset() and since.date() == until.date():
        # The clocks changed, so the same wall time may be both its start and its end.
        return f"{_minute(since)} {since:%Z} up to {until:%H:%M %Z} ({_zone(tz)})"
    if since.date() == until.date():
        return f"{_minute(since)} up to {until:%H:%M} ({_zone(tz)})"
    if end == f"through {_day(since)}" and not _begins_a_day(span.start, tz):
        return f"{start} up to 24:00 ({_zone(tz)})"
    return f"{start} ({_zone(tz)})" if end == f"through {start}" else f"{start} {end} ({_zone(tz)})"


def bounds_as_flags(span: TZInterval, tz: tzinfo) -> str:
    """Returns the `--since` and `--until` that mean a span. Each has its offset, so it means the same in any zone."""
    flags = []
    for flag, bound in (("--since", span.start), ("--until", span.end)):
        if bound not in (ALL_TIME.start, ALL_TIME.end):
            precision = "auto" if bound.second or bound.microsecond else "minutes"
            flags.append(f"{flag} {bound.astimezone(tz).isoformat(timespec=precision)}")
    return " ".join(flags)


def _end(until: datetime, tz: tzinfo) -> str:
    if _begins_a_day(until, tz):
        return f"through {_day(_just_before(until, tz))}"
    return f"up to {_minute(until.astimezone(tz))}"


def _begins_a_day(moment: datetime, tz: tzinfo) -> bool:
    local = moment.astimezone(tz)
    return local.time() == time() or _just_before(moment, tz).date() != local.date()


def _just_before(moment: datetime, tz: tzinfo) -> datetime:
    return datetime.fromtimestamp(moment.timestamp() - 1, tz)


def _day(local: datetime) -> str:
    return f"{local:%a} {local.day} {local:%b %Y}"


def _minute(local: datetime) -> str:
    return f"{_day(local)} {local:%H:%M}"


def _zone(tz: tzinfo) -> str:
    return str(getattr(tz, "key", tz))
