"""NumPy's arrays, as the views that the library reads and writes."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gbtkit._native import View

type Array = NDArray[Any]


def is_bfloat16(dtype: np.dtype[Any]) -> bool:
    """Whether it is the type that the package ml_dtypes adds to NumPy."""
    return dtype.type.__name__ == "bfloat16"


def is_real(dtype: np.dtype[Any]) -> bool:
    return (dtype.kind in "biuf" and dtype.itemsize <= 8) or is_bfloat16(dtype)


def is_numeric(dtype: np.dtype[Any]) -> bool:
    return is_real(dtype) or dtype.char in "FD"


def as_array(values: Any, dtype: DTypeLike | None = None) -> Array:
    """As numpy.asarray, which does not know DLPack."""
    if hasattr(values, "__dlpack__") and not hasattr(values, "__array__"):
        values = np.from_dlpack(values)
    return np.asarray(values, dtype)


def _is_viewable(array: Array) -> bool:
    # An aligned complex number can still lie a fraction of its size from the next.
    return (
        array.dtype.isnative
        and array.flags.aligned
        and (array.dtype.kind != "c" or not any(step % array.itemsize for step in array.strides))
    )


def view(array: Array) -> View:
    """For reading. It copies only what is misaligned or in the other byte order."""
    if not is_numeric(array.dtype):
        raise TypeError(f"expected numbers that gbtkit can hold, but got {array.dtype}")
    if not _is_viewable(array):
        array = array.astype(array.dtype.newbyteorder("="))
    if is_bfloat16(array.dtype):
        return View(array.view(np.uint16), True)
    return View(array, False)


def writable_view(array: Array, name: str) -> View:
    if not isinstance(array, np.ndarray):
        raise TypeError(f"{name} must be a NumPy array, but is a {type(array).__name__}")
    if not array.flags.writeable:
        raise ValueError(f"{name} is read-only")
    if not _is_viewable(array):
        raise ValueError(f"{name} must be aligned and in this machine's byte order")
    return view(array)


def from_copy(copy: tuple[str, bytearray]) -> Array:
    dtype, data = copy
    return np.frombuffer(data, dtype)
