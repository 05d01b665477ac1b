"""The default interval against closed forms, and its coverage from both sides."""

import numpy as np
import pytest
from pytest import approx
from scipy import signal, stats

import estimation as est

pytestmark = pytest.mark.filterwarnings("ignore:The statistic is undefined")
x = np.random.default_rng(0).gamma(2, size=26)


def ci(data, statistic, **options):
    return est.bootstrap(data, statistic, rng=1, **options).confidence_interval()


def test_symmetric_data_get_students_interval():
    first, second = np.array([1.0, 2, 3]), np.array([-9.0, -1, 0, 1, 9])
    student = stats.ttest_1samp(first, 0).confidence_interval()
    assert list(ci(first, est.mean)) == approx(student)
    welch = stats.ttest_ind(first, second, equal_var=False).confidence_interval()
    assert list(ci((first, second), est.mean_difference)) == approx(welch)


def test_skewed_data_solve_the_equation_in_the_book():
    n = len(x)
    low, high = (np.array(ci(x, est.mean)) - x.mean()) / (x.std() / np.sqrt(n))
    skewness, z = stats.skew(x) / np.sqrt(n), stats.norm.ppf(0.975)
    t = stats.t.ppf(0.975, n - 1) * np.sqrt(n / (n - 1))
    assert high**2 == approx(t**2 * (1 + skewness * high))
    assert low**2 == approx(t**2 * (1 + skewness * z / (4 * t) * low))


def test_one_groups_skewness_never_shortens_a_comparison():
    other = np.array([-2.0, -1, 0, 1, 2]) / 4
    welch = stats.ttest_ind(x, other, equal_var=False).confidence_interval()
    low, high = ci((x, other), est.mean_difference)
    assert low == approx(welch.low)
    assert high > welch.high


def test_the_rule_finds_a_transformation_by_itself():
    symmetric = np.append(x, -x) / 2
    found = ci(symmetric, lambda v, axis: np.exp(v.mean(axis)), n_resamples=99_999)
    assert np.log(list(found)) == approx(list(ci(symmetric, est.mean)), rel=0.2)
    assert found.high - 1 > 1.3 * (1 - found.low)


def test_rare_events_that_never_meet_get_fishers_margin():
    first, second = np.arange(60) < 2, np.arange(60) > 57
    r = np.corrcoef(first, second)[0, 1]
    fisher = np.tanh(np.arctanh(r) + stats.norm.ppf([0.025, 0.975]) / np.sqrt(57))
    assert list(ci((first, second), est.correlation)) == approx(fisher)


def correlated(rng, n):
    return tuple(rng.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], n).T)


def two_gammas(rng, n):
    return tuple(rng.gamma(2, size=(2, n)))


