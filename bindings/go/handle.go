package gbtkit

import (
	"runtime"
	"sync/atomic"
)

// An object is a C object and a count of its users: its handle, and each call under way.
type object struct {
	pointer any
	lock    *lock
	users   atomic.Int64
	release func() // Drops a user, and frees the C object if that was the last.

	names atomic.Pointer[[]string] // Those of a bucketizer's features, once a call has needed them.
}

// A handle owns an object whose C pointer has the type P. Closing it waits for no call.
type handle[P any] struct {
	current atomic.Pointer[object] // nil in the zero value, then an object, then closed.
}

var closed = &object{release: func() {}}

// Close frees the handle's memory, once the calls under way have ended. It always returns nil.
func (h *handle[P]) Close() error {
	if old := h.current.Swap(closed); old != nil {
		old.release()
	}
	return nil
}

// own takes over a C object in place of any earlier one. A closed handle stays closed.
func (h *handle[P]) own(pointer P, destroy func()) {
	o := &object{pointer: pointer, lock: &lock{queue: make(gate, 1)}}
	cleanup := runtime.AddCleanup(o, func(destroy func()) { destroy() }, destroy)
	o.users.Store(1)
	o.release = func() {
		if o.users.Add(-1) == 0 {
			cleanup.Stop()
			runtime.KeepAlive(o) // Or the cleanup might have started.
			destroy()
		}
	}
	for old := h.current.Load(); old != closed; old = h.current.Load() {
		if h.current.CompareAndSwap(old, o) {
			if old != nil {
				old.release()
			}
			return
		}
	}
	o.release()
	must(ErrClosed)
}

// acquire returns the object, which lives until it is released.
func (h *handle[P]) acquire() (*object, error) {
	for o := h.current.Load(); o != closed; o = h.current.Load() {
		if o == nil {
			return nil, errorf(ErrFailedPrecondition, "the handle is a zero value, and holds nothing")
		}
		// With no users, the object has left the handle since it was loaded.
		if users := o.users.Load(); users > 0 && o.users.CompareAndSwap(users, users+1) {
			return o, nil
		}
	}
	return nil, ErrClosed
}

// borrow returns the object, which lives until the call ends.
func (h *handle[P]) borrow(c *call) *object {
	o, err := h.acquire()
	must(err)
	c.atEnd(o.release)
	return o
}

// in returns the pointer for a C function that does not lock the object.
func (h *handle[P]) in(c *call) P {
	return h.borrow(c).pointer.(P)
}

// locked returns the pointer for a C function that locks the object. [call.enter] waits for its turn.
func (h *handle[P]) locked(c *call) P {
	o := h.borrow(c)
	c.locks = append(c.locks, o.lock)
	return o.pointer.(P)
}
