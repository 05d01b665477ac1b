"""Evaluate a function of means from sums over the drawn units."""

from functools import cached_property
from typing import Any

import numpy as np

from estimation.inputs import Floats
from estimation.parallel import CHUNK
from estimation.resampling.data.design import Problem
from estimation.resampling.evaluate import sums
from estimation.resampling.evaluate.evaluator import Draws, Evaluator, linear_part
from estimation.resampling.evaluate.influence import Influence, LeftOut
from estimation.resampling.schemes.stream import Seed
from estimation.statistics.base import product, total
from estimation.statistics.means import mean
from estimation.statistics.spreads import std

Means = tuple[Any, list[Floats]]  # a group's number of rows, and its features' means
STEP = 1e-3  # of the way from the sample's means to a resample's
FEWEST_UNITS_FOR_A_TANGENT = 200


class BySums(Evaluator):
    """Arrays here are (columns, resamples, units); a total has one unit."""

    def __init__(self, problem: Problem, workers: int | None) -> None:
        super().__init__(problem, workers)
        self.features, all_centres = [], []
        for samples, scheme in problem.groups:
            columns = [np.atleast_2d(sample.T) for sample in samples]
            centres = list(map(self.statistic.centre, columns))
            centred = (
                np.subtract(x, c, order="C")
                for x, c in zip(columns, centres, strict=True)
            )
            features = self.statistic.features(*centred)
            if scheme.unit_sizes is not None:
                features = [(scheme.unit_sums(product(f)),) for f in features]
            self.features.append(features)
            all_centres += centres
        self.offset = self.statistic.offset(*all_centres)
        table, n_drawn = self.features[0][0][0], self.schemes[0].n_units
        self.n_columns, self.counts = (
            len(table),
            sums.is_quicker_to_count(table, n_drawn),
        )
        if self.counts:  # a product of matrices has threads of its own
            self.workers = 1

    @property
    def cost(self) -> int:
        if self.counts:
            return self.features[0][0][0].shape[1] + self.n_columns
        return self.n_units * self.n_columns

    @property
    def rounding(self) -> Floats:
        return 64 * np.spacing(np.abs(self._centred_estimate[:, 0]))

    @cached_property
    def _own_means(self) -> list[Means]:
        return self._means(self.original())

    @cached_property
    def _centred_estimate(self) -> Floats:
        return self._formula(self._own_means)[..., 0]

    @cached_property
    def estimate(self) -> Floats:
        return (self.offset + self._centred_estimate)[:, 0]

    def values(self, draws: Draws) -> Floats:
        return self.offset + self._formula(self._means(draws))[..., 0]

    def replicates(self, seed: Seed, n_resamples: int, influence: Any = None) -> Floats:
        if influence:
            _ = self._tangent_factor  # now, or every thread would work it out
        return super().replicates(seed, n_resamples, influence)

    def with_linear_part(self, draws: Draws, influence: Influence) -> Floats:
        means = self._means(draws)
        serves = ~np.isnan(self._tangent_factor)
        linear = self._tangent_factor * self._tangent(means) if serves.any() else 0
        if not serves.all():
            linear = np.where(serves, linear, linear_part(influence, draws))
        return np.array([self.offset + self._formula(means)[..., 0], linear])

    def _tangent(self, groups: list[Means]) -> Floats:
        """The delta method's linear part, which needs no second pass over the draws."""
        nearby = [
            (n, [m + STEP * (drawn - m) for m, drawn in zip(own, means, strict=True)])
            for (n, own), (_, means) in zip(self._own_means, groups, strict=True)
        ]
        change = self._formula(nearby)[..., 0] - self._centred_estimate
        return change / (STEP * self.influence.shape.scale[:, None])

    @cached_property
    def _tangent_factor(self) -> Floats:
        """What turns it into the jackknife's, to 2% of its spread; NaN if nothing does."""
        if self.n_units < FEWEST_UNITS_FOR_A_TANGENT:
            return np.array([[np.nan]])

        def both(resamples: range) -> Floats:
            draws = self.draw(Seed(0), resamples)
            tangent = self._tangent(self._means(draws))
            return np.array([tangent, linear_part(self.influence, draws)])

        tangent, linear = self.in_chunks(both, 16, self.cost, "trials")
        factor = total(tangent, linear) / total(tangent, tangent)
        gaps = factor * tangent - linear
        return np.where(total(gaps, gaps) < 16 * 0.02**2, factor, np.nan)

    def _means(self, draws: Draws) -> list[Means]:
        found = []
        for scheme, features, drawn in zip(
            self.schemes, self.features, draws, strict=True
        ):
            n = scheme.n_rows_in(drawn)
            found.append((n, [each / n for each in sums.sums_over(features, drawn)]))
        return found

    def _formula(self, groups: list[Means]) -> Floats:
        return self.statistic.formula(
            groups[0][0], *(m for _, ms in groups for m in ms)
        )

    def leave_one_out(self, draws: Draws, most: int, is_nested: bool) -> list[LeftOut]:
        means, left_out = self._means(draws) if is_nested else self._own_means, []
        whole = self._formula(means)
        for g, (scheme, drawn) in enumerate(zip(self.schemes, draws, strict=True)):
            looked_up = (sums.look_up([f], drawn)[0] for f in self.features[g])
            rests = [sums.sums_of_the_rest(product(f)) for f in looked_up]
            changes = np.empty_like(rests[0])
            for start in range(0, drawn.shape[1], CHUNK):
                piece = np.s_[..., start : start + CHUNK]
                sizes = scheme.unit_sizes
                n = means[g][0] - (1 if sizes is None else sizes.take(drawn[piece]))
                without = n, [rest[piece] / n for rest in rests]
                changes[piece] = self._formula([*means[:g], without, *means[g + 1 :]])
            changes -= whole
            left_out.append(LeftOut(changes, scheme.strata))
        return left_out

    def with_errors(self, seed: Seed, n_resamples: int) -> Floats:
        if not (self.statistic is mean and self.schemes[0].is_iid):
            return super().with_errors(seed, n_resamples)
        # The jackknife of a mean gives the textbook's s / sqrt(n).
        spreads = BySums(self.problem._replace(statistic=std), self.workers)
        [values], [s] = (e.replicates(seed, n_resamples) for e in (self, spreads))
        return np.array([values, s / np.sqrt(self.n_units)])
