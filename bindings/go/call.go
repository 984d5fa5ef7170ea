package gbtkit

// #include <gbtkit/gbtkit.h>
// #include <stdlib.h>
import "C"

import (
	"bytes"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// A call holds the arguments of a call into C. Structs that point at Go memory are built in C
// memory: cgo would search a Go struct, and all that it points into, for pointers that are not pinned.
type call struct {
	error    *C.gbt_error
	scratch  []byte           // C memory, reused from call to call.
	blocks   []unsafe.Pointer // More of it, which is freed when the call ends.
	unused   []byte           // What is left of the latest block, or of scratch.
	pinner   runtime.Pinner
	deferred []func() // What to do when the call ends.
	waits
}

const scratchSize = 16 << 10 // Enough for a row of a few hundred values.

var calls = sync.Pool{New: func() any {
	memory := C.malloc(C.sizeof_gbt_error + scratchSize)
	c := &call{
		error:   (*C.gbt_error)(memory),
		scratch: unsafe.Slice((*byte)(unsafe.Add(memory, C.sizeof_gbt_error)), scratchSize),
	}
	runtime.AddCleanup(c, func(memory unsafe.Pointer) { C.free(memory) }, memory)
	return c
}}

// A refusal is the panic that carries an error from [must] to [do]. It lets arguments be converted
// inside the expression that calls C, which is then never reached with a bad one.
type refusal struct{ err error }

func must(err error) {
	if err != nil {
		panic(refusal{err})
	}
}

// do runs body, and returns the first error that it gives to [must] or [call.check].
func do(body func(c *call)) (err error) {
	c := calls.Get().(*call)
	c.unused = c.scratch
	defer func() {
		c.end()
		calls.Put(c)
		switch cause := recover().(type) {
		case nil:
		case refusal:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	body(c)
	return nil
}

// get is [do] for a body with a result, which is zero after an error.
func get[T any](body func(c *call) T) (result T, err error) {
	err = do(func(c *call) { result = body(c) })
	return result, err
}

// peek is [get] for a body that fails only on a closed handle.
func peek[T any](body func(c *call) T) T {
	result, _ := get(body)
	return result
}

// fetch is [get] for a C function that fills in an Out, from which convert makes the result.
func fetch[Out, T any](convert func(*Out) T, fill func(c *call, out *Out) C.gbt_status) (T, error) {
	return get(func(c *call) T {
		out := c.new[Out]()
		c.check(fill(c, out))
		return convert(out)
	})
}

func (c *call) check(status C.gbt_status) {
	c.leave()
	if status != C.GBT_OK {
		must(errorOf(*c.error))
	}
}

func (c *call) pin(memory unsafe.Pointer) {
	if memory != nil {
		c.pinner.Pin(memory)
	}
}

func (c *call) atEnd(action func()) {
	c.deferred = append(c.deferred, action)
}

func (c *call) end() {
	c.leave()
	c.pinner.Unpin() // Early, as an action may panic, and a pin that is never undone ends the program.
	for _, action := range c.deferred {
		action()
	}
	for _, block := range c.blocks {
		C.free(block)
	}
	c.deferred = slices.Delete(c.deferred, 0, len(c.deferred))
	c.blocks, c.unused = slices.Delete(c.blocks, 0, len(c.blocks)), nil
}

// array returns n zeroed items in C memory that lasts as long as the call.
func (c *call) array[T any](n int) []T {
	const alignment = 8
	// An empty array still has an address.
	size := (max(n, 1)*int(unsafe.Sizeof(*new(T))) + alignment - 1) &^ (alignment - 1)
	if size > len(c.unused) {
		block := C.malloc(C.size_t(size + scratchSize))
		c.blocks, c.unused = append(c.blocks, block), unsafe.Slice((*byte)(block), size+scratchSize)
	}
	memory := c.unused[:size]
	c.unused = c.unused[size:]
	clear(memory)
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), max(n, 1))[:n]
}

func (c *call) new[T any]() *T {
	return &c.array[T](1)[0]
}

// counted gives a list as C takes an optional one: NULL if it is empty, and its length.
func counted[T any](items []T) (*T, C.int64_t) {
	return (*T)(addressOf(items)), C.int64_t(len(items))
}

// list converts each item to C memory that lasts as long as the call.
func (c *call) list[From, To any](items []From, convert func(From) To) []To {
	result := c.array[To](len(items))
	for i, item := range items {
		result[i] = convert(item)
	}
	return result
}

// sliceOf converts each item of a C array to Go memory. It gives nil for none.
func sliceOf[From, To any](first *From, count C.int64_t, convert func(*From) To) []To {
	items, result := unsafe.Slice(first, count), slices.Grow([]To(nil), int(count))
	for i := range items {
		result = append(result, convert(&items[i]))
	}
	return result
}

func (c *call) int64s(numbers []int) []C.int64_t {
	return c.list(numbers, func(number int) C.int64_t { return C.int64_t(number) })
}

// text copies any bytes, where [call.string] refuses a NUL.
func (c *call) text(text string) C.gbt_text {
	characters := c.array[byte](len(text))
	copy(characters, text)
	return C.gbt_text{data: (*C.char)(unsafe.Pointer(unsafe.SliceData(characters))), size: C.int64_t(len(text))}
}

func stringOf(text *C.gbt_text) string {
	return string(unsafe.Slice((*byte)(unsafe.Pointer(text.data)), text.size))
}

func (c *call) string(text string) *C.char {
	if strings.Contains(text, "\x00") {
		must(errorf(ErrInvalidArgument, "%q holds a NUL byte", text))
	}
	characters := c.array[byte](len(text) + 1)
	copy(characters, text)
	return (*C.char)(unsafe.Pointer(&characters[0]))
}

// optionalString gives NULL for "".
func (c *call) optionalString(text string) *C.char {
	if text == "" {
		return nil
	}
	return c.string(text)
}

func addressOf[T any](data []T) unsafe.Pointer {
	if len(data) == 0 {
		return nil
	}
	return unsafe.Pointer(&data[0])
}

// saved moves the bytes of a save call to Go memory.
func saved(buffer *C.gbt_buffer) []byte {
	defer C.gbt_buffer_free(buffer)
	return bytes.Clone(unsafe.Slice((*byte)(buffer.data), buffer.size))
}

// written is [saved] for text.
func written(buffer *C.gbt_buffer) string {
	return string(saved(buffer))
}

func ints(numbers []C.int64_t) []int {
	result := make([]int, len(numbers))
	for i, number := range numbers {
		result[i] = int(number)
	}
	return result
}

// saturated keeps a number that is too large for C from wrapping round to a valid one.
func saturated(number int) C.int32_t {
	return C.int32_t(min(max(number, math.MinInt32), math.MaxInt32))
}
