"""Signs, in the replicates, that resampling cannot answer, and what to say of each."""

from typing import Any, NamedTuple

import numpy as np

from estimation.inputs import Booleans, Floats
from estimation.resampling.intervals.replicates import Replicates
from estimation.resampling.intervals.smooth import MIDDLE, PER_SCORE, SIDES, Bend

NO_SPREAD = (
    "The resamples agree, or nearly all do, so they show no spread. That is not "
    "certainty: the population may vary where this sample does not. A built-in can count "
    "instead: est.mean for a share, est.median, or a metric such as est.recall."
)
USE_STRATA = "If a resample can miss a class or a group, pass its labels as strata=."
UNDEFINED = f"The statistic is undefined on too many resamples. {USE_STRATA}"
OFF_CENTRE = (
    "The replicates lie far to one side of the estimate, so resampling changes what the "
    "statistic measures. Are there too few rows, or should the samples be paired? If it "
    "compares neighbours in a series, resample lagged pairs, (x[:-1], x[1:]); if it "
    "counts distinct rows, do not bootstrap it."
)
BY_ORDER = (
    "The statistic changes with the order of the rows, which resampling does not keep. "
    "If it lists groups as they appear, sort them. If it reads other values for each "
    "row, such as weights, pass those as a paired sample. For a series, give block_length."
)
EXPLODING = (
    "Some replicates are vastly larger than the rest, as when a fit does not converge or "
    "a divisor nears zero. Use a penalty, est.ratio, or a profile interval from "
    "est.maximize_likelihood."
)
WHY_OPEN = (
    "An end is open: on that side many resamples are infinite, undefined or held at the "
    "most extreme value that these data allow."
)

# A spread stops at 0, a correlation at ±1 and a score at 1 or 100: low, then high.
USUAL_LIMITS = [[0, -1, -1], [0, 1, 100]]
MOST_STRETCH = 10
TAIL = 0.025


class OddValues(NamedTuple):
    """A function's values, (samples, components), on samples that no draw would give."""

    one_row: Floats  # repeated: an average follows it, and a spread goes to 0
    few_rows: Floats
    broken_rows: Floats  # whose columns were drawn apart
    new_rows: Floats  # with values that the data lack


class Edges(NamedTuple):
    """What a function's extreme values show, on each side: (2, components)."""

    reach: Floats  # on any sample of these values
    limits: Floats  # of the statistic's range, as far as they show
    stuck_at: Floats  # a value that only more data could pass, as a maximum; or NaN
    holds_estimate: Booleans


def _span(*values: Floats) -> Floats:
    """The least and the greatest row of all these, whatever is undefined."""
    rows = np.vstack(values)
    return np.array([np.fmin.reduce(rows), np.fmax.reduce(rows)])


def find_edges(boot: Replicates, linear: Floats, odd: OddValues) -> Edges:
    def is_usual_limit(ends: Floats) -> Any:
        distances = np.abs(ends[..., None] - np.array(USUAL_LIMITS)[:, None])
        return np.any(distances <= 1e-6 * boot.standard_error[:, None], axis=-1)

    drawn = [extreme.reduce(boot.finite, axis=1) for extreme in (np.fmin, np.fmax)]
    extreme = _span(*drawn, boot.estimate, odd.one_row, odd.few_rows)
    reach = _span(extreme, odd.broken_rows)
    # An average is stuck if it stays at its extreme while its linear part moves on.
    is_average = np.ptp(_span(odd.one_row), axis=0) > boot.resolution
    at_edge = _equal(boot, extreme)
    both = np.broadcast_to(linear, at_edge.shape)
    most = both.max(axis=-1, where=at_edge, initial=-np.inf)
    least = both.min(axis=-1, where=at_edge, initial=np.inf)
    moves = (most - least > 1e-6) | ~linear.any(axis=-1) & at_edge.any(axis=-1)
    # A small subgroup comes down to its extreme row about twice as often as to none.
    is_often = at_edge.sum(axis=-1) > 4 * (boot.raw.shape[1] - boot.count)
    is_stuck = is_average & moves & is_often & ~is_usual_limit(extreme)
    stuck_at = np.where(is_stuck, extreme, np.nan)
    holds_estimate = np.any(np.abs(extreme - boot.estimate) <= boot.resolution, axis=0)
    far = _span(reach, odd.new_rows)
    limits = np.where(is_usual_limit(far), far, SIDES * np.inf)
    limits = np.where(is_usual_limit(reach), reach, limits)
    return Edges(reach, limits, stuck_at, holds_estimate)


def _equal(boot: Replicates, value: Floats) -> Booleans:
    return np.abs(boot.raw - value[..., None]) <= boot.resolution[:, None]


def censored(boot: Replicates, linear: Floats, edges: Edges) -> Floats:
    """Count as infinite a replicate that is stuck, or one of the failures in a tail."""
    if np.isnan(edges.stuck_at).all() and not boot.n_undefined:
        return boot.raw
    is_beyond = _equal(boot, edges.stuck_at)
    if (has_failed := np.isnan(boot.raw)).any():
        outward = SIDES[..., None] * linear
        in_tail = outward >= np.quantile(outward, 1 - TAIL, axis=-1, keepdims=True)
        fails_there = np.mean(has_failed & in_tail, -1, where=in_tail, keepdims=True)
        is_beyond |= has_failed & (fails_there > 0.5) & (outward > 0)
    return np.select(list(is_beyond), [-np.inf, np.inf], boot.raw)


def cannot_place_failures(boot: Replicates, linear: Floats) -> Booleans:
    """Without a linear part, nothing says on which side the undefined replicates lie."""
    return ~linear.any(axis=1) & (np.isnan(boot.raw).sum(1) > TAIL * linear.shape[1])


def is_off_centre(boot: Replicates, bend: Bend) -> Booleans:
    return ~(np.abs(bend.bias) <= 2 * boot.standard_error + boot.resolution)


def follows_order(boot: Replicates, reordered: Floats, jackknife_se: Floats) -> Any:
    """A fit with random splits changes too, but by less than its standard errors.

    A function with no jackknife may hold a value for each row, and gets no such excuse.
    """
    change = np.fmax.reduce(np.abs(reordered - boot.estimate[:, None]), axis=1)
    excused = np.maximum(3 * jackknife_se, boot.standard_error)
    return change > np.fmax(excused, boot.standard_error / 10) + boot.resolution


def is_exploding(bend: Bend) -> Booleans:
    """Whether, two standard deviations out, the curve is far steeper than in the middle."""
    outer = np.s_[..., MIDDLE - 2 * PER_SCORE :: 2 * PER_SCORE]
    rises, runs = np.diff(bend.actual[outer]), np.diff(bend.linear[outer])
    stretch = rises / (bend.slope[..., None] * np.maximum(runs, 1))
    return np.any(np.isfinite(stretch) & (stretch > MOST_STRETCH), axis=-1)


def first_of(*signs: tuple[Any, str]) -> Any:
    """For each component, the message of the first sign that it shows."""
    reasons = np.array("", dtype=object)
    for shows, message in reversed(signs):
        reasons = np.where(shows, np.array(message, dtype=object), reasons)
    return reasons
