package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

import (
	"cmp"
	"unsafe"
)

// A Batch is rows of a table, read in place. It is one of these, or a pointer to one:
//
//   - a [View] of shape [rows, features]
//   - [Columns] or [DescribedColumns]
//   - [Sparse]
//   - [Arrow]
//   - [Weighted] or [Annotated], which add to any of those, or to each other
//
// NaN and null are missing values: they are counted, but never ranked. Where both the columns and
// the features have names, each feature picks its column, and the others are ignored.
type Batch interface {
	isBatch()
}

// Columns is a batch with one view of rank 1 for each feature. Their types may differ.
type Columns []View

// DescribedColumns is [Columns] with names, text, nulls and units.
type DescribedColumns []Column

// A Column is one column of a table, with what a view cannot say. It has Values or Text.
type Column struct {
	Name   string // Every column of a batch has one, or none has.
	Values View   // Of rank 1.
	Unit   Unit   // Of the values. The default is plain numbers.

	// A category for each row, which may be empty and need not be UTF-8. Each call copies the bytes once.
	Text []string
	// For packed text, which is read in place: row i is the bytes of Values from Offsets[i] up to
	// Offsets[i+1]. It is a [Vector] of an [Index] type.
	Offsets View

	Valid View // A [Vector] of bool that is false in the missing rows. Leave it zero if none is.
}

// Weighted is a batch whose rows have weights. Bucketizing ignores them.
type Weighted struct {
	Rows Batch
	// A weight for each row, in shape [rows] or [rows, 1], or one for all, in shape [] or [1]: of any
	// [Real] type, finite and not negative. Zero leaves a row out of the ranks.
	Weights View
}

// Annotated is a batch with instructions for reading its columns.
type Annotated struct {
	Rows Batch
	// The name of a column that holds the weights and is not a feature, in place of an [Arrow]'s own.
	WeightColumn string
	// For each feature, what its column counts in place of the column's own unit. Zero leaves that.
	Units []Unit
	// By default it is an error if no column has a feature's name.
	AbsentFeaturesAreMissing bool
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
func (Annotated) isBatch()        {}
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
	var annotations Annotated
	for range 2 { // The two wrappers come in either order, and each at most once.
		if weighted, ok := as[Weighted](batch); ok && result.weights == nil {
			batch, result.weights = weighted.Rows, c.view(weighted.Weights)
		} else if annotated, ok := as[Annotated](batch); ok && annotations.Rows == nil {
			batch, annotations = annotated.Rows, annotated
		}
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
		annotations.WeightColumn = cmp.Or(annotations.WeightColumn, arrow.WeightColumn)
	} else {
		must(errorf(ErrInvalidArgument, "the batch's rows are not a View, Columns, DescribedColumns, Sparse or Arrow"))
	}
	result.weight_column = c.optionalString(annotations.WeightColumn)
	result.units, result.num_units = counted(c.list(annotations.Units, func(unit Unit) C.gbt_unit { return C.gbt_unit(unit) }))
	result.absent_features_are_missing = C.bool(annotations.AbsentFeaturesAreMissing)
	return result
}

func (c *call) columns(columns []Column) *C.gbt_column {
	items := c.array[C.gbt_column](len(columns))
	for i, column := range columns {
		if column.Values == (View{}) && column.Offsets == (View{}) { // Text may be nil, with no rows.
			column.Values, column.Offsets = c.pack(column.Text)
		} else if column.Text != nil {
			must(errorf(ErrInvalidArgument, "column %d has Text, and also Values or Offsets", i))
		}
		items[i] = C.gbt_column{
			name: c.optionalString(column.Name), unit: C.gbt_unit(column.Unit),
			values: c.lend(&column.Values), offsets: c.lend(&column.Offsets), valid: c.lend(&column.Valid),
		}
	}
	return unsafe.SliceData(items)
}

// pack copies texts end to end, which costs less than pinning each.
func (c *call) pack(texts []string) (bytes, offsets View) {
	ends := c.array[int](len(texts) + 1)
	for i, text := range texts {
		ends[i+1] = ends[i] + len(text)
	}
	packed := c.array[byte](ends[len(texts)])
	for i, text := range texts {
		copy(packed[ends[i]:], text)
	}
	return Vector(packed), Vector(ends)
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
}
