"""One bootstrap: its replicates, drawn when first needed, and intervals by name."""

import warnings
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from estimation.inputs import Floats, NoIntervalError
from estimation.resampling.evaluate.by_calling import ByCalling
from estimation.resampling.evaluate.evaluator import Evaluator
from estimation.resampling.evidence import gather
from estimation.resampling.intervals import named, trouble
from estimation.resampling.intervals.default import Default
from estimation.resampling.intervals.named import Ends
from estimation.resampling.intervals.replicates import Replicates, Sorted
from estimation.resampling.schemes.stream import Seed

NO_PIVOT = (
    "The jackknife standard error is zero or undefined, as for a median of tied data, so "
    "there is no studentized interval. Use method='auto'."
)


class Reading(NamedTuple):
    """Ends, (2, components), and for each component the reason if it has none."""

    ends: Floats
    errors: Floats | None
    refusals: Any


class Run:
    advice = trouble.USE_STRATA  # for undefined replicates

    def __init__(self, evaluator: Evaluator, seed: list[int], n_resamples: int) -> None:
        self.evaluator, self.n_resamples = evaluator, n_resamples
        self.seed = Seed(seed)
        self._replicates: Replicates | None = None

    @cached_property
    def default(self) -> Default:
        with np.errstate(all="ignore"):
            default, drawn = gather(self.evaluator, self.seed, self.n_resamples)
        if drawn and not self._replicates:
            self._keep(drawn)
        return default

    @property
    def replicates(self) -> Replicates:
        if self.evaluator.refusal:
            raise NoIntervalError(self.evaluator.refusal)
        if not self._replicates:
            [values] = self.evaluator.replicates(self.seed, self.n_resamples)
            with np.errstate(all="ignore"):
                return self._keep(Replicates(self.evaluator.estimate, values))
        return self._replicates

    @property
    def bias(self) -> Floats:
        return self.replicates.bias

    def _keep(self, boot: Replicates) -> Replicates:
        """Warn if some replicates are undefined, and refuse if most are."""
        has_estimate = np.isfinite(boot.estimate)
        if undefined := self.n_resamples - boot.count[has_estimate].min():
            error = None
            if isinstance(self.evaluator, ByCalling):
                first = np.isfinite(boot.raw[has_estimate]).all(axis=0).argmin()
                error = self.evaluator.error_on(self.seed, int(first))
            message = (
                f"The statistic is undefined or infinite on {undefined} of "
                f"{self.n_resamples} resamples ({undefined / self.n_resamples:.1%})"
                + (f", the first time with {error!r}" if error else "")
            )
            if np.all(2 * boot.count <= self.n_resamples):
                raise NoIntervalError(f"{message}: too many to go on. {self.advice}")
            message += f"; the standard error leaves them out. {self.advice}"
            warnings.warn(message, stacklevel=6)
        self._replicates = boot
        return boot

    @cached_property
    def _pivots(self) -> tuple[Sorted, Floats]:
        """Each resample's t*, and the estimate's own standard error."""
        evaluator, boot = self.evaluator, self.replicates
        values, errors = evaluator.with_errors(self.seed, self.n_resamples)
        # Average over the ways to cut the data into units.
        own = evaluator.standard_errors([s.partitions() for s in evaluator.schemes])
        error = np.hypot.reduce(own, axis=-1) / np.sqrt(own.shape[-1])
        return named.pivots(boot, values, errors, evaluator.n_units), error

    def read(self, method: str, tail: float, with_errors: bool = True) -> Reading:
        """Find ends that should each miss with chance `tail`."""
        with np.errstate(all="ignore"):
            if method == "auto" or self.evaluator.refusal:
                ends, errors, refusals = self._by_default(tail, with_errors)
            else:
                ends, errors, refusals = self._by_name(method, tail)
        refusals = np.broadcast_to(refusals, ends.shape[1:])
        return Reading(np.where(refusals == "", ends, np.nan), errors, refusals)

    def _by_default(self, tail: float, with_errors: bool) -> Reading:
        default, order = self.default, 1 if tail <= 0.5 else -1
        tails = np.full(len(default.estimate), min(tail, 1 - tail))
        ends, errors = (
            default.ends_and_errors(tails)
            if with_errors
            else (default.ends(tails), None)
        )
        # Only counting can show that one value is all that is left.
        is_flat = (
            (ends[0] >= ends[1]) & ~np.asarray(default.known.answers) & (tail != 0.5)
        )
        refusals = np.where(
            is_flat & (default.refusals == ""), trouble.NO_SPREAD, default.refusals
        )
        errors = None if errors is None else errors[::order]
        return Reading(ends[::order], errors, refusals)

    def _by_name(self, method: str, tail: float) -> Reading:
        boot, tails = self.replicates, np.array([[tail], [1 - tail]])
        ends, errors = NAMED[method](self, tails)
        ends = np.where(boot.is_constant, boot.estimate, ends)
        refusals = trouble.first_of(
            (2 * boot.count <= self.n_resamples, trouble.UNDEFINED),
            (np.isnan(ends).any(axis=0), NO_PIVOT),
        )
        return Reading(ends, np.where(boot.is_constant, 0.0, errors), refusals)


def _bca(run: Run, tails: Floats) -> Ends:
    return named.bca(run.replicates, tails, run.evaluator.jackknife.acceleration)


def _studentized(run: Run, tails: Floats) -> Ends:
    t, error = run._pivots
    error = np.where(error > run.replicates.resolution, error, np.nan)
    return named.studentized(run.replicates, tails, t, error)


NAMED = {
    "normal": lambda run, tails: named.normal(run.replicates, tails),
    "basic": lambda run, tails: named.basic(run.replicates, tails),
    "percentile": lambda run, tails: named.percentile(run.replicates, tails),
    "bca": _bca,
    "studentized": _studentized,
}
METHODS = ("auto", *NAMED)
