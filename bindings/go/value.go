package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unsafe"
)

// A Value is one typed value: missing, text, or a float32, float64, int64 or uint64 with a [Unit].
// The zero Value is missing. It is the other languages' Scalar.
//
// What makes a value returns no error. One that cannot be made holds the error instead: [Value.Err]
// returns it, and so does every call that takes the value.
type Value struct {
	dtype  DType // Zero unless it is a number.
	unit   Unit
	bits   uint64 // Those of a float64 for either float.
	isText bool
	text   string
	err    error
}

// ValueOf converts x:
//
//	nil                      missing
//	bool, integer or float   a number; a named type counts as its underlying type
//	json.Number              an int64 or uint64 if it is written as one, or else the nearest float64
//	string or []byte         text, which shares the bytes; a nil slice is the empty text
//	time.Time                a zoned time; see also [LocalTime], [Date] and [TimeOfDay]
//	time.Duration            a duration
//	Value                    itself
func ValueOf(x any) Value {
	switch x := x.(type) {
	case nil:
		return Value{}
	case Value:
		return x
	case json.Number:
		return parseNumber(string(x))
	case []byte:
		return Value{isText: true, text: unsafe.String(unsafe.SliceData(x), len(x))}
	case time.Time:
		return ticks(x, UnitZonedNanos)
	case time.Duration:
		return int64Value(int64(x)).In(UnitDurationNanos)
	case Float16, BFloat16: // Their bits are not their values.
	default:
		switch reflected := reflect.ValueOf(x); {
		case reflected.CanFloat():
			return Value{dtype: dtypeOfKind[reflected.Kind()], bits: math.Float64bits(reflected.Float())}
		case reflected.CanInt():
			return int64Value(reflected.Int())
		case reflected.CanUint():
			return Value{dtype: TypeUint64, bits: reflected.Uint()}
		case reflected.Kind() == reflect.String:
			return Value{isText: true, text: reflected.String()}
		case reflected.Kind() == reflect.Bool && reflected.Bool():
			return int64Value(1)
		case reflected.Kind() == reflect.Bool:
			return int64Value(0)
		}
	}
	return Value{err: errorf(ErrTypeMismatch, "no value has the type %v", reflect.TypeOf(x))}
}

// Values returns the [ValueOf] each item.
func Values(items ...any) []Value {
	values := make([]Value, len(items))
	for i, item := range items {
		values[i] = ValueOf(item)
	}
	return values
}

// In returns the number as a count of unit, such as ValueOf(1700000000).In(UnitZonedSeconds). It
// converts nothing.
func (v Value) In(unit Unit) Value {
	v.unit = unit
	return v
}

// Err returns the error that came up in making the value, if any.
func (v Value) Err() error { return v.err }

// DType returns the type of a number, or else 0.
func (v Value) DType() DType { return v.dtype }

// Unit returns what a number counts. Zero, like [UnitNumber], means a plain number.
func (v Value) Unit() Unit { return v.unit }

// Any returns the value as a float32, float64, int64, uint64 or string, or nil if it is missing.
// The string has the text's bytes, which need not be UTF-8.
func (v Value) Any() any {
	switch v.dtype {
	case TypeFloat32:
		return float32(v.Float64())
	case TypeFloat64:
		return v.Float64()
	case TypeInt64:
		return int64(v.bits)
	case TypeUint64:
		return v.bits
	}
	if v.isText {
		return v.text
	}
	return nil
}

// Float64 returns a number as a float64, which rounds integers beyond 2⁵³. Any other value gives 0.
func (v Value) Float64() float64 {
	switch v.dtype {
	case TypeInt64:
		return float64(int64(v.bits))
	case TypeUint64:
		return float64(v.bits)
	}
	return math.Float64frombits(v.bits)
}

// String formats the value as its type would be.
func (v Value) String() string { return fmt.Sprint(v.Any()) }

// errorIn returns any error that v holds, as that of a feature, whose name may be "".
func (v Value) errorIn(feature int, name string) error {
	cause, ok := v.err.(*Error)
	if !ok {
		return nil
	}
	label := strconv.Itoa(feature)
	if name != "" {
		label = strconv.Quote(name)
	}
	return &Error{Code: cause.Code, Message: "feature " + label + ": " + cause.Message, Row: -1, Feature: feature}
}

func int64Value(number int64) Value { return Value{dtype: TypeInt64, bits: uint64(number)} }

func parseNumber(text string) Value {
	if !strings.ContainsAny(text, ".eE") { // Spares a fraction the errors, which allocate.
		if number, err := strconv.ParseInt(text, 10, 64); err == nil {
			return ValueOf(number)
		}
		if number, err := strconv.ParseUint(text, 10, 64); err == nil {
			return ValueOf(number)
		}
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return Value{err: errorf(ErrInvalidArgument, "the json.Number is not a float64: %v", err)}
	}
	return ValueOf(number)
}

// The type of the number in each type of scalar.
var dtypeOfScalar = [C.GBT_TEXT + 1]DType{
	C.GBT_FLOAT32: TypeFloat32, C.GBT_FLOAT64: TypeFloat64, C.GBT_INT64: TypeInt64, C.GBT_UINT64: TypeUint64,
}

// numberOf takes a number in its feature's type.
func numberOf(value *C.gbt_value) Value {
	return Value{dtype: DType(value.dtype), bits: *(*uint64)(unsafe.Pointer(&value.as))}
}

// valueOf copies a scalar to Go memory.
func valueOf(scalar *C.gbt_scalar) Value {
	switch contents := unsafe.Pointer(&scalar.as); scalar._type {
	case C.GBT_MISSING:
		return Value{}
	case C.GBT_TEXT:
		return Value{isText: true, text: stringOf((*C.gbt_text)(contents))}
	default:
		return Value{dtype: dtypeOfScalar[scalar._type], unit: Unit(scalar.unit), bits: *(*uint64)(contents)}
	}
}

// scalar copies v to C memory, less any error that it holds.
func (c *call) scalar(v Value) (scalar C.gbt_scalar) {
	if contents := unsafe.Pointer(&scalar.as); v.isText {
		scalar._type, *(*C.gbt_text)(contents) = C.GBT_TEXT, c.text(v.text)
	} else {
		scalar._type, *(*uint64)(contents) = C.gbt_scalar_type(slices.Index(dtypeOfScalar[:], v.dtype)), v.bits
	}
	scalar.unit = C.gbt_unit(v.unit)
	return scalar
}
