"""Randomness for some of the resamples, whichever thread or process draws them."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from estimation.inputs import Integers

Bits = NDArray[np.uint16 | np.uint32]


class Seed(np.random.SeedSequence):
    """Every chunk starts from the same state, so work that out once."""

    generate_state = lru_cache(4)(np.random.SeedSequence.generate_state)  # type: ignore[assignment]


class Stream:
    """Resample b always has the same stretch of one stream, with a number for each unit.

    So chunks and threads change nothing, and a second pass sees the same resamples.
    """

    def __init__(self, seed: Seed, resamples: range, n_units: int, n_rows: int) -> None:
        # Half as many bits will do for few rows, and take half as long to make.
        self.kind = np.dtype(np.uint16 if n_rows <= 64 else np.uint32)
        self.seed, self.resamples = seed, resamples
        self.words = -(-n_units * self.kind.itemsize // 8)
        self.unused: Bits | None = None

    def bits(self, n_units: int) -> Bits:
        """The next `n_units` numbers of each resample."""
        if self.unused is None:
            start = np.random.PCG64(self.seed).advance(
                self.resamples.start * self.words
            )
            raw = start.random_raw((len(self.resamples), self.words))
            self.unused = raw.view(self.kind)
        bits, self.unused = self.unused[:, :n_units], self.unused[:, n_units:]
        return bits


def generator_for(seed: Seed, resamples: range) -> np.random.Generator:
    """A generator of one chunk's own, for draws that take no fixed number of bits."""
    return np.random.default_rng(Seed(seed.entropy, spawn_key=[resamples.start]))


def uniform_below(bound: Any, bits: Bits) -> Integers:
    """Read random bits as a uniform u in [0, 1), and return floor(u * bound).

    Unlike rejection sampling, this spends a fixed amount of the random stream, so any
    thread can jump to any resample. Each row's chance is right to a part in a thousand
    up to four million rows, which moves a mean by under 0.001 standard errors.
    """
    wide: Any = np.int32 if bits.itemsize == 2 else np.int64
    scaled = bits.astype(wide)
    scaled *= wide(bound)
    scaled >>= 8 * bits.itemsize
    return scaled.astype(np.intp, copy=False)
