"""What leaving out each unit in turn says about a statistic."""

from typing import Any, NamedTuple

import numpy as np

from estimation.inputs import Booleans, Floats, Integers
from estimation.resampling.intervals.smooth import Shape
from estimation.resampling.schemes.rows import Moments, Rows
from estimation.resampling.schemes.strata import Strata

ORDINARY_DF = 30  # heavy tails alone can leave so few, and that costs little coverage


class LeftOut(NamedTuple):
    """The change in the statistic without each unit of one group, along the last axis.

    If units went in batches, `stand_ins` names one unit from each.
    """

    changes: Floats
    strata: Strata
    stand_ins: Integers | None = None


class Jackknife:
    """The jackknife's summaries, added up over independent groups and their strata.

    In a stratum of m units, let d be the mean of the leave-one-out values less one of
    them. That unit's influence is U = d (m - 1) / m, and it adds U d to the variance.
    Each d is kept as a multiple of `scale`, so that its powers cannot overflow.
    """

    def __init__(self, groups: list[LeftOut], rounding: Floats) -> None:
        self.groups = groups
        self.deviations = [strata.centred(changes) for changes, strata, _ in groups]
        largest = [np.maximum(d.max(axis=-1), -d.min(axis=-1)) for d in self.deviations]
        self.scale = np.max(largest, axis=0)
        # False if a value is undefined, or all agree, as tied medians do.
        self.is_informative: Booleans = self.scale > rounding
        for d in self.deviations:
            d *= -1 / self.scale[..., None]
            d[~self.is_informative] = 0
        self.weights = [(strata.size - 1) / strata.size for _, strata, _ in groups]

    def _sum(self, weight_power: int, power: int) -> Floats:
        """sum(((m - 1) / m) ** weight_power * d ** power)."""
        terms = zip(self.weights, self.deviations, strict=True)
        indices = ",".join(["...i"] * (power + 1))
        return np.sum(
            [
                np.einsum(indices, np.atleast_1d(w**weight_power), *[d] * power)
                for w, d in terms
            ],
            axis=0,
        )

    @property
    def standard_error(self) -> Floats:
        return self.scale * np.sqrt(self._sum(1, 2))

    @property
    def bias(self) -> Floats:
        terms = zip(self.weights, self.groups, strict=True)
        return np.sum(
            [np.sum(w * group.changes, axis=-1) for w, group in terms], axis=0
        )

    @property
    def acceleration(self) -> Floats:
        """sum(U³) / (6 sum(U²)^1.5): a sixth of the statistic's skewness."""
        skew = self._sum(3, 3) / self._sum(2, 2) ** 1.5
        return np.where(self.is_informative, skew / 6, 0.0)

    def influences(self, n_units: list[int]) -> list[Floats]:
        """What each unit of each group adds to the statistic, as a multiple of `scale`."""
        found = []
        for group, d, n in zip(self.groups, self.deviations, n_units, strict=True):
            values = d * (1 - 1 / d.shape[-1])
            if group.stand_ins is not None:
                values, of_batches = np.zeros((len(d), n)), values
                values[:, group.stand_ins] = of_batches
            found.append(values)
        return found


class Influence:
    """The statistic's linear part: the sum of `values` over a resample's units.

    It is measured in its own standard deviation.
    """

    def __init__(
        self, values: list[Floats], scale: Floats, schemes: list[Rows]
    ) -> None:
        variance, third, unbiased, noise = _moments(values, schemes)
        self.is_informative = variance > 1e-24
        scale = np.where(self.is_informative, scale * np.sqrt(variance), 0)
        spread = np.where(self.is_informative, np.sqrt(variance), np.inf)
        self.values, skewness = values, third / spread**3
        for each in values:
            each /= spread[:, None]
        if not self.is_informative.all():  # then let every unit count alike
            alike = _moments([np.ones_like(each[:1]) for each in values], schemes)
            variance, _, unbiased, noise = (
                np.where(self.is_informative, *pair)
                for pair in zip((variance, third, unbiased, noise), alike, strict=True)
            )
        narrowness, df = np.sqrt(unbiased / variance), unbiased**2 / noise
        self.shape = Shape(scale, skewness, narrowness, df, len(schemes))

    def shape_with_subgroups(self) -> Shape:
        """A function may rest on a few units of a group, as a subgroup's mean does.

        With sum(U²) = 1, the variance estimate has variance sum(U⁴) - 1/n, of which
        skewness explains sum(U³)². If only m normal values count, the rest is about
        3 / (m + 4), and they have m - 1 degrees of freedom. Groups add as in Welch's.
        """
        noise, whole = np.zeros((2, len(self.shape.df)))
        for u in self.values:
            share, third, fourth = (np.sum(u**k, axis=1) for k in (2, 3, 4))
            rest = fourth / share**2 - third**2 / share**3 - 1 / u.shape[1]
            noise += np.where(rest > 0, share**2 / np.maximum(3 / rest - 5, 1), 0)
            whole += share
        noise = np.fmax(ORDINARY_DF * noise / whole**2 - 1, 0) / (ORDINARY_DF - 1)
        return self.shape._replace(
            df=np.fmin(self.shape.df, 1 / noise),
            narrowness=np.fmax(self.shape.narrowness, np.sqrt(1 + noise)),
        )


def _moments(values: list[Floats], schemes: list[Rows]) -> Any:
    each = [scheme.moments(u) for u, scheme in zip(values, schemes, strict=True)]
    return Moments(*map(sum, zip(*each, strict=True)))
