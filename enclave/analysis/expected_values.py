"""What a series would usually be at one of its points, allowing for its trend and its seasons."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

NEIGHBOURS = 5
FEWEST_NEIGHBOURS = 2
_SEASONS_COMPARED = 4


def neighbours(at: int) -> range:
    """The points just before, whose median is not moved by an earlier incident or two."""
    return range(max(0, at - NEIGHBOURS), at)


def slope(series: Sequence[float]) -> float:
    return median(later - earlier for earlier, later in pairwise(series))


def forecast(series: Sequence[float], at: int, season: int, trend: float = 0) -> float:
    """The median of several estimates: one from the recent past, and one from the same point of each other season.

    With an even number, the actual value breaks the tie. So a peak that came last year too is expected, and an incident
    that came last year alone is not.
    """
    estimates = [median(series[near] + trend * (at - near) for near in neighbours(at))]
    twins = sorted((twin for twin in range(at % season, len(series), season) if twin != at), key=lambda t: abs(t - at))
    for twin in twins[:_SEASONS_COMPARED]:
        offsets = [*range(-1, -NEIGHBOURS - 1, -1), *range(1, NEIGHBOURS + 1)]
        shared = [k for k in offsets if min(at, twin) + k >= 0 and max(at, twin) + k < len(series)][:NEIGHBOURS]
        if len(shared) >= FEWEST_NEIGHBOURS:
            estimates.append(series[twin] + median(series[at + k] - series[twin + k] for k in shared))
    if len(estimates) == 3:
        del estimates[0]  # otherwise the recent past and one missed peak would outvote a peak that came twice
    return median(estimates if len(estimates) % 2 else [*estimates, series[at]])
