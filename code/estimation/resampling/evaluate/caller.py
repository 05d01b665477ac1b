"""Find the quickest way to call a function that gives what the plain call does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from estimation.functions import Layout, asks_for_axis, keeps_samples_apart, takes_axis
from estimation.inputs import Integers
from estimation.resampling.data import containers
from estimation.resampling.data.design import Problem
from estimation.silence import silenced


@dataclass(frozen=True)
class Caller:
    """Calls a function on some rows of each sample. `group` says whose rows each gets."""

    function: Callable[..., Any]
    samples: list[Any]
    group: list[int]
    keywords: dict[str, int] = field(default_factory=dict)
    keeps_index: bool = True
    is_vectorized: bool = False  # it gets many resamples at once, with the rows last
    # (sample, column, its new values given the rows), for columns of cluster labels
    relabel: tuple[tuple[int, int, Callable[[Integers], Integers]], ...] = ()

    @property
    def has_only_arrays(self) -> bool:
        return all(type(sample) is np.ndarray for sample in self.samples)

    def take(self, rows: list[Integers]) -> list[Any]:
        taken = [
            containers.take(sample, rows[g], self.keeps_index)
            for sample, g in zip(self.samples, self.group, strict=True)
        ]
        for number, column, labels_of in self.relabel:
            labels = labels_of(rows[self.group[number]])
            taken[number] = containers.with_column(taken[number], column, labels)
        return taken

    def apply(self, taken: Sequence[Any], n_axes: int = 1) -> Any:
        """Call it on samples whose first `n_axes` count resamples, if many, and rows."""
        if self.is_vectorized:
            first, last = range(n_axes), range(-n_axes, 0)
            taken = [
                np.moveaxis(x, first, last) if x.ndim > n_axes else x for x in taken
            ]
        return self.function(*taken, **self.keywords)

    def __call__(self, rows: list[Integers]) -> Any:
        return self.apply(self.take(rows), rows[0].ndim)

    def outcome(self, rows: list[Integers]) -> Layout | None:
        """Its value, or None if it fails in any way."""
        try:
            return Layout(self(rows), len(rows[0]))
        except Exception:
            return None

    def agrees(self, reference: Caller, trials: list[list[Integers]]) -> bool:
        """Whether it gives the reference's value wherever that has one, and on the data."""
        for rows in trials:
            found, expected = self.outcome(rows), reference.outcome(rows)
            if found is None and (expected or rows is trials[0]):
                return False
            if found and expected and not _same(found, expected):
                return False
        return True


def _same(a: Layout, b: Layout) -> bool:
    return (a.labels, a.shape) == (b.labels, b.shape) and np.allclose(
        a.numbers, b.numbers, rtol=1e-11, atol=0, equal_nan=True
    )


def find_caller(problem: Problem) -> Caller:
    """Start from the data as they were given, and drop what the function cannot see."""
    function, rng = problem.statistic, np.random.default_rng(0)
    samples = [sample for group in problem.groups for sample in group.samples]
    group = [g for g, each in enumerate(problem.groups) for _ in each.samples]
    sizes = [each.scheme.n_rows for each in problem.groups]
    whole = [np.arange(n) for n in sizes]
    two = [rng.integers(n, size=(2, n)) for n in sizes]
    drawn = [[rows[k] for rows in two] for k in (0, 1)]
    keywords = {"axis": 0} if asks_for_axis(function) else {}
    caller = Caller(function, samples, group, keywords)

    def simplify(trials: list[list[Integers]], **changes: Any) -> Caller:
        simpler = replace(caller, **changes)
        return simpler if simpler.agrees(caller, [whole, *trials]) else caller

    with silenced():
        indexes = [s.index for s in samples if containers.has_index(s)]
        if indexes:  # repeated labels trouble pandas, so try none that were not there
            shuffled = [[rng.permutation(n) for n in sizes]]
            is_unique = all(index.is_unique for index in indexes)
            caller = simplify(shuffled if is_unique else drawn, keeps_index=False)
        arrays = [np.asarray(s) if len(s.shape) == 1 else s for s in samples]
        if any(type(a) is not type(s) for a, s in zip(arrays, samples, strict=True)):
            caller = simplify(drawn, samples=arrays)
        if (keywords or takes_axis(function)) and caller.has_only_arrays:
            many = replace(caller, keywords={"axis": -1}, is_vectorized=True)
            singly = many if keywords else caller  # a default axis keeps its meaning
            if keeps_samples_apart(lambda: many(two), map(singly, drawn)):
                caller = many
    return caller
