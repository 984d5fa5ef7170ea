package gbtkit

import "testing"

// Queue returns the gate at which calls wait for the handle. Locking it stands in for a long call.
func (h *handle[P]) Queue() gate {
	return h.current.Load().lock.queue
}

// NarrowGates lets only this many long calls of each group run at once, until the test ends.
func NarrowGates(t *testing.T, capacity int) map[string]gate {
	gates := map[string]gate{}
	for name, g := range map[string]*gate{"bucketizing": &bucketizing, "streaming": &streaming, "working": &working} {
		original := *g
		t.Cleanup(func() { *g = original })
		*g = make(gate, capacity)
		gates[name] = *g
	}
	return gates
}
