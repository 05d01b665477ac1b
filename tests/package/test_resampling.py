"""Properties that any correct bootstrap has, and agreement between its paths."""

import itertools
import os
import threading

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import estimation as est

METHODS = ["auto", "normal", "basic", "percentile", "bca", "studentized"]
rng = np.random.default_rng(0)
x = rng.gamma(2, size=26)
y = x + rng.gamma(2, size=26)
cluster = rng.permutation(26) % 8
SCHEMES = {
    "rows": {},
    "strata": {"strata": cluster % 3},
    "clusters": {"clusters": cluster},
    "clusters in strata": {"clusters": cluster, "strata": cluster % 2},
    "blocks": {"block_length": 4},
}
BUILT_INS = [
    (x, est.mean),
    (x, est.variance),
    (x, est.std),
    (x, np.std),
    (x, np.var),
    ((x, y), est.correlation),
    ((x, y), est.ratio),
    ((x, y), est.mean_difference),
]


def plain(statistic):
    return lambda *samples: statistic(*samples)


def ends(boot, method, level=0.95):
    return np.array(boot.confidence_interval(level, method))


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize(("data", "statistic"), BUILT_INS)
def test_sums_agree_with_calling(data, statistic, scheme):
    options = {"paired": True, "n_resamples": 99, "rng": 1, **SCHEMES[scheme]}
    fast, slow = (
        est.bootstrap(data, f, **options) for f in (statistic, plain(statistic))
    )
    assert fast.estimate == approx(slow.estimate)
    assert fast.replicates == approx(slow.replicates)
    for method in ("bca", "studentized"):
        assert ends(fast, method, 0.8) == approx(ends(slow, method, 0.8))


@pytest.mark.parametrize("scheme", SCHEMES)
def test_many_at_once_agrees_with_one_at_a_time(scheme):
    options = {"n_resamples": 99, "rng": 1, **SCHEMES[scheme]}
    many = est.bootstrap(x, np.average, **options)
    one = est.bootstrap(x, plain(np.average), **options)
    assert many.replicates == approx(one.replicates)
    assert ends(many, "studentized", 0.8) == approx(ends(one, "studentized", 0.8))


@pytest.mark.parametrize(
    "statistic", [est.mean, est.std, est.median, est.quantile(0.3)]
)
@pytest.mark.parametrize("n", [4, 5])
def test_against_every_possible_resample(statistic, n):
    sample = [1, 2, 4, 7, 11][:n]
    exact = statistic(list(itertools.product(sample, repeat=n)), axis=1)
    replicates = est.bootstrap(sample, statistic, n_resamples=100_000, rng=1).replicates
    values, counts = np.unique(exact.round(6), return_counts=True)
    seen = (replicates.round(6)[:, None] == values).sum(axis=0)
    assert seen.sum() == 100_000
    assert stats.chisquare(seen, counts / n**n * 100_000).pvalue > 1e-4


@pytest.mark.parametrize("q", [0.02, 0.5, 0.9, 0.99])
def test_a_quantiles_jackknife_needs_no_calls(q):
    statistic = est.quantile(q)
    fast, slow = est.jackknife(x, statistic), est.jackknife(x, plain(statistic))
    assert fast.to_frame().to_numpy() == approx(slow.to_frame().to_numpy())


def test_each_divisor_is_the_documented_one():
    statistics = [est.variance, est.std, np.var, np.std]
    found = [est.bootstrap(x, f, n_resamples=2).estimate for f in statistics]
    assert found == approx([x.var(ddof=1), x.std(ddof=1), x.var(), x.std()])


def test_the_replicates_do_not_depend_on_what_was_asked_first():
    fresh, used = (est.bootstrap(x, est.median, rng=1) for _ in range(2))
    used.confidence_interval(0.5, "studentized")
    assert np.array_equal(used.replicates, fresh.replicates)


def test_bca_is_scipys_on_the_same_replicates():
    data = (x, y[:9])
    boot = est.bootstrap(data, est.ratio, rng=1)
    replicates = type("Result", (), {"bootstrap_distribution": boot.replicates})
    theirs = stats.bootstrap(
        data, est.ratio, n_resamples=0, bootstrap_result=replicates
    )
    assert ends(boot, "bca") == approx(theirs.confidence_interval)
    assert boot.standard_error == approx(theirs.standard_error)


