"""One column of any library, brought to a form that the C API reads, in place if it can be."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gbtkit import _native
from gbtkit._arrays import Array, as_array, is_real, view
from gbtkit._native import Arrow, View
from gbtkit._values import (
    FLOAT32,
    FLOAT64,
    INT64,
    MISSING,
    NOT_A_TIME,
    TEXT,
    UINT64,
    Unit,
    cast_times,
    clock_of,
    encode,
    numpy_type,
    ticks_of,
)

# Arrow's formats, by NumPy's type and by clock.
_NUMBER_FORMATS = dict(zip(map(np.dtype, "bBhHiIqQefd?"), "cCsSiIlLefgb"))
_TIME_FORMATS = {"LOCAL": "ts{}:", "ZONED": "ts{}:UTC", "DURATION": "tD{}", "TIME_OF_DAY": "tt{}"}

# Batches of fewer rows cost more than a copy that joins their text, unless that text is long.
_SHORT_CHUNK_ROWS = 2**15
_MOST_JOINED_BYTES_PER_ROW = 64
_JOINED_ROWS = 2**20  # It bounds the copy.


@dataclass(slots=True)
class Described:
    """As gbt_column: numbers, or with `offsets` the bytes of text."""

    values: Array
    valid: Array | None = None
    unit: Unit | None = None
    offsets: Array | None = None

    def __len__(self) -> int:
        return len(self.values) if self.offsets is None else len(self.offsets) - 1

    def add_to(self, batch: _native.Batch, name: str | None) -> None:
        offsets = None if self.offsets is None else view(self.offsets)
        valid = None if self.valid is None else view(self.valid)
        batch.add_column(name, view(self.values), self.unit or 0, offsets, valid)

    def to_arrow(self, dictionary: Arrow | None = None) -> Arrow:
        """For a batch that has Arrow's columns too. It copies values that are not contiguous."""
        if self.offsets is not None:
            layout, buffers = "Z", [self.offsets, self.values]
        elif self.unit is not None:
            layout, buffers = _time_format(self.unit), [self.values]
            if layout in ("tdD", "tts", "ttm"):  # Arrow holds these in 32 bits.
                ticks = self.values if self.valid is None else self.values * self.valid
                buffers = [ticks.astype(np.int32, casting="same_value")]
        elif (code := self.values.dtype.newbyteorder("=")) in _NUMBER_FORMATS:
            layout, buffers = _NUMBER_FORMATS[code], [self.values]
        else:  # Arrow has no bfloat16.
            layout, buffers = "f", [self.values.astype(np.float32)]
        views = tuple(map(_arrow_buffer, [self.valid, *buffers]))
        return Arrow.column(layout, len(self), views, dictionary)


def _time_format(unit: Unit) -> str:
    if unit <= Unit.DATE_MILLIS:
        return "tdD" if unit == Unit.DATE_DAYS else "tdm"
    tick, _ = np.datetime_data(numpy_type(unit))
    return _TIME_FORMATS[clock_of(unit)].format(tick[0])


def _arrow_buffer(values: Array | None) -> View | None:
    if values is None:
        return None
    if values.dtype == np.bool:
        values = np.packbits(values, bitorder="little")
    return view(np.ascontiguousarray(values))


@dataclass(slots=True)
class Joined:
    """Several chunks of pyarrow's that act as one. Rows are copied only when they are read."""

    chunks: Any

    def __len__(self) -> int:
        return len(self.chunks)

    def sliced(self, start: int, length: int) -> Arrow:
        return next(arrow_chunks(self.chunks.slice(start, length).combine_chunks()))


# Arrow's columns come as their chunks.
type Chunk = Arrow | Joined
type Column = Described | Sequence[Chunk]


def arrow_chunks(source: Any) -> Iterator[Arrow]:
    """For an object that has Arrow's PyCapsule interface."""
    if hasattr(source, "__arrow_c_array__"):
        return iter([Arrow.from_capsules(*source.__arrow_c_array__())])
    return iter(_native.Stream(source.__arrow_c_stream__()).next, None)


def is_arrow(source: object) -> bool:
    return hasattr(source, "__arrow_c_array__") or hasattr(source, "__arrow_c_stream__")


def is_pandas(source: object, *classes: str) -> bool:
    """It does not import pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(source, tuple(getattr(pandas, c) for c in classes))


def column_of(source: Any) -> Column:
    if isinstance(source, np.ndarray):
        return _from_numpy(source)
    if is_pandas(source, "Series", "Index"):
        return _from_pandas(source.array)
    if (pandas := sys.modules.get("pandas")) and isinstance(
        source, pandas.api.extensions.ExtensionArray
    ):
        return _from_pandas(source)
    if is_arrow(source):
        return list(arrow_chunks(source)) or _nulls(0)
    if isinstance(source, (list, tuple, range)):
        return _from_objects(np.fromiter(source, object, len(source)))
    return _from_numpy(as_array(source))


def _nulls(rows: int) -> list[Arrow]:
    """Arrow's null type suits a feature of any kind."""
    return [Arrow.column("n", rows, (None,), None)]


def _valid(missing: Array) -> Array | None:
    return ~missing if missing.any() else None


