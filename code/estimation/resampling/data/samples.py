"""Read the caller's data as one or more samples, and decide whether they are paired."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from estimation.inputs import Floats
from estimation.resampling.data.containers import (
    as_table,
    column_names,
    has_index,
    private_copy,
)
from estimation.statistics.base import Statistic
from estimation.statistics.twins import is_scikit_metric

WANTED = {
    1: "one sample",
    2: "two samples, as (x, y)",
    3: "three columns, as (truth, first, second)",
}


def split_samples(data: Any) -> tuple[Any, ...]:
    """Only a tuple of collections means several samples."""
    if isinstance(data, tuple) and data and np.iterable(data[0]):
        return (data,) if isinstance(data[0], str) else data
    if isinstance(data, list) and data and np.size(data[0]) > max(len(data), 2):
        raise TypeError(
            "A list is one sample, whose items are its rows. "
            "Several samples go in a tuple, (first, second); a wide table in an array."
        )
    return (data,)


def sample_names(n_samples: int) -> list[str]:
    return ["data"] if n_samples == 1 else [f"sample {k + 1}" for k in range(n_samples)]


def for_function(given: tuple[Any, ...]) -> list[Any]:
    """The caller's own function gets the data as they are."""
    return list(map(private_copy, given, sample_names(len(given)), strict=True))


def for_built_in(
    given: tuple[Any, ...], statistic: Statistic, design_columns: list[str]
) -> tuple[list[Any], list[Any]]:
    """A built-in gets arrays, and works column by column. Also list those columns."""
    names = sample_names(len(given))
    for data, name in zip(given, names, strict=True):
        _refuse_unsplit_header(data, name)
    n_wanted = statistic.n_samples if len(given) == 1 else 1
    parts = [_without(design_columns, data, n_wanted) for data in given]
    if len(parts) == 1 and n_wanted > 1 and np.shape(parts[0])[1:] == (n_wanted,):
        table = as_table(parts[0])
        parts = list(table.iter_columns() if table else np.asarray(parts[0]).T)
        parts = [part.to_native() if table else part for part in parts]
        names = [f"column {k + 1} of data" for k in range(n_wanted)]
    if len(parts) != statistic.n_samples:
        raise ValueError(
            f"This statistic takes {WANTED[statistic.n_samples]}; got {len(parts)}."
        )
    samples = statistic.read(parts, names)
    samples = [s[:, 0] if s.shape[1:] == (1,) else s for s in samples]
    if samples[0].ndim > 2 or samples[0].shape[1:] != samples[-1].shape[1:]:
        raise ValueError(
            "A built-in statistic works column by column, on tables with the same "
            f"columns; got shapes {[sample.shape for sample in samples]}."
        )
    labels = column_names(parts[0])
    if samples[0].ndim == 2 and labels and column_names(parts[-1]) not in (labels, []):
        raise ValueError(f"Both tables need the columns {labels}, in that order.")
    for sample, name in zip(samples, names, strict=False):
        if sample.ndim == 1:
            _warn_of_a_total(sample, name)
    return samples, labels if len(labels) == samples[0][:1].size else []


def _without(design_columns: list[str], data: Any, n_wanted: int) -> Any:
    """A column that names the strata or clusters is not data, unless it is needed."""
    present = column_names(data)
    unused = [name for name in design_columns if name in present]
    if unused and len(present) > n_wanted:
        unused = unused[: len(present) - n_wanted]
        return as_table(data).drop(*unused).to_native()
    return data


def _refuse_unsplit_header(data: Any, name: str) -> None:
    """Split at its comma, the line "7;1,5" leaves a column with an innocent 5 in it."""
    for label in column_names(data) or [getattr(data, "name", "")]:
        if ";" in str(label):
            raise ValueError(
                f"{name} has a column named {label!r}, so its file was probably split "
                'at commas. Read it with sep=";" (and decimal=","), or rename the column.'
            )


def _warn_of_a_total(x: Floats, name: str) -> None:
    # In a few small counts, the last can equal the rest by chance.
    is_total = len(x) > 5 and abs(x[-1] - x[:-1].sum()) < 1e-9 * x[-1] and x.min() >= 0
    if is_total and np.count_nonzero(x) > 5 and x[-1] > 2 * x[:-1].max():
        warnings.warn(
            f"The last value of {name}, {x[-1]:g}, is the sum of the others. If it is a "
            "spreadsheet's total row, drop it.",
            stacklevel=5,
        )


def are_paired(
    given: tuple[Any, ...], paired: Any, statistic: Callable[..., Any]
) -> bool:
    """Settle whether row i of each sample belongs with row i of the others."""
    if paired not in (None, True, False):
        raise TypeError(f"paired must be True or False; got {paired!r}.")
    if len(given) == 1 and getattr(statistic, "n_samples", 1) == 1:
        return True
    must = getattr(statistic, "is_always_paired", False) or is_scikit_metric(statistic)
    if paired is None and (must or len(given) == 1):
        paired = True
    lengths = [len(sample) for sample in given]
    same_length = len(set(lengths)) == 1
    if paired is None and same_length:
        raise ValueError(
            "The samples have the same length, so they could be paired or not. Pass "
            "paired=True if row i of each describes the same case, else paired=False."
        )
    if must and not paired:
        raise ValueError("This statistic needs its pairs kept together: paired=True.")
    if paired and not same_length:
        raise ValueError(f"Paired samples must have equal lengths; got {lengths}.")
    if paired:
        refuse_misaligned(given)
    return bool(paired)


def refuse_misaligned(columns: tuple[Any, ...]) -> None:
    """Rows are matched by position, which is wrong if pandas labels them differently."""
    indexes = [column.index for column in columns if has_index(column)]
    if not all(index.equals(indexes[0]) for index in indexes[1:]):
        raise ValueError(
            "The indexes differ, so rows may not line up. Join on the index first, or "
            "pass .to_numpy() to match rows by position."
        )
