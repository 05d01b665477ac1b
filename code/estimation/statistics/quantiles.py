"""Quantiles, whose interval comes from counting the rows below them."""

import numbers
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from estimation.inputs import Floats
from estimation.interpolation import between, locate
from estimation.statistics.base import Design, Known, Statistic

WHY_OPEN = (
    "The data cannot bound this quantile at this level, so an end is open: too few "
    "independent observations lie beyond it."
)


@dataclass(frozen=True, repr=False)
class Quantile(Statistic):
    """The value at position q (n - 1) of the sorted sample, interpolated as in NumPy.

    >>> median([1, 2, 4, 9]), quantile(0.75)([1, 2, 4, 9])
    (np.float64(3.0), np.float64(5.25))
    """

    q: float

    def __repr__(self) -> str:
        return "median" if self.q == 0.5 else f"{self.q:g} quantile"

    def __call__(self, sample: ArrayLike, axis: int = 0) -> Any:
        x = np.moveaxis(np.asarray(sample, dtype=float), axis, -1)
        return at_position(x, *locate(self.q, x.shape[-1]))[()]

    def known(self, design: Design, *samples: Floats) -> Known:
        """Two sorted values that bracket the quantile, whatever the population.

        The count of rows below the true quantile is Binomial(n, q), so that law's tails
        give the ranks. Ties only raise the coverage. Ranks 0 and n + 1 are open ends.
        """
        [x] = samples
        n_columns, n_rows = x.shape
        is_below = x if design.is_independent else 1.0 * (x <= self(x, axis=1)[:, None])
        worth = design.worth(is_below, 0)
        n = np.maximum(1, np.round(worth.rows))

        def order_statistics(_: Floats, tail: Floats) -> Floats:
            counts = binomial_quantile(worth.tail(tail), n, [[self.q], [1 - self.q]])
            low, high = counts * (n_rows + 1) // (n + 1)
            ranks = np.array([low, n_rows + 1 - high], dtype=int).T
            padded = np.hstack([x, np.tile([-np.inf, np.inf], (n_columns, 1))])
            for column, pair in zip(padded, ranks, strict=True):
                column.partition(pair)
            return np.take_along_axis(padded, ranks, axis=1).T

        method = "order statistics" + (
            "" if design.is_independent else ", effective sample size"
        )
        varies = np.ptp(x, axis=1) > 0
        return Known(order_statistics, method, varies, True, WHY_OPEN)


def binomial_quantile(tail: Any, n: Any, chance: Any) -> Floats:
    """The least count k with P(X <= k) > tail; `scipy.stats` takes a second to import.

    >>> binomial_quantile(0.025, 100, 0.5)
    np.float64(40.0)
    """
    k = np.fmax(np.round(scipy.special.bdtrik(tail, n, chance)), 0)
    return k + (k < n) * (scipy.special.betaincc(k + 1, n - k, chance) <= tail)


def at_position(x: Floats, index: Any, fraction: Any) -> Floats:
    """Find a sorted position by one partition; np.quantile's several are slower."""
    x = np.partition(x, index)
    following = x[..., min(index + 1, x.shape[-1] - 1) :].min(axis=-1)
    return between(x[..., index], following, fraction)


def quantile(q: float) -> Quantile:
    """Make the statistic that is the `q` quantile of a sample.

    >>> quantile(0.9)(range(101))
    np.float64(90.0)
    """
    if not (isinstance(q, numbers.Real) and 0 < q < 1):
        raise ValueError(
            f"q must be one number strictly between 0 and 1, such as 0.95; got {q!r}."
        )
    return Quantile(float(q))


AT_THE_EDGE = (
    "The estimate lies at the edge of its replicates, as a maximum does, so no bootstrap "
    "interval can be trusted. Use est.quantile or a model (est.fit), or name a method, "
    "such as method='basic', to see one anyway."
)


@dataclass(frozen=True, repr=False)
class Extreme(Statistic):
    """The largest or smallest value, which no resample can pass."""

    function: Callable[..., Any]
    obstacle = AT_THE_EDGE

    def __call__(self, sample: ArrayLike, axis: int = 0) -> Any:
        return self.function(sample, axis=axis)


median = quantile(0.5)
