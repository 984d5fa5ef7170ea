"""Slices and rows of plain arrays. Variable has the same calls, and makes each atomic."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gbtkit._arrays import Array, as_array, is_numeric, view, writable_view
from gbtkit._native import Slice, Variable, View

type Tensor = View | Variable


def cast(value: ArrayLike, dtype: np.dtype[Any]) -> Array:
    """Rounds to a float, but refuses to change an integer or to drop an imaginary part."""
    array = as_array(value, dtype if type(value) is int and dtype.kind != "b" else None)
    if array.dtype == dtype:
        return array
    if not is_numeric(array.dtype) or (array.dtype.kind == "c" and dtype.kind != "c"):
        raise TypeError(f"a tensor of {dtype} cannot take {array.dtype}")
    with np.errstate(invalid="ignore"):
        result = array.astype(dtype)
    if dtype.kind in "biu" and not np.array_equal(result, array):
        raise ValueError(f"a tensor of {dtype} cannot hold {array[result != array][0]}")
    return result


def row_indices(indices: ArrayLike) -> Array:
    array = as_array(indices)
    if array.dtype.kind not in "iu" and array.size > 0:
        raise TypeError(f"indices must be integers, but are {array.dtype}")
    return array if array.dtype == np.int32 else cast(array, np.dtype(np.int64))


def gather_from(
    source: Tensor, like: Array, indices: ArrayLike, out: Array | None, max_threads: int | None
) -> Array:
    """`like` has the type and shape of `source`."""
    rows = row_indices(indices)
    if out is None:
        out = np.empty(rows.shape + like.shape[1:], like.dtype.newbyteorder("="))
    source.gather(view(rows), writable_view(out, "out"), False, max_threads or 0)
    return out


def add(
    target: Array,
    index: Any,
    value: ArrayLike,
    *,
    broadcast: bool = True,
    max_threads: int | None = None,
) -> None:
    """target[index] += value, where `index` is such as numpy.s_[1:, ::2]. Integers wrap."""
    writable_view(target, "target").add(
        Slice.of(index), view(cast(value, target.dtype)), broadcast, max_threads or 0
    )


def gather(
    source: ArrayLike,
    indices: ArrayLike,
    *,
    out: Array | None = None,
    max_threads: int | None = None,
) -> Array:
    """source[indices], along the first axis. A negative index is refused."""
    array = as_array(source)
    return gather_from(view(array), array, indices, out, max_threads)


def scatter(
    target: Array,
    indices: ArrayLike,
    updates: ArrayLike,
    *,
    broadcast: bool = True,
    max_threads: int | None = None,
) -> None:
    """target[indices] = updates. Of repeated indices, the last wins."""
    writable_view(target, "target").scatter(
        view(row_indices(indices)), view(cast(updates, target.dtype)), broadcast, max_threads or 0
    )


def scatter_add(
    target: Array,
    indices: ArrayLike,
    updates: ArrayLike,
    *,
    broadcast: bool = True,
    max_threads: int | None = None,
) -> None:
    """As numpy.add.at(target, indices, updates): repeated indices all add, in order."""
    writable_view(target, "target").scatter_add(
        view(row_indices(indices)), view(cast(updates, target.dtype)), broadcast, max_threads or 0
    )
