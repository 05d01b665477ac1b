"""No resample holds a kind of row that the sample lacks, so show the function some.

This is for a few columns that each have two values, or mostly one, as when a label meets
a prediction or two groups seldom buy. A row's kind is which of two values each column has.
"""

import itertools
from typing import Any, NamedTuple

import numpy as np

from estimation.inputs import Booleans, Floats
from estimation.resampling.data import containers
from estimation.resampling.evaluate.by_calling import ByCalling
from estimation.resampling.evaluate.probes import on_rewritten
from estimation.resampling.intervals.unseen import AMOUNTS, Unseen
from estimation.statistics.counting import rare_events, rarity

MOST_COLUMNS = 3


class TwoKinds(NamedTuple):
    """A column's usual value, and one that stands for all the others."""

    usual: Any
    other: Any

    def is_other(self, x: Any) -> Booleans:
        return x != self.usual


def two_kinds(x: Any) -> TwoKinds | None:
    if x.dtype.kind == "O" and not all(isinstance(value, str | int) for value in x):
        return None
    others = x[x != x[0]]
    if len(others) and np.all(others == others[0]):
        return TwoKinds(x[0], others[0])
    if len(others) and x.dtype.kind in "iuf":
        [usual], [event] = rare_events(1.0 * x[None])
        if 2 * np.count_nonzero(x == usual) > len(x) and np.isfinite(event):
            return TwoKinds(*(x[np.abs(x - v).argmin()] for v in (usual, event)))
    return None


def with_unseen_rows(evaluator: ByCalling) -> list[Unseen]:
    """The function's values with more rows of each kind that is rare or missing."""
    caller = evaluator.plain_caller
    if not 2 <= sum(np.prod(s.shape[1:]) for s in caller.samples) <= MOST_COLUMNS:
        return []
    groups: list[list[Any]] = [[] for _ in evaluator.schemes]
    for sample, g in zip(caller.samples, caller.group, strict=True):
        groups[g] += containers.columns(sample)
    # One group shows what another may hide, so pool them, if their columns are alike.
    if len({tuple(x.dtype.kind.strip("biuf") for x in xs) for xs in groups}) > 1:
        return []
    kinds: list[Any] = [
        two_kinds(np.concatenate(xs)) for xs in zip(*groups, strict=True)
    ]
    if not all(kinds):
        return []

    def with_more(g: int, row: tuple[Any, ...], amount: int) -> Floats:
        rows = [np.arange(scheme.n_rows) for scheme in evaluator.schemes]
        is_new = np.repeat([False, True], [len(rows[g]), amount])
        rows[g] = np.resize(rows[g], len(is_new))

        def change(k: int, x: Any) -> Any:
            group, column = divmod(k, len(row))
            return np.where(is_new, row[column], x) if group == g else x

        return on_rewritten(evaluator, rows, change)

    found = []
    for g, columns in enumerate(groups):
        for row in itertools.product(*kinds):
            each = zip(kinds, columns, row, strict=True)
            alike = [kind.is_other(x) == kind.is_other(v) for kind, x, v in each]
            if weight := rarity(np.all(alike, axis=0).sum()):
                values = [with_more(g, row, amount) for amount in AMOUNTS[1:]]
                found.append(Unseen(weight, np.array([evaluator.estimate, *values])))
    return found
