"""The estimate is what the caller's function returns on the data as they were given."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics

import estimation as est

X = np.array([1, 2, 3, 5, 8, 13, 21, 34])
SERIES = pd.Series([3, 5, 9, 14, 20, 8, 7, 11])
pytestmark = pytest.mark.filterwarnings("error")


def boot(data, statistic, **options):
    return est.bootstrap(data, statistic, n_resamples=399, rng=0, **options)


def assert_same(found, expected):
    assert found.estimate == approx(expected.estimate)
    assert found.replicates == approx(expected.replicates)


@pytest.mark.parametrize(
    ("statistic", "of_array"),
    [
        (lambda s: s.var(), est.variance),
        (lambda s: s.quantile(0.9), lambda x: np.quantile(x, 0.9)),
        (pd.Series.mean, est.mean),
        (pd.Series.std, est.std),
    ],
)
def test_a_series_keeps_pandas_meaning(statistic, of_array):
    assert boot(SERIES, statistic).estimate == statistic(SERIES)
    assert_same(boot(SERIES, statistic), boot(SERIES.to_numpy(), of_array))


def test_a_series_reaches_a_numpy_function_as_an_array():
    kinds = []
    boot(SERIES, lambda s: kinds.append(type(s)) or np.log(s).mean())
    assert kinds.count(np.ndarray) > 399


def test_an_index_that_means_something():
    frame = pd.DataFrame({"y": X, "g": [*"aaaaabbc"]})
    by_index = boot(frame.set_index("g"), lambda d: d.groupby(level=0).y.mean().mean())
    assert by_index.estimate == approx((3.8 + 17 + 34) / 3)
    assert_same(by_index, boot(frame, lambda d: d.groupby("g").y.mean().mean()))


def test_axis_with_a_meaning_of_its_own():
    def g(table, axis=1):
        return np.linalg.norm(table, axis=axis).mean()

    table = np.c_[X, SERIES]
    assert_same(boot(table, g), boot(np.hypot(X, SERIES), est.mean))


@pytest.mark.parametrize(
    "contain", [list, np.array, pd.Series, pd.Categorical, pl.Series]
)
def test_text_labels_reach_the_function(contain):
    first, second = list("abcabcabcaab" * 2), list("abcabcacbaba" * 2)
    found = boot((contain(first), contain(second)), metrics.cohen_kappa_score)
    assert found.estimate == approx(metrics.cohen_kappa_score(first, second))
    assert found.estimate in found.confidence_interval()


def test_row_numbers():
    assert_same(boot(np.arange(8), lambda i: X[i].mean()), boot(X, est.mean))


def test_masks_and_counts():
    odd, big = X % 2 == 1, X > 1
    assert boot((X, big), lambda v, m: v[m].mean(), paired=True).estimate == 86 / 7
    assert boot((odd, big), lambda a, b: (a & b).mean(), paired=True).estimate == 0.5
    counts = boot(X % 3, lambda label: np.bincount(label, minlength=3))
    assert list(counts.estimate) == [2, 3, 3]


def test_columns_that_are_not_used():
    frame = pd.DataFrame({"y": X, "notes": ["1,2", *[None] * 7], "gaps": np.nan})
    assert_same(boot(frame, lambda d: d.y.mean()), boot(X, est.mean))


def test_gaps_that_the_function_handles():
    x = np.append(X, np.nan)
    assert boot(x, np.nanmean).estimate == 10.875
    with pytest.raises(ValueError, match="1 missing"):
        boot(x, lambda v: v.mean())


def test_the_designs_own_columns_are_not_averaged():
    frame = pd.DataFrame({"topic": [1, 1, 2, 2, 3, 3, 4, 4], "y": X})
    expected = boot(X, est.mean, clusters=frame.topic.to_numpy())
    assert_same(boot(frame, est.mean, clusters="topic"), expected)


def test_cluster_numbers_that_restart_in_each_stratum():
    x, strata, cluster = np.tile(X, 2), np.arange(16) // 4, np.arange(16) // 2
    restarting = boot(x, est.mean, strata=strata, clusters=1 + cluster % 2)
    assert "8 clusters" in repr(restarting)
    assert_same(restarting, boot(x, est.mean, strata=strata, clusters=cluster))


def test_polars():
    columns = {"g": [*"aabbccdd"], "x": X, "y": SERIES.to_numpy()}

    def gain(d):
        assert isinstance(d, pl.DataFrame)
        return (d["y"] - d["x"]).mean()

    frame = pl.DataFrame(columns)
    expected = boot(SERIES.to_numpy() - X, est.mean, clusters=columns["g"])
    assert_same(boot(frame, gain, clusters="g"), expected)
    assert list(boot(frame, est.mean, clusters="g").to_frame().index) == ["x", "y"]


def test_a_category_that_a_resample_lacks():
    labels = pd.Series([*"a" * 10, *"b" * 8, *"c" * 2])
    shares = boot(labels, lambda s: s.value_counts(normalize=True))
    assert shares.n_undefined == 0
    expected = boot(labels == "c", est.mean).confidence_interval()
    assert list(shares.confidence_interval()["c"]) == approx(list(expected))
    assert expected.low < 0.03


@pytest.mark.parametrize("statistic", [est.mean, lambda d: d.mean()])
def test_names_are_everywhere(statistic):
    frame = pd.DataFrame({"height": X, "weight": SERIES})
    found, jack = boot(frame, statistic), est.jackknife(frame, statistic)
    ci = found.confidence_interval()
    for result in (found, ci, jack):
        assert "height" in repr(result)
        assert "weight" in repr(result)
    for result in (found, jack):
        assert result.to_frame().estimate.to_dict() == {
            "height": 10.875,
            "weight": 9.625,
        }
    assert list(ci["weight"]) == approx(
        list(boot(SERIES, est.mean).confidence_interval())
    )


def test_annotations_are_not_run():
    def spread(v: OnlyForTheTypeChecker):  # noqa: F821
        return v.std()

    def double(loc: OnlyForTheTypeChecker):  # noqa: F821
        return 2 * loc

    assert est.bootstrap([1, 3, 1, 3], spread, n_resamples=99).estimate == 1
    fit = est.fit([1, 2, 3], stats.norm)
    assert fit.confidence_interval(double).high == approx(2 * 4.484, rel=1e-3)


def test_a_polars_row_and_a_difference_of_dicts_keep_their_names():
    def summary(frame):
        return frame.select(mean=pl.col("x").mean(), spread=pl.col("x").std())

    def as_dict(x):
        return {"mean": x.mean(), "spread": x.std(ddof=1)}

    row = boot(pl.DataFrame({"x": X}), summary).to_frame()
    gap = boot((2 * X, X), est.difference(as_dict), paired=True).to_frame()
    assert dict(row.estimate) == approx(as_dict(X))
    assert dict(gap.estimate) == approx(as_dict(X))


@pytest.mark.parametrize("index", [None, "session", ["user", "session"]])
@pytest.mark.parametrize("key", ["user", "session"])
def test_copies_of_a_cluster_or_its_parts_stay_apart_in_a_groupby(key, index):
    rows = np.arange(40)
    frame = pd.DataFrame({"user": rows // 4, "session": rows // 2, "y": rows**2 % 7})
    size = 40 / frame[key].nunique()
    found = boot(
        frame.set_index(index) if index else frame,
        lambda d: d.groupby(key).y.sum().mean(),
        clusters=rows // 4,
    )
    assert_same(found, boot(size * frame.y, est.mean, clusters=rows // 4))


def test_a_function_of_the_rows_order_is_refused_unless_the_scheme_keeps_that():
    def gain(d):
        first, second = d.arm.unique()
        return d.y[d.arm == second].mean() - d.y[d.arm == first].mean()

    noise = np.random.default_rng(0).normal(size=60)
    arm = np.repeat(["A", "B"], 30)
    frame = pd.DataFrame({"arm": arm, "y": noise + (arm == "B")})
    with pytest.raises(est.NoIntervalError, match="order of the rows"):
        boot(frame, gain).confidence_interval()
    welch = stats.ttest_ind(frame.y[30:], frame.y[:30], equal_var=False)
    found = boot(frame, gain, strata="arm").confidence_interval()
    assert list(found) == approx(welch.confidence_interval(), abs=0.05)


@pytest.mark.parametrize("seed", range(5))
def test_weights_that_are_not_resampled_are_refused(seed):
    values, weights = np.random.default_rng(seed).exponential(size=(2, 50))
    with pytest.raises(est.NoIntervalError, match="such as weights"):
        boot(values, lambda v: np.average(v, weights=weights)).confidence_interval()


@pytest.mark.parametrize("seed", range(5))
def test_a_score_on_a_split_of_the_rows_is_not_taken_for_one_of_their_order(seed):
    def held_out_error(v):
        return np.mean((v[::2] - v[1::2].mean()) ** 2)

    values = np.random.default_rng(seed).normal(size=80)
    assert 1 in boot(values, held_out_error).confidence_interval()
