"""Draw blocks of a time series, and choose their length."""

from typing import Any

import numpy as np
import scipy

from estimation.inputs import Floats, Integers
from estimation.resampling.schemes.rows import Moments, Rows, Runs
from estimation.resampling.schemes.strata import OneStratum
from estimation.resampling.schemes.stream import Stream, uniform_below
from estimation.statistics.base import total

MOST_SHIFTS = 16  # of the block boundaries; more would hardly change a variance


class CircularBlocks(Runs):
    """The unit is a run of consecutive rows, wrapping from the last to the first.

    Unit i < n starts at row i. A resample's last block is cut to make n rows in all:
    unit n + i is that shorter run. See Politis and Romano (1992).
    """

    unit = "block"

    def __init__(self, n_rows: int, length: int) -> None:
        super().__init__(n_rows, OneStratum(-(-n_rows // length)))
        self.length, self.last_length = length, (n_rows - 1) % length + 1
        self.unit_sizes = np.repeat([self.length, self.last_length], n_rows)
        self.members = np.r_[:n_rows, :length]

    def __str__(self) -> str:
        return f"{Rows.__str__(self)} of {self.length:,} rows"

    def original(self) -> Integers:
        return self._cut_last(super().original() * self.length)

    def partitions(self) -> Integers:
        shifts = np.arange(0, self.length, -(-self.length // MOST_SHIFTS))
        return self._cut_last((self.original() + shifts[:, None]) % self.n_rows)

    def draw(self, stream: Stream) -> Integers:
        return self._cut_last(uniform_below(self.n_rows, stream.bits(self.n_units)))

    def _cut_last(self, starts: Integers) -> Integers:
        starts[:, -1] += self.n_rows
        return starts

    def starts(self, draws: Integers) -> Integers:
        return draws % self.n_rows

    def rows(self, draws: Integers) -> Integers | list[Integers]:
        if draws.shape[1] < self.n_units:  # a jackknife, whose lengths differ
            return super().rows(draws)
        windows = np.lib.stride_tricks.sliding_window_view(self.members, self.length)
        return windows[self.starts(draws)].reshape(len(draws), -1)[:, : self.n_rows]

    def n_rows_in(self, draws: Integers) -> Any:
        is_whole = draws.shape[1] == self.n_units
        return self.n_rows if is_whole else super().n_rows_in(draws)

    def unit_sums(self, feature: Floats) -> Floats:
        sums = {k: _window_sums(feature, k) for k in {self.length, self.last_length}}
        return np.concatenate([sums[self.length], sums[self.last_length]], axis=-1)

    def moments(self, influence: Floats) -> Moments:
        """Every start is equally likely; k blocks have about k - 1 degrees of freedom."""
        n, k = self.n_rows, self.n_rows / self.length
        u = influence.reshape(
            *influence.shape[:-1], 2, n
        )  # whole blocks, and last ones
        times_drawn = np.array([self.n_units - 1, 1]) / n
        variance, third = (
            total(*[u] * power)[..., 0] @ times_drawn for power in (2, 3)
        )
        unbiased = variance * k / (k - 1)
        return Moments(variance, third, unbiased, unbiased**2 / (k - 1))


def _window_sums(x: Floats, length: int) -> Floats:
    """Sum `length` rows from each start. A window is the end of one tile and the start of
    the next, so that nothing is subtracted, and an outlier spoils no other window."""
    n, outer = x.shape[-1], x.shape[:-1]
    wrapped = np.concatenate([x, x[..., : 2 * length - n % length]], axis=-1)
    tiles = wrapped.reshape(*outer, -1, length)
    sums = np.cumsum(tiles[..., :-1, ::-1], axis=-1)[..., ::-1]
    sums[..., 1:] += np.cumsum(tiles[..., 1:, :-1], axis=-1)
    return sums.reshape(*outer, -1)[..., :n]


def choose_block_length(series: list[Any]) -> int:
    """Choose for coverage, which needs longer blocks than the best variance does.

    Blocks of length l lose about d / l of the variance, where d = 2 φ / (1 - φ²) if
    neighbours have correlation φ, and leave n / l degrees of freedom. A length that goes
    as sqrt(n d) balances the two. Ranks keep an outlier from hiding the dependence.
    """
    n, memory = len(series[0]), 1.0
    for x in series:
        if x.dtype.kind in "biuf" and n > 3:
            ranks = scipy.stats.rankdata(x, nan_policy="omit")
            ranks = np.nan_to_num(ranks - np.nanmean(ranks))
            if ranks.any():
                phi = ranks[1:] @ ranks[:-1] / (ranks @ ranks)
                memory = max(memory, 2 * phi / (1 - phi**2))
    return int(max(1, min(1.5 * np.sqrt(n * memory), n // 3)))
