"""The confidence interval that every method returns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from estimation.display import round_to
from estimation.inputs import Floats


def hull(first: Floats, second: Floats) -> Floats:
    """The shortest ends, (2, ...), that hold both of these."""
    return np.array([np.fmin(first[0], second[0]), np.fmax(first[1], second[1])])


@dataclass(frozen=True, repr=False, eq=False)
class Interval:
    """A confidence interval; it unpacks as ``low, high``.

    The ends are floats, or arrays for a vector statistic, whose components can be had by
    name: ``ci["slope"]``. `monte_carlo_error` says how far each end would typically move
    with other resamples, and `note` explains an end that is infinite or missing.

    >>> ci = est.Interval(4.25, 19.0, confidence_level=0.95, method="percentile")
    >>> ci
    95% interval (percentile): [4.2, 19.0]
    >>> 10 in ci, ci.width
    (True, 14.75)
    """

    low: Any
    high: Any
    confidence_level: float
    method: str
    monte_carlo_error: tuple[Any, Any] | None = None
    note: str = ""
    labels: Sequence[Any] = ()
    methods_and_notes: Sequence[tuple[str, str]] = ()  # of each component

    @property
    def width(self) -> Any:
        return self.high - self.low

    def __iter__(self) -> Iterator[Any]:
        return iter((self.low, self.high))

    def __len__(self) -> int:
        return 2

    def __getitem__(self, key: Any) -> Any:
        """A component, by its name; or an end, by 0 or 1."""
        names = list(map(str, self.labels))
        if isinstance(key, slice | int | np.integer) and str(key) not in names:
            return (self.low, self.high)[key]
        if isinstance(key, int | np.integer) and -2 <= key <= 1:
            raise KeyError(
                f"{key} could mean a component or an end. Use ci['{key}'] for the "
                "component, and ci.low or ci.high for the ends."
            )
        if str(key) not in names:
            raise KeyError(f"No component is named {key!r}; the names are {names}.")
        j = names.index(str(key))

        def part(pair: Any) -> Any:
            return pair and tuple(float(np.ravel(member)[j]) for member in pair)

        own = self.methods_and_notes
        method, note = own[j] if own else (self.method, self.note)
        errors = part(self.monte_carlo_error)
        low, high = part(self)
        return Interval(low, high, self.confidence_level, method, errors, note)

    def __contains__(self, value: float) -> bool:
        return bool(np.all((self.low <= value) & (value <= self.high)))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Interval)
            and self.confidence_level == other.confidence_level
            and self.method == other.method
            and np.array_equal(list(self), list(other), equal_nan=True)
        )

    def __hash__(self) -> int:
        return hash((self.confidence_level, self.method))

    def __repr__(self) -> str:
        pairs = map(_brackets, np.ravel(self.low), np.ravel(self.high), strict=True)
        title = f"{100 * self.confidence_level:g}% interval ({self.method}):"
        if not self.labels:
            return "\n".join([f"{title} {', '.join(pairs)}", *self.remarks()])
        width = max(len(str(label)) for label in self.labels)
        named = zip(self.labels, pairs, strict=True)
        rows = [f"  {label!s:{width}}  {pair}" for label, pair in named]
        return "\n".join([title, *rows, *self.remarks()])

    def remarks(self) -> list[str]:
        """The sentences that are printed under the ends."""
        lines = [self.note] if self.note else []
        if self.monte_carlo_error is not None:
            # Tied replicates can leave an error that is nothing but rounding.
            errors = np.array(self.monte_carlo_error)
            errors[~(errors > 1e-12 * np.abs([self.low, self.high]))] = 0
            if errors.any():
                largest = errors.reshape(2, -1).max(axis=1).tolist()
                low, high = (round_to(e, e, 1) for e in largest)
                lines.insert(0, f"Monte Carlo error of the ends: {low} and {high}.")
        return lines


def _brackets(low: float, high: float) -> str:
    with np.errstate(invalid="ignore"):
        return f"[{round_to(low, high - low)}, {round_to(high, high - low)}]"