def clustered(rng, n):
    return np.repeat(rng.normal(size=n // 20), 20) + rng.normal(size=n)


def autoregressive(rng, n):
    return signal.lfilter([1], [1, -0.7], rng.normal(size=n + 50))[50:]


def signs_of(population):
    return lambda rng, n: population(rng, n) > 0


def three_and_many(rng, n):
    return rng.normal(size=3), rng.normal(size=n)


def variation(x, axis):
    return x.std(axis, ddof=1) / x.mean(axis)


def written_median(x, axis):
    return np.sort(x, axis)[..., (x.shape[axis] - 1) // 2]


PAIRED, BLOCKS = {"paired": True}, {"block_length": "auto"}
CLUSTERS, STRATA = {"clusters": np.arange(160) // 20}, {"strata": np.arange(12) % 3}


@pytest.mark.parametrize(
    ("population", "n", "statistic", "truth", "design"),
    [
        (stats.expon(), 15, est.mean, 1, {}),
        (stats.norm(), 10, est.std, 1, {}),
        (correlated, 10, est.correlation, 0.6, PAIRED),
        (two_gammas, 10, est.ratio, 1, PAIRED),
        (stats.gamma(4), 15, variation, 0.5, {}),
        (stats.expon(), 21, written_median, np.log(2), {}),
        (three_and_many, 50, est.mean_difference, 0, {}),
        (stats.norm(), 12, est.mean, 0, STRATA),
        (clustered, 160, est.mean, 0, CLUSTERS),
        (clustered, 160, est.median, 0, CLUSTERS),
        (signs_of(clustered), 160, est.mean, 0.5, CLUSTERS),
        (autoregressive, 200, est.mean, 0, BLOCKS),
        (autoregressive, 200, est.median, 0, BLOCKS),
        (signs_of(autoregressive), 200, est.mean, 0.5, BLOCKS),
    ],
)
def test_coverage_and_width(population, n, statistic, truth, design):
    methods = {"auto": "auto", "estimate": lambda *s: 2 * [statistic(*s, axis=0)]}
    options = {"statistic": statistic, "n_resamples": 399, **design}
    options["n_samples"] = 4000 if n == 10 else 1000  # the smallest are cheap
    study = est.coverage(population, methods, n, truth=truth, rng=0, **options)
    assert 0.925 <= study["auto"].coverage.value <= 0.98
    # An oracle that knew the sampling distribution would need this width.
    oracle = np.ptp(np.quantile(study["estimate"].intervals[:, 0], [0.025, 0.975]))
    assert 0.8 * oracle < study["auto"].width.value < 1.8 * oracle
    assert np.ptp(study["auto"].intervals, axis=1).max() < 10 * oracle


def test_skewness_that_cancels_between_two_groups_costs_little_coverage():
    revenue = stats.lognorm(1.5)
    options = {"statistic": est.mean_difference, "truth": 0, "n_samples": 8000}
    study = est.coverage((revenue, revenue), "auto", 100, rng=0, **options)
    assert 0.93 <= study["auto"].coverage.value <= 0.97


@pytest.mark.parametrize(
    ("population", "n", "statistic", "truth", "widest"),
    [
        ([0] * 7 + [100] * 93, 30, est.mean, 93, 25),
        (stats.poisson(2), 40, est.median, 2, 2),
        (stats.poisson(2), 40, est.quantile(0.9), 4, 3),
        (stats.bernoulli(0.4), 30, est.variance, 0.24, 0.2),
        (stats.bernoulli(0.45), 100, est.std, np.sqrt(0.45 * 0.55), 0.04),
        (lambda rng, n: tuple(rng.random((2, n)) < 0.15), 40, est.correlation, 0, 0.8),
        (stats.poisson(3.6), 40, lambda x, axis: np.median(x, axis), 3, 2.5),
    ],
)
def test_data_with_few_values_may_be_covered_more(
    population, n, statistic, truth, widest
):
    options = {"statistic": statistic, "n_samples": 400, "n_resamples": 399, "rng": 0}
    found = est.coverage(population, "auto", n, truth=truth, **options)["auto"]
    assert found.too_low.value + found.too_high.value <= 0.075
    assert found.coverage.value > 0.85  # the rest are refused
    assert found.width.value <= widest


def test_a_study_refuses_what_the_bootstrap_refuses():
    study = est.coverage(
        stats.uniform(), "auto", 20, truth=1, statistic=max, n_samples=20
    )
    assert "no interval for 20 samples" in repr(study)


def test_longer_memory_gets_longer_blocks_and_says_so():
    noise = np.random.default_rng(0).normal(size=2000)
    lengths = []
    for phi in (0, 0.6, 0.9):
        boot = est.bootstrap(signal.lfilter([1], [1, -phi], noise), est.mean, **BLOCKS)
        assert f"blocks of {boot.block_length} rows" in repr(boot)
        lengths.append(boot.block_length)
    assert 10 < lengths[0] < lengths[1] < lengths[2] < 2000 / 8


def test_clusters_without_a_single_event_are_worth_one_row_each():
    found = ci(np.zeros(160), est.mean, **CLUSTERS)
    assert list(found) == approx(list(est.proportion_interval(0, 8)))
