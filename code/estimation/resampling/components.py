"""Show a statistic's components, which are kept as one flat array, as the caller would."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from estimation.display import Rows, round_to
from estimation.inputs import Floats, as_numbers
from estimation.statistics.base import Statistic

if TYPE_CHECKING:
    import pandas as pd


class Components(NamedTuple):
    """The statistic's `name`, the `shape` of its value, and any `labels` that has."""

    name: str
    shape: tuple[int, ...]
    labels: Sequence[Any]

    @classmethod
    def of(cls, evaluator: Any) -> Components:
        statistic = evaluator.statistic
        name = getattr(statistic, "__name__", "").replace("<lambda>", "") or "statistic"
        name = str(statistic) if isinstance(statistic, Statistic) else name
        return cls(name, evaluator.shape, tuple(evaluator.labels))

    def shaped(self, values: Floats) -> Any:
        """Give values the statistic's own shape: a float, or a read-only array."""
        return values.item() if self.shape == () else read_only(values, self.shape)

    def aligned(self, given: Any, name: str) -> Floats:
        """A number for each component: by label from a dict or Series, else by position."""
        if self.labels and hasattr(given, "keys"):
            if missing := [label for label in self.labels if label not in given]:
                raise ValueError(f"{name} has no value for {missing}.")
            return as_numbers([given[label] for label in self.labels], name)
        return np.broadcast_to(as_numbers([given], name)[0], self.shape).ravel()

    @property
    def names(self) -> list[str]:
        indexes = (", ".join(map(str, index)) for index in np.ndindex(self.shape))
        return list(map(str, self.labels or indexes))

    def frame(self, columns: dict[str, Any]) -> "pd.DataFrame":
        import pandas as pd

        size = int(np.prod(self.shape))
        index = list(self.labels) or (range(size) if self.shape else [self.name])
        return pd.DataFrame(
            {k: np.ravel(v) for k, v in columns.items()}, pd.Index(index)
        )

    def rows(self, columns: dict[str, Any], errors: Floats) -> Rows:
        """A table whose numbers stop where each component's standard error says."""
        table = np.array([np.ravel(column) for column in columns.values()]).T
        each = zip(self.names, table, np.ravel(errors), strict=True)
        body = [
            [name, _estimate(estimate, error), *(round_to(x, error) for x in rest)]
            for name, (estimate, *rest), error in each
        ]
        return [["", *columns], *body]

    def notes(self, sentences: Sequence[str]) -> str:
        """Give each sentence once, with the names of the components that it is about."""
        lines = []
        for sentence in filter(None, dict.fromkeys(sentences)):
            pairs = zip(self.names, sentences, strict=True)
            names = [name for name, own in pairs if own == sentence]
            some = ", ".join(names[:5]) + ", ..." * (len(names) > 5)
            is_of_all = len(names) == len(sentences)
            lines.append(sentence if is_of_all else f"{some}: {sentence}")
        return "\n".join(lines)


def _estimate(value: float, error: float) -> str:
    """However large its standard error, an estimate keeps its leading digits."""
    is_swamped = 1e-12 * error < 10 * abs(value) < error
    return round_to(value, abs(value) if is_swamped else error)


def read_only(values: Floats, shape: tuple[int, ...]) -> Floats:
    view = values.reshape(shape)[...]
    view.flags.writeable = False
    return view
