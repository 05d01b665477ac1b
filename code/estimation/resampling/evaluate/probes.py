"""Learn about the caller's function what a built-in would say about itself."""

import itertools
import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from estimation.inputs import Floats, Integers
from estimation.resampling.data import containers
from estimation.resampling.data.design import Group, Problem
from estimation.resampling.evaluate.by_calling import ByCalling
from estimation.resampling.evaluate.by_sums import BySums
from estimation.resampling.evaluate.caller import Caller
from estimation.resampling.evaluate.evaluator import MOST_DELETIONS
from estimation.resampling.intervals.trouble import OddValues
from estimation.resampling.schemes.blocks import CircularBlocks
from estimation.resampling.schemes.stream import Seed
from estimation.silence import silenced
from estimation.statistics.means import mean

SINGLE_ROWS, PAIRS_OF_ROWS, MIXTURES, ORDERS = 24, 12, 6, 6
MOST_COLUMNS = 32
RESAMPLES_COMPARED = 32

Change = Callable[[int, Any], Any]  # from a column's number and values to new values


def odd_values(evaluator: ByCalling) -> OddValues:
    """Call the function on samples that no draw would give."""
    caller, rng = evaluator.plain_caller, np.random.default_rng(0)
    orders = [rng.permutation(scheme.n_rows) for scheme in evaluator.schemes]
    n_columns = sum(math.prod(sample.shape[1:]) for sample in caller.samples)
    is_narrow = n_columns <= MOST_COLUMNS
    has_pairs = is_narrow and n_columns > 1 and len(orders) == 1

    def rewritten(changes: list[Change]) -> Floats:
        found = [on_rewritten(evaluator, orders, change) for change in changes]
        return np.reshape(found, (-1, evaluator.estimate.size))

    return OddValues(
        *_on_repeated_rows(evaluator, orders),
        rewritten(_breaking_rows(rng) if has_pairs else []),
        rewritten(_leaving_the_data(caller) if is_narrow else []),
    )


def _on_repeated_rows(evaluator: ByCalling, orders: list[Any]) -> tuple[Floats, Floats]:
    """Its values on one row, and on a few, repeated until they fill the sample."""
    n, caller = max(map(len, orders)), evaluator.plain_caller
    n_single = min(n, SINGLE_ROWS)
    few = [2] * PAIRS_OF_ROWS + [2**k for k in range(2, n.bit_length() - 1)]
    sizes = np.array([1] * n_single + few)[:, None]
    starts = np.r_[:n_single, np.cumsum(few) - few][:, None]

    def work(probes: range) -> Floats:
        places = (starts[probes] + np.arange(len(o)) % sizes[probes] for o in orders)
        rows = [o.take(p, mode="wrap") for o, p in zip(orders, places, strict=True)]
        with silenced():
            return evaluator.on_rows(caller, rows, failures=Exception)

    values = evaluator.in_chunks(work, len(sizes), evaluator.cost, "probes").T
    return values[:n_single], values[n_single:]


def on_rewritten(evaluator: ByCalling, rows: list[Any], change: Change) -> Floats:
    """Its value on these rows with each column changed; NaN if it cannot cope."""
    caller, k = evaluator.plain_caller, itertools.count()
    found = np.full(evaluator.estimate.size, np.nan)
    with silenced(), suppress(Exception):
        taken = caller.take(rows)
        for number, sample in enumerate(taken):
            for position, values in enumerate(containers.columns(sample)):
                new = change(next(k), values)
                taken[number] = containers.with_column(taken[number], position, new)
        found[:] = evaluator.layout.flatten(caller.apply(taken), len(rows[0]))
    return found


def reordered(evaluator: ByCalling) -> Floats:
    """Its values with the same units in other orders, each within its own stratum."""
    if any(isinstance(scheme, CircularBlocks) for scheme in evaluator.schemes):
        return evaluator.estimate[:, None]

    def shuffled(labels: Integers, orders: range) -> Integers:
        keys = np.random.default_rng(orders.start).random((len(orders), len(labels)))
        if 0 in orders:  # backwards, which is sure to turn sorted groups round
            keys[0] = np.linspace(0.5, 0, len(labels))
        places = np.argsort(labels, kind="stable").argsort()
        return np.argsort(labels + keys)[:, places]

    def work(orders: range) -> Floats:
        draws = [shuffled(s.strata.labels, orders) for s in evaluator.schemes]
        return evaluator.values(draws)

    return evaluator.in_chunks(work, ORDERS, evaluator.cost, "probes")


def _breaking_rows(rng: np.random.Generator) -> list[Change]:
    """Where one model never loses to another, only broken pairs show that it could."""

    def two_values(turn: int, x: Any) -> Any:
        other = np.argmax(x[:1000].astype(str) != str(x[0]))
        return x.take(np.where((np.arange(len(x)) + turn) % 2, other, 0))

    return [
        *[lambda k, x: rng.choice(x, len(x))] * MIXTURES,
        lambda k, x: two_values(0, x),
        two_values,  # each column now moves against the last
    ]


def _leaving_the_data(caller: Caller) -> list[Change]:
    """Zeros and perfect predictions take a score to its limit; a mirror may pass it."""
    first = containers.columns(caller.samples[0])[0]

    def times(factor: int, x: Any) -> Any:
        return factor * x if x.dtype.kind in "if" else x

    return [
        lambda k, x: times(-1, x),
        lambda k, x: times(0, x),
        lambda k, x: times(min(k, 1), x),
        lambda k, x: first.copy() if first.dtype == x.dtype else x,
    ]


def as_mean(
    evaluator: ByCalling, seed: Seed, replicates: Floats
) -> tuple[Any, BySums | None]:
    """Find which components are means, and give the built-in mean of what they average.

    If T is the mean of some y, then y[i] = n T - (n - 1) T(without row i).
    """
    scheme, n = evaluator.schemes[0], evaluator.schemes[0].n_rows
    if len(evaluator.schemes) > 1 or n > MOST_DELETIONS:
        return False, None
    estimate, noise = evaluator.estimate[:, None], n * evaluator.rounding
    sizes = np.ravel(scheme.n_rows_in(scheme.original().T))
    totals = evaluator.jackknife.groups[0].changes * (n - sizes)  # a mean's cancel
    if not np.any(np.abs(totals.sum(1)) <= 1e-6 * np.abs(totals).sum(1) + n * noise):
        return False, None
    source = evaluator if scheme.unit_sizes is None else evaluator.by_rows
    y = estimate - (n - 1) * source.jackknife.groups[0].changes
    twin = BySums(Problem(mean, [Group([np.nan_to_num(y.T)], scheme)]), workers=1)
    compared = replicates[:, :RESAMPLES_COMPARED]
    found = twin.values(twin.draw(seed, range(compared.shape[1])))
    spread = np.ptp(y, axis=1)
    is_mean = np.abs(found - compared).max(axis=1) <= 1e-9 * spread + noise
    return is_mean & (spread > 4 * noise), twin
