"""A model's scores with the default interval, against rapidstats' percentile interval.

rapidstats can crash, so it runs and is timed in a process of its own, and both sides draw
999 resamples. It has no log loss, so its Brier score stands in.
"""

import multiprocessing
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial

import numpy as np
from scipy import special

import estimation as est
from benchmarks.measure import Job, Seconds, seconds_of
from benchmarks.resampling_jobs import ours

B = 999
PEERS = {est.auc: "roc_auc", est.log_loss: "brier_loss", est.mean: "mean"}
PEERS |= dict.fromkeys(
    [est.accuracy, est.recall, est.f1, est.macro_f1], "confusion_matrix"
)


@cache
def data_for(peer, n):
    rng = np.random.default_rng(n)
    truth = rng.random(n) < 0.3
    score = special.expit(1.5 * truth - 1 + rng.normal(size=n))
    special_cases = {"mean": (score,), "confusion_matrix": (truth, score > 0.5)}
    return special_cases.get(peer, (truth, score))


def time_rapidstats(peer, n):
    from rapidstats import Bootstrap

    run = getattr(Bootstrap(iterations=B, method="percentile"), peer)
    return seconds_of(partial(run, *data_for(peer, n)))


def interval_alone(data, metric):
    """Without its standard error, a share or a mean needs no replicates."""
    return est.bootstrap(data, metric, n_resamples=B).confidence_interval()


def jobs() -> Iterator[Job]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:

        def elsewhere(peer, n):
            return Seconds(pool.submit(time_rapidstats, peer, n).result())

        for metric, peer in PEERS.items():
            for n in (200, 2000, 20_000):
                yield (
                    f"{metric}, n = {n:,}",
                    ours(data_for(peer, n), metric, n_resamples=B),
                    {f"rapidstats, {peer}": partial(elsewhere, peer, n)},
                )
        for metric in (est.accuracy, est.recall, est.f1, est.mean):
            for n in (200, 2000, 20_000):
                peer = PEERS[metric]
                yield (
                    f"{metric}, the interval alone, n = {n:,}",
                    partial(interval_alone, data_for(peer, n), metric),
                    {f"rapidstats, {peer}": partial(elsewhere, peer, n)},
                )
    for metric in (est.auc, est.f1, est.log_loss):
        job = ours(data_for(PEERS[metric], 10**6), metric, n_resamples=B)
        yield f"{metric}, n = 1,000,000", job, {}
