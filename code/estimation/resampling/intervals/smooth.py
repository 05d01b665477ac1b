"""The smooth rule: a t interval for the statistic's linear part, carried to its own scale.

Ends here are distances from the estimate T, low then high: (2, ..., components).
"""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import scipy

from estimation.inputs import Booleans, Floats
from estimation.interpolation import between
from estimation.interval import hull
from estimation.resampling.intervals.replicates import Sorted, few_at_a_time

SIDES = np.array([[-1], [1]])
# The replicates are kept as their quantiles at these normal scores, 0.5% to 99.5%.
SCORES = np.linspace(-2.6, 2.6, 27)
LEVELS = np.array([NormalDist().cdf(z) for z in SCORES])  # SciPy is slow to import
MIDDLE, PER_SCORE = 13, 5
APART = 0.02  # keeps tied knots from one another, in standard deviations


class Shape(NamedTuple):
    """Of the statistic's linear part, over resamples."""

    scale: Floats  # its standard deviation
    skewness: Floats
    narrowness: Floats  # by which that understates the spread: sqrt(n / (n - 1))
    df: Floats  # Welch's degrees of freedom: n - 1 for one group
    n_groups: int


def skewed_t(shape: Shape, tail: Floats, skew_is_real: bool) -> Floats:
    """Ends for the linear part, in its standard deviations.

    Skewed data spread more when their mean is larger: if the truth lies m away, the
    variance is about 1 + skewness * m. As Wilson (1927) did for a share, use the variance
    at the end itself, and solve m² = t² (1 + skewness * m).

    On the short side that would trust a skewness that an outlier may have made up, so
    take a quarter of it there, and none if another group's unseen tail may cancel it. A
    very small sample's large t allows for much already, so only 1.2 z of it is stretched.
    """
    z = -scipy.special.ndtri(tail)
    t = -scipy.special.stdtrit(shape.df, tail) * shape.narrowness
    toward = SIDES * shape.skewness
    near = np.minimum(t, 1.2 * z)
    trust = 1 if skew_is_real else 1 / 4 if shape.n_groups == 1 else 0
    lean = toward * np.where(toward > 0, near, trust * z) / 2
    return SIDES * (near * (lean + np.hypot(1, lean)) + (t - near))


class Bend(NamedTuple):
    """Matching quantiles of the linear part, M*, and of the statistic, T* - T.

    The curve through them shows how the statistic bends, as a log or Fisher's z would,
    without being told (after Tibshirani, 1988). For a mean it is a straight line.
    """

    linear: Floats
    actual: Floats
    slope: Floats  # within one standard deviation of the middle
    bias: Floats  # the curve's height at the middle, above a line through the origin


def measure_bend(estimate: Floats, replicates: Floats, linear: Floats) -> Bend:
    """Replicates and linear parts are (components, ..., resamples)."""

    def knots(t: Floats, m: Floats) -> Floats:
        both = np.array([m, t])
        both[0, np.isnan(t)] = np.nan  # compare like with like
        return Sorted(both).quantiles(LEVELS)

    m, t = np.moveaxis(few_at_a_time(knots, replicates, linear), 1, -2)
    m = np.where(m[..., :1] < m[..., -1:], m, SCORES)  # if the jackknife says nothing
    t = t - estimate[:, None]
    centre = np.s_[..., MIDDLE - PER_SCORE : MIDDLE + PER_SCORE + 1 : PER_SCORE]
    rises, runs = np.diff(t[centre]), np.diff(m[centre])
    is_finite = np.isfinite(rises)
    slope = np.sum(rises, -1, where=is_finite) / np.sum(runs, -1, where=is_finite)
    slope[~np.isfinite(slope)] = 0
    return Bend(m, t, slope, t[..., MIDDLE] - slope * m[..., MIDDLE])


def carry(ends: Floats, bend: Bend, skewness: Floats, has_limit: Booleans) -> Floats:
    """Carry the linear part's ends along the curve to the statistic.

    Past the last knot the curve goes on straight: as it ended, if it is nearing a limit
    of the statistic's range, and otherwise as it ran in the middle.
    """
    m = bend.linear + APART * SCORES
    t = bend.actual + APART * SCORES * bend.slope[..., None]
    inside = np.clip(ends, m[..., 0], m[..., -1])
    outer = [0, -1 - PER_SCORE], [PER_SCORE, -1]
    rises, runs = (x[..., outer[1]] - x[..., outer[0]] for x in (t, m))
    last = np.moveaxis(rises / runs, -1, 0)
    onward = np.where(has_limit & np.isfinite(last), last, bend.slope)
    curved = _interpolate(inside, m, t) - bend.bias + onward * (ends - inside)
    # A small sample shows too little of a long tail for the curve to shorten that end.
    is_long = np.clip(5 * SIDES * skewness, 0, 1).reshape(has_limit.shape) * ~has_limit
    gain = hull(curved, bend.slope * ends) - curved
    ends = curved + is_long * np.where(np.isfinite(gain), gain, 0)
    # The bias may be the resampling's own, as at the joins of blocks, so it only widens.
    return hull(ends, ends - bend.bias)


def _interpolate(at: Floats, m: Floats, t: Floats) -> Floats:
    """As np.interp, for many curves at once."""
    above = np.sum(m < at[..., None], axis=-1).clip(1, len(SCORES) - 1)
    above += np.arange(0, m.size, len(SCORES)).reshape(m.shape[:-1])
    start, run = m.take(above - 1), m.take(above) - m.take(above - 1)
    return between(t.take(above - 1), t.take(above), (at - start) / run)


def keep_within(ends: Floats, room: Floats, bend: Bend) -> Floats:
    """Slow an end as it uses up the `room` that the range leaves, so it never crosses.

    It runs freely over half of the room, or as far as one replicate in twenty goes.
    """
    seen = np.array([-bend.actual[..., PER_SCORE], bend.actual[..., -1 - PER_SCORE]])
    distance, left = np.abs(ends), room - np.clip(seen, room / 2, room)
    excess = distance - (room - left)
    slowed = room - left / (1 + excess / left)
    return np.copysign(np.where(excess > 0, slowed, distance), ends)
