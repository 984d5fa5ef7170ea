"""Single values, and the units of times."""

import datetime
import math
import numbers
import sys
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from typing import Any

import numpy as np

from gbtkit._arrays import Array, is_real

# The values of gbt_scalar_type.
MISSING, FLOAT32, FLOAT64, INT64, UINT64, TEXT = range(6)

NOT_A_TIME = -(2**63)


class Unit(IntEnum):
    """What a feature's numbers count. Units that differ only in their tick convert exactly."""

    NUMBER = 1
    DATE_DAYS = 2
    DATE_MILLIS = 3
    LOCAL_SECONDS = 4
    LOCAL_MILLIS = 5
    LOCAL_MICROS = 6
    LOCAL_NANOS = 7
    ZONED_SECONDS = 8
    ZONED_MILLIS = 9
    ZONED_MICROS = 10
    ZONED_NANOS = 11
    DURATION_SECONDS = 12
    DURATION_MILLIS = 13
    DURATION_MICROS = 14
    DURATION_NANOS = 15
    TIME_OF_DAY_SECONDS = 16
    TIME_OF_DAY_MILLIS = 17
    TIME_OF_DAY_MICROS = 18
    TIME_OF_DAY_NANOS = 19


_TICKS = ("s", "ms", "us", "ns")


def clock_of(unit: Unit) -> str:
    """Such as "LOCAL". Units convert only to those of the same clock."""
    return unit.name.rpartition("_")[0]


def numpy_type(unit: Unit) -> np.dtype[Any]:
    """The type that counts the ticks of a unit of time."""
    if unit <= Unit.DATE_MILLIS:
        return np.dtype("M8[D]" if unit == Unit.DATE_DAYS else "M8[ms]")
    tick = _TICKS[(unit - Unit.LOCAL_SECONDS) % len(_TICKS)]
    return np.dtype(f"{'M' if unit < Unit.DURATION_SECONDS else 'm'}8[{tick}]")


@dataclass(frozen=True, slots=True)
class Time:
    """A count of ticks with its unit. It is taken wherever a datetime is."""

    ticks: int
    unit: Unit

    def to_numpy(self) -> np.datetime64 | np.timedelta64:
        """A zoned time is in UTC, and a time of day is the time since midnight."""
        time: np.datetime64 | np.timedelta64 = np.array([self.ticks], numpy_type(self.unit))[0]
        return time

    def to_python(self) -> object:
        """The standard library's date, datetime, timedelta or time, or itself if none is exact."""
        ticks = self.to_numpy()
        clock = clock_of(self.unit)
        try:
            exact = ticks.astype("M8[D]" if clock == "DATE" else f"{ticks.dtype.kind}8[us]")
            time: Any = exact.item()
            if exact != ticks or isinstance(time, int):  # NumPy gives an int for a far year.
                return self
            if clock == "TIME_OF_DAY":
                return (_EPOCH + time).time() if time.days == 0 else self
            return time.replace(tzinfo=datetime.UTC) if clock == "ZONED" else time
        except OverflowError:
            return self


def ticks_of(times: Array, *, is_zoned: bool = False) -> tuple[Array, Unit]:
    """The int64 of datetime64 or timedelta64, in place if a unit has their tick."""
    tick, _ = np.datetime_data(times.dtype)
    is_duration = times.dtype.kind == "m"
    if is_duration and tick in ("Y", "M"):
        raise TypeError(f"{times.dtype} has no fixed length")
    if tick in ("Y", "M", "W", "D") and not is_duration:
        unit = Unit.DATE_DAYS
    else:
        clock = "DURATION" if is_duration else "ZONED" if is_zoned else "LOCAL"
        tick = tick if tick in _TICKS else "ns" if tick in ("ps", "fs", "as") else "s"
        unit = Unit(Unit[f"{clock}_SECONDS"] + _TICKS.index(tick))
    return cast_times(times, unit), unit


def cast_times(times: Array, unit: Unit) -> Array:
    """The ticks of `unit`. It refuses to round or to overflow."""
    cast = times.astype(numpy_type(unit), copy=False)
    if cast is not times and not np.array_equal(cast.astype(times.dtype), times, equal_nan=True):
        raise ValueError(f"a time of {times.dtype} cannot be held exactly as {cast.dtype}")
    return cast.view(np.int64)


type Encoded = tuple[int, int, int | float]


def encode(value: object) -> Encoded:
    """The type, unit and number of a value that is not text."""
    if isinstance(value, _TIMES):
        ticks, unit = _encode_time(value)
        return (MISSING, 0, 0) if ticks == NOT_A_TIME else (INT64, unit, ticks)
    if isinstance(value, Time):
        kind, _, number = encode(value.ticks)
        return kind, Unit(value.unit), number
    if isinstance(value, np.generic) and is_real(value.dtype):
        if isinstance(plain := value.item(), float):
            return FLOAT64 if value.itemsize == 8 else FLOAT32, 0, plain
        value = plain
    if isinstance(value, Decimal):
        has_no_places = value.is_finite() and int(value.as_tuple().exponent) >= 0
        value = int(value) if has_no_places and abs(value) < 2**63 else float(value)
    if isinstance(value, numbers.Integral):
        whole = int(value)
        if -(2**63) <= whole < 2**64:
            return INT64 if whole < 2**63 else UINT64, 0, whole
        value = float(whole)
    if isinstance(value, float):
        return FLOAT64, 0, value
    if value is np.ma.masked or value is getattr(sys.modules.get("pandas"), "NA", None):
        return MISSING, 0, math.nan
    raise TypeError(
        f"the argument must be a string, a number or a time, not {type(value).__name__}"
    )


_TIMES = (datetime.date, datetime.time, datetime.timedelta, np.datetime64, np.timedelta64)
_EPOCH = datetime.datetime(1970, 1, 1)
_ZONED_EPOCH = _EPOCH.replace(tzinfo=datetime.UTC)
_MICROSECOND = datetime.timedelta(microseconds=1)


def _encode_time(time: Any) -> tuple[int, Unit]:
    is_zoned = getattr(time, "tzinfo", None) is not None
    # pandas' times have nanoseconds, which the classes that they extend would drop.
    time = getattr(time, "asm8", time)
    if isinstance(time, np.generic):
        ticks, unit = ticks_of(np.asarray(time), is_zoned=is_zoned)
        return int(ticks), unit
    if isinstance(time, datetime.datetime):
        if is_zoned:
            return (time - _ZONED_EPOCH) // _MICROSECOND, Unit.ZONED_MICROS
        return (time - _EPOCH) // _MICROSECOND, Unit.LOCAL_MICROS
    if isinstance(time, datetime.date):
        return (time - _EPOCH.date()).days, Unit.DATE_DAYS
    if isinstance(time, datetime.timedelta):
        if abs(micros := time // _MICROSECOND) >= 2**63:
            raise ValueError(f"the duration {time} overflows 64 bits of microseconds")
        return micros, Unit.DURATION_MICROS
    if is_zoned:
        raise TypeError("no feature can hold a time of day that has a time zone")
    since_midnight = datetime.datetime.combine(_EPOCH, time) - _EPOCH
    return since_midnight // _MICROSECOND, Unit.TIME_OF_DAY_MICROS


type Value = int | float | np.float32 | str | bytes | Time | None


def decode(value: Encoded | str | bytes | None) -> Value:
    """The reverse of `encode`. Text and None are left as they are."""
    if not isinstance(value, tuple):
        return value
    kind, unit, number = value
    if unit > Unit.NUMBER:
        return Time(int(number), Unit(unit))
    return np.float32(number) if kind == FLOAT32 else number
