"""Windows of time, sets of them, and the cron grids that cut them."""

from bollhav.intervals.grid import MAX_WINDOWS, Grid
from bollhav.intervals.interval import ALL_TIME, TZInterval, is_aware, usable_zone
from bollhav.intervals.spans import Spans

__all__ = ["ALL_TIME", "MAX_WINDOWS", "Grid", "Spans", "TZInterval", "is_aware", "usable_zone"]
