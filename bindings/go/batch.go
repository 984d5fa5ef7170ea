package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

import "unsafe"

// A Batch is rows of a table, read in place. It is one of these, or a pointer to one:
//
//   - a [View] of shape [rows, features]
//   - [Columns] or [DescribedColumns]
//   - [Sparse]
//   - [Arrow]
//   - [Weighted], which adds weights to any of those
//
// NaN and null are missing values: they are counted, but never ranked.
type Batch interface {
	isBatch()
}

// Columns is a batch with one view of rank 1 for each feature. Their types may differ.
type Columns []View

// DescribedColumns is [Columns] with nulls and units.
type DescribedColumns []Column

// A Column is one feature's values, with what a view cannot say.
type Column struct {
	Values View // Of rank 1.
	Valid  View // A [Vector] of bool that is false in the missing rows. Leave it zero if none is.
	Unit   Unit // The default is plain numbers.
}

// Weighted is a batch whose rows have weights. Bucketizing ignores them.
type Weighted struct {
	Rows Batch
	// A weight for each row, in shape [rows] or [rows, 1], or one for all, in shape [] or [1]: float32
	// or float64, finite and not negative. Zero leaves a row out of the ranks.
	Weights View
}

// Index is the types that the offsets and indices of a sparse matrix can have.
type Index interface {
	~int | ~int32 | ~int64
}

// Sparse is a batch in SciPy's compressed form, as [CSR] or [CSC] returns it. Indices need not be
// sorted. One that is repeated or out of range is refused.
type Sparse struct {
	AbsentIsMissing bool // By default an absent entry is zero.

	layout                   C.gbt_sparse_layout
	rows, columns            int
	offsets, indices, values View
}

// CSR returns the matrix whose row r has the entries from offsets[r] up to offsets[r+1] of values,
// in the columns that indices gives.
func CSR[O, I Index, T Real](rows, columns int, offsets []O, indices []I, values []T) Sparse {
	return Sparse{
		layout: C.GBT_CSR, rows: rows, columns: columns,
		offsets: Vector(offsets), indices: Vector(indices), values: Vector(values),
	}
}

// CSC returns the matrix whose column c has the entries from offsets[c] up to offsets[c+1] of
// values, in the rows that indices gives.
func CSC[O, I Index, T Real](rows, columns int, offsets []O, indices []I, values []T) Sparse {
	matrix := CSR(rows, columns, offsets, indices, values)
	matrix.layout = C.GBT_CSC
	return matrix
}

// Arrow is a record batch in the Arrow C data interface. Its columns are matched to named features
// by name. Package gbtarrow makes one from a record batch of arrow-go.
type Arrow struct {
	// Export is called once by each call that takes the batch. It returns a struct ArrowSchema and a
	// struct ArrowArray, which stay valid and in place until done is called, if that is not nil.
	Export func() (schema, array unsafe.Pointer, done func())
	// The name of a column that holds the weights and is not a feature, or "".
	WeightColumn string
}

func (View) isBatch()             {}
func (Columns) isBatch()          {}
func (DescribedColumns) isBatch() {}
func (Weighted) isBatch()         {}
func (Sparse) isBatch()           {}
func (Arrow) isBatch()            {}

// as finds a T, or a pointer to one, in batch. A method call in its place would move every batch to
// the heap.
func as[T Batch](batch Batch) (form T, ok bool) {
	if pointer, ok := any(batch).(*T); ok && pointer != nil {
		return *pointer, true
	}
	form, ok = batch.(T)
	return form, ok
}

func (c *call) batch(batch Batch) *C.gbt_batch {
	result := c.new[C.gbt_batch]()
	if weighted, ok := as[Weighted](batch); ok {
		batch, result.weights = weighted.Rows, c.view(weighted.Weights)
	}
	if matrix, ok := as[View](batch); ok {
		result.matrix = c.view(matrix)
	} else if columns, ok := as[Columns](batch); ok {
		result.columns, result.num_columns = c.views(columns), C.int64_t(len(columns))
	} else if columns, ok := as[DescribedColumns](batch); ok {
		result.described_columns, result.num_columns = c.columns(columns), C.int64_t(len(columns))
	} else if sparse, ok := as[Sparse](batch); ok {
		result.sparse = c.sparse(sparse)
	} else if arrow, ok := as[Arrow](batch); ok && arrow.Export != nil {
		c.arrow(arrow, result)
	} else {
		must(errorf(ErrInvalidArgument, "the batch's rows are not a View, Columns, DescribedColumns, Sparse or Arrow"))
	}
	return result
}

func (c *call) columns(columns []Column) *C.gbt_column {
	items := c.array[C.gbt_column](len(columns))
	for i, column := range columns {
		items[i] = C.gbt_column{values: c.lend(&column.Values), valid: c.lend(&column.Valid), unit: C.gbt_unit(column.Unit)}
	}
	return unsafe.SliceData(items)
}

func (c *call) sparse(s Sparse) *C.gbt_sparse_matrix {
	matrix := c.new[C.gbt_sparse_matrix]()
	matrix.layout, matrix.absent_is_missing = s.layout, C.bool(s.AbsentIsMissing)
	matrix.num_rows, matrix.num_columns = C.int64_t(s.rows), C.int64_t(s.columns)
	matrix.offsets, matrix.indices, matrix.values = c.lend(&s.offsets), c.lend(&s.indices), c.lend(&s.values)
	c.elements += s.rows + s.columns
	return matrix
}

func (c *call) arrow(a Arrow, batch *C.gbt_batch) {
	schema, array, done := a.Export()
	if done != nil {
		c.atEnd(done)
	}
	if schema == nil || array == nil {
		must(errorf(ErrInvalidArgument, "the Arrow batch exported no rows: a pointer is nil"))
	}
	c.elements += briefElements + 1 // Only C reads its size.
	c.pin(schema)
	c.pin(array)
	batch.arrow_schema, batch.arrow_array = (*C.struct_ArrowSchema)(schema), (*C.struct_ArrowArray)(array)
	batch.weight_column = c.optionalString(a.WeightColumn)
}