@pytest.mark.parametrize(("n", "q"), [(10, 0.5), (25, 0.5), (26, 0.25), (26, 0.8)])
def test_order_statistics_are_scipys(n, q):
    ci = est.bootstrap(x[:n], est.quantile(q)).confidence_interval()
    assert list(ci) == list(stats.quantile_test(x[:n], p=q).confidence_interval())


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scheme", SCHEMES)
def test_intervals_move_with_the_data_and_nest(method, scheme):
    options = {"n_resamples": 1999, "rng": 1, **SCHEMES[scheme]}
    boot, flipped = (est.bootstrap(z, est.mean, **options) for z in (x, 5 - 1e6 * x))
    assert ends(flipped, method) == approx(5 - 1e6 * ends(boot, method)[::-1])
    lows, highs = np.transpose([ends(boot, method, p) for p in (0.5, 0.9, 0.99)])
    assert np.all(np.diff([*lows[::-1], *highs]) > 0)


def test_order_statistics_are_scipys_at_any_size_and_level():
    rng = np.random.default_rng(1)
    for n in np.geomspace(200, 200_000, 40).astype(int):
        q, level = rng.uniform(0.1, 0.9), 1 - 10 ** rng.uniform(-6, -0.2)
        found = est.bootstrap(np.arange(n), est.quantile(q)).confidence_interval(level)
        expected = stats.quantile_test(np.arange(n), p=q).confidence_interval(level)
        assert list(found) == list(expected)


@pytest.mark.parametrize("has_axis", [False, True])
def test_your_own_function_stays_on_the_calling_thread(has_axis):
    def spread(sample, axis=None):
        threads.add(threading.get_ident())
        return sample.std(axis)

    threads = set()
    est.bootstrap(x, spread if has_axis else plain(spread)).confidence_interval()
    assert threads == {threading.get_ident()}


@pytest.mark.parametrize("scheme", SCHEMES)
def test_workers_do_not_change_the_interval_of_a_function_with_axis(scheme):
    def variation(sample, axis):
        return sample.std(axis) / sample.mean(axis)

    options = {"n_resamples": 11_000, "rng": 1, **SCHEMES[scheme]}
    default, one, two = (
        est.bootstrap(x, variation, workers=k, **options) for k in (None, 1, 2)
    )
    assert np.array_equal(default.replicates, one.replicates)
    assert default.confidence_interval() == one.confidence_interval()
    assert two.confidence_interval() == one.confidence_interval()


def test_strata_keep_their_places_and_clusters_stay_whole():
    labels = cluster % 3
    same = est.bootstrap(labels, lambda s: s, strata=labels, n_resamples=20)
    assert np.all(same.replicates == labels)

    def copies(c):
        return np.bincount(c.astype(int), minlength=8) / np.bincount(cluster)

    drawn = est.bootstrap(cluster, copies, clusters=cluster, n_resamples=20).replicates
    assert np.all(drawn == drawn.round())
    assert np.all(drawn.sum(axis=1) == 8)


def test_a_block_interval_does_not_depend_on_where_the_series_starts():
    level = est.datasets.load("lh").level
    widths = [
        np.ptp(
            ends(
                est.bootstrap(np.roll(level, k), est.mean, block_length=8, rng=1),
                "auto",
            )
        )
        for k in range(8)
    ]
    assert widths == approx([np.mean(widths)] * 8, rel=0.05)


