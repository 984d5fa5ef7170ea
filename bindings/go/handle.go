package gbtkit

import (
	"runtime"
	"sync/atomic"
	"unsafe"
)

// An object is a C object and a count of its users: its handle, and each call under way.
type object struct {
	pointer unsafe.Pointer
	users   atomic.Int64
	destroy func()
	cleanup runtime.Cleanup
}

func newObject(pointer unsafe.Pointer, destroy func()) *object {
	o := &object{pointer: pointer, destroy: destroy}
	o.users.Store(1)
	o.cleanup = runtime.AddCleanup(o, func(destroy func()) { destroy() }, destroy)
	return o
}

func (o *object) release() {
	if o.users.Add(-1) == 0 {
		o.cleanup.Stop()
		o.destroy() // Reading the field keeps o reachable until the cleanup has stopped.
	}
}

// A handle owns an object. It takes no lock, so that no call waits for another, or for close.
type handle struct {
	current atomic.Pointer[object] // nil in the zero value, then an object, then closed.
}

var closed = new(object)

// acquire returns the object, which lives until it is released.
func (h *handle) acquire() (*object, error) {
	for {
		o := h.current.Load()
		switch o {
		case nil:
			return nil, errorf(ErrFailedPrecondition, "the handle is a zero value, and holds nothing")
		case closed:
			return nil, ErrClosed
		}
		// With no users, the object has left the handle since it was loaded.
		if users := o.users.Load(); users > 0 && o.users.CompareAndSwap(users, users+1) {
			return o, nil
		}
	}
}

// set takes over o in place of any earlier object. A closed handle stays closed.
func (h *handle) set(o *object) error {
	for {
		old := h.current.Load()
		if old == closed {
			o.release()
			return ErrClosed
		}
		if h.current.CompareAndSwap(old, o) {
			if old != nil {
				old.release()
			}
			return nil
		}
	}
}

func (h *handle) close() error {
	if old := h.current.Swap(closed); old != nil && old != closed {
		old.release()
	}
	return nil
}

// Loans keep memory and objects where C can use them, until they end.
type loans struct {
	pinner  runtime.Pinner
	objects []*object
}

func (l *loans) object(h *handle) unsafe.Pointer {
	o, err := h.acquire()
	must(err)
	l.objects = append(l.objects, o)
	return o.pointer
}

func (l *loans) memory(v *View) {
	must(v.err)
	if v.owner != nil {
		l.object(v.owner)
	}
	l.pin(v.c.data)
}

func (l *loans) pin(memory unsafe.Pointer) {
	if memory != nil {
		l.pinner.Pin(memory)
	}
}

func (l *loans) end() {
	l.pinner.Unpin()
	for _, o := range l.objects {
		o.release()
	}
	clear(l.objects)
	l.objects = l.objects[:0]
}
