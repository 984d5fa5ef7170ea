package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

import (
	"iter"
	"unsafe"
)

// A Transaction holds batches that join a resource all together, or not at all. Until it commits,
// the resource is neither locked nor changed. Close it, which drops what was not committed.
type Transaction struct {
	handle[*C.gbt_transaction]
	resourceLock *lock
}

// Begin starts a transaction, which counts as a call under way on r until it is closed.
func (r *QuantileResource) Begin() (*Transaction, error) {
	return get(func(c *call) *Transaction {
		var begun *C.gbt_transaction
		resource := r.locked(c)
		t := &Transaction{resourceLock: c.locks[0]}
		c.check(C.gbt_quantile_resource_begin(resource, &begun, c.enter(working)))
		t.own(begun, func() { C.gbt_transaction_destroy(begun) })
		return t
	})
}

// Add takes the rows of batch as an empty resource would.
func (t *Transaction) Add(batch Batch) error {
	return do(func(c *call) { c.check(C.gbt_transaction_add(t.locked(c), c.batch(batch), c.enter(working))) })
}

// Commit merges the batches into the resource. After it succeeds, Add and Commit are refused.
func (t *Transaction) Commit() error {
	return do(func(c *call) {
		c.locks = append(c.locks, t.resourceLock)
		c.check(C.gbt_transaction_commit(t.locked(c), c.enter(working)))
	})
}

// AddAll adds every batch in one [Transaction]: none if one is refused, or if the iterator panics or
// yields an error, which comes back in an [ErrSourceFailed]. A batch may be reused once yield returns.
func (r *QuantileResource) AddAll(batches iter.Seq2[Batch, error]) error {
	t, err := r.Begin()
	if err != nil {
		return err
	}
	defer t.Close()
	for batch, err := range batches {
		if err != nil {
			return errorf(ErrSourceFailed, "the source failed: %w", err)
		}
		if err := t.Add(batch); err != nil {
			return err
		}
	}
	return t.Commit()
}

// AddArrowStream adds every batch of a struct ArrowArrayStream, or none. The stream stays yours to
// release. The column that weightColumn names, unless that is "", holds weights and is not a feature.
// For a reader of arrow-go, give gbtarrow.Batches to [QuantileResource.AddAll].
func (r *QuantileResource) AddArrowStream(stream unsafe.Pointer, weightColumn string) error {
	return do(func(c *call) {
		// Go does not follow a pointer to an incomplete C type. A stream left on the stack would move
		// when its callbacks, if they are in Go, made the stack grow.
		c.pin(stream)
		c.check(C.gbt_quantile_resource_add_arrow_stream( // Unlocked, as the producer may need r.
			r.in(c), (*C.struct_ArrowArrayStream)(stream), c.optionalString(weightColumn), c.enter(streaming)))
	})
}
