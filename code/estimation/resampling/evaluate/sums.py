"""Add up the drawn units' features, without ever building their rows."""

import numpy as np

from estimation.inputs import Floats, Integers
from estimation.parallel import CHUNK
from estimation.statistics.base import Factors, product, total
from estimation.statistics.tallies import add_up

FEWEST_COLUMNS_TO_COUNT = 8


def is_quicker_to_count(table: Floats, n_drawn: int) -> bool:
    """Counting how often each unit is drawn costs about as much as 8 look-ups."""
    return len(table) >= FEWEST_COLUMNS_TO_COUNT * table.shape[1] / n_drawn


def look_up(features: list[Factors], draws: Integers) -> list[Factors]:
    """Each factor, (columns, units), at the drawn units; a repeated one is fetched once."""
    tables = {id(table): table for factors in features for table in factors}
    drawn = {
        key: table.take(draws, axis=1, mode="wrap") for key, table in tables.items()
    }
    return [tuple(drawn[id(table)] for table in factors) for factors in features]


def sums_over(features: list[Factors], draws: Integers) -> list[Floats]:
    """Sum each feature over each resample: (columns, resamples, 1)."""
    if is_quicker_to_count(features[0][0], draws.shape[1]):
        counts = add_up(draws, features[0][0].shape[1]).T.astype(float)
        return [(product(factors) @ counts)[..., None] for factors in features]
    # A long resample goes in pieces, small enough for the cache.
    pieces = (
        draws[:, start : start + CHUNK] for start in range(0, draws.shape[1], CHUNK)
    )
    sums = [[total(*f) for f in look_up(features, piece)] for piece in pieces]
    return [sum(parts[1:], start=parts[0]) for parts in zip(*sums, strict=True)]


def sums_of_the_rest(x: Floats) -> Floats:
    """The sum along the last axis, without each entry in turn.

    >>> sums_of_the_rest(np.array([1, 2, 1e20]))[-1]
    np.float64(3.0)
    """
    # Subtracting an outlier from the total would leave only rounding, so set it aside.
    is_largest = np.abs(x).argmax(axis=-1, keepdims=True) == np.arange(x.shape[-1])
    others = total(np.where(is_largest, 0, x))
    rest = total(x) - x
    np.copyto(rest, others, where=is_largest)
    return rest
