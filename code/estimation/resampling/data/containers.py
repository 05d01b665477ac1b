"""Copy a sample, and take rows from it, without changing what kind of thing it is."""

from typing import Any

import numpy as np

from estimation.inputs import Integers, as_rows, is_pandas


def as_table(data: Any) -> Any:
    """See a frame or Series of pandas, polars or another library through narwhals."""
    if isinstance(data, np.ndarray | list | tuple | range):
        return None
    import narwhals as nw

    table = nw.from_native(data, pass_through=True, eager_only=True, allow_series=True)
    return None if table is data else table


def column_names(data: Any) -> list[Any]:
    return list(getattr(as_table(data), "columns", []))


def has_index(data: Any) -> bool:
    return is_pandas(data, "Series") or is_pandas(data, "DataFrame")


def index_levels(sample: Any) -> dict[int, Any]:
    """The levels of a pandas index, which count as columns at negative positions."""
    n_levels = sample.index.nlevels if has_index(sample) else 0
    return {k - n_levels: sample.index.get_level_values(k) for k in range(n_levels)}


def private_copy(data: Any, name: str) -> Any:
    """Copy the data as they are, but widen narrow numbers, so that none wraps round."""
    if (table := as_table(data)) is None:
        values = data if np.ma.isMaskedArray(data) else as_rows(data, name)
        is_whole = values.dtype.kind in "iu" and values.max(initial=0) < 2**63
        is_real = values.dtype.kind == "f"
        return values.astype(
            np.int64 if is_whole else float if is_real else values.dtype
        )
    if table.to_native().shape[1:]:
        wide = map(_widened, table.iter_columns())
        return table.clone().with_columns(*wide).to_native()
    return take(_widened(table).to_native(), np.arange(len(table)), keep_index=True)


def _widened(column: Any) -> Any:
    import narwhals as nw

    if column.dtype.is_integer() and not (column >= 2**63 - 1.0).any():
        return column.cast(nw.Int64)
    return column.cast(nw.Float64) if column.dtype.is_float() else column


def take(sample: Any, rows: Integers, keep_index: bool = False) -> Any:
    """Copy out rows by position, so that a function that writes to them does no harm."""
    if isinstance(sample, np.ndarray):
        return sample.take(rows, axis=0, mode="wrap")  # the quickest mode
    if not has_index(sample):
        return as_table(sample)[rows].to_native()
    taken = sample.take(rows)  # three times as quick as through narwhals
    if not keep_index:
        taken.index = range(len(rows))
    return taken


def columns(sample: Any) -> list[Any]:
    """Each column's values; a Series or a flat array is its own one column."""
    if (table := as_table(sample)) is None:
        return list(sample.reshape(len(sample), -1).T)
    return [
        c.to_numpy() for c in (table.iter_columns() if sample.shape[1:] else [table])
    ]


def with_column(sample: Any, position: int, values: Any) -> Any:
    """Overwrite one column of a sample that is ours to change."""
    if position < 0:
        levels, names = index_levels(sample) | {position: values}, sample.index.names
        sample.index = list(levels.values()) if len(levels) > 1 else values
        sample.index.names = names
        return sample
    if isinstance(sample, np.ndarray):
        if sample.ndim == 1:
            return values
        sample.reshape(len(sample), -1)[:, position] = values
        return sample
    if is_pandas(sample, "DataFrame"):
        sample.isetitem(position, values)
        return sample
    if is_pandas(sample, "Series"):
        return type(sample)(values, index=sample.index, name=sample.name)
    import narwhals as nw

    table = as_table(sample)
    name = table.columns[position] if sample.shape[1:] else table.name
    column = nw.new_series(name, values, backend=table.implementation)
    return (table.with_columns(column) if sample.shape[1:] else column).to_native()
