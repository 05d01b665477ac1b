"""Metrics that depend only on how many cases there are of each kind."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from estimation.inputs import Floats, Integers
from estimation.interval import hull
from estimation.parallel import CHUNK
from estimation.statistics.base import Design, Known, Statistic
from estimation.statistics.counting import WITH_UNSEEN, most_unseen


@dataclass(frozen=True)
class Kinds:
    """The kind of each case, and the metric as a `value` of tallies, (..., kinds)."""

    of_case: Integers
    count: int
    value: Callable[[Floats], Floats]
    shortcut: Callable[[Floats], Floats] | None = None  # for `without_one`

    def tally(self, n_cases: int | None = None) -> Floats:
        return np.bincount(self.of_case[:n_cases], minlength=self.count).astype(float)

    def with_more(self, tally: Floats, kinds: Integers, amount: float) -> Floats:
        """The metric with `amount` more cases of one kind, for each of these kinds."""
        size = max(1, CHUNK // self.count)
        parts = (kinds[k : k + size, None] for k in range(0, len(kinds), size))
        steps = (amount * (part == np.arange(self.count)) for part in parts)
        return np.concatenate([self.value(tally + step) for step in steps])

    def without_one(self, tally: Floats) -> Floats:
        """The metric without one case, for each kind of case."""
        if self.shortcut:
            return self.shortcut(tally)
        return self.with_more(tally, np.arange(self.count), -1)


def add_up(kinds: Integers, count: int, amounts: Floats | None = None) -> Any:
    """Tally each row of `kinds`, or move each row of `amounts` into these kinds.

    >>> add_up(np.array([[0, 2, 2], [1, 1, 1]]), 3)
    array([[1, 0, 2],
           [0, 3, 0]])
    """
    n_rows = len(kinds if amounts is None else amounts)
    places = kinds + count * np.arange(n_rows)[:, None]
    weights = None if amounts is None else amounts.ravel()
    return np.bincount(places.ravel(), weights, n_rows * count).reshape(n_rows, count)


def distinct_pairs(first: Integers, second: Integers) -> tuple[Integers, ...]:
    """Number the pairs that occur: each case's number, and each pair's two members."""
    import pandas as pd

    base = second.max() + 1
    numbers, pairs = pd.factorize(first * base + second)
    return numbers, *np.divmod(pairs, base)


class Metric(Statistic):
    """A score for (truth, prediction), which are always paired."""

    n_samples = 2
    is_always_paired = True
    if_undefined = 0.0  # scikit-learn's value, for a direct call
    needs = ""  # to be defined
    unseen_weight = 1.0

    kinds: Callable[..., Kinds]

    def __call__(self, *samples: Any) -> Any:
        names = ["truth", *["prediction"] * (len(samples) - 1)]
        columns = self.read(samples, names)
        if len(columns) != self.n_samples or len(set(map(len, columns))) > 1:
            raise ValueError(f"{self} takes {self.n_samples} columns of equal length.")
        kinds = self.kinds(*columns)
        with np.errstate(all="ignore"):
            value = kinds.value(kinds.tally()[None])[0]
        if np.isnan(value):
            warnings.warn(f"{self} is undefined: it needs {self.needs}.", stacklevel=2)
            return np.float64(self.if_undefined)
        return value

    def range(self, *samples: Floats) -> tuple[Any, Any]:
        return 0, 1

    def right_and_wrong(self, truths: Integers, commonest: int) -> Sequence[Any]:
        """A right prediction for each of these truths, and a wrong one."""
        return truths, np.where(truths == commonest, truths == 0, commonest)

    def known(self, design: Design, *samples: Any) -> Known:
        """No resample holds a kind of case that the sample lacks, so add some.

        For each class in turn, add as many right or wrong cases as might go unseen.
        """
        truth, *predictions = columns = [x[0] for x in samples]
        truths = np.arange(max(2, truth.max() + 1))
        either = self.right_and_wrong(truths, int(np.bincount(truth).argmax()))
        extra = [(truths, *p) for p in product(either, repeat=len(predictions))]
        kinds = self.kinds(*map(np.concatenate, zip(columns, *extra, strict=True)))
        tally, added = kinds.tally(len(truth)), kinds.of_case[len(truth) :]
        worth = design.worth(self.row_effects(design, kinds, len(truth)), 0)

        def amend(smooth: Floats, tail: Floats) -> Floats:
            amount = self.unseen_weight * len(truth) * most_unseen(worth, tail).item()
            values = kinds.with_more(tally, added, amount)
            return hull(smooth, np.array([[np.nanmin(values)], [np.nanmax(values)]]))

        # One model's score is skewed by its range; two models' skews may cancel.
        skew_is_real = design.is_independent and len(predictions) == 1
        return Known(amend, WITH_UNSEEN, answers=True, skew_is_real=skew_is_real)

    def row_effects(self, design: Design, kinds: Kinds, n: int) -> Floats:
        """The metric without each row, which shows how alike a cluster's rows are."""
        if design.is_independent:
            return np.zeros((1, n))
        return np.nan_to_num(kinds.without_one(kinds.tally(n))[None, kinds.of_case[:n]])
