"""Widen an interval to allow for kinds of row that the sample may have missed."""

from typing import NamedTuple

import numpy as np
import scipy

from estimation.inputs import Floats
from estimation.interpolation import quantiles
from estimation.interval import hull

AMOUNTS = (0, 1, 4, 9, 16)  # z² rows, for z from 0 to 4


class Unseen(NamedTuple):
    """The statistic with each of those amounts of one kind of row added."""

    rarity: float
    values: Floats  # (amounts, components)


def allow_for(kinds: list[Unseen], ends: Floats, tail: Floats) -> Floats:
    """As for a count of 0 in Wilson's interval, z² rows of a kind may have gone unseen."""
    for rarity, values in kinds:
        amount = rarity * scipy.special.ndtri(tail) ** 2
        places = np.interp(amount, AMOUNTS, np.linspace(0, 1, len(AMOUNTS)))
        reach = np.fmin.accumulate(values), np.fmax.accumulate(values)
        ends = hull(ends, quantiles(np.swapaxes(reach, 1, 2), places[:, None])[..., 0])
    return ends
