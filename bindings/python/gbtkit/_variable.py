"""A tensor whose reads and writes are atomic to one another."""

import threading
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from gbtkit import _display, _native
from gbtkit._arrays import Array, as_array, view, writable_view
from gbtkit._native import Slice
from gbtkit._slices import cast, gather_from, row_indices
from gbtkit._snapshot import Origin, origin_of, snapshot


class Variable:
    """A tensor that threads can share, indexed as a NumPy array is.

    `Variable(value)` copies its first value. An index holds integers, slices, `...` and None.

    `v[s]` is a read-only snapshot, and not a view. `v[s] = x` broadcasts. `v[s] += x` and
    `v[s] -= x` are atomic, so threads lose no update. After `y = v[s]`, `y += 1` gives `y` a new
    value and leaves `v` alone, as it would for a number.
    """

    def __init__(
        self, value: ArrayLike, dtype: DTypeLike | None = None, *, max_threads: int | None = None
    ) -> None:
        array = as_array(value, dtype)
        self._start(array.astype(array.dtype.newbyteorder("="), order="C"), max_threads)

    def _start(self, memory: Array, max_threads: int | None) -> Self:
        self._handle = _native.Variable.wrap(writable_view(memory, "the array"))
        self._memory: Array = memory.view(np.ndarray)
        self._this_thread = _ThisThread()
        self.max_threads = max_threads
        return self

    @classmethod
    def zeros(
        cls, shape: int | Sequence[int], dtype: DTypeLike = float, *, max_threads: int | None = None
    ) -> Self:
        return cls.wrap(np.zeros(shape, dtype), max_threads=max_threads)

    @classmethod
    def wrap(cls, array: Array, *, max_threads: int | None = None) -> Self:
        """A variable over the array's own memory. Access through the array is not atomic."""
        return object.__new__(cls)._start(array, max_threads)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._memory.shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._memory.dtype

    @property
    def ndim(self) -> int:
        return self._memory.ndim

    @property
    def size(self) -> int:
        return self._memory.size

    def __len__(self) -> int:
        return len(self._memory)

    def __bool__(self) -> bool:
        return bool(self.read())

    # ---- Slices ----

    def read(self, index: Any = ..., *, out: Array | None = None) -> Array:
        """Copies a slice to a new array, or to `out`."""
        part = Slice.of(index)
        if out is None:
            out = np.empty(part.result_shape(self.shape), self.dtype)
        self._handle.read(part, writable_view(out, "out"), False, self.max_threads or 0)
        return out

    def assign(self, index: Any, value: ArrayLike, *, broadcast: bool = True) -> None:
        """As `v[index] = value`."""
        self._write(self._handle.assign, Slice.of(index), value, broadcast)

    def add(self, index: Any, value: ArrayLike, *, broadcast: bool = True) -> None:
        """As `v[index] += value`, and quicker, as it takes no snapshot. Integers wrap."""
        self._write(self._handle.add, Slice.of(index), value, broadcast)

    def _write(self, write: Any, where: object, value: ArrayLike, broadcast: bool) -> None:
        write(where, view(cast(value, self.dtype)), broadcast, self.max_threads or 0)
        self._this_thread.epoch = object()

    def _subtract(self, index: Any, value: ArrayLike) -> None:
        self.add(index, np.negative(cast(value, self.dtype)))

    def __getitem__(self, index: Any) -> Any:
        values = self.read(index)
        has_ellipsis = ... in (index if isinstance(index, tuple) else (index,))
        result = values if has_ellipsis or values.ndim > 0 else values[()]
        return snapshot(result, Origin(self._this_thread.epoch, index))

    def __setitem__(self, index: Any, value: ArrayLike) -> None:
        origin = origin_of(value)
        if (
            origin is None
            or origin.operand is None
            or origin.epoch is not self._this_thread.epoch
            or origin.subscript != index
        ):
            self.assign(index, value)
        elif origin.subtracts:
            self._subtract(index, origin.operand)
        else:
            self.add(index, origin.operand)

    def __iadd__(self, value: ArrayLike) -> Self:
        self.add(..., value)
        return self

    def __isub__(self, value: ArrayLike) -> Self:
        self._subtract(..., value)
        return self

    def __iter__(self) -> Iterator[Any]:
        return iter(self.read())

    # ---- Rows ----

    def gather(self, indices: ArrayLike, *, out: Array | None = None) -> Array:
        """The rows at `indices`, along the first axis. A negative index is refused."""
        return gather_from(self._handle, self._memory, indices, out, self.max_threads)

    def scatter(self, indices: ArrayLike, updates: ArrayLike, *, broadcast: bool = True) -> None:
        """Assigns those rows. Of repeated indices, the last wins."""
        self._write(self._handle.scatter, view(row_indices(indices)), updates, broadcast)

    def scatter_add(
        self, indices: ArrayLike, updates: ArrayLike, *, broadcast: bool = True
    ) -> None:
        """Adds to those rows. Repeated indices all add, in order."""
        self._write(self._handle.scatter_add, view(row_indices(indices)), updates, broadcast)

    # ---- Sharing, saving and printing ----

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        """A snapshot, unless `copy` is False: then the memory itself, with no atomicity."""
        if copy is False:
            return np.asarray(self._memory.view(), dtype, copy=False)
        return np.asarray(self.read(), dtype)

    def __dlpack__(self, *, copy: bool | None = None, **options: Any) -> Any:
        """Shares the memory, unless `copy` is True. Access through it is not atomic."""
        return (self.read() if copy else self._memory).__dlpack__(copy=copy, **options)

    def __dlpack_device__(self) -> Any:
        return self._memory.__dlpack_device__()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.read(),), {"max_threads": self.max_threads}

    def __repr__(self) -> str:
        values = np.array2string(self._memory, separator=", ", prefix="Variable(")
        shape = (
            "" if 0 < self.size <= np.get_printoptions()["threshold"] else f", shape={self.shape}"
        )
        return f"Variable({values}{shape}, dtype={self.dtype})"

    def _repr_html_(self) -> str:
        """Shows the first columns of the first matrix."""
        leading = (0,) * (self.ndim - 2) if self.size else ()
        matrix: Array = np.atleast_2d(self._memory[leading]) if self.size else np.empty((0, 0))
        caption = f"Variable of {self.dtype}, with the shape {self.shape}"
        if leading:
            caption += f", at {list(leading)}"
        shown = range(min(matrix.shape[1], 20))
        more = ["…"] * (matrix.shape[1] > len(shown))
        return _display.html_table(
            caption,
            ["", *shown, *more],
            len(matrix),
            lambda row: [row, *matrix[row][: len(shown)], *more],
        )


class _ThisThread(threading.local):
    def __init__(self) -> None:
        self.epoch = object()  # Each write replaces it: see Origin.
