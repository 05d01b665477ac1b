"""Evaluate any function by calling it on the resampled rows."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from estimation import parallel
from estimation.functions import Layout, ShapeChanged
from estimation.inputs import Floats
from estimation.resampling.data.design import Problem
from estimation.resampling.data.suspects import missing_values, text_values
from estimation.resampling.evaluate.caller import Caller, find_caller
from estimation.resampling.evaluate.cluster_copies import keep_copies_apart
from estimation.resampling.evaluate.evaluator import Draws, Evaluator, linear_part
from estimation.resampling.schemes.stream import Seed
from estimation.silence import silenced

# One call may be slow, and progress and Ctrl-C are seen only between chunks.
CALLS_PER_CHUNK = 32
# A resample on which the function raises one of these is counted as undefined.
FAILURES = (ArithmeticError, ValueError)
# NumPy would repeat for each resample what is reported once.
OF_UNDEFINED_VALUES = "Mean of empty slice|Degrees of freedom"
CHANGED = (
    "The statistic no longer gives its estimate: it is random, or a variable that it "
    "reads has changed. Ask for this interval sooner."
)


class ByCalling(Evaluator):
    def __init__(self, problem: Problem, workers: int | None) -> None:
        super().__init__(problem, workers)
        self.caller = keep_copies_apart(find_caller(problem), self.schemes)
        self.needs_processes = not self.caller.is_vectorized
        self.draws_ahead = workers is None and self.caller.is_vectorized
        try:
            self.layout = self._on_the_data()
        except Exception as error:
            if causes := missing_values(self.samples) + text_values(self.samples):
                error.add_note(causes)
            raise
        self.estimate, self.shape = self.layout.numbers, self.layout.shape
        self.labels = self.layout.labels or self.labels
        if not np.isfinite(self.estimate).any() and (
            gaps := missing_values(self.samples)
        ):
            raise ValueError(f"{gaps}That leaves the statistic undefined.")

    @property
    def plain_caller(self) -> Caller:
        """For rows that do not come as whole clusters."""
        return replace(self.caller, relabel=())

    def _on_the_data(self) -> Layout:
        rows = [np.arange(scheme.n_rows) for scheme in self.schemes]
        return Layout(self.plain_caller(rows), len(rows[0]))

    def _chunk_size(self, total: int, cost: int, workers: int) -> int:
        # The same for any number of workers, since a model draws chunk by chunk.
        size = max(1, parallel.CHUNK // cost)
        return (
            min(size, CALLS_PER_CHUNK, 1 + total // 64)
            if self.needs_processes
            else size
        )

    def replicates(self, seed: Seed, n_resamples: int, influence: Any = None) -> Floats:
        """The function stays on the caller's thread, and another does the drawing."""
        if not (self.draws_ahead and influence):
            return super().replicates(seed, n_resamples, influence)

        def prepare(resamples: range) -> tuple[Draws, Floats]:
            draws = self.draw(seed, resamples)
            return draws, linear_part(influence, draws)

        def work(resamples: range) -> Floats:
            draws, linear = prepared(resamples)
            return np.array([self.values(draws), linear])

        with parallel.one_ahead(prepare, n_resamples) as prepared:
            return self.in_chunks(work, n_resamples, self.cost, "resamples")

    def values(self, draws: Draws) -> Floats:
        rows = [s.rows(drawn) for s, drawn in zip(self.schemes, draws, strict=True)]
        # A function may insist on all n rows; the default then does without a jackknife.
        is_jackknife = sum(drawn.shape[1] for drawn in draws) < self.n_units
        failures = (*FAILURES, LookupError, TypeError) if is_jackknife else FAILURES
        with silenced(OF_UNDEFINED_VALUES):
            return self.on_rows(self.caller, rows, failures)

    def on_rows(self, caller: Caller, rows: list[Any], failures: Any) -> Floats:
        """Call it on several samples, given by each group's rows; NaN where it fails."""
        is_stack = not (caller.relabel or any(isinstance(r, list) for r in rows))
        if caller.is_vectorized and is_stack:
            with suppress(failures):  # then find out below which samples are at fault
                values = caller.apply(self._taken(caller, rows), n_axes=2)
                return np.asarray(values, float).reshape(
                    self.estimate.size, len(rows[0])
                )
        values = np.full((len(rows[0]), self.estimate.size), np.nan)
        # Arrays are quicker taken for the whole chunk, and split afterwards.
        samples = (
            zip(*self._taken(caller, rows), strict=True)
            if is_stack and caller.has_only_arrays
            else (self._taken(caller, each) for each in zip(*rows, strict=True))
        )
        for b, taken in enumerate(samples):
            try:
                values[b] = self.layout.flatten(caller.apply(taken), len(rows[0][b]))
            except failures as error:
                if isinstance(error, ShapeChanged) and failures is FAILURES:
                    raise
        return values.T

    def _taken(self, caller: Caller, rows: Any) -> list[Any]:
        return caller.take(rows)

    def with_errors(self, seed: Seed, n_resamples: int) -> Floats:
        """This alone calls the function after `bootstrap` has returned."""
        if self.has_changed():
            raise ValueError(CHANGED)
        return super().with_errors(seed, n_resamples)

    def has_changed(self) -> bool:
        return not np.allclose(
            self._on_the_data().numbers, self.estimate, 1e-9, 0, True
        )

    def error_on(self, seed: Seed, b: int) -> Exception | None:
        """What the function raises on resample b, if anything."""
        draws = self.draw(seed, range(b, b + 1))
        rows = [s.rows(drawn)[0] for s, drawn in zip(self.schemes, draws, strict=True)]
        try:
            with silenced():
                self.caller.apply(self._taken(self.caller, rows))
        except FAILURES as error:
            return error
        return None
