"""Evaluate a metric from how many cases of each kind a resample holds."""

from functools import cached_property
from typing import Any

import numpy as np

from estimation import parallel
from estimation.inputs import Floats
from estimation.resampling.data.design import Problem
from estimation.resampling.evaluate.evaluator import Draws, Evaluator
from estimation.resampling.evaluate.influence import Influence, LeftOut
from estimation.resampling.schemes.stream import Seed, generator_for
from estimation.statistics.tallies import add_up

# Drawing one kind's count costs about as much as drawing this many rows.
ROWS_PER_COUNT = 12


class ByTallies(Evaluator):
    def __init__(self, problem: Problem, workers: int | None) -> None:
        super().__init__(problem, workers)
        self.kinds = self.statistic.kinds(*self.samples)
        [self.scheme] = self.schemes

    @property
    def cost(self) -> int:
        return max(self.scheme.n_rows, self.kinds.count)

    def _tallies(self, draws: Draws) -> Any:
        of_case, count = self.kinds.of_case, self.kinds.count
        rows = self.scheme.rows(draws[0])
        if isinstance(rows, list):
            return np.array(
                [np.bincount(of_case.take(r), minlength=count) for r in rows]
            )
        return add_up(of_case.take(rows, mode="wrap"), count)

    def values(self, draws: Draws) -> Floats:
        return self.kinds.value(self._tallies(draws))[None]

    def with_linear_part(self, draws: Draws, influence: Influence) -> Floats:
        """Cases of one kind have one influence, so the same tallies give both."""
        if not self.scheme.is_iid:
            return super().with_linear_part(draws, influence)
        of_kind = np.zeros(self.kinds.count)
        of_kind[self.kinds.of_case] = influence.values[0][0]
        tallies = self._tallies(draws)
        linear = np.einsum("ij,j", tallies, of_kind)
        return np.array([self.kinds.value(tallies), linear])[:, None]

    @cached_property
    def estimate(self) -> Floats:
        return self.kinds.value(self.kinds.tally()[None])

    def leave_one_out(self, draws: Draws, most: int, is_nested: bool) -> list[LeftOut]:
        if self.scheme.unit_sizes is not None:
            return super().leave_one_out(draws, most, is_nested)
        tallies = self._tallies(draws)
        without = np.array([self.kinds.without_one(1.0 * tally) for tally in tallies])
        without -= self.kinds.value(tallies)[:, None]
        changes = np.take_along_axis(without, self.kinds.of_case.take(draws[0]), axis=1)
        return [LeftOut(changes[None], self.scheme.strata)]

    def replicates(self, seed: Seed, n_resamples: int, influence: Any = None) -> Floats:
        """With few kinds, draw their tallies directly: each stratum's are multinomial."""
        strata, count = self.scheme.strata, self.kinds.count
        n_cells = strata.n_strata * count
        if (
            self.scheme.unit_sizes is not None
            or n_cells * ROWS_PER_COUNT > self.n_units
        ):
            return super().replicates(seed, n_resamples, influence)
        cell = strata.labels * count + self.kinds.of_case
        seen = np.bincount(cell, minlength=n_cells)
        chances = seen.reshape(-1, count) / strata.sizes[:, None]
        if influence is not None:
            of_cell = np.bincount(cell, influence.values[0][0], n_cells) / seen.clip(1)

        def work(resamples: range) -> Floats:
            rng, shape = generator_for(seed, resamples), (len(resamples), -1)
            drawn = rng.multinomial(strata.sizes, chances, (shape[0], strata.n_strata))
            parts = [self.kinds.value(drawn.sum(axis=1))]
            if influence is not None:
                parts.append(drawn.reshape(shape) @ of_cell)
            return np.array(parts)[:, None]

        return parallel.side_by_side(
            work,
            n_resamples,
            max(1, parallel.CHUNK // n_cells),
            self.workers,
            "resamples",
        )
