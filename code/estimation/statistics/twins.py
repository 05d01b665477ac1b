"""Recognise NumPy's and scikit-learn's functions as built-ins with the same meaning."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from estimation.statistics import confusion, scores
from estimation.statistics.base import Statistic
from estimation.statistics.means import mean
from estimation.statistics.quantiles import Extreme, median, quantile
from estimation.statistics.spreads import StandardDeviation, Variance

# For each function, how to make its twin from the keywords that the twin can honour.
NUMPY: dict[Any, Callable[..., Statistic]] = {
    np.mean: lambda: mean,
    np.median: lambda: median,
    np.var: lambda ddof=0: Variance(ddof),
    np.std: lambda ddof=0: StandardDeviation(ddof),
    np.quantile: lambda q: quantile(q),
    np.percentile: lambda q: quantile(q / 100),
    np.max: lambda: Extreme(np.max),
    np.min: lambda: Extreme(np.min),
}


def _of_positives(metric: confusion.OfPositives) -> Callable[..., Statistic]:
    def twin(
        pos_label: Any = 1, average: str = "binary", zero_division: Any = 0
    ) -> Statistic:
        """An undefined score has no interval, whatever `zero_division` calls it."""
        if average == "macro" and metric is confusion.f1:
            return confusion.macro_f1
        return {"binary": replace(metric, pos_label=pos_label)}[average]

    return twin


SCIKIT_LEARN: dict[str, Callable[..., Statistic]] = {
    "accuracy_score": lambda: confusion.accuracy,
    "precision_score": _of_positives(confusion.precision),
    "recall_score": _of_positives(confusion.recall),
    "f1_score": _of_positives(confusion.f1),
    "roc_auc_score": lambda: scores.auc,
    "log_loss": lambda: scores.log_loss,
}


def is_scikit_metric(statistic: Any) -> bool:
    function = statistic.func if isinstance(statistic, partial) else statistic
    return str(getattr(function, "__module__", "")).startswith("sklearn.metrics")


def recognise(statistic: Any) -> Callable[..., Any]:
    """Swap a known function for its twin, unless it has options that the twin lacks.

    >>> from functools import partial
    >>> recognise(partial(np.percentile, q=95))
    0.95 quantile
    """
    if statistic is quantile:
        raise TypeError("Say which quantile, as in est.quantile(0.95).")
    if not callable(statistic):
        raise TypeError(
            f"The statistic must be a function, such as est.mean; got {statistic!r}."
        )
    function, keywords = statistic, {}
    if isinstance(statistic, partial) and not statistic.args:
        function, keywords = statistic.func, statistic.keywords
    if isinstance(function, scores.Auc | scores.LogLoss) and keywords:
        raise TypeError(
            f"{function} takes no options: its positive class is the one that sorts "
            'last. To choose another, pass truth == "yours".'
        )
    try:
        if isinstance(function, confusion.OfPositives):
            return replace(function, **keywords) if keywords else function
        if is_scikit_metric(function):
            return SCIKIT_LEARN[function.__name__](**keywords)
        return NUMPY[function](**keywords)
    except KeyError, TypeError, ValueError:
        return statistic
