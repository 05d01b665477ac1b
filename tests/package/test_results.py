"""Results print, plot, test and make tables, and stay as they are."""

import dataclasses
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from pytest import approx
from scipy import stats

import estimation as est

X = [1, 2, 3, 5, 8, 13, 21, 34]
FRAME = pd.DataFrame({"$a$": X, "<b>": np.sqrt(X), "c": 7.0})


def test_components_that_numbers_name_are_found_by_name_or_not_at_all():
    arms = pd.DataFrame({2: X, 1: np.add(X, 100), 0: np.add(X, 200)})
    boot = est.bootstrap(arms, est.mean)
    ci = boot.confidence_interval()
    assert ci[2] == ci["2"]
    assert arms[2].mean() in ci[2]
    with pytest.raises(KeyError, match="a component or an end"):
        ci[1]
    assert boot.plot(component=0, ax=Figure().subplots()).get_xlim()[0] > 150
    assert boot.p_value(arms.mean().sort_index()) == approx([1, 1, 1])
    with pytest.raises(ValueError, match=r"no value for \[0\]"):
        boot.p_value({1: 0, 2: 0})


def test_names_stay_text_in_jupyter():
    study = est.simulate(X, {"<script>": est.mean}, 3, truth=0, n_samples=5)
    assert "&lt;script&gt;" in study._repr_html_()
    assert "<script>" not in study._repr_html_()


def test_results_cannot_be_changed_but_can_be_pickled():
    boot = est.bootstrap(X, est.mean, rng=0)
    with pytest.raises(dataclasses.FrozenInstanceError):
        boot.estimate = 0
    with pytest.raises(ValueError, match="read-only"):
        boot.replicates[0] = 0
    copy = pickle.loads(pickle.dumps(boot))
    assert copy.confidence_interval() == boot.confidence_interval()


def test_later_changes_to_the_data_do_not_reach_the_result():
    data = est.datasets.load("law").lsat.to_numpy(dtype=float, copy=True)
    boot = est.bootstrap(data, est.median, rng=0)
    expected = est.bootstrap(data, est.median, rng=0).standard_error
    data[:] = 0
    assert boot.standard_error == expected > 0


def test_the_plot_marks_the_estimate_and_the_ends():
    boot = est.bootstrap(X, est.mean, rng=0)
    ax = boot.plot(ax=Figure().subplots())
    assert sum(bar.get_height() for bar in ax.patches) == 9999
    assert ax.lines[0].get_xdata()[0] == boot.estimate
    marked = [segment[0, 0] for segment in ax.collections[0].get_segments()]
    assert marked == list(boot.confidence_interval())
    assert not est.bootstrap(X, max).plot(ax=Figure().subplots()).collections


def test_importing_the_package_is_light():
    heavy = "{'pandas', 'matplotlib', 'scipy.stats', 'sympy'}"
    script = f"import sys, estimation; sys.exit(len({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_summary_names_the_method_and_its_monte_carlo_error():
    boot = est.bootstrap(X, est.std, rng=0)
    for text in (repr(boot), boot._repr_html_()):
        assert f"{boot.confidence_interval().high:.2f}" in text
        assert "skew-adjusted t" in text
        assert "Monte Carlo error" in text
    assert "10.88" in repr(est.jackknife(X, est.mean))
    assert "<b>" not in est.bootstrap(FRAME, est.mean)._repr_html_()


def test_a_huge_standard_error_does_not_round_the_estimate_away():
    assert "2.83" in repr(est.bootstrap([-1e6, 1e6, 8.49], est.mean, rng=0))


def test_a_bootstrap_of_a_lambda_can_be_saved():
    boot = est.bootstrap(X, lambda x: np.log(x.std()), n_resamples=999, rng=0)
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer))"
    saved = pickle.dumps(boot)
    run = subprocess.run(
        [sys.executable, "-c", script], input=saved, capture_output=True
    )
    assert run.stdout.decode().strip() == repr(boot)
    for method in ("auto", "bca", "studentized"):
        expected = boot.confidence_interval(0.8, method)
        assert pickle.loads(saved).confidence_interval(0.8, method) == expected


