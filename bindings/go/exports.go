package gbtkit

// #include <gbtkit/gbtkit.h>
import "C"

// An SQLDialect is a database whose SQL [Bucketizer.ToSQL] writes.
type SQLDialect int32

// The dialects.
const (
	SQLDuckDB     SQLDialect = C.GBT_SQL_DUCKDB
	SQLPostgreSQL SQLDialect = C.GBT_SQL_POSTGRESQL
	SQLSpark      SQLDialect = C.GBT_SQL_SPARK
)

// ToJSON returns the whole model as JSON. Every number reads back as the value that it holds.
func (b *Bucketizer) ToJSON() (string, error) {
	return fetch(written, func(c *call, text *C.gbt_buffer) C.gbt_status {
		return C.gbt_bucketizer_to_json(b.in(c), text, c.enter(working))
	})
}

// ToSQL returns an expression for each feature's id. Give one column for each feature, whose name is
// quoted for you, or none to read the features' names: x0, x1 and so on where they have none.
func (b *Bucketizer) ToSQL(dialect SQLDialect, columns ...string) ([]string, error) {
	return get(func(c *call) []string {
		bucketizer, text := b.in(c), c.new[C.gbt_buffer]()
		expressions := make([]string, C.gbt_bucketizer_num_features(bucketizer))
		if len(columns) > 0 && len(columns) != len(expressions) {
			must(errorf(ErrShapeMismatch, "there are %d columns, but %d features", len(columns), len(expressions)))
		}
		for feature := range expressions {
			var column *C.char
			if len(columns) > 0 {
				column = c.string(columns[feature])
			}
			c.check(C.gbt_bucketizer_to_sql(
				bucketizer, C.int64_t(feature), C.gbt_sql_dialect(dialect), column, text, c.enter(working)))
			expressions[feature] = written(text)
		}
		return expressions
	})
}

// ToLightGBMBins returns the file for LightGBM's forcedbins_filename. It has the cuts that float64
// values meet, and leaves out categorical features.
func (b *Bucketizer) ToLightGBMBins() (string, error) {
	return fetch(written, func(c *call, text *C.gbt_buffer) C.gbt_status {
		return C.gbt_bucketizer_to_lightgbm_bins(b.in(c), text, c.enter(working))
	})
}

// ToCatBoostBorders returns the file for CatBoost's input_borders. It has the cuts that float32 values
// meet, and leaves out categorical features.
func (b *Bucketizer) ToCatBoostBorders() (string, error) {
	return fetch(written, func(c *call, text *C.gbt_buffer) C.gbt_status {
		return C.gbt_bucketizer_to_catboost_borders(b.in(c), text, c.enter(working))
	})
}
