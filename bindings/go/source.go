package gbtkit

// #include <gbtkit/gbtkit.h>
// extern gbt_status gbtkitNextBatch(void* context, gbt_batch* batch, gbt_error* error);
import "C"

import (
	"iter"
	"runtime/cgo"
	"unsafe"
)

// AddAll adds every batch, or none if one is refused, or if the iterator yields an error or panics.
// A batch's memory may be reused once yield returns. The resource is locked meanwhile, so the
// iterator must not call it.
//
// The iterator's error comes back wrapped in an [ErrSourceFailed].
func (r *QuantileResource) AddAll(batches iter.Seq2[Batch, error]) error {
	f := r.startFeed()
	defer f.finish(C.GBT_SOURCE_FAILED)
	if f.wanted == nil {
		return f.err
	}
	for batch, err := range batches {
		if err != nil {
			return &Error{Code: ErrSourceFailed, Message: "the source failed: " + err.Error(), cause: err}
		}
		err = do(func(c *call) {
			*f.wanted = *c.batch(batch)
			f.answer(C.GBT_OK)
			must(f.err)
		})
		if err != nil {
			return err
		}
	}
	f.finish(C.GBT_OK)
	return f.err
}

// AddArrowStream adds every batch of a struct ArrowArrayStream, or none. The stream stays yours to
// release. The column that weightColumn names, unless that is "", holds weights and is not a feature.
// For a reader of arrow-go, give gbtarrow.Batches to [QuantileResource.AddAll].
func (r *QuantileResource) AddArrowStream(stream unsafe.Pointer, weightColumn string) error {
	return do(func(c *call) {
		// Go does not follow a pointer to an incomplete C type. A stream left on the stack would move
		// when its callbacks, if they are in Go, made the stack grow.
		c.pin(stream)
		c.check(C.gbt_quantile_resource_add_arrow_stream(
			r.in(c), (*C.struct_ArrowArrayStream)(stream), c.optionalString(weightColumn), c.error))
	})
}

// A feed hands batches to a C call that runs on a goroutine of its own. The iterator then stays on
// its caller's, where a panic has no C frames to unwind.
type feed struct {
	requests chan *C.gbt_batch // Closed when the C call returns.
	answers  chan C.gbt_status
	wanted   *C.gbt_batch // The batch to fill, or nil once the C call has returned.
	err      error        // What it returned.
}

func (r *QuantileResource) startFeed() *feed {
	f := &feed{requests: make(chan *C.gbt_batch), answers: make(chan C.gbt_status)}
	resource := &r.handle // A nil r panics here, where its caller can recover.
	go func() {
		defer close(f.requests)
		f.err = do(func(c *call) {
			context := one[cgo.Handle](c)
			*context = cgo.NewHandle(f)
			defer context.Delete()
			c.check(C.gbt_quantile_resource_add_all((*C.gbt_quantile_resource)(c.object(resource)),
				C.gbt_batch_source(C.gbtkitNextBatch), unsafe.Pointer(context), c.error))
		})
	}()
	f.wanted = <-f.requests
	return f
}

// answer returns when C is done with the batch.
func (f *feed) answer(status C.gbt_status) {
	f.answers <- status
	f.wanted = <-f.requests
}

// finish leaves the batch zeroed, which ends the C call.
func (f *feed) finish(status C.gbt_status) {
	if f.wanted != nil {
		f.answer(status)
	}
}

//export gbtkitNextBatch
func gbtkitNextBatch(context unsafe.Pointer, batch *C.gbt_batch, _ *C.gbt_error) C.gbt_status {
	f := (*cgo.Handle)(context).Value().(*feed)
	f.requests <- batch
	return <-f.answers
}