def test_vector_intervals_can_be_compared():
    boot = est.bootstrap(FRAME, est.mean)
    assert boot.confidence_interval() == boot.confidence_interval()
    assert boot.confidence_interval() != boot.confidence_interval(0.9)
    with pytest.raises(KeyError, match="the names are"):
        boot.confidence_interval()["d"]


def test_a_table_by_group_gives_reasons_and_no_exception():
    data = pd.DataFrame({"g": [*"aaaaabbc"], "y": [1, 2, 3, 5, 8, 4, 4, 9]})
    table = pd.concat(
        {g: est.bootstrap(y, est.mean).to_frame() for g, y in data.groupby("g").y}
    ).droplevel(1)
    assert list(table) == ["estimate", "standard_error", "low", "high", "method"]
    assert list(table.estimate) == approx([3.8, 4, 9])
    expected = est.bootstrap(X[:5], est.mean).confidence_interval()
    assert list(table.loc["a", "low":"high"]) == list(expected)
    assert list(table.low.isna()) == [False, True, True]
    assert "no spread" in table.method["b"]
    assert "at least 2 rows" in table.method["c"]


def test_several_components_make_a_forest_plot():
    boot = est.bootstrap(FRAME, est.mean, rng=0)
    ax = boot.plot(ax=Figure().subplots())
    names = [label.get_text() for label in ax.get_yticklabels()]
    assert names == ["$a$", "<b>", "c (no interval)"]
    lines = np.array(ax.collections[0].get_segments()[:2])[..., 0]
    assert lines == approx(np.transpose(boot.confidence_interval())[:2])
    assert boot.plot(component="<b>", ax=Figure().subplots()).patches


@pytest.mark.parametrize("method", ["auto", "percentile", "bca"])
def test_a_bound_is_one_end_of_a_two_sided_interval(method):
    boot = est.bootstrap(X, est.std, rng=0)
    low, high = boot.confidence_interval(0.9, method)
    assert list(boot.confidence_interval(0.95, method, "greater")) == approx(
        [low, np.inf]
    )
    assert list(boot.confidence_interval(0.95, method, "less")) == approx(
        [-np.inf, high]
    )


@pytest.mark.parametrize("statistic", [est.mean, est.std, stats.gmean])
@pytest.mark.parametrize("level", [0.3, 0.9, 0.99])
@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
def test_a_p_value_agrees_with_the_interval(statistic, level, alternative):
    boot = est.bootstrap(X, statistic, rng=0)
    for end in filter(
        np.isfinite, boot.confidence_interval(level, "auto", alternative)
    ):
        assert boot.p_value(end, alternative) == approx(1 - level, rel=1e-4)


def test_p_values_of_classical_tests():
    symmetric = np.array([-2.0, -1, 0, 1, 2]) + 1.5
    found = est.bootstrap(symmetric, est.mean).p_value()
    assert found == approx(stats.ttest_1samp(symmetric, 0).pvalue)
    found = est.bootstrap(X, est.median).p_value(2.5)
    assert found == approx(stats.binomtest(2, 8).pvalue)


def test_a_p_value_too_small_to_resolve_says_so():
    with pytest.warns(UserWarning, match="below 0.001"):
        assert est.bootstrap(X, est.std, n_resamples=999).p_value(1e6) == 0.001


@pytest.mark.parametrize("method", ["wilson", "wald", "clopper-pearson"])
def test_proportions_of_arrays(method):
    k = pd.Series({"none": 0, "some": 7, "all": 12})
    found = est.proportion_interval(k, 12, method=method)
    for name in k.index:
        assert found[name] == est.proportion_interval(k[name], 12, method=method)
