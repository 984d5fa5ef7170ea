package gbtkit_test

import (
	"encoding/json"
	"strings"
	"testing"

	"gbtkit.invalid/gbtkit"
)

// The conformance cases hold the texts themselves.
func TestExports(t *testing.T) {
	table := gbtkit.DescribedColumns{{Name: "city", Text: []string{"Oslo"}}, {Name: "street", Text: []string{"A"}}}
	bucketizer := closing(t, must(gbtkit.Fit(table, 2, nil, nil)))
	expect(t, json.Valid([]byte(must(bucketizer.ToJSON()))), true)
	expect(t, must(bucketizer.ToCatBoostBorders()), "")
	expect(t, strings.Contains(must(bucketizer.ToSQL(gbtkit.SQLSpark))[1], "`street`"), true)
	expect(t, strings.Contains(must(bucketizer.ToSQL(gbtkit.SQLDuckDB, "a", "b"))[1], `"b"`), true)
	expectError(t, errorOf(bucketizer.ToSQL(gbtkit.SQLDuckDB, "a")), gbtkit.ErrShapeMismatch, "1 columns")
	expectError(t, errorOf(bucketizer.ToSQL(gbtkit.SQLDuckDB, "a", "")), gbtkit.ErrInvalidArgument, "empty")
	expectError(t, errorOf(bucketizer.ToSQL(0)), gbtkit.ErrInvalidArgument, "dialect")
}
