"""The bootstrap."""

from collections.abc import Callable
from typing import Any

from estimation.inputs import as_count, as_seed
from estimation.resampling.data.design import Problem, validate
from estimation.resampling.evaluate.choice import choose_evaluator
from estimation.resampling.result import BootstrapResult
from estimation.resampling.run import Run

MOST_RESAMPLES = 10**7


def bootstrap(
    data: Any,
    statistic: Callable[..., Any],
    *,
    paired: bool | None = None,
    strata: Any = None,
    clusters: Any = None,
    block_length: int | str | None = None,
    n_resamples: int = 9999,
    rng: Any = None,
    workers: int | None = None,
) -> BootstrapResult:
    """Resample the data, to see how far a statistic might be from the truth.

    Each replicate is T* = statistic(rows drawn from the data with replacement), and
    the spread of T* about the estimate T stands in for that of T about the truth
    (Efron, 1979).

    Parameters
    ----------
    data
        A list, array, Series or DataFrame (pandas or polars) whose rows are the
        observations, or a tuple of several such samples.
    statistic
        A built-in such as ``est.mean``, or any ``statistic(*samples)`` that returns a
        number, a vector, or a dict or Series of numbers. It gets the data as you gave
        them, with a list as an array. If it has an `axis` parameter it gets many
        resamples at once, as in SciPy.
    paired
        Whether row i of each sample describes the same case. Samples of equal length
        need True or False, except for a correlation or a metric, which is always paired.
    strata, clusters
        A label for each row, or the name of a frame's column; for independent samples,
        a tuple of those. Rows are redrawn within strata, and clusters are drawn whole.
    block_length
        For a time series: draw circular blocks of this many consecutive rows. "auto"
        chooses a length that suits an interval.
    n_resamples
        How many resamples to draw, up to ten million.
    rng
        A seed or a ``numpy.random.Generator``.
    workers
        How many cores to use; -1 is all. By default a built-in statistic uses all, and
        your own function, which may hold state, is called on your thread alone. With
        more it runs in other processes, through joblib. The replicates do not depend
        on it.

    Examples
    --------
    >>> law = est.datasets.load("law")
    >>> boot = est.bootstrap((law.lsat, law.gpa), est.correlation, rng=1)
    >>> print(f"{boot.estimate:.2f} ± {boot.standard_error:.2f}")
    0.78 ± 0.13
    >>> boot.confidence_interval().method
    'skew-adjusted t'
    """
    # 1. Check the data, and 2. settle the scheme that draws resamples from them.
    problem = validate(data, statistic, paired, strata, clusters, block_length)
    # 3. Evaluate the statistic on the resamples.
    run = resample(problem, n_resamples, rng, workers)
    # 4. Read intervals from the replicates.
    return BootstrapResult.of(run)


def resample(problem: Problem, n_resamples: int, rng: Any, workers: Any = None) -> Run:
    n_resamples = as_count(n_resamples, "n_resamples", least=2, most=MOST_RESAMPLES)
    seed = as_seed(rng)
    return Run(choose_evaluator(problem, workers), seed, n_resamples)
