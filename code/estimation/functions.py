"""Get numbers out of a function that the caller wrote."""

import inspect
from annotationlib import Format
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from estimation.inputs import Floats, is_pandas


def signature(function: Callable[..., Any]) -> inspect.Signature:
    """Its annotations may name what only a type checker imports, so do not run them."""
    return inspect.signature(function, annotation_format=Format.FORWARDREF)


def _axis(function: Callable[..., Any]) -> inspect.Parameter | None:
    try:
        return signature(function).parameters.get("axis")
    except ValueError:  # max, and other functions written in C
        return None


def takes_axis(function: Callable[..., Any]) -> bool:
    return _axis(function) is not None


def asks_for_axis(function: Callable[..., Any]) -> bool:
    """Whether it leaves `axis` to its caller. Any other default has its own meaning."""
    axis = _axis(function)
    return axis is not None and (axis.default is None or axis.default is axis.empty)


def keeps_samples_apart(together: Callable[[], Any], apart: Iterable[Any]) -> bool:
    """Whether one call on several samples gives what a call on each does.

    One `len(x)`, or one mean without `axis`, mixes the samples up in silence.
    """
    try:
        with np.errstate(all="ignore"):
            found = np.asarray(together(), float)
            expected = np.stack([np.asarray(value, float) for value in apart], axis=-1)
    except ArithmeticError, LookupError, TypeError, ValueError:
        return False
    return found.shape == expected.shape and np.allclose(
        found, expected, rtol=1e-9, atol=0, equal_nan=True
    )


class ShapeChanged(ValueError):
    """A resample's value cannot be matched with the estimate."""


class Layout:
    """A statistic's value on the data: its numbers, their shape and any labels."""

    def __init__(self, value: Any, n_rows: int) -> None:
        self.labels, numbers = _labels(value), _numbers(value)
        self.shape, self.numbers, self.n_rows = numbers.shape, numbers.ravel(), n_rows

    def flatten(self, value: Any, n_rows: int) -> Floats | float:
        """Put a value's numbers in this order: `value_counts` picks its own each time."""
        if isinstance(value, float) and self.shape == ():
            return value
        labels, numbers = _labels(value), _numbers(value)
        if self.labels and labels and labels != self.labels:
            return self._by_label(dict(zip(labels, numbers.flat, strict=True)), n_rows)
        if numbers.shape == self.shape or (numbers.ndim == 0 and np.isnan(numbers)):
            return numbers.ravel()
        raise ShapeChanged(
            f"The statistic has shape {self.shape} on the data but {numbers.shape} on a "
            "resample. If a resample lacks one of your groups, pass strata=."
        )

    def _by_label(self, found: dict[Any, float], n_rows: int) -> Floats:
        if not set(found) <= set(self.labels):
            raise ShapeChanged(
                "The statistic's labels change between resamples. Return "
                ".to_numpy() if its values should be matched by position."
            )
        # If the rest still make up the whole, as shares and counts do, a lost label is 0.
        wholes = self.numbers.sum() * np.array([1, n_rows / self.n_rows])
        is_whole = np.isclose(sum(found.values()), wholes, rtol=1e-12, atol=0).any()
        return np.array([found.get(k, 0 if is_whole else np.nan) for k in self.labels])


def _labels(value: Any) -> list[Any]:
    if is_pandas(value, "DataFrame"):
        return [(row, column) for row in value.index for column in value.columns]
    if isinstance(value, Mapping) or is_pandas(value, "Series"):
        return list(value.keys())
    if getattr(value, "shape", ())[:1] == (1,):  # as from polars' `select`
        return list(getattr(value, "columns", ()))
    return list(getattr(value, "_fields", ()))


def _numbers(value: Any) -> Floats:
    numbers = np.asarray(list(value.values()) if isinstance(value, Mapping) else value)
    if numbers.dtype.kind not in "biuf" or numbers.size == 0:
        raise TypeError(
            f"The statistic must return a number or a vector of numbers; got {value!r:.80}."
        )
    return numbers.astype(float)
