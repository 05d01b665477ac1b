"""Draw rows, or whole clusters of them.

An array of `draws` holds one resample in each row, as the numbers of its units.
"""

from typing import Any, NamedTuple

import numpy as np

from estimation.inputs import Floats, Integers
from estimation.resampling.schemes.strata import OneStratum, Strata
from estimation.resampling.schemes.stream import Stream
from estimation.statistics.base import total


class Moments(NamedTuple):
    """Of a sum of the units' influence values. Independent parts add."""

    variance: Any  # over resamples
    third: Any
    unbiased: Any  # the variance over new samples, which resamples understate
    noise: Any  # sum(each part of that, squared, over its degrees of freedom)


class Rows:
    """The unit is one observation."""

    unit = "row"
    unit_sizes: Integers | None = None

    def __init__(self, n_rows: int, strata: Strata | None = None) -> None:
        self.strata = strata or OneStratum(n_rows)
        self.n_rows, self.n_units = n_rows, self.strata.n_units

    def __str__(self) -> str:
        return f"{self.n_units:,} {self.unit}" + "s" * (self.n_units != 1)

    @property
    def is_iid(self) -> bool:
        return self.unit_sizes is None and self.strata.n_strata == 1

    def original(self) -> Any:
        """The one resample that is the sample itself."""
        return np.arange(self.n_units)[None]

    def partitions(self) -> Integers:
        """Each equally good way of cutting the sample itself into units."""
        return self.original()

    def draw(self, stream: Stream) -> Any:
        return self.strata.draw(stream.bits(self.n_units))

    def rows(self, draws: Integers) -> Integers | list[Integers]:
        """Each resample's rows: a matrix, or a list if their numbers can differ."""
        return draws

    def n_rows_in(self, draws: Integers) -> Any:
        """Each resample's number of rows: a column, or one number if they agree."""
        return draws.shape[1]

    def unit_sums(self, feature: Floats) -> Floats:
        """Sum a feature, whose last axis is the rows, within each unit."""
        return feature

    def moments(self, influence: Floats) -> Moments:
        """A stratum of m units has m - 1 degrees of freedom."""
        m, squares = self.strata.sizes, influence**2
        parts = self.strata.sums(squares)
        unbiased = parts * (m / (m - 1))
        return Moments(
            parts.sum(axis=-1),
            total(squares, influence)[..., 0],
            unbiased.sum(axis=-1),
            (unbiased**2 / (m - 1)).sum(axis=-1),
        )


class Runs(Rows):
    """A unit is a stretch of `members`, a list of rows, with a start and a size."""

    members: Integers
    unit_sizes: Integers

    def starts(self, draws: Integers) -> Integers:
        raise NotImplementedError

    def rows(self, draws: Integers) -> Integers | list[Integers]:
        sizes = self.unit_sizes.take(draws)
        rows = self.members.take(join_ranges(self.starts(draws).ravel(), sizes.ravel()))
        lengths = sizes.sum(axis=1)
        if np.all(lengths == lengths[0]):
            return rows.reshape(len(draws), -1)
        return np.split(rows, np.cumsum(lengths[:-1]))

    def n_rows_in(self, draws: Integers) -> Any:
        return np.einsum("ij->i", self.unit_sizes.take(draws))[:, None]


class Clusters(Runs):
    """The unit is every row with one label, from 0, 1, 2, ..."""

    unit = "cluster"

    def __init__(self, labels: Integers, strata: Strata) -> None:
        super().__init__(len(labels), strata)
        self.labels, self.unit_sizes = labels, np.bincount(labels)
        self.members = np.argsort(labels, kind="stable")
        self.firsts = np.cumsum(self.unit_sizes) - self.unit_sizes

    def starts(self, draws: Integers) -> Integers:
        return self.firsts[draws]

    def unit_sums(self, feature: Floats) -> Floats:
        in_order = feature.take(self.members, axis=-1)
        return np.add.reduceat(in_order, self.firsts, axis=-1)

    def copy_numbers(self, rows: Integers) -> Integers:
        """Number a resample's clusters afresh, so that two copies of one stay apart."""
        return np.cumsum(rows == self.members[self.firsts][self.labels[rows]])


def join_ranges(starts: Integers, lengths: Integers) -> Integers:
    """Join the ranges [start, start + length).

    >>> join_ranges(np.array([7, 2]), np.array([2, 3]))
    array([7, 8, 2, 3, 4])
    """
    ends = np.cumsum(lengths)
    return np.repeat(starts - ends + lengths, lengths) + np.arange(ends[-1])
