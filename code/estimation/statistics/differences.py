"""The difference of any statistic, between two groups or two models."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from estimation.inputs import Floats, Integers
from estimation.statistics.base import NOTHING_KNOWN, Design, Known, Statistic
from estimation.statistics.counting import difference_ends
from estimation.statistics.means import MeanDifference, mean, mean_difference
from estimation.statistics.quantiles import Quantile
from estimation.statistics.scores import log_loss
from estimation.statistics.tallies import Kinds, Metric, add_up, distinct_pairs
from estimation.statistics.twins import is_scikit_metric, recognise


def difference(statistic: Callable[..., Any]) -> Callable[..., Any]:
    """Make the statistic "first less second".

    It takes two samples, ``(x, y)``. For a metric it takes ``(truth, first, second)``:
    two models' predictions for the same cases, which stay paired.

    >>> est.difference(est.median)([1, 5, 6], [1, 2, 9])
    np.float64(3.0)
    >>> est.difference(est.accuracy)([1, 1, 0, 0], [1, 1, 0, 1], [1, 0, 0, 1])
    np.float64(0.25)
    """
    known = recognise(statistic)
    if known is mean:
        return mean_difference
    if known is log_loss:
        return LogLossDifference()
    if isinstance(known, Metric):
        return MetricDifference(known)
    if isinstance(known, Statistic) and known.n_samples == 1:
        return GroupDifference(known)
    return FunctionDifference(statistic)


@dataclass(frozen=True, repr=False)
class GroupDifference(Statistic):
    """A built-in statistic of x, less that of y."""

    statistic: Statistic
    n_samples = 2

    def __repr__(self) -> str:
        return f"difference in {self.statistic}"

    def __call__(self, x: Any, y: Any, axis: int = 0) -> Any:
        return self.statistic(x, axis=axis) - self.statistic(y, axis=axis)

    @property
    def obstacle(self) -> str:  # type: ignore[override]
        return self.statistic.obstacle

    def known(self, design: Design, *samples: Floats) -> Known:
        """Two separate groups' quantiles each have an interval by counting."""
        if design.is_paired or not isinstance(self.statistic, Quantile):
            return NOTHING_KNOWN
        x, y = samples
        of_y = design._replace(worth=lambda values, _: design.worth(values, 1))
        first, second = self.statistic.known(design, x), self.statistic.known(of_y, y)
        at_x, at_y = (self.statistic(sample, axis=1) for sample in samples)

        def combined(ends: Floats, tail: Floats) -> Floats:
            each = first.amend(ends, tail), second.amend(ends, tail)
            return difference_ends(at_x, at_y, *each)

        method, answers = f"{first.method}, combined", first.answers | second.answers
        return first._replace(amend=combined, method=method, answers=answers)


class MetricDifference(Metric):
    """One model's score less another's. A kind of case is its kind under each."""

    n_samples = 3
    if_undefined = np.nan

    def __init__(self, metric: Metric) -> None:
        self.metric, self.needs = metric, metric.needs
        self.unseen_weight = metric.unseen_weight

    def __repr__(self) -> str:
        return f"difference in {self.metric}"

    def read(self, samples: Sequence[Any], names: Sequence[str]) -> list[Any]:
        return self.metric.read(samples, names)

    def range(self, *samples: Floats) -> tuple[Any, Any]:
        return -1, 1

    def right_and_wrong(self, truths: Integers, commonest: int) -> Sequence[Any]:
        return self.metric.right_and_wrong(truths, commonest)

    def kinds(self, truth: Integers, first: Any, second: Any) -> Kinds:
        a, b = self.metric.kinds(truth, first), self.metric.kinds(truth, second)
        pair, in_a, in_b = distinct_pairs(a.of_case, b.of_case)

        def apart(tally: Floats) -> tuple[Floats, Floats]:
            return add_up(in_a, a.count, tally), add_up(in_b, b.count, tally)

        def value(tally: Floats) -> Floats:
            of_a, of_b = apart(tally)
            return a.value(of_a) - b.value(of_b)

        def without_one(tally: Floats) -> Floats:
            [of_a], [of_b] = apart(tally[None])
            return a.without_one(of_a)[in_a] - b.without_one(of_b)[in_b]

        return Kinds(pair, len(in_a), value, without_one)


class LogLossDifference(MeanDifference):
    """The mean, over cases, of one model's loss less the other's."""

    n_samples = 3
    is_always_paired = True
    works_by_column = False

    def __call__(self, truth: Any, first: Any, second: Any) -> Any:  # type: ignore[override]
        return log_loss(truth, first) - log_loss(truth, second)

    def read(self, samples: Sequence[Any], names: Sequence[str]) -> list[Any]:
        return log_loss.read(samples, names)


@dataclass(frozen=True)
class FunctionDifference:
    """The caller's function of the last sample but one, less that of the last."""

    function: Callable[..., Any]

    @property
    def is_always_paired(self) -> bool:
        return is_scikit_metric(self.function)

    def __call__(self, *samples: Any) -> Any:
        if len(samples) not in (2, 3):
            raise TypeError("A difference takes (x, y), or (truth, first, second).")
        *truth, first, second = samples
        a, b = self.function(*truth, first), self.function(*truth, second)
        if isinstance(a, Mapping):
            return {name: a[name] - b.get(name, np.nan) for name in a}
        return np.subtract(a, b)