def _from_numpy(array: Array, *, is_zoned: bool = False) -> Column:
    if array.ndim != 1:
        raise ValueError(f"a column has one dimension, but this has the shape {array.shape}")
    if array.dtype.kind in "OUST":
        objects = np.asarray(array, object)
        return _from_objects(
            np.where(np.ma.getmask(array), np.array(None), objects)
            if np.ma.is_masked(array)
            else objects
        )
    valid = None
    if type(array) is not np.ndarray:
        valid, array = _valid(np.ma.getmaskarray(array)), np.asarray(array)
    if is_real(array.dtype):
        return Described(array, valid)
    if array.dtype.kind not in "Mm":
        raise TypeError(f"no feature can hold {array.dtype}")
    ticks, unit = ticks_of(array, is_zoned=is_zoned)
    if ticks.min(initial=0) == NOT_A_TIME:
        valid = (ticks != NOT_A_TIME) & (True if valid is None else valid)
    return Described(ticks, valid, unit)


def _from_pandas(array: Any) -> Column:
    pandas = sys.modules["pandas"]
    dtype = array.dtype
    if isinstance(array, pandas.arrays.ArrowExtensionArray):
        return _from_pandas_chunks(array.__arrow_array__())
    if isinstance(dtype, pandas.CategoricalDtype):
        entries = column_of(dtype.categories)
        if isinstance(entries, Described):
            dictionary = entries.to_arrow()
        elif len(entries) == 1:
            dictionary = entries[0].sliced(0, len(entries[0]))
        else:
            return _from_numpy(np.asarray(array, object))
        return [Described(array.codes, _valid(array.codes < 0)).to_arrow(dictionary)]
    if isinstance(dtype, pandas.DatetimeTZDtype):
        return _from_numpy(array.to_numpy(dtype.base), is_zoned=True)
    nullable = (pandas.arrays.IntegerArray, pandas.arrays.FloatingArray, pandas.arrays.BooleanArray)
    if isinstance(array, nullable):
        # pandas has no public way to these numbers that does not copy them.
        numbers = array._data if hasattr(array, "_data") else array.to_numpy(dtype.type, na_value=0)
        return Described(numbers, _valid(array.isna()))
    values = np.asarray(array)
    # pandas reads a column that is all gaps as floats, even if it is meant for text or times.
    if values.dtype == np.float64 and np.isnan(values[:1]).all() and np.isnan(values).all():
        return _nulls(len(values))
    return _from_numpy(values)


def _from_pandas_chunks(chunks: Any) -> Column:
    """pandas leaves text in its reader's chunks, and every column is cut where one of those ends."""
    rows, count = len(chunks), chunks.num_chunks
    if (
        count > 1
        and 0 < rows < count * _SHORT_CHUNK_ROWS
        and chunks.type == "large_string"  # Its offsets cannot overflow.
        and chunks.get_total_buffer_size() <= rows * _MOST_JOINED_BYTES_PER_ROW
    ):
        return [Joined(chunks.slice(row, _JOINED_ROWS)) for row in range(0, rows, _JOINED_ROWS)]
    return column_of(chunks)


def _from_objects(values: Array) -> Column:
    rows = len(values)
    types, units = np.zeros(rows, np.uint8), np.zeros(rows, np.uint8)
    words, offsets = np.zeros(rows, np.int64), np.zeros(rows + 1, np.int64)
    text = _native.read_objects(values, encode, types, units, words, offsets[1:])
    is_missing = types == MISSING
    if is_missing.all():
        return _nulls(rows)
    first = int(is_missing.argmin())

    def check(fits: Array, problem: str, exception: type[Exception] = TypeError) -> None:
        if not (fits := fits | is_missing).all():
            row = int(fits.argmin())
            error = exception(f"row {row} has {values[row]!r}, {problem}")
            vars(error)["row"] = row
            raise error

    mixed = f"which cannot share a feature with {values[first]!r}"
    check((types == TEXT) == (types[first] == TEXT), mixed)
    valid = _valid(is_missing)
    if types[first] == TEXT:
        return Described(np.frombuffer(text, np.uint8), valid, offsets=offsets)
    if units.max() > Unit.NUMBER:
        clock = clock_of(Unit(int(units[first]) or Unit.NUMBER))
        alike = [unit for unit in Unit if clock_of(unit) == clock]
        check(np.isin(units.clip(Unit.NUMBER), alike), mixed)
        check(types == INT64, "whose ticks are not an int64")
        return Described(words, valid, _make_finest(words, units, alike))
    numbers, is_exact = _common_numbers(words, types)
    check(is_exact, "and no type holds both that and the other numbers exactly", ValueError)
    return Described(numbers, valid)


def _make_finest(ticks: Array, units: Array, choices: Sequence[Unit]) -> Unit:
    """Converts `ticks` to the finest of their units."""
    finest = Unit(units.max())
    for unit in choices:
        if unit < finest and (rows := units == unit).any():
            ticks[rows] = cast_times(ticks[rows].view(numpy_type(unit)), finest)
    return finest


def _common_numbers(words: Array, types: Array) -> tuple[Array, Array]:
    """The numbers whose bits are in `words`, in one type, and whether it holds each exactly."""
    is_signed, is_unsigned = types == INT64, types == UINT64
    if not ((types == FLOAT32) | (types == FLOAT64)).any():
        if is_unsigned.any():
            return words.view(np.uint64), is_unsigned | (words >= 0)
        return words, is_signed
    reals = words.view(np.float64).copy()
    is_exact = np.ones(len(words), np.bool)
    for rows, wholes in (is_signed, words), (is_unsigned, words.view(np.uint64)):
        reals[rows] = wholes[rows]
        # Python compares an int with a float exactly, where NumPy would round the int.
        large = rows & (np.abs(reals) >= 2**53)
        is_exact[large] = wholes[large].astype(object) == reals[large].astype(object)
    all_narrow = ((types == FLOAT32) | (types == MISSING)).all()
    return reals.astype(np.float32) if all_narrow else reals, is_exact
