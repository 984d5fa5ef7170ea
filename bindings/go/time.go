package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

import "time"

// A Unit is what a feature's numbers count. Units that differ only in their tick convert exactly, and
// any other unit than a feature's own is refused.
type Unit int32

// A zoned time counts from one instant, whatever its zone. A local one is a reading of some clock.
const (
	UnitNumber           Unit = C.GBT_UNIT_NUMBER
	UnitDateDays         Unit = C.GBT_UNIT_DATE_DAYS
	UnitDateMillis       Unit = C.GBT_UNIT_DATE_MILLIS
	UnitLocalSeconds     Unit = C.GBT_UNIT_LOCAL_SECONDS
	UnitLocalMillis      Unit = C.GBT_UNIT_LOCAL_MILLIS
	UnitLocalMicros      Unit = C.GBT_UNIT_LOCAL_MICROS
	UnitLocalNanos       Unit = C.GBT_UNIT_LOCAL_NANOS
	UnitZonedSeconds     Unit = C.GBT_UNIT_ZONED_SECONDS
	UnitZonedMillis      Unit = C.GBT_UNIT_ZONED_MILLIS
	UnitZonedMicros      Unit = C.GBT_UNIT_ZONED_MICROS
	UnitZonedNanos       Unit = C.GBT_UNIT_ZONED_NANOS
	UnitDurationSeconds  Unit = C.GBT_UNIT_DURATION_SECONDS
	UnitDurationMillis   Unit = C.GBT_UNIT_DURATION_MILLIS
	UnitDurationMicros   Unit = C.GBT_UNIT_DURATION_MICROS
	UnitDurationNanos    Unit = C.GBT_UNIT_DURATION_NANOS
	UnitTimeOfDaySeconds Unit = C.GBT_UNIT_TIME_OF_DAY_SECONDS
	UnitTimeOfDayMillis  Unit = C.GBT_UNIT_TIME_OF_DAY_MILLIS
	UnitTimeOfDayMicros  Unit = C.GBT_UNIT_TIME_OF_DAY_MICROS
	UnitTimeOfDayNanos   Unit = C.GBT_UNIT_TIME_OF_DAY_NANOS
)

// LocalTime returns what a clock in t's location reads at t, for timestamps that have no zone.
func LocalTime(t time.Time) Value {
	return ticks(wallClock(t), UnitLocalNanos)
}

// Date returns the day that it is at t, in t's location.
func Date(t time.Time) Value {
	return int64Value(midnight(t).Unix() / (24 * 60 * 60)).In(UnitDateDays)
}

// TimeOfDay returns what a clock in t's location reads at t, without the date.
func TimeOfDay(t time.Time) Value {
	return int64Value(int64(wallClock(t).Sub(midnight(t)))).In(UnitTimeOfDayNanos)
}

// wallClock returns the time in UTC that reads as t does.
func wallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

func midnight(t time.Time) time.Time {
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// ticks counts from 1970 to t in the finest unit that holds it exactly: nanos, or one of the three
// units that come before it.
func ticks(t time.Time, nanos Unit) Value {
	for coarser, tick := range [...]int64{1, 1e3, 1e6, 1e9} {
		perSecond := 1e9 / tick
		count := t.Unix()*perSecond + int64(t.Nanosecond())/tick
		// It comes back as t unless it overflowed or was rounded.
		if time.Unix(count/perSecond, count%perSecond*tick).Equal(t) {
			return int64Value(count).In(nanos - Unit(coarser))
		}
	}
	return Value{err: errorf(ErrLimitExceeded, "no unit holds the time %s exactly", t.Format(time.RFC3339Nano))}
}
