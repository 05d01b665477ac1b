"""Gather from an evaluator the arrays that the default interval needs."""

from functools import partial
from typing import Any

import numpy as np

from estimation.inputs import Floats
from estimation.resampling.data.design import Group, Problem
from estimation.resampling.evaluate import probes
from estimation.resampling.evaluate.by_calling import ByCalling
from estimation.resampling.evaluate.by_sums import BySums
from estimation.resampling.evaluate.evaluator import NO_ESTIMATE, Evaluator
from estimation.resampling.evaluate.unseen import with_unseen_rows
from estimation.resampling.intervals import trouble
from estimation.resampling.intervals.default import Default
from estimation.resampling.intervals.replicates import Replicates
from estimation.resampling.intervals.unseen import allow_for
from estimation.resampling.schemes.rows import Rows
from estimation.resampling.schemes.stream import Seed
from estimation.statistics.base import Design, Known, Statistic, Worth
from estimation.statistics.means import mean
from estimation.statistics.quantiles import AT_THE_EDGE


def gather(
    evaluator: Evaluator, seed: Seed, n_resamples: int
) -> tuple[Default, Replicates | None]:
    """Go only as far as the statistic needs. Also return the replicates, if drawn."""
    statistic, default = evaluator.statistic, Default(evaluator.estimate)
    is_built_in = isinstance(statistic, Statistic)
    default.refusals = evaluator.refusal or (is_built_in and statistic.obstacle) or ""
    if default.refusals:
        return default, None
    if is_built_in:
        columns = [np.atleast_2d(sample.T) for sample in evaluator.samples]
        default.known = statistic.known(_design(evaluator.schemes), *columns)
        default.limits = statistic.range(*columns)
    boot = None
    signs: list[tuple[Any, str]] = []
    if np.all(default.known.is_enough):
        default.has_spread = np.array(False)
    else:
        influence = evaluator.influence
        default.shape = influence.shape
        default.has_spread = influence.is_informative
        if not (is_built_in and statistic.is_linear):
            boot, signs = _resample(evaluator, seed, n_resamples, default)
    is_exposed = default.has_spread & ~np.asarray(default.known.is_enough)
    default.refusals = trouble.first_of(
        (~np.isfinite(evaluator.estimate), NO_ESTIMATE),
        (~default.has_spread & ~np.asarray(default.known.answers), trouble.NO_SPREAD),
        *((shows & is_exposed, message) for shows, message in signs),
    )
    return default, boot


def _resample(
    evaluator: Evaluator, seed: Seed, n_resamples: int, default: Default
) -> tuple[Replicates, list[tuple[Any, str]]]:
    """Draw the replicates with their linear parts, and look there for signs of trouble."""
    values, linear = evaluator.replicates(seed, n_resamples, evaluator.influence)
    boot = Replicates(evaluator.estimate, values)
    default.drawn, default.has_spread = (values, linear), ~boot.is_constant
    signs = [(2 * boot.count <= n_resamples, trouble.UNDEFINED)]
    if isinstance(evaluator, ByCalling):
        edges = trouble.find_edges(boot, linear, probes.odd_values(evaluator))
        default.drawn = trouble.censored(boot, linear, edges), linear
        default.limits = edges.limits
        default.shape = evaluator.influence.shape_with_subgroups()
        unseen = Known(partial(allow_for, with_unseen_rows(evaluator)))
        default.known = _means_by_hand(evaluator, seed, values, edges.reach, unseen)
        reordered, jackknife = probes.reordered(evaluator), evaluator.jackknife
        by_order = trouble.follows_order(boot, reordered, jackknife.standard_error)
        signs += [
            (by_order, trouble.BY_ORDER),
            (trouble.cannot_place_failures(boot, linear), trouble.UNDEFINED),
            (edges.holds_estimate, AT_THE_EDGE),
            (trouble.is_exploding(default.bend), trouble.EXPLODING),
        ]
    return boot, [
        *signs,
        (trouble.is_off_centre(boot, default.bend), trouble.OFF_CENTRE),
    ]


def _means_by_hand(
    evaluator: ByCalling,
    seed: Seed,
    replicates: Floats,
    reach: Floats,
    otherwise: Known,
) -> Known:
    """A mean or a share gets the built-in's interval, however it is spelled."""
    is_mean, twin = probes.as_mean(evaluator, seed, replicates)
    if twin is None or not np.any(is_mean):
        return otherwise
    built_in, _ = gather(twin, seed, 0)
    # Two values are no share if the function can go beyond them.
    low, high = np.sort(twin.samples[0], axis=0)[[0, -1]]
    slack = 1e-6 * (high - low) + twin.n_units * evaluator.rounding
    goes_beyond = (reach[0] < low - slack) | (reach[1] > high + slack)
    is_mean &= ~(goes_beyond & built_in.known.answers) & (built_in.refusals == "")

    def amend(ends: Floats, tail: Floats) -> Floats:
        return np.where(is_mean, built_in.ends(tail), otherwise.amend(ends, tail))

    return Known(amend, built_in.methods, is_mean, is_mean)


def _design(schemes: list[Rows]) -> Design:
    is_independent = all(scheme.unit_sizes is None for scheme in schemes)
    return Design(is_independent, len(schemes) == 1, partial(_worth, schemes))


def _worth(schemes: list[Rows], values: Floats, sample: int) -> Worth:
    """The rows' variance, over that of their mean under this scheme."""
    scheme = schemes[min(sample, len(schemes) - 1)]
    if scheme.unit_sizes is None:
        return Worth(scheme.n_rows, np.inf)
    shape = BySums(Problem(mean, [Group([values.T], scheme)]), 1).influence.shape
    rows = values.var(axis=1) / (shape.scale * shape.narrowness) ** 2
    # If no row differs, nothing shows how alike a unit's rows are, so assume the worst.
    varies = np.ptp(values, axis=1) > 0
    return Worth(
        np.where(varies, np.fmin(rows, scheme.n_rows), scheme.n_units),
        np.where(varies, shape.df, np.inf),
    )
