"""The whole default call, with its interval and standard error, against SciPy and arch.

Peers give BCa intervals where they can, and percentile intervals otherwise.
"""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
from arch import bootstrap as arch
from scipy import optimize, stats

import estimation as est
from benchmarks.measure import Call, Job

B = 9999
rng = np.random.default_rng(2027)


def ours(data, statistic, **options) -> Call:
    def run():
        boot = est.bootstrap(data, statistic, **options)
        return boot.standard_error, boot.confidence_interval()

    return run


def peers(samples, statistic, paired=False, method="bca", vectorized=True):
    """SciPy at three batch sizes around the cache's, and arch."""
    n = sum(map(len, samples))
    run = partial(
        stats.bootstrap, samples, statistic, paired=paired, method=method, n_resamples=B
    )
    batches = {max(1, 2**power // n) for power in (14, 16, 18)} if vectorized else {100}
    calls = {f"SciPy, batch {b}": partial(run, batch=b) for b in sorted(batches)}
    independent = len(samples) > 1 and not paired
    scheme = arch.IndependentSamplesBootstrap if independent else arch.IIDBootstrap
    return calls | {"arch": lambda: scheme(*samples).conf_int(statistic, B, method)}


def std(x, axis=-1):
    return x.std(axis, ddof=1)


def correlation(x, y, axis=-1):
    x, y = x - x.mean(axis, keepdims=True), y - y.mean(axis, keepdims=True)
    return np.vecdot(x, y) / np.sqrt(np.vecdot(x, x) * np.vecdot(y, y))


def difference(x, y, axis=-1):
    return x.mean(axis) - y.mean(axis)


def ratio(x, y, axis=-1):
    return x.mean(axis) / y.mean(axis)


def geometric_mean(x, axis=-1):
    return np.exp(np.log(x).mean(axis))


def variation(x):
    return x.std() / x.mean()


def skewed(n):
    return rng.gamma(1.5, 40, n)


def built_ins() -> Iterator[Job]:
    for n in (30, 1000, 10_000):
        x, y = skewed(n), skewed(n)
        pair = (x, x + y)
        yield f"mean, n = {n:,}", ours(x, est.mean), peers((x,), np.mean)
        yield f"std, n = {n:,}", ours(x, est.std), peers((x,), std)
        yield (
            f"correlation, n = {n:,}",
            ours(pair, est.correlation),
            peers(pair, correlation, paired=True),
        )
        yield (
            f"difference, n = {n:,} each",
            ours((x, y), est.mean_difference, paired=False),
            peers((x, y), difference),
        )
    for n in (75, 400):
        pair = (skewed(n), skewed(n))
        yield (
            f"ratio, n = {n:,}",
            ours(pair, est.ratio, paired=True),
            peers(pair, ratio, paired=True),
        )
    x = skewed(100_000)
    arch_mean = {"arch, percentile": peers((x,), np.mean, method="percentile")["arch"]}
    yield "mean, n = 100,000", ours(x, est.mean), arch_mean


def quantiles() -> Iterator[Job]:
    for n, q in [(30, 0.5), (1000, 0.5), (1000, 0.9)]:
        x = skewed(n)
        peer = np.median if q == 0.5 else partial(np.quantile, q=q)
        label = f"{est.quantile(q)}, n = {n:,}"
        yield label, ours(x, est.quantile(q)), peers((x,), peer, method="percentile")
    for n in (10**6, 10**7):
        yield f"0.95 quantile, n = {n:,}", ours(skewed(n), est.quantile(0.95)), {}
    blocked = ours(skewed(10**6), est.quantile(0.95), block_length=1000)
    yield "0.95 quantile, n = 1,000,000, blocks of 1,000", blocked, {}


def callables() -> Iterator[Job]:
    for n in (30, 1000):
        x = skewed(n)
        yield (
            f"function with axis, n = {n:,}",
            ours(x, geometric_mean),
            peers((x,), geometric_mean),
        )
        yield (
            f"plain function, n = {n:,}",
            ours(x, variation),
            peers((x,), variation, vectorized=False),
        )


def refit(x, y):
    """Stands for a model: about two milliseconds of Python."""
    return optimize.minimize(
        lambda b: np.hypot(1, y - b[0] - b[1] * x).sum(), [0, 0]
    ).x[1]


def slow_functions() -> Iterator[Job]:
    x = rng.normal(size=60)
    pair, options = (x, x + rng.normal(size=60)), {"paired": True, "n_resamples": 999}
    yield (
        "a refit, 999 resamples, workers=-1",
        ours(pair, refit, workers=-1, **options),
        {"SciPy": partial(stats.bootstrap, pair, refit, **options)},
    )


def schemes() -> Iterator[Job]:
    for n in (200, 5000):
        x = skewed(n)
        stratum, cluster = np.arange(n) % 4, np.arange(n) // 10
        strata = [x[stratum == h] for h in range(4)]
        by_cluster = np.bincount(cluster, x), np.bincount(cluster)
        blocks = arch.CircularBlockBootstrap(10, x)

        def pooled(*parts, axis=-1, n=n):
            return sum(part.sum(axis) for part in parts) / n

        yield (
            f"mean, 4 strata, n = {n:,}",
            ours(x, est.mean, strata=stratum),
            peers(strata, pooled, method="percentile"),
        )
        yield (
            f"mean, clusters of 10, n = {n:,} (peers get cluster totals)",
            ours(x, est.mean, clusters=cluster),
            peers(by_cluster, ratio, paired=True),
        )
        for statistic in (np.mean, np.median):
            yield (
                f"{statistic.__name__}, blocks of 10, n = {n:,}",
                ours(x, statistic, block_length=10),
                {"arch": partial(blocks.conf_int, statistic, B, "percentile")},
            )


def jackknives() -> Iterator[Job]:
    """No peer has a public jackknife; this is the one inside arch's BCa."""
    for n, statistic in [(1000, np.std), (1000, variation), (10_000, variation)]:
        x = skewed(n)
        peer = partial(arch.base._loo_jackknife, statistic, n, [x], {})
        label = f"jackknife, {statistic.__name__}, n = {n:,}"
        yield label, partial(est.jackknife, x, statistic), {"arch": peer}
    x = skewed(10**7)
    yield "jackknife, std, n = 10,000,000", partial(est.jackknife, x, est.std), {}


def ten_million_rows() -> Iterator[Job]:
    """Memory does not grow with the number of resamples, so a few show it."""
    warnings.filterwarnings("ignore", "With 19 resamples")
    x = skewed(10**7)
    pair = (x, x + skewed(10**7))
    yield "mean, 80 MB of data, 19 resamples", ours(x, est.mean, n_resamples=19), {}
    yield (
        "correlation, 160 MB of data, 19 resamples",
        ours(pair, est.correlation, n_resamples=19),
        {},
    )


def jobs() -> Iterator[Job]:
    for part in (built_ins, quantiles, callables, slow_functions, schemes, jackknives):
        yield from part()
