"""A `groupby` would merge two copies of a cluster, so give each labels of its own."""

from dataclasses import replace
from functools import partial

import numpy as np

from estimation.inputs import Integers
from estimation.resampling.data import containers
from estimation.resampling.evaluate.caller import Caller
from estimation.resampling.schemes.rows import Clusters, Rows
from estimation.silence import silenced


def keep_copies_apart(caller: Caller, schemes: list[Rows]) -> Caller:
    whole = [np.arange(scheme.n_rows) for scheme in schemes]
    with silenced():
        for number, g in enumerate(caller.group):
            if isinstance(scheme := schemes[g], Clusters):
                caller = _in_sample(caller, number, scheme, whole)
    return caller


def _in_sample(
    caller: Caller, number: int, scheme: Clusters, whole: list[Integers]
) -> Caller:
    """Relabel each column that names the clusters, or parts of them, such as sessions.

    That is safe only if the function tells labels apart but ignores their values.
    """
    import pandas as pd

    sample = caller.samples[number]
    holders = dict(enumerate(containers.columns(sample)))
    if caller.keeps_index:
        holders |= containers.index_levels(sample)
    twice = list(whole)
    twice[caller.group[number]] = scheme.rows(np.r_[0, : scheme.n_units][None])[0]
    for position, values in holders.items():
        codes, labels = pd.factorize(values, use_na_sentinel=False)
        cluster_of = np.empty(len(labels), int)
        cluster_of[codes] = scheme.labels
        is_nested = np.array_equal(cluster_of[codes], scheme.labels)
        if is_nested and (len(labels) < len(codes) or len(labels) == scheme.n_units):
            scrambled = np.random.default_rng(0).permutation(10 * len(labels))[codes]
            renamed, apart = (
                replace(caller, relabel=(*caller.relabel, (number, position, of_rows)))
                for of_rows in (scrambled.take, partial(_apart, scheme, codes))
            )
            if renamed.agrees(caller, [whole]) and not apart.agrees(caller, [twice]):
                caller = apart
    return caller


def _apart(scheme: Clusters, codes: Integers, rows: Integers) -> Integers:
    return scheme.copy_numbers(rows) * len(codes) + codes[rows]
