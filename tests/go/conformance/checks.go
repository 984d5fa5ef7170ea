package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gbtkit.invalid/gbtkit"
)

// Floats that JSON cannot spell come as strings.
type (
	single float32
	double float64
)

func (x *single) UnmarshalJSON(text []byte) error { return parseFloat(x, text) }
func (x *double) UnmarshalJSON(text []byte) error { return parseFloat(x, text) }

func parseFloat[T single | double](x *T, text []byte) error {
	number, err := strconv.ParseFloat(string(bytes.Trim(text, `"`)), 64)
	*x = T(number)
	return err
}

func expect[T comparable](what string, got, wanted []T) error {
	if len(got) != len(wanted) {
		return fmt.Errorf("%s has %d items, not %d", what, len(got), len(wanted))
	}
	for i := range got {
		if got[i] != wanted[i] {
			return fmt.Errorf("%s[%d] is %v, not %v", what, i, got[i], wanted[i])
		}
	}
	return nil
}

func near(a, b float64) bool {
	return math.Abs(a-b) <= 1e-9 || math.IsNaN(a) && math.IsNaN(b)
}

func expectElements[T gbtkit.Element](what string, view gbtkit.View, wanted []T) error {
	got, err := gbtkit.Elements[T](view)
	if err != nil {
		return err
	}
	return expect(what, got, wanted)
}

// An outcome says whether a step is refused, and how.
type outcome struct {
	Error        bool
	Message      string
	Row, Feature *int
}

func (wanted outcome) matches(err error) bool {
	if !wanted.Error {
		return err == nil
	}
	refusal, ok := errors.AsType[*gbtkit.Error](err)
	return ok && strings.Contains(refusal.Message, wanted.Message) &&
		*cmp.Or(wanted.Row, &refusal.Row) == refusal.Row && *cmp.Or(wanted.Feature, &refusal.Feature) == refusal.Feature
}

// allOrNothing runs step, and lets its refusal through only if the state is as it was.
func allOrNothing[T comparable](state func() ([]T, error), step func() error) error {
	before, err := state()
	if err != nil {
		return err
	}
	refusal := step()
	if refusal == nil {
		return nil
	}
	if after, err := state(); err != nil || !slices.Equal(before, after) {
		return fmt.Errorf("a refused call changed its handle: %v", refusal)
	}
	return refusal
}
