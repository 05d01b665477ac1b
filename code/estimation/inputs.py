"""Turn what a caller passes into clean numbers, or say what is wrong with it."""

import numbers
import secrets
import sys
from collections.abc import Collection
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Booleans = NDArray[np.bool_]

READING_HINT = (
    "If this came from a file, read_csv's sep=, decimal=, thousands=, skiprows= or "
    "na_values= may be needed."
)


class NoIntervalError(ValueError):
    """These data allow no interval for this statistic."""


def is_pandas(data: Any, kind: str) -> bool:
    pandas = sys.modules.get("pandas")  # without it, the caller cannot have a frame
    return pandas is not None and isinstance(data, getattr(pandas, kind))


def as_rows(data: Any, name: str) -> NDArray[Any]:
    """View `data` as an array of whatever it holds, one row for each observation."""
    try:
        values = np.asarray(data)
    except ValueError:
        raise ValueError(
            f"{name} has rows of different lengths. Several samples go in a tuple: "
            "(first, second)."
        ) from None
    if values.ndim == 0:
        raise TypeError(
            f"{name} must be a list, array, Series or DataFrame, "
            f"not {type(data).__name__}."
        )
    return values


def as_numbers(data: Any, name: str = "data") -> Floats:
    """Copy `data` into an array of finite floats, one row for each observation.

    >>> as_numbers([1, True, 2.5])
    array([1. , 1. , 2.5])
    >>> as_numbers([1, None, float("inf")])
    Traceback (most recent call last):
    ValueError: data has 2 missing or infinite values; drop or replace them first.
    """
    values = as_rows(data, name)
    if values.dtype.kind in "OUST":
        columns = list(getattr(data, "columns", []))
        values = _objects_as_numbers(np.asarray(data, dtype=object), name, columns)
    if values.dtype.kind not in "biuf":
        raise TypeError(f"{name} holds {values.dtype} values; convert to real numbers.")
    values = values.astype(float)
    if np.ma.isMaskedArray(data):
        values[np.ma.getmaskarray(data)] = np.nan
    refuse_missing(values.size - np.count_nonzero(np.isfinite(values)), name)
    return values


def _objects_as_numbers(
    values: NDArray[np.object_], name: str, columns: list[Any]
) -> Floats:
    import pandas as pd

    present = ~pd.isna(values)
    real = (numbers.Real, Decimal, np.bool_)
    strangers = [value for value in values[present] if not isinstance(value, real)]
    if strangers:
        # One "n/a" turns a whole column to text: show it rather than an innocent "3.5".
        unreadable = pd.isna(pd.to_numeric(list(map(str, strangers)), errors="coerce"))
        culprit = strangers[np.argmax(unreadable)]
        kind = "text" if isinstance(culprit, str) else type(culprit).__name__
        fault = f"{name} holds {kind} such as {culprit!r}, not numbers."
        if len(columns) > 1:
            j = next(j for (_, j), v in np.ndenumerate(values) if v is culprit)
            fault += f" Leave out the column {columns[j]!r} if it is not data."
        raise TypeError(f"{fault} {READING_HINT}")
    return np.where(present, values, np.nan).astype(float)


def refuse_missing(count: Any, name: str) -> None:
    if count:
        values, them = ("value", "it") if count == 1 else ("values", "them")
        raise ValueError(
            f"{name} has {count} missing or infinite {values}; "
            f"drop or replace {them} first."
        )


def as_level(confidence_level: Any) -> float:
    """Check that a confidence level is a fraction."""
    if not (
        isinstance(confidence_level, numbers.Real) and 0 < float(confidence_level) < 1
    ):
        raise ValueError(
            "confidence_level must lie strictly between 0 and 1, such as 0.95; "
            f"got {confidence_level!r}."
        )
    return float(confidence_level)


def as_count(value: Any, name: str, least: int, most: float = np.inf) -> int:
    """Check that `value` is a whole number from `least` to `most`."""
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    if not (is_number and float(value).is_integer() and least <= value <= most):
        allowed = f"at least {least}" if most == np.inf else f"from {least} to {most:,}"
        raise ValueError(f"{name} must be a whole number, {allowed}; got {value!r}.")
    return int(value)


def as_choice(value: Any, name: str, choices: Collection[str]) -> str:
    """Match `value` to one of `choices`, in any case: SciPy's users type "BCa"."""
    if not (isinstance(value, str) and value.lower() in choices):
        raise ValueError(
            f"Unknown {name} {value!r}; choose from {', '.join(map(repr, choices))}."
        )
    return value.lower()


def as_seed(rng: Any) -> list[int]:
    """Draw 128 bits from a seed, a generator or None, to start streams of our own."""
    if rng is None:
        return [secrets.randbits(128)]
    try:
        return np.random.default_rng(rng).integers(2**32, size=4).tolist()
    except TypeError, ValueError:
        raise TypeError(
            f"rng must be a whole number from 0 up, or a NumPy Generator; got {rng!r}."
        ) from None
