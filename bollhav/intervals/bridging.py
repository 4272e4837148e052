"""Covering many stretches of a number line with few."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def bridged(starts: ArrayLike, ends: ArrayLike, most: int, least_gap: int = 1) -> list[tuple[int, int]]:
    """Returns at most `most` stretches that cover the given ones, by closing the smallest gaps.

    Gaps that are shorter than `least_gap` are always closed. There must be at least one stretch.
    """
    import numpy as np

    # Which start goes with which end makes no difference to what they cover together.
    starts, ends = np.sort(starts), np.sort(ends)
    gaps = starts[1:] - ends[:-1]
    kept = np.flatnonzero(gaps >= least_gap)
    if len(kept) >= most:
        widest_first = np.argsort(-gaps[kept])
        kept = np.sort(kept[widest_first[: most - 1]])
    firsts, lasts = np.append(0, kept + 1), np.append(kept, -1)
    return list(zip(starts[firsts].tolist(), ends[lasts].tolist(), strict=True))
