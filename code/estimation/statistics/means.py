"""The mean, and the difference and the ratio of two means."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from estimation.inputs import Floats
from estimation.interval import hull
from estimation.statistics import counting
from estimation.statistics.base import NOTHING_KNOWN, Design, FunctionOfMeans, Known
from estimation.statistics.counting import (
    WITH_UNSEEN,
    TwoValues,
    share_method,
    two_values,
)


class Mean(FunctionOfMeans):
    """The average, sum(x) / n.

    >>> mean([1, 2, 6])
    np.float64(3.0)
    """

    is_linear = True

    def formula(self, n: Any, x: Floats) -> Floats:
        return x

    def offset(self, *centres: Any) -> Any:
        return centres[0]

    def known(self, design: Design, *samples: Floats) -> Known:
        [x] = samples
        two, limits = two_values(x), counting.crowded_edges(x)
        known = self.of_share(design, two, x) if two else NOTHING_KNOWN
        return known._replace(
            amend=lambda *given: np.clip(known.amend(*given), *limits)
        )

    def of_share(self, design: Design, two: TwoValues, x: Floats) -> Known:
        gap = two.high - two.low
        share = (x.mean(axis=1) - two.low) / gap
        worth = design.worth(two.is_high(x), 0)

        def counted(smooth: Floats, tail: Floats) -> Floats:
            ends = two.low + gap * counting.share_interval(share, worth, tail)
            if design.is_independent:
                return ends
            return np.clip(hull(ends, smooth), two.low, two.high)

        return two.known(share_method(design), counted, design.is_independent)


class TwoMeans(FunctionOfMeans):
    """A comparison of two means. With two values in all, it compares two shares."""

    n_samples = 2
    from_ends: Callable[..., Floats]

    def of_shares(self, design: Design, two: TwoValues, x: Floats, y: Floats) -> Known:
        low, high = two.low, two.high
        means = np.array([x.mean(axis=1), y.mean(axis=1)])
        is_high = two.is_high(x), two.is_high(y)
        is_exact = design.is_independent and not design.is_paired
        if design.is_paired:
            method, worth = WITH_UNSEEN, design.worth(is_high[0] - is_high[1], 0)
        else:
            method = f"{share_method(design)}, combined"
            worths = [design.worth(is_high[number], number) for number in (0, 1)]

        def with_unseen(tail: Floats) -> Floats:
            """No resample holds a kind of pair that the sample lacks, so add some."""
            unseen = counting.most_unseen(worth, tail)
            pairs = np.array([[low, high], [high, low]])
            return self.formula(0, *(means[:, None] + unseen * pairs) / (1 + unseen))

        def combined(tail: Floats) -> Floats:
            shares = (means - low) / (high - low)
            each = map(counting.wilson, shares, worths, [tail, tail], strict=True)
            return self.from_ends(*means, *(low + (high - low) * ends for ends in each))

        def counted(smooth: Floats, tail: Floats) -> Floats:
            ends = with_unseen(tail) if design.is_paired else combined(tail)
            least, most = self.formula(0, low, high), self.formula(0, high, low)
            return ends if is_exact else np.clip(hull(ends, smooth), least, most)

        return two.known(method, counted, is_exact)

    def with_unseen_events(
        self, known: Known, design: Design, *groups: Floats
    ) -> Known:
        """A group that is nearly all zeros may hide events such as the other shows."""
        if design.is_paired or np.all(known.is_enough):
            return known
        usual, event = counting.rare_events(np.hstack(groups))
        is_event = [1.0 * (x != usual[:, None]) for x in groups]
        rarities = [
            counting.rarity(e.sum(axis=1), min(counting.ENOUGH_CASES, e.shape[1] / 2))
            for e in is_event
        ]
        if not np.any(rarities):
            return known
        x, y = means = [group.mean(axis=1) for group in groups]
        worths = list(map(design.worth, is_event, (0, 1), strict=True))

        def amend(ends: Floats, tail: Floats) -> Floats:
            more = [
                r * counting.most_unseen(w, tail)
                for r, w in zip(rarities, worths, strict=True)
            ]
            new_x, new_y = (means + np.multiply(more, event)) / np.add(1, more)
            values = self.formula(0, np.array([new_x, x]), np.array([y, new_y]))
            return known.amend(hull(ends, np.sort(values, axis=0)), tail)

        # A ratio whose numerator has no event is 0 on every resample, yet has an answer.
        answers = known.answers | (rarities[0] == 1) & (np.abs(event - usual) > 0)
        method = np.where(known.answers, known.method, WITH_UNSEEN)
        return known._replace(amend=amend, method=method, answers=answers)


class MeanDifference(TwoMeans):
    """The difference of two means, mean(x) - mean(y).

    >>> mean_difference([2, 4], [1, 1, 4])
    np.float64(1.0)
    """

    is_linear = True
    from_ends = staticmethod(counting.difference_ends)

    def formula(self, n: Any, x: Floats, y: Floats) -> Floats:
        return x - y

    def offset(self, *centres: Any) -> Any:
        return self.formula(0, *centres)

    def known(self, design: Design, *samples: Floats) -> Known:
        two = two_values(np.hstack(samples))
        shares = self.of_shares(design, two, *samples) if two else NOTHING_KNOWN
        return self.with_unseen_events(shares, design, *samples)


class Ratio(TwoMeans):
    """The ratio of two means, mean(x) / mean(y).

    >>> ratio([2, 4], [1, 3])
    np.float64(1.5)
    """

    from_ends = staticmethod(counting.ratio_ends)

    def formula(self, n: Any, x: Floats, y: Floats) -> Floats:
        return x / y

    def centre(self, x: Floats) -> Any:
        return 0.0

    def range(self, *samples: Floats) -> tuple[Any, Any]:
        return np.where(np.hstack(samples).min(axis=1) >= 0, 0, -np.inf), np.inf

    def known(self, design: Design, *samples: Floats) -> Known:
        x, y = samples
        shares = NOTHING_KNOWN
        if two := two_values(np.hstack(samples)):
            two = two._replace(weight=two.weight * (two.low >= 0))
            shares = self.of_shares(design, two, x, y)
        shares = self.with_unseen_events(shares, design, x, y)
        changes_sign = (y.min(axis=1) < 0) & (y.max(axis=1) > 0)
        if not changes_sign.any():
            return shares
        y = y / np.abs(y).max(axis=1, keepdims=True)
        worth = design.worth(y, 1)
        df = np.minimum(worth.df, y.shape[1] - 1)
        t = np.abs(y.mean(axis=1)) / y.std(axis=1, ddof=1) * np.sqrt(worth.rows)
        zero_at = np.where(changes_sign, scipy.special.stdtr(df, -t), 0)

        def amend(ends: Floats, tail: Floats) -> Floats:
            """If the divisor may be 0, no bounds will do (Gleser and Hwang, 1987)."""
            ends = shares.amend(ends, tail)
            return np.where(tail <= zero_at, [[-np.inf], [np.inf]], ends)

        why = "The divisor's mean cannot be told from zero, so the ratio has no bound."
        return shares._replace(amend=amend, why_open=np.where(changes_sign, why, ""))


mean = Mean()
mean_difference = MeanDifference()
ratio = Ratio()
