"""How much the data speak against chance. Evidence is a log likelihood ratio: half the square of a z-score."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, median

from enclave.analysis.tallies import Tally

# The evidence that chance alone often gives one signal.
_CHANCE = 2.0
_THREE_SIGMA = 4.5
# A price that never changed would have no variance, and its mere rounding would then be strong evidence.
_LEAST_VARIANCE = 0.01**2
_NORMAL_MEDIAN_DEVIATION = 0.6745
_FEW_SIBLINGS = 3
_MANY, _FAR_OUT = 100, 0.85


@dataclass(frozen=True)
class Signal:
    """One way in which a slice can move apart from the rest: by its lines, by their size or by their price."""

    # The log of the relative change that it makes to the metric, and that log's sampling variance.
    effect: float
    variance: float
    evidence: float

    @classmethod
    def normal(cls, effect: float, variance: float) -> "Signal":
        return cls(effect, variance, effect * effect / variance / 2)

    def doubted(self, dispersion: float, drift: float) -> "Signal":
        """Allows for noise `dispersion` times as large, and for a real `drift` that no number of lines averages out."""
        if not self.evidence:
            return self
        variance = self.variance * dispersion + drift * drift
        return Signal(self.effect, variance, self.evidence * self.variance / variance)


SILENT = Signal(0, math.inf, 0)


def combined(signals: Sequence[Signal]) -> float:
    return _CHANCE + sum(max(0, signal.evidence - _CHANCE) for signal in signals)


def net_effect(signals: Sequence[Signal]) -> float:
    """The relative change that the clear signals make together. A price cut can pay for itself in volume."""
    return math.expm1(min(sum(signal.effect for signal in signals if signal.evidence > _CHANCE), 20))


def moves_along(others: Sequence[Signal], own: Sequence[Signal]) -> bool:
    """Whether other lines clearly moved as a slice did, and at least half as far. More lines are not a higher price."""
    others = [theirs for theirs, its in zip(others, own, strict=True) if its.evidence > _CHANCE]
    theirs, its = (sum(each.effect for each in signals if each.evidence > _CHANCE) for signals in (others, own))
    return combined(others) >= _THREE_SIGMA and theirs * its >= its * its / 2 > 0


def deviance(count: float, expected: float) -> float:
    """The evidence that a Poisson count has another mean than `expected`."""
    return (count * math.log(count / expected) if count > 0 else 0) - count + expected


def share_evidence(part: float, whole: float, other_part: float, other_whole: float) -> float:
    """The evidence that two shares differ: the G-test."""
    share = (part + other_part) / (whole + other_whole)
    if not (0 < share < 1 and whole and other_whole):
        return 0
    return sum(
        deviance(inside, total * share) + deviance(total - inside, total * (1 - share))
        for inside, total in ((part, whole), (other_part, other_whole))
    )


def log_odds(part: float, whole: float) -> float:
    return math.log((part + 0.5) / (whole - part + 0.5))


def moments(tally: Tally) -> tuple[tuple[float, float], tuple[float, float]]:
    """The sum and the sum of squares, of size and of price."""
    return (tally.size, tally.size_squared), (tally.price, tally.price_squared)


def spread(tally: Tally) -> list[float]:
    """One line's variance, in size and in price."""
    lines = max(tally.lines, 1)
    return [max(squares / lines - (total / lines) ** 2, _LEAST_VARIANCE) for total, squares in moments(tally)]


def dispersion(signals: Sequence[Signal]) -> float:
    """How much more these signals scatter than sampling explains, judged by medians so that real events do not count.

    The estimate is itself noisy, so it counts for nothing within two of its standard errors, and soon after in full.
    """
    heard = [signal for signal in signals if signal.variance < math.inf]
    if len(heard) < 8:
        return 1
    centre = median(signal.effect for signal in heard)
    scatter = median(abs(signal.effect - centre) / math.sqrt(signal.variance) for signal in heard)
    estimate, by_chance = (scatter / _NORMAL_MEDIAN_DEVIATION) ** 2, 1 + 4.7 / math.sqrt(len(heard))
    return max(1, min(estimate, (estimate / by_chance) ** 4))


def wide_dispersion(signals: Sequence[Signal]) -> float:
    """Like `dispersion`, but from the 85th percentile. Seasonal forecasts often fit exactly, which hides scatter."""
    misses = sorted(abs(signal.effect) / math.sqrt(signal.variance) for signal in signals if signal.variance < math.inf)
    if len(misses) < _MANY:
        return 1
    return max(1, (misses[int(_FAR_OUT * len(misses))] / NormalDist().inv_cdf((1 + _FAR_OUT) / 2)) ** 2)


def move(usual: float, actual: float) -> float:
    """How far apart two values are, from 0 to 1, whichever is the larger."""
    return abs(actual - usual) / (max(abs(usual), abs(actual)) or 1)


def stood_still(own_move: float, others_move: float, siblings: int) -> bool:
    """When one of two channels falls, the other's share rises just as clearly. The cause is the one that moved."""
    return 0 < siblings <= _FEW_SIBLINGS and own_move * siblings**2 < others_move