def test_independent_samples_each_have_their_clusters():
    twice = np.repeat(x[:9], 2), np.repeat(y[:7], 2)
    labels = tuple(np.arange(len(sample)) // 2 for sample in twice)
    clustered = est.bootstrap(twice, est.mean_difference, clusters=labels, rng=1)
    single = est.bootstrap((x[:9], y[:7]), est.mean_difference, rng=1)
    assert ends(clustered, "auto") == approx(ends(single, "auto"))


@pytest.mark.parametrize("statistic", [est.mean, np.std, est.median, stats.gmean])
def test_a_table_is_summarized_column_by_column(statistic):
    columns = [x, y, x > 2] if statistic is est.mean else [x, y]
    table = est.bootstrap(np.column_stack(columns), statistic, rng=1)
    apart = [ends(est.bootstrap(c, statistic, rng=1), "auto") for c in columns]
    assert table.replicates.shape == (9999, len(columns))
    assert ends(table, "auto") == approx(np.transpose(apart))


@pytest.mark.parametrize("n", [1, 2, 7, 26])
@pytest.mark.parametrize("q", [0.01, 0.5, 0.75, 0.99])
def test_quantiles_are_numpys(n, q):
    table = np.c_[x, y, np.append(np.nan, x[1:])][:n]
    assert est.quantile(q)(table) == approx(np.quantile(table, q, axis=0), nan_ok=True)


@pytest.mark.parametrize("method", METHODS)
def test_the_monte_carlo_error_is_how_far_the_ends_move(method):
    intervals = [
        est.bootstrap(x, est.std, n_resamples=1999, rng=seed).confidence_interval(
            0.9, method
        )
        for seed in range(200)
    ]
    claimed = np.mean([ci.monte_carlo_error for ci in intervals], axis=0)
    assert claimed == approx(np.std(intervals, axis=0), rel=0.2)


@pytest.mark.parametrize("design", ["clusters", "block_length"])
@pytest.mark.parametrize("q", [0.0001, 0.5, 0.9])
def test_a_long_series_quantile_is_that_of_all_its_rows(q, design):
    long = np.random.default_rng(1).normal(size=24_000).cumsum().round(1)
    options = {design: 500 if design == "block_length" else np.arange(24_000) // 700}
    fast, slow = (
        est.bootstrap(
            data, est.quantile(q), n_resamples=99, rng=1, **options
        ).replicates
        for data in (long, np.c_[long, long])  # a table is sorted whole
    )
    assert fast == approx(slow[:, 0])


@pytest.mark.parametrize("scheme", SCHEMES)
def test_threads_do_not_change_the_replicates(scheme):
    options = {"n_resamples": 50_001, "rng": 1, **SCHEMES[scheme]}
    one, three = (est.bootstrap(x, est.std, workers=k, **options) for k in (1, 3))
    assert np.array_equal(one.replicates, three.replicates)


def test_a_plain_function_runs_in_other_processes_with_the_same_replicates():
    def spread_and_process(v):
        return v.std(), os.getpid()

    one, two = (
        est.bootstrap(
            x, spread_and_process, n_resamples=200, rng=1, workers=k
        ).replicates
        for k in (1, 2)
    )
    assert np.array_equal(one[:, 0], two[:, 0])
    assert set(one[:, 1]) == {os.getpid()}
    assert os.getpid() not in two[:, 1]


def test_a_sample_longer_than_a_chunk():
    pair = tuple(np.random.default_rng(1).gamma(2, size=(2, 300_000)))
    boot = est.bootstrap(pair, est.ratio, paired=True, n_resamples=200, rng=1)
    linear = (pair[0] - boot.estimate * pair[1]) / pair[1].mean()
    assert boot.standard_error == approx(stats.sem(linear), rel=0.2)
    jack = est.jackknife(pair, est.ratio, paired=True)
    assert jack.standard_error == approx(stats.sem(linear), rel=1e-4)


@pytest.mark.parametrize("statistic", [est.mean, est.variance, np.std])
def test_a_wide_table_agrees_with_its_columns(statistic):
    def run(data):
        boot = est.bootstrap(data, statistic, n_resamples=399, rng=1)
        intervals = [ends(boot, method, 0.9) for method in METHODS]
        return np.concatenate([boot.replicates, *intervals]) - boot.estimate

    columns = [x + 1e6, y**3, y.round()]
    expected = np.transpose([run(column) for column in columns] * 4)
    assert run(np.column_stack(columns * 4)) == approx(expected, rel=1e-6, abs=1e-6)


def test_a_long_jackknife_deletes_random_batches():
    ordered = np.sort(np.random.default_rng(1).exponential(size=20_001))
    exact, batched = (est.jackknife(ordered, f) for f in (est.mean, plain(np.mean)))
    assert batched.n_deletions == 10_000
    assert batched.standard_error == approx(exact.standard_error, rel=0.03)
    assert batched.acceleration == approx(exact.acceleration, rel=0.2)


@pytest.mark.parametrize("outlier", [1, 200])
@pytest.mark.parametrize("statistic", [est.std, est.ratio, est.correlation], ids=str)
def test_many_rows_give_a_built_in_the_interval_of_calling(statistic, outlier):
    samples = np.random.default_rng(1).gamma(2, size=(statistic.n_samples, 1500))
    samples[0, 0] *= outlier
    samples[-1] += samples[0] * (statistic is est.correlation)
    options = {"paired": True, "n_resamples": 399, "rng": 1}
    fast, slow = (
        ends(est.bootstrap(tuple(samples), f, **options), "auto")
        for f in (statistic, lambda *s, axis: statistic(*s, axis=axis))
    )
    assert fast == approx(slow, abs=0.005 * np.ptp(slow))
