"""What rests on a few rows, or on none, must not look certain."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics

import estimation as est

pytestmark = pytest.mark.filterwarnings("ignore:The statistic is undefined")
NO_SALES, SOME_SALES = np.zeros(100), np.append(np.linspace(10, 90, 20), np.zeros(980))


def ci(data, statistic, level=0.95, **options):
    boot = est.bootstrap(data, statistic, n_resamples=1999, rng=1, **options)
    return boot.confidence_interval(level)


def gain(first, second, axis=0):
    return first.mean(axis) - second.mean(axis)


def revenue(sizes, chance):
    return lambda rng, _: tuple(
        rng.exponential(50, n) * (rng.random(n) < chance) for n in sizes
    )


@pytest.mark.parametrize("level", [0.8, 0.95, 0.99])
@pytest.mark.parametrize("statistic", [est.mean_difference, gain])
@pytest.mark.parametrize("unit", [1, -1e120, 1e-120])
def test_sales_of_nearly_one_size_are_counted_nearly_as_shares(statistic, level, unit):
    alike = 50.0 * (SOME_SALES > 0)
    counted = ci((NO_SALES, alike), est.mean_difference, level)
    varied = alike * np.resize(np.linspace(0.9, 1.1, 20), 1000)
    found = np.sort(np.divide(ci((NO_SALES, unit * varied), statistic, level), unit))
    assert found == approx(list(counted), abs=0.1 * counted.width)


def test_no_sale_in_a_small_arm_is_no_evidence_however_it_is_written():
    table = pd.DataFrame({"arm": np.repeat(["old", "new"], [1000, 100])})
    table["sales"] = np.append(SOME_SALES, NO_SALES)
    built_in = ci((NO_SALES, SOME_SALES), est.mean_difference)
    by_group = ci(
        table,
        lambda d: d.sales[d.arm == "new"].mean() - d.sales[d.arm == "old"].mean(),
        strata="arm",
    )
    assert 0 in built_in
    assert list(by_group) == approx(list(built_in), abs=0.05 * built_in.width)
    low, high = ci((NO_SALES, SOME_SALES), est.ratio)
    assert low == 0
    assert 1 < high < 4


@pytest.mark.parametrize(
    ("sizes", "chance"), [((30, 300), 0.05), ((100, 1000), 0.08), ((200, 200), 0.02)]
)
def test_arms_that_seldom_buy_are_covered_and_not_needlessly(sizes, chance):
    options = {"truth": 0, "paired": False, "statistic": est.mean_difference, "rng": 0}
    found = est.coverage(revenue(sizes, chance), "auto", 1, **options)["auto"]
    error = 50 * np.sqrt(chance * (2 - chance) * np.sum(1 / np.array(sizes)))
    assert found.coverage.value >= 0.93
    assert found.width.value < 1.4 * 2 * 1.96 * error


def test_groups_that_share_no_value_hide_none_of_each_others():
    cached, slow = np.random.default_rng(0).normal([[1], [900]], [[0.1], [99]], (2, 12))
    welch = stats.ttest_ind(cached, slow, equal_var=False).confidence_interval()
    for statistic in (est.mean_difference, gain):
        found = ci((cached, slow), statistic, paired=False)
        assert found.width == approx(np.ptp(welch), rel=0.15)


@pytest.mark.parametrize("labels", [[0, 1], [False, True], ["ham", "spam"]])
def test_a_class_without_a_mistake_may_have_some(labels):
    truth, prediction = (np.take(labels, np.arange(200) < k) for k in (15, 18))

    def balanced(truth, prediction):
        return np.mean([np.mean(prediction[truth == c] == c) for c in labels])

    low, high = ci((truth, prediction), balanced, paired=True)
    assert low == approx(
        (est.proportion_interval(15, 15).low + 182 / 185) / 2, abs=0.01
    )
    assert high <= 1


def test_a_perfect_score_is_counted_whatever_zero_division_says():
    truth = np.arange(60) < 17
    found = ci((truth, truth), partial(metrics.recall_score, zero_division=0))
    assert found == ci((truth, truth), est.recall)


@pytest.mark.parametrize(("size", "least"), [(3, 0.89), (5, 0.93)])
def test_a_small_subgroup_has_its_own_degrees_of_freedom(size, least):
    def subgroup_mean(is_in, x, axis):
        return np.sum(is_in * x, axis) / np.sum(is_in, axis)

    def population(rng, n):
        return np.arange(n) < size, rng.normal(size=n)

    options = {"paired": True, "statistic": subgroup_mean, "n_samples": 1000, "rng": 0}
    found = est.coverage(population, "auto", 60, truth=0, **options)["auto"]
    assert least <= found.coverage.value <= 0.98


def test_a_ratio_that_nothing_unseen_could_move_is_refused():
    with pytest.raises(est.NoIntervalError, match="no spread"):
        ci((np.zeros(5), np.array([5.0] * 20 + [6, 7])), est.ratio)
