"""What indexing a variable gives, and how `v[s] += x` becomes one atomic addition.

Python runs that statement as `y = v[s]; y += x; v[s] = y`. A snapshot remembers where it was read,
and the result of its `+=` remembers `x`. When that result comes back to the same place, the variable
adds `x` in place of assigning. Snapshots are read-only, so nothing else can have changed it.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from gbtkit._arrays import Array, as_array


class Origin(NamedTuple):
    epoch: object  # Stands for one variable, between two of the reading thread's writes to it.
    subscript: object
    operand: Any = None  # Of the one += or -= since.
    subtracts: bool = False


def snapshot(values: Array | np.generic, origin: Origin) -> Any:
    """`values` is a new array or a scalar."""
    marked: Any
    if isinstance(values, np.ndarray):
        values.flags.writeable = False
        marked = values.view(Snapshot)
    elif isinstance(values, np.number):
        marked = _scalar_class(values.dtype)(values)
    elif isinstance(values, np.generic) and values.dtype != np.bool:
        return snapshot(np.array(values), origin)  # bfloat16 cannot be subclassed.
    else:
        return values
    marked._origin = origin
    return marked


def origin_of(value: object) -> Origin | None:
    return value._origin if isinstance(value, _Marked) else None


class _Marked:
    _origin: Origin | None = None

    def _after(self, result: Any, operand: Any, subtracts: bool) -> Any:
        if (origin := self._origin) is None or origin.operand is not None:
            return result
        if not np.isscalar(operand):
            operand = as_array(operand).copy()
        return snapshot(result, origin._replace(operand=operand, subtracts=subtracts))


@cache
def _scalar_class(dtype: np.dtype[Any]) -> Any:
    plain: Any = dtype.type

    class Scalar(plain, _Marked):  # type: ignore[misc]
        def __iadd__(self, other: Any) -> Any:
            return self._after(self + other, other, subtracts=False)

        def __isub__(self, other: Any) -> Any:
            return self._after(self - other, other, subtracts=True)

    return Scalar


def _on_copy(name: str) -> Callable[[Any, Any], Any]:
    """An in-place operator that gives a read-only array's result in a new one."""
    operate = getattr(np.ndarray, name)

    def method(self: Any, other: Any) -> Any:
        if self.flags.writeable:
            return operate(self, other)
        result = operate(np.array(self), other)
        if name in ("__iadd__", "__isub__"):
            return self._after(result, other, subtracts=name == "__isub__")
        return result

    return method


class Snapshot(np.ndarray[Any, Any], _Marked):
    """A read-only array, whose arithmetic and pickles give plain ones."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array

    def __reduce_ex__(self, protocol: Any) -> Any:
        return np.array(self).__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


for _operator in (
    *("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul"),
    *("and", "or", "xor", "lshift", "rshift"),
):
    setattr(Snapshot, f"__i{_operator}__", _on_copy(f"__i{_operator}__"))
