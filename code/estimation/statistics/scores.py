"""Metrics of scores and probabilities: AUC and log loss."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from estimation.inputs import Floats, Integers, as_numbers
from estimation.interval import hull
from estimation.statistics.base import Design, Known, total
from estimation.statistics.counting import WITH_UNSEEN, most_unseen
from estimation.statistics.labels import as_classes, as_scores, refuse_many_classes
from estimation.statistics.means import Mean
from estimation.statistics.tallies import Kinds, Metric


class Auc(Metric):
    """The chance that a positive case outscores a negative one; ties count half.

    The positive class is the one whose label sorts last.

    >>> auc([0, 0, 1, 1], [0.1, 0.4, 0.4, 0.8])
    np.float64(0.875)
    """

    if_undefined = np.nan
    needs = "cases of both classes"
    unseen_weight = 0.5  # a case at which the model only guesses is half wrong

    def read(self, samples: Sequence[Any], names: Sequence[str]) -> list[Any]:
        truth, classes = as_classes(samples[:1], names[:1])
        refuse_many_classes(classes, "Use scikit-learn's roc_auc_score.")
        return [*truth, *map(as_scores, samples[1:], names[1:], strict=True)]

    def right_and_wrong(self, truths: Integers, commonest: int) -> Sequence[Any]:
        return np.array([-np.inf, np.inf]), np.array([np.inf, -np.inf])

    def kinds(self, truth: Integers, score: Floats) -> Kinds:
        """A kind is a class on a rung. A rung is a tie, or a run of one class."""
        rank = np.unique(score, return_inverse=True)[1]
        positive = np.bincount(rank, truth) / np.bincount(rank)
        is_new = (np.diff(positive, prepend=-1) != 0) | (positive % 1 != 0)
        rung = np.cumsum(is_new) - 1
        n_rungs = int(rung[-1]) + 1

        def value(tally: Floats) -> Floats:
            negatives, positives = tally[..., :n_rungs], tally[..., n_rungs:]
            reached = np.cumsum(negatives, axis=-1)  # beaten or tied, on each rung
            wins = total(positives, reached) - total(positives, negatives) / 2
            return (wins / (total(positives) * reached[..., -1:]))[..., 0]

        def without_one(tally: Floats) -> Floats:
            negatives, positives = tally.reshape(2, n_rungs)
            n, p = negatives.sum(), positives.sum()
            beats = np.cumsum(negatives) - negatives / 2
            loses_to = p - np.cumsum(positives) + positives / 2
            wins = total(positives, beats)
            return np.append(
                (wins - loses_to) / (p * (n - 1)), (wins - beats) / ((p - 1) * n)
            )

        return Kinds(truth * n_rungs + rung[rank], 2 * n_rungs, value, without_one)


class LogLoss(Mean):
    """The mean of -log(probability given to the true class).

    Give the probability of the label that sorts last, or a column for each class.

    >>> log_loss(["no", "yes"], [0.5, 0.75]).round(4)
    np.float64(0.4904)
    """

    n_samples = 2
    is_always_paired = True
    works_by_column = False

    def __call__(self, truth: Any, probability: Any) -> Any:  # type: ignore[override]
        return self.read([truth, probability], ["truth", "probability"])[0].mean()

    def read(self, samples: Sequence[Any], names: Sequence[str]) -> list[Any]:
        """Turn each model's probabilities into its loss on each case."""
        [truth], classes = as_classes(samples[:1], names[:1])
        if classes == [1]:  # all of zeros and ones, though no 0 appears
            truth = truth + 1
        models = zip(samples[1:], names[1:], strict=True)
        return [_losses(truth, classes, *model) for model in models]

    def range(self, *samples: Floats) -> tuple[Any, Any]:
        return 0, np.inf

    def known(self, design: Design, *samples: Floats) -> Known:
        """A good model's loss comes from rare mistakes, so add as many as may go unseen.

        Their cost is that of the mistakes that the model itself expects to make.
        """
        [loss] = samples
        doubt = np.minimum(np.exp(-loss), -np.expm1(-loss))
        cost = np.sum(-doubt * np.log(doubt)) / doubt.sum()
        average, worth = loss.mean(), design.worth(loss, 0)

        def amend(smooth: Floats, tail: Floats) -> Floats:
            unseen = most_unseen(worth, tail) / 2
            added = np.array([[0], [cost]]) * unseen
            return hull(smooth, (average + added) / (1 + unseen))

        return Known(amend, WITH_UNSEEN, answers=True)


def _losses(truth: Integers, classes: list[Any], sample: Any, name: str) -> Floats:
    p = as_numbers(sample, name)
    if p.min() < 0 or p.max() > 1:
        raise ValueError(
            f"{name} must hold probabilities; it runs from {p.min():g} to {p.max():g}."
        )
    if p.shape[1:] in [(), (1,)]:
        p = np.column_stack([1 - p, p])
    n_classes = 2 if classes in ([0], [1]) else len(classes)
    if p.shape != (len(truth), n_classes) or not np.allclose(p.sum(1), 1, atol=1e-4):
        raise ValueError(
            f"{name} needs a row for each of the {len(truth)} cases, with chances for "
            f"the {n_classes} classes in the truth that sum to 1; got shape {p.shape}."
        )
    # As in scikit-learn, certainty is cut by the precision of the numbers given.
    given = np.asarray(sample).dtype
    tiny = float(np.finfo(given if given.kind == "f" else float).eps)
    return -np.log(np.clip(p[np.arange(len(p)), truth], tiny, 1 - tiny))


auc = Auc()
log_loss = LogLoss()
