package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"unsafe"
)

// A gate lets in as many goroutines as its capacity, in order of arrival. Each that is in C holds an
// OS thread, and a process dies at 10,000 of those. One that waits at a gate holds none.
type gate chan struct{}

func (g gate) Lock()   { g <- struct{}{} }
func (g gate) Unlock() { <-g }

// Long calls pass one of these gates, so that bucketizing waits for no add, and nothing else waits
// for the producer of a stream. A call on at most briefElements ends too soon for threads to pile up.
var bucketizing, streaming, working = newGate(), newGate(), newGate()

const briefElements = 4096

func newGate() gate { return make(gate, 64+runtime.NumCPU()) }

// A lock is taken before an object's own lock in C, so that goroutines wait here and not there.
type lock struct {
	queue  gate // Keeps the order of arrival, which a mutex alone does not.
	access sync.RWMutex
}

func (l *lock) address() uintptr { return uintptr(unsafe.Pointer(l)) }

// Waits are what the arguments of a C function say about its need to wait.
type waits struct {
	locks     []*lock       // Those of the objects that C will lock.
	onlyReads bool          // Whether it may share them.
	elements  int           // The size of its data, where that is known.
	held      []sync.Locker // What [call.enter] took.
}

// enter waits for the call's locks and then at g, and holds them until C returns. It gives the C
// function's last argument, so that the others, which may run the user's code, hold nothing up.
func (c *call) enter(g gate) *C.gbt_error {
	// All calls lock in one order, so no two wait for each other.
	slices.SortFunc(c.locks, func(a, b *lock) int { return cmp.Compare(a.address(), b.address()) })
	for _, l := range slices.Compact(c.locks) {
		l.queue.Lock()
		if c.onlyReads {
			c.hold(l.access.RLocker())
		} else {
			c.hold(&l.access)
		}
		l.queue.Unlock()
	}
	// A call with no data, such as a flush, may be long. A read into its own variable may wait in C.
	if c.elements <= 0 || c.elements > briefElements || c.onlyReads {
		c.hold(g)
	}
	return c.error
}

func (c *call) hold(locker sync.Locker) {
	locker.Lock()
	c.held = append(c.held, locker)
}

func (c *call) leave() {
	for _, locker := range c.held {
		locker.Unlock()
	}
	c.waits = waits{locks: c.locks[:0], held: c.held[:0]}
}
