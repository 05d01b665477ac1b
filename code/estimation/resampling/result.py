"""What `bootstrap` returns."""

import pickle
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from estimation.display import Rows, Summary
from estimation.inputs import Floats, NoIntervalError, as_choice, as_level
from estimation.interval import Interval
from estimation.resampling import remarks
from estimation.resampling.components import Components, read_only
from estimation.resampling.intervals.p_values import p_values
from estimation.resampling.run import METHODS, Run
from estimation.statistics.base import Statistic

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

ALTERNATIVES = ("two-sided", "less", "greater")


@dataclass(frozen=True, repr=False, eq=False)
class BootstrapResult(Summary):
    """A statistic's bootstrap distribution, and the intervals that can be read from it."""

    _run: Run
    _components: Components

    @classmethod
    def of(cls, run: Run) -> BootstrapResult:
        # Make every call now, since what a function reads may change afterwards.
        if not (
            isinstance(run.evaluator.statistic, Statistic) or run.evaluator.refusal
        ):
            with np.errstate(all="ignore"):
                _ = run.evaluator.jackknife
        _ = run.default
        return cls(run, Components.of(run.evaluator))

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle  # which, unlike pickle, can keep a lambda

        return _unpickled, (cloudpickle.dumps((self._run, self._components)),)

    @property
    def estimate(self) -> Any:
        """The statistic of the data themselves."""
        return self._components.shaped(self._run.evaluator.estimate)

    @property
    def standard_error(self) -> Any:
        """The standard deviation of the replicates, with divisor B - 1."""
        return self._components.shaped(self._run.replicates.standard_error)

    @property
    def bias(self) -> Any:
        """The mean of the replicates, less the estimate."""
        return self._components.shaped(self._run.bias)

    @property
    def replicates(self) -> Floats:
        """The statistic of each resample on which it is finite, one to a row."""
        rows = self._run.replicates.finite.T
        if self.n_undefined:
            rows = rows[~np.isnan(rows).all(axis=1)]
        return read_only(rows, (len(rows), *self._components.shape))

    @property
    def n_undefined(self) -> int:
        """How many resamples gave no value; for a vector, the most in any component."""
        return self._run.replicates.n_undefined

    @property
    def block_length(self) -> int | None:
        """The length of the blocks, as given or chosen; the first, for several samples."""
        return getattr(self._run.evaluator.schemes[0], "length", None)

    def confidence_interval(
        self,
        confidence_level: float = 0.95,
        method: str = "auto",
        alternative: str = "two-sided",
    ) -> Interval:
        """Find an interval, by a named `method` or the default.

        The names are "normal", "basic", "percentile", "bca" and "studentized". "auto"
        counts where that is exact, and otherwise uses one smooth rule; ``.method`` says
        which. The `alternative` "greater" gives a lower bound, and "less" an upper one.

        Where resampling cannot answer, this raises `NoIntervalError`. One component of
        several gets NaN ends instead, with the reason in ``.note``.

        >>> boot = est.bootstrap([1, 2, 3, 5, 8, 13, 21, 34], est.median, rng=1)
        >>> boot.confidence_interval(0.90)
        90% interval (order statistics): [2.0, 21.0]
        >>> low, high = boot.confidence_interval(method="percentile")
        >>> low, high
        (2.0, 21.0)
        """
        interval, cautions = self._interval(confidence_level, method, alternative)
        if self._components.shape == () and np.isnan(interval.low):
            raise NoIntervalError(interval.note)
        for caution in cautions:
            warnings.warn(caution, stacklevel=2)
        return interval

    def _interval(
        self, level: Any, method: Any = "auto", alternative: Any = "two-sided"
    ) -> tuple[Interval, list[str]]:
        level, method = as_level(level), as_choice(method, "method", METHODS)
        side = ALTERNATIVES.index(as_choice(alternative, "alternative", ALTERNATIVES))
        tail = 1 - level if side else (1 - level) / 2
        ends, errors, refusals = self._run.read(method, tail)
        is_wanted = np.array([[side != 1], [side != 2]])
        is_open = np.any(np.isinf(ends) & is_wanted, axis=0)
        methods, notes = remarks.of_components(self._run, method, refusals, is_open)
        ends = np.where(is_wanted | np.isnan(ends), ends, [[-np.inf], [np.inf]])
        shaped = self._components.shaped
        if errors is not None:
            errors = np.where(np.isnan(errors), np.inf, errors)
            errors = np.where(is_wanted & ~np.isnan(ends), errors, 0)
        interval = Interval(
            shaped(ends[0]),
            shaped(ends[1]),
            level,
            "; ".join(dict.fromkeys(methods)),
            None if errors is None else (shaped(errors[0]), shaped(errors[1])),
            self._components.notes(notes),
            self._components.labels if self._components.shape else (),
            tuple(zip(methods, notes, strict=True)),
        )
        return interval, remarks.cautions(self._run, method, tail, is_open, errors)

    def p_value(self, null: Any = 0.0, alternative: str = "two-sided") -> Any:
        """Test that the truth is `null`, by finding the default interval that reaches it.

        One less that interval's level is p, so p is below 0.05 just when the default 95%
        interval leaves `null` out. B resamples cannot resolve less than 1 / (B + 1): a
        smaller p is reported as that, with a warning. For a permutation test, use
        ``scipy.stats.permutation_test``.

        >>> hours = est.datasets.load("aircondit")["hours"]
        >>> boot = est.bootstrap(hours, est.mean)
        >>> round(boot.p_value(null=boot.confidence_interval().high), 6)
        0.05
        """
        alternative = as_choice(alternative, "alternative", ALTERNATIVES)
        default, least = self._run.default, 1 / (self._run.n_resamples + 1)
        nulls = self._components.aligned(null, "null")
        refusals = self._run.read("auto", least, with_errors=False).refusals
        if self._components.shape == () and refusals[0]:
            raise NoIntervalError(refusals[0])
        with np.errstate(all="ignore"):
            p = p_values(default.ends, nulls, alternative, least)
        p[refusals != ""] = np.nan
        if np.any(p < least):
            warnings.warn(
                f"The p-value is below {least:.2g}, the least that "
                f"{self._run.n_resamples:,} resamples can resolve, and is given as that.",
                stacklevel=2,
            )
        return self._components.shaped(np.maximum(p, least))

    def to_frame(
        self, confidence_level: float = 0.95, method: str = "auto"
    ) -> "pd.DataFrame":
        """Make a table with a row for each component.

        Where there is no interval, the ends are NaN and `method` gives the reason.

        >>> law = est.datasets.load("law")[["lsat", "gpa"]]
        >>> est.bootstrap(law, est.median, rng=1).to_frame().round(2)
              estimate  standard_error     low    high            method
        lsat    580.00           18.59  572.00  651.00  order statistics
        gpa       3.07            0.09    2.88    3.36  order statistics
        """
        interval, _ = self._interval(confidence_level, method)
        methods = [
            f"{name}: {note}" if np.isnan(low) else name
            for low, (name, note) in zip(
                np.ravel(interval.low), interval.methods_and_notes, strict=True
            )
        ]
        return self._components.frame(
            {
                "estimate": self.estimate,
                "standard_error": self._errors_and_biases()[0],
                "low": interval.low,
                "high": interval.high,
                "method": methods,
            }
        )

    def _errors_and_biases(self) -> Any:
        try:
            return self.standard_error, self.bias
        except NoIntervalError:
            return np.full((2, *self._components.shape), np.nan)

    def plot(
        self,
        confidence_level: float = 0.95,
        method: str = "auto",
        *,
        component: Any = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draw the replicates' histogram, and mark the estimate and the interval.

        Several components make a forest plot, unless `component` names or numbers one.
        """
        from estimation.resampling import plotting

        interval, _ = self._interval(confidence_level, method)
        names, estimate = self._components.names, self._run.evaluator.estimate
        if component is None and len(names) > 1:
            return plotting.forest(names, estimate, interval, ax)
        j = names.index(str(component)) if str(component) in names else component or 0
        return plotting.histogram(self._run.replicates, interval, j, ax)

    def _summary(self) -> tuple[str, Rows, str]:
        errors, biases = self._errors_and_biases()
        columns = {"estimate": self.estimate, "standard error": errors, "bias": biases}
        interval, cautions = self._interval(0.95)
        notes = [*interval.remarks(), *cautions]
        if not np.isnan(interval.low).all():
            columns |= {"95% low": interval.low, "95% high": interval.high}
            notes.insert(0, f"Interval: {interval.method}.")
        if np.isfinite(errors).any() and self.n_undefined:
            notes.append(f"{self.n_undefined} resamples were undefined or infinite.")
        units = " and ".join(map(str, self._run.evaluator.schemes))
        title = f"Bootstrap: {self._run.n_resamples:,} resamples of {units}"
        return title, self._components.rows(columns, errors), "\n".join(notes)


def _unpickled(saved: bytes) -> BootstrapResult:
    return BootstrapResult(*pickle.loads(saved))
