"""A statistic bound to its data, and run over many resamples."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from estimation import parallel
from estimation.inputs import Floats
from estimation.resampling.data.design import Problem
from estimation.resampling.evaluate.batches import deal
from estimation.resampling.evaluate.influence import Influence, Jackknife, LeftOut
from estimation.resampling.evaluate.sums import sums_over
from estimation.resampling.schemes.blocks import CircularBlocks
from estimation.resampling.schemes.stream import Seed, Stream

Draws = list[Any]  # for each group, a (resamples, units) array

# Threads together hold at most about this many rows, unless two resamples are more.
ROWS_IN_MEMORY = 2**24
# Summing this many numbers is over before a second thread could be of use.
BRIEF_JOB = 2**20
# Leaving out n units costs n evaluations. Past these limits, units go in batches.
MOST_DELETIONS = 10_000
MOST_DELETIONS_PER_RESAMPLE = 200
NO_ESTIMATE = (
    "The statistic is undefined on the data themselves: it is NaN or infinite."
)


class Evaluator:
    """A subclass computes `values`, and may have shortcuts for the rest.

    Every array of results has the statistic's components on its first axis, even if
    there is only one; `shape` is what the caller should see.
    """

    needs_processes = False

    def __init__(self, problem: Problem, workers: int | None) -> None:
        self.problem, self.workers = problem, workers or 1
        self.statistic: Any = problem.statistic
        self.samples = [sample for group in problem.groups for sample in group.samples]
        self.schemes = [group.scheme for group in problem.groups]
        self.n_units = sum(scheme.n_units for scheme in self.schemes)
        self.shape: tuple[int, ...] = self.samples[0].shape[1:]
        self.labels: Sequence[Any] = problem.labels

    def values(self, draws: Draws) -> Floats:
        """Compute the statistic on each resample: (components, resamples)."""
        raise NotImplementedError

    @cached_property
    def estimate(self) -> Floats:
        return self.values(self.original())[:, 0]

    @cached_property
    def refusal(self) -> str:
        """Why there is nothing to resample, if so."""
        for scheme in self.schemes:
            if scheme.n_units < 2:
                return f"Resampling needs at least 2 {scheme.unit}s; there is 1."
        if np.isfinite(self.estimate).any():
            return ""
        if needs := getattr(self.statistic, "needs", ""):
            return f"{NO_ESTIMATE} It needs {needs}."
        return f"{NO_ESTIMATE} Is a sample constant, or a divisor 0?"

    @property
    def rounding(self) -> Floats:
        """Changes smaller than this may be nothing but rounding."""
        return 8 * np.spacing(np.abs(self.estimate))

    @property
    def cost(self) -> int:
        """Roughly how many numbers one resample occupies."""
        return sum(int(np.prod(sample.shape)) for sample in self.samples)

    def original(self) -> Draws:
        return [scheme.original() for scheme in self.schemes]

    def draw(self, seed: Seed, resamples: range) -> Draws:
        n_rows = max(scheme.n_rows for scheme in self.schemes)
        stream = Stream(seed, resamples, self.n_units, n_rows)
        return [scheme.draw(stream) for scheme in self.schemes]

    def replicates(self, seed: Seed, n_resamples: int, influence: Any = None) -> Floats:
        """The statistic on each resample and, given its influence, its linear part too."""

        def work(resamples: range) -> Floats:
            draws = self.draw(seed, resamples)
            if influence is None:
                return self.values(draws)[None]
            return self.with_linear_part(draws, influence)

        return self.in_chunks(work, n_resamples, self.cost, "resamples")

    def with_linear_part(self, draws: Draws, influence: Influence) -> Floats:
        return np.array([self.values(draws), linear_part(influence, draws)])

    def with_errors(self, seed: Seed, n_resamples: int) -> Floats:
        """The statistic on each resample, and that resample's own standard error."""

        def work(resamples: range) -> Floats:
            draws = self.draw(seed, resamples)
            return np.array([self.values(draws), self.standard_errors(draws)])

        cost = max(self.cost, self.n_units * self.estimate.size)
        return self.in_chunks(work, n_resamples, cost, "resamples")

    def standard_errors(self, draws: Draws) -> Floats:
        groups = self.leave_one_out(draws, MOST_DELETIONS_PER_RESAMPLE, is_nested=True)
        return Jackknife(groups, self.rounding[:, None]).standard_error

    @cached_property
    def jackknife(self) -> Jackknife:
        groups = self.leave_one_out(self.original(), MOST_DELETIONS, is_nested=False)
        of_data = [group._replace(changes=group.changes[:, 0]) for group in groups]
        return Jackknife(of_data, self.rounding)

    def leave_one_out(self, draws: Draws, most: int, is_nested: bool) -> list[LeftOut]:
        """Leave out each unit of each resample: (components, resamples, units)."""
        whole = self.values(draws) if is_nested else self.estimate[:, None]
        groups = range(len(draws))
        return [self._leave_out_of(g, draws, whole, most, is_nested) for g in groups]

    def _leave_out_of(
        self, g: int, draws: Draws, whole: Floats, most: int, is_nested: bool
    ) -> LeftOut:
        n_resamples, n_units = draws[g].shape
        batch, strata, stand_ins = deal(self.schemes[g].strata, most)

        def work(deleted: range) -> Floats:
            if stand_ins is None:
                places = np.arange(n_units - 1)
                kept: Any = places + (places >= np.array(deleted)[:, None])
            else:
                kept = np.flatnonzero(batch != deleted.start)[None]
            cases = [np.repeat(drawn, len(kept), axis=0) for drawn in draws]
            cases[g] = draws[g].take(kept, axis=1).reshape(len(cases[g]), -1)
            return self.values(cases).reshape(-1, n_resamples, len(kept))

        cost = self.cost * n_resamples if stand_ins is None else ROWS_IN_MEMORY
        values = self.in_chunks(work, strata.n_units, cost, "jackknife", is_nested)
        return LeftOut(values - whole[..., None], strata, stand_ins)

    @cached_property
    def by_rows(self) -> Evaluator:
        """The same statistic, as if every row were independent."""
        return type(self)(self.problem.by_rows(), self.workers)

    @cached_property
    def influence(self) -> Influence:
        """A block may start at any row, so its influence is summed from its rows'."""
        has_blocks = any(isinstance(s, CircularBlocks) for s in self.schemes)
        source = self.by_rows if has_blocks else self
        values = source.jackknife.influences([s.n_units for s in source.schemes])
        if has_blocks:
            values = [s.unit_sums(u) for s, u in zip(self.schemes, values, strict=True)]
        return Influence(values, source.jackknife.scale, self.schemes)

    def _chunk_size(self, total: int, cost: int, workers: int) -> int:
        size = max(1, parallel.CHUNK // cost)
        # Threads queue for the interpreter between NumPy's calls, so make those longer.
        return size if workers == 1 or size == 1 else 2 * size

    def in_chunks(
        self,
        work: Callable[[range], Floats],
        total: int,
        cost: int,
        label: str,
        is_nested: bool = False,
    ) -> Floats:
        workers = self.workers
        if is_nested or (total * cost < BRIEF_JOB and not self.needs_processes):
            workers = 1
        elif 2 * self.cost > ROWS_IN_MEMORY and workers != 1:
            workers = 2
        size = self._chunk_size(total, cost, workers)
        return parallel.side_by_side(
            work, total, size, workers, label, self.needs_processes
        )


def linear_part(influence: Influence, draws: Draws) -> Floats:
    each = zip(influence.values, draws, strict=True)
    parts = [sums_over([(values,)], drawn)[0][..., 0] for values, drawn in each]
    return sum(parts[1:], start=parts[0])
