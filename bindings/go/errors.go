package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

import (
	"errors"
	"fmt"
)

// A Code is a kind of failure. Its number is that of the C library's gbt_status.
type Code int32

// The codes are sentinels for [errors.Is].
const (
	ErrInvalidArgument    Code = C.GBT_INVALID_ARGUMENT    // A value that makes no sense.
	ErrTypeMismatch       Code = C.GBT_TYPE_MISMATCH       // An element type that does not fit.
	ErrShapeMismatch      Code = C.GBT_SHAPE_MISMATCH      // Extents, counts or names that differ.
	ErrOutOfRange         Code = C.GBT_OUT_OF_RANGE        // An index or view outside its bounds.
	ErrLimitExceeded      Code = C.GBT_LIMIT_EXCEEDED      // Past a limit, or an overflow.
	ErrFailedPrecondition Code = C.GBT_FAILED_PRECONDITION // The handle is in the wrong state.
	ErrCorruptData        Code = C.GBT_CORRUPT_DATA        // Saved bytes that are damaged.
	ErrUnsupportedVersion Code = C.GBT_UNSUPPORTED_VERSION // Saved bytes in a newer format.
	ErrOutOfMemory        Code = C.GBT_OUT_OF_MEMORY       // The handle is unchanged or unusable.
	ErrSourceFailed       Code = C.GBT_SOURCE_FAILED       // A producer of batches failed.
	ErrInternal           Code = C.GBT_INTERNAL            // A fault in gbtkit.
)

// ErrClosed is the error of a call on a closed handle. It is also an [ErrFailedPrecondition].
var ErrClosed = errorf(ErrFailedPrecondition, "the handle is closed")

// Error returns the name of the C constant, such as "GBT_OUT_OF_RANGE".
func (code Code) Error() string {
	return C.GoString(C.gbt_status_name(C.gbt_status(code)))
}

// An Error says why a call was refused.
type Error struct {
	Code    Code
	Message string // Names the argument, feature or row, and the value.
	Row     int    // The row of the batch that is at fault, or -1.
	Feature int    // The feature that is at fault, or -1.
	cause   error
}

// Error returns the message and the name of the code.
func (e *Error) Error() string {
	return fmt.Sprintf("gbtkit: %s (%v)", e.Message, e.Code)
}

// Is reports whether target is the error's [Code].
func (e *Error) Is(target error) bool {
	return target == e.Code
}

// Unwrap returns the error of the iterator behind an [ErrSourceFailed], or else nil.
func (e *Error) Unwrap() error {
	return e.cause
}

func errorf(code Code, format string, arguments ...any) error {
	err := fmt.Errorf(format, arguments...)
	return &Error{Code: code, Message: err.Error(), Row: -1, Feature: -1, cause: errors.Unwrap(err)}
}

// errorOf takes a copy, so that only a failure moves one to the heap.
func errorOf(failure C.gbt_error) error {
	return &Error{Code(failure.code), C.GoString(&failure.message[0]), int(failure.row), int(failure.feature), nil}
}
