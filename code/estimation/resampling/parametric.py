"""The parametric bootstrap: the same steps, with a scheme that draws from a model.

One thing differs. Resampled rows treat the estimate as the truth, but a model has a
truth of its own: a fitted gamma's median is not the sample's. So errors are measured
from the model's value, and the default interval is the model's too.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from estimation.inputs import Floats, NoIntervalError, as_count, as_seed
from estimation.resampling.bootstrap import MOST_RESAMPLES
from estimation.resampling.components import Components
from estimation.resampling.data.design import Group, Problem
from estimation.resampling.evaluate.by_calling import CHANGED, ByCalling
from estimation.resampling.evaluate.caller import Caller
from estimation.resampling.intervals.default import Default
from estimation.resampling.intervals.replicates import Replicates
from estimation.resampling.intervals.trouble import first_of
from estimation.resampling.result import BootstrapResult
from estimation.resampling.run import Reading, Run
from estimation.resampling.schemes.model import Model
from estimation.resampling.schemes.stream import Seed
from estimation.silence import silenced
from estimation.statistics.base import Known, Statistic
from estimation.statistics.twins import recognise

ONE_SIDED = (
    "Nearly every replicate errs to the same side, as at an edge of the data, so this "
    "method can miss far more often than its level says. Use the default."
)
WHY_OPEN = (
    "An end is open: the data allow fits in which the value is as far as you like."
)


class Target(Protocol):
    """What the model says of the value that the statistic estimates."""

    method: str

    @property
    def truth(self) -> Floats:
        """Its value under the fitted model; NaN if it has none."""

    def ends(self, tail: float) -> tuple[Floats, Any]:
        """Ends that each miss with chance `tail`, and the reason if there are none."""


# It is made from the statistic, as a function of one sample, and its replicates.
MakeTarget = Callable[[Callable[[Floats], Floats], Floats], Target]


class ByDrawing(ByCalling):
    """A draw is the sample itself, so there are no rows to look up."""

    def replicates(self, seed: Seed, n_resamples: int, influence: Any = None) -> Floats:
        [scheme] = self.schemes
        if isinstance(scheme, Model) and scheme.shortcut:
            return np.array([scheme.shortcut(np.random.default_rng(seed), n_resamples)])
        return super().replicates(seed, n_resamples)

    def _taken(self, caller: Caller, rows: Any) -> list[Any]:
        # The function may need the kind of sample that it was given, such as a Series.
        kind = type(caller.samples[0])
        return [rows[0].copy() if kind is np.ndarray else kind(rows[0].copy())]

    def value_on(self, x: Floats) -> Floats:
        """The statistic of a sample of any length; NaN if it cannot cope with that."""
        try:
            with silenced():
                value = self.caller.apply(self._taken(self.caller, [x]))
            return np.ravel(self.layout.flatten(value, len(x)))
        except ArithmeticError, LookupError, TypeError, ValueError:
            return np.full(self.estimate.shape, np.nan)


class ModelRun(Run):
    evaluator: ByDrawing
    advice = "Use a statistic that has a value on every sample that the fit can give."

    def __init__(self, make_target: MakeTarget, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.make_target, self.arguments = make_target, arguments
        self._ends: dict[float, tuple[Floats, Any]] = {}

    @cached_property
    def target(self) -> Target:
        return self.make_target(self.evaluator.value_on, self.replicates.finite)

    def _ends_at(self, tail: float) -> tuple[Floats, Any]:
        if tail not in self._ends:
            if self.evaluator.has_changed():
                return np.full((2, self.evaluator.estimate.size), np.nan), CHANGED
            with np.errstate(all="ignore"):
                self._ends[tail] = self.target.ends(tail)
        return self._ends[tail]

    @cached_property
    def _about_truth(self) -> Run:
        """The same replicates, with the model's value where the estimate was."""
        run = Run(*self.arguments)
        with np.errstate(all="ignore"):
            truth = np.nan if self.evaluator.has_changed() else self.target.truth
            centre = np.where(np.isnan(truth), self.evaluator.estimate, truth)
            run._replicates = Replicates(centre, self.replicates.raw)
        return run

    @property
    def bias(self) -> Floats:
        return self._about_truth.bias

    @cached_property
    def default(self) -> Default:
        """Here its `refusals` serve only as the named methods' notes."""

        def amend(_: Floats, tails: Floats) -> Floats:
            return np.transpose(
                [self._ends_at(t)[0][:, j] for j, t in enumerate(tails)]
            )

        boot = self._about_truth.replicates
        lean = np.sign(boot.raw - boot.estimate[:, None]).mean(axis=1)
        return Default(
            self.evaluator.estimate,
            Known(amend, self.target.method, True, True, WHY_OPEN),
            refusals=first_of((np.abs(lean) > 0.95, ONE_SIDED)),
        )

    def _by_default(self, tail: float, with_errors: bool) -> Reading:
        ends, refusals = self._ends_at(min(tail, 1 - tail))
        return Reading(ends if tail <= 0.5 else ends[::-1], None, refusals)

    def _by_name(self, method: str, tail: float) -> Reading:
        """The methods that read errors off the replicates apply them to the estimate."""
        if method == "bca" and self.evaluator.has_changed():
            raise ValueError(CHANGED)
        reading = self._about_truth._by_name(method, tail)
        if method in ("percentile", "bca"):
            return reading
        shift = self.evaluator.estimate - self._about_truth.replicates.estimate
        return reading._replace(ends=reading.ends + shift)


def bootstrap_model(
    scheme: Model,
    statistic: Callable[..., Any],
    make_target: MakeTarget,
    n_resamples: int,
    rng: Any,
    labels: Sequence[Any] = (),
    workers: int = 1,
) -> BootstrapResult:
    """Bootstrap a statistic of one flat sample, whose components `labels` may name."""
    n_resamples = as_count(n_resamples, "n_resamples", least=2, most=MOST_RESAMPLES)
    statistic = recognise(statistic)
    if isinstance(statistic, Statistic) and statistic.n_samples != 1:
        raise TypeError(f"A fit draws one sample, and {statistic} needs more.")
    problem = Problem(statistic, [Group([scheme.data], scheme)], labels)
    with np.errstate(all="ignore"):
        evaluator = ByDrawing(problem, workers)
    if evaluator.refusal:
        raise NoIntervalError(evaluator.refusal)
    run = ModelRun(make_target, evaluator, as_seed(rng), n_resamples)
    _ = run.replicates  # Now, since what a function reads may change afterwards.
    return BootstrapResult(run, Components.of(evaluator))
