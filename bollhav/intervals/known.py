"""Making windows by the thousand, from bounds that need no checking."""

from datetime import datetime

from bollhav.intervals.interval import TZInterval

# A frozen class is slow to construct, and its slots can be set directly.
_set_since, _set_until, _set_start, _set_end = (
    vars(TZInterval)[name].__set__ for name in ("since", "until", "start", "end")
)


def known_window(start: datetime, end: datetime) -> TZInterval:
    """Returns the window between two plain datetimes in UTC, of which the second is known to be the later."""
    window = object.__new__(TZInterval)
    _set_since(window, start)
    _set_until(window, end)
    _set_start(window, start)
    _set_end(window, end)
    return window
