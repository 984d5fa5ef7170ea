package gbtkit_test

import (
	"encoding/json"
	"math"
	"testing"
	"time"

	"gbtkit.invalid/gbtkit"
)

func TestValueOf(t *testing.T) {
	type (
		celsius float32
		city    string
	)
	for _, test := range [][2]any{
		{nil, nil}, {gbtkit.Value{}, nil}, {gbtkit.ValueOf(3), int64(3)},
		{true, int64(1)}, {false, int64(0)},
		{int8(-128), int64(-128)}, {math.MinInt64, int64(math.MinInt64)}, {time.March, int64(3)},
		{uint8(255), uint64(255)}, {uint64(math.MaxUint64), uint64(math.MaxUint64)},
		{float32(0.1), float32(0.1)}, {0.1, 0.1}, {celsius(-4.5), float32(-4.5)},
		{"", ""}, {"a\x00\xff", "a\x00\xff"}, {city("Oslo"), "Oslo"}, {[]byte{0xff}, "\xff"}, {[]byte(nil), ""},
		{json.Number("-9007199254740993"), int64(-1<<53 - 1)},
		{json.Number("18446744073709551615"), uint64(math.MaxUint64)},
		{json.Number("18446744073709551616"), float64(1 << 64)},
		{json.Number("0.1"), 0.1}, {json.Number("1E3"), 1000.0},
	} {
		value := gbtkit.ValueOf(test[0])
		expect(t, []any{value.Any(), value.Unit(), value.Err()}, []any{test[1], gbtkit.Unit(0), nil})
	}
}

func TestWhatCannotBeAValue(t *testing.T) {
	for words, x := range map[string]any{
		"[]int": []int{1}, "complex128": 1i, "*int": new(1), "gbtkit.Float16": gbtkit.Float16(1), "BFloat16": gbtkit.BFloat16(1),
	} {
		expectError(t, gbtkit.ValueOf(x).Err(), gbtkit.ErrTypeMismatch, words)
	}
	expectError(t, gbtkit.ValueOf(json.Number("1e999")).Err(), gbtkit.ErrInvalidArgument, "1e999")
	expectError(t, gbtkit.ValueOf(json.Number("ten")).Err(), gbtkit.ErrInvalidArgument, "ten")
	expectError(t, gbtkit.ValueOf(time.Unix(0, math.MaxInt64).Add(1)).Err(), gbtkit.ErrLimitExceeded, "2262")
}

func TestTimes(t *testing.T) {
	// It is 02:30 on the first day of 1970 in UTC.
	evening := time.Date(1969, 12, 31, 21, 30, 0, 7, time.FixedZone("", -5*3600))
	for _, test := range []struct {
		value gbtkit.Value
		count int64
		unit  gbtkit.Unit
	}{
		{gbtkit.ValueOf(evening), 9000e9 + 7, gbtkit.UnitZonedNanos},
		{gbtkit.LocalTime(evening), -9000e9 + 7, gbtkit.UnitLocalNanos},
		{gbtkit.Date(evening), -1, gbtkit.UnitDateDays},
		{gbtkit.Date(evening.UTC()), 0, gbtkit.UnitDateDays},
		{gbtkit.TimeOfDay(evening), 77400e9 + 7, gbtkit.UnitTimeOfDayNanos},
		{gbtkit.ValueOf(-time.Minute), -60e9, gbtkit.UnitDurationNanos},
		{gbtkit.ValueOf(time.Unix(0, math.MinInt64)), math.MinInt64, gbtkit.UnitZonedNanos},
		{gbtkit.ValueOf(time.Unix(0, math.MaxInt64)), math.MaxInt64, gbtkit.UnitZonedNanos},
		{gbtkit.ValueOf(time.Time{}), -62135596800e6, gbtkit.UnitZonedMicros},
		{gbtkit.ValueOf(time.UnixMilli(1<<60 + 1)), 1<<60 + 1, gbtkit.UnitZonedMillis},
		{gbtkit.LocalTime(time.Unix(1<<55, 0).UTC()), 1 << 55, gbtkit.UnitLocalSeconds},
	} {
		expect(t, test.value, gbtkit.ValueOf(test.count).In(test.unit))
	}
}
