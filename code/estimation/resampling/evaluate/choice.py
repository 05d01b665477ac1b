"""Choose the quickest way to evaluate a statistic."""

import numpy as np

from estimation.inputs import as_count
from estimation.resampling.data.design import Problem
from estimation.resampling.evaluate.by_calling import ByCalling
from estimation.resampling.evaluate.by_ranks import ByRanks, ByWindow
from estimation.resampling.evaluate.by_sums import BySums
from estimation.resampling.evaluate.by_tallies import ByTallies
from estimation.resampling.evaluate.evaluator import Evaluator
from estimation.statistics.base import FunctionOfMeans, Statistic
from estimation.statistics.quantiles import Quantile
from estimation.statistics.tallies import Metric

FEWEST_ROWS_FOR_A_WINDOW = 5_000


def choose_evaluator(problem: Problem, workers: int | None = None) -> Evaluator:
    if workers is None and isinstance(problem.statistic, Statistic):
        workers = -1  # whereas the caller's own function may hold state
    if workers not in (None, -1):
        workers = as_count(workers, "workers, unless -1 for every core,", least=1)
    with np.errstate(all="ignore"):
        evaluator = _kind(problem)(problem, workers)
        _ = evaluator.estimate  # here, where NumPy is quiet about an undefined one
    return evaluator


def _kind(problem: Problem) -> type[Evaluator]:
    statistic, ([sample, *_], scheme) = problem.statistic, problem.groups[0]
    if isinstance(statistic, FunctionOfMeans):
        return BySums
    if isinstance(statistic, Metric):
        return ByTallies
    if isinstance(statistic, Quantile) and sample.ndim == 1:
        if scheme.is_iid:
            return ByRanks
        if scheme.unit_sizes is not None and len(sample) >= FEWEST_ROWS_FOR_A_WINDOW:
            return ByWindow
    return ByCalling
