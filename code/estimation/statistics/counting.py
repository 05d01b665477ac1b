"""Counting, for data with two values: a share in disguise, which resamples badly."""

from typing import Any, NamedTuple

import numpy as np
import scipy

from estimation.inputs import Floats
from estimation.interval import hull
from estimation.proportion import exact_low, wilson_low
from estimation.statistics.base import Design, Known, Worth

# Values within this fraction of the gap count as equal. Counting fades out by twice
# this, so that nudging one value cannot make an interval jump.
NEARLY = 0.005
ENOUGH_CASES = 40  # of one kind, for resamples to show its spread even if it is skewed
WITH_UNSEEN = "skew-adjusted t, with unseen cases"


def share_method(design: Design) -> str:
    return "wilson" if design.is_independent else "wilson, effective sample size"


class TwoValues(NamedTuple):
    """Each column's lower and higher value, and the weight that counting deserves."""

    low: Floats
    high: Floats
    weight: Floats

    def is_high(self, x: Floats) -> Floats:
        return (x > (self.low + self.high)[:, None] / 2).astype(float)

    def known(self, method: str, counted: Any, is_exact: bool) -> Known:
        """Use `counted(ends, tail)` in place of the smooth rule's ends."""

        def amend(smooth: Floats, tail: Floats) -> Floats:
            ends = counted(smooth, tail)
            mixed = self.weight * ends + (1 - self.weight) * smooth
            return np.select(
                [self.weight == 1, self.weight == 0], [ends, smooth], mixed
            )

        return Known(amend, method, self.weight > 0, is_exact & (self.weight == 1))


def two_values(x: Floats) -> TwoValues | None:
    """Zeros and ones count even if one never appears. Any two rows have two values."""
    low, high = x.min(axis=1), x.max(axis=1)
    is_binary = ((low == 0) | (low == 1)) & ((high == 0) | (high == 1))
    low, high = np.where(is_binary, [[0], [1]], [low, high])
    stray = np.minimum(x - low[:, None], high[:, None] - x).max(axis=1)
    weight = np.where(low < high, np.clip(2 - stray / (high - low) / NEARLY, 0, 1), 0)
    weight *= is_binary | (x.shape[1] > 2)
    return TwoValues(low, high, weight) if weight.any() else None


def crowded_edges(x: Floats) -> Floats:
    """Each column's limits: its least or greatest value, if most rows lie there.

    The mean of sales that are mostly 0 is not negative, whatever t would allow.
    """
    edges = np.array([x.min(axis=1), x.max(axis=1)])
    inner = edges + NEARLY * (edges[::-1] - edges)
    crowds = [np.sum(x <= inner[0, :, None], 1), np.sum(x >= inner[1, :, None], 1)]
    is_limit = (2 * np.array(crowds) > x.shape[1]) & (edges[0] < edges[1])
    return np.where(is_limit, edges, [[-np.inf], [np.inf]])


def wilson(share: Any, worth: Worth, tail: Floats) -> Floats:
    """Wilson's interval for a share of so many rows."""
    return _both_ends(wilson_low, share, worth.rows, worth.tail(tail))


def _both_ends(lower_end: Any, share: Any, n: Any, tail: Floats) -> Floats:
    """The upper end is one less the failures' lower end."""
    ends = lower_end(np.reshape([share, 1 - share], (2, -1)), n, tail)
    ends[1] = 1 - ends[1]
    return ends


def share_interval(share: Any, worth: Worth, tail: Floats) -> Floats:
    """Wilson's, but neither end may take more than the misses meant for both.

    Wilson's alone rules out too much just short of a count of 1, 2 or 3, and can cover
    84% (Brown, Cai and DasGupta, 2001). At 95%, counts from 10 up are left as they were.
    """
    n, tail = worth.rows, worth.tail(tail)
    exact = _both_ends(exact_low, share, n, 2 * tail)
    return hull(_both_ends(wilson_low, share, n, tail), exact)


def most_unseen(worth: Worth, tail: Floats) -> Floats:
    """How large a kind of case may be, beside the sample, and yet not appear in it.

    Wilson's interval for a count of 0 allows z² cases for every n that were seen.
    """
    return scipy.special.ndtri(worth.tail(tail)) ** 2 / worth.rows


def rare_events(x: Floats) -> tuple[Floats, Floats]:
    """Each column's usual value, if most rows have one, and an event typical of the rest.

    Events of that one size would give the mean the same variance.
    """
    usual = np.partition(x, x.shape[1] // 2)[:, x.shape[1] // 2]
    away = x - usual[:, None]
    weights = np.abs(away) / np.abs(away).sum(axis=1, keepdims=True)
    return usual, usual + np.sum(weights * away, axis=1)


def rarity(count: Any, enough: Any = ENOUGH_CASES) -> Any:
    """From 1 for a kind of case that never appears, to 0 for one that resamples well."""
    return np.maximum(1 - count / enough, 0)


def difference_ends(x: Any, y: Any, x_ends: Floats, y_ends: Floats) -> Floats:
    """Ends for x - y from those of independent x and y, whose errors add in squares.

    With Wilson's intervals this is Newcombe's (1998). See Zou and Donner (2008).
    """
    margins = np.hypot(x_ends - x, y_ends[::-1] - y)
    return x - y + margins * [[-1], [1]]


def ratio_ends(x: Any, y: Any, x_ends: Floats, y_ends: Floats) -> Floats:
    """The ratios r at which such an interval for x - r y just reaches 0; x, y >= 0."""

    def lowest(x: Any, y: Any, x_low: Floats, y_high: Floats) -> Floats:
        # The smaller root of (x - r y)² = (x - x_low)² + r² (y_high - y)².
        a, c = y**2 - (y_high - y) ** 2, x**2 - (x - x_low) ** 2
        return np.where(c > 0, c / (x * y + np.sqrt((x * y) ** 2 - a * c)), 0)

    low = lowest(x, y, x_ends[0], y_ends[1])
    return np.array([low, 1 / lowest(y, x, y_ends[0], x_ends[1])])
