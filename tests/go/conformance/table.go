package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"gbtkit.invalid/gbtkit"
)

// A dataset is the rows and the features of a resource.
type dataset struct {
	Batches []table
	Specs   []spec
}

type tableCase struct {
	dataset
	NumBuckets int `json:"num_buckets"`
	Select     []string
	Features   []feature
	Serve      []servedTable
	Rows       []servedRow
	outcome
}

type table struct {
	Columns                  []column
	WeightColumn             string `json:"weight_column"`
	Units                    []gbtkit.Unit
	AbsentFeaturesAreMissing bool `json:"absent_features_are_missing"`
}

// batch returns the table as a batch, and its number of rows.
func (t table) batch() (batch gbtkit.Batch, rows int, err error) {
	columns := make(gbtkit.DescribedColumns, len(t.Columns))
	for i, column := range t.Columns {
		if columns[i], rows, err = column.described(); err != nil {
			return nil, 0, err
		}
	}
	return gbtkit.Annotated{
		Rows: columns, WeightColumn: t.WeightColumn, Units: t.Units, AbsentFeaturesAreMissing: t.AbsentFeaturesAreMissing,
	}, rows, nil
}

type scalar gbtkit.Value

func (s *scalar) UnmarshalJSON(text []byte) error {
	if text[0] != '{' {
		var textOrNil any
		err := json.Unmarshal(text, &textOrNil)
		*s = scalar(gbtkit.ValueOf(textOrNil))
		return err
	}
	var number struct {
		DType dtype
		Value json.RawMessage
		Unit  gbtkit.Unit
	}
	if err := json.Unmarshal(text, &number); err != nil {
		return err
	}
	values, err := number.DType.parse(fmt.Appendf(nil, "[%s]", number.Value))
	if err == nil {
		*s = scalar(values.first().In(number.Unit))
	}
	return err
}

func valuesOf(scalars []scalar) (values []gbtkit.Value) {
	for _, s := range scalars {
		values = append(values, gbtkit.Value(s))
	}
	return values
}

type spec struct {
	Name            string
	Kind            gbtkit.FeatureKind
	DType           dtype
	Unit            gbtkit.Unit
	ForcedCuts      []scalar `json:"forced_cuts"`
	MissingValues   []scalar `json:"missing_values"`
	MinBucketWeight double   `json:"min_bucket_weight"`
	Categories      []string
}

// fitting returns a job that has only the features and the shards.
func (d dataset) fitting() (job fitting, err error) {
	job.features = len(d.Specs)
	for _, s := range d.Specs {
		job.specs = append(job.specs, gbtkit.FeatureSpec{
			Name: s.Name, Kind: s.Kind, DType: s.DType.DType, Unit: s.Unit,
			ForcedCuts: valuesOf(s.ForcedCuts), MissingValues: valuesOf(s.MissingValues),
			MinBucketWeight: float64(s.MinBucketWeight), Categories: s.Categories,
		})
	}
	if first := d.Batches[0]; d.Specs == nil {
		if job.features = len(first.Columns); first.WeightColumn != "" {
			job.features--
		}
	}
	for _, table := range d.Batches {
		batch, _, err := table.batch()
		if err != nil {
			return job, err
		}
		job.shards = append(job.shards, batch)
	}
	return job, nil
}

func runTable(test tableCase) error {
	return test.fit(test.serve)
}

// fit checks the model that each route gives.
func (test tableCase) fit(check func(*gbtkit.Bucketizer) error) error {
	job, err := test.fitting()
	if err != nil {
		return err
	}
	job.buckets, job.wanted = test.NumBuckets, test.outcome
	if test.Select == nil {
		job.checkBucketizer = serving(check)
	}
	job.checkResource = func(resource *gbtkit.QuantileResource, _ bool) (err error) {
		if test.Select != nil {
			if resource, err = resource.SelectNamed(test.Select...); err != nil {
				return err
			}
			defer resource.Close()
		}
		return serving(check)(resource.Bucketizer())
	}
	return job.run()
}

func (test tableCase) serve(bucketizer *gbtkit.Bucketizer) (err error) {
	if test.Features != nil && len(test.Features) != bucketizer.NumFeatures() {
		return fmt.Errorf("there are %d features, not %d", bucketizer.NumFeatures(), len(test.Features))
	}
	for index, feature := range test.Features {
		err = cmp.Or(err, feature.check(bucketizer, index))
	}
	for _, table := range test.Serve {
		err = cmp.Or(err, table.check(bucketizer))
	}
	for _, row := range test.Rows {
		err = cmp.Or(err, row.check(bucketizer))
	}
	return err
}

// A feature is what a bucketizer must say of one. Any field may be absent.
type feature struct {
	Kind               gbtkit.FeatureKind
	Unit               gbtkit.Unit
	Categories, Labels []string
	Shares             []float64
}

func (wanted feature) check(bucketizer *gbtkit.Bucketizer, index int) error {
	spec, specErr := bucketizer.FeatureSpec(index)
	buckets, err := bucketizer.Buckets(index)
	got := feature{Kind: spec.Kind, Unit: spec.Unit, Categories: spec.Categories}
	for _, bucket := range buckets {
		got.Labels, got.Shares = append(got.Labels, bucket.Label), append(got.Shares, bucket.Share)
	}
	if cmp.Or(wanted.Kind, got.Kind) != got.Kind || cmp.Or(wanted.Unit, got.Unit) != got.Unit ||
		wanted.Categories != nil && !slices.Equal(got.Categories, wanted.Categories) ||
		wanted.Labels != nil && !slices.Equal(got.Labels, wanted.Labels) ||
		wanted.Shares != nil && !slices.EqualFunc(got.Shares, wanted.Shares, near) {
		err = cmp.Or(err, fmt.Errorf("feature %d is %+v, not %+v", index, got, wanted))
	}
	return cmp.Or(specErr, err)
}

type servedTable struct {
	table
	IDs [][]int32
	outcome
}

func (served servedTable) check(bucketizer *gbtkit.Bucketizer) error {
	batch, rows, err := served.batch()
	if err != nil {
		return err
	}
	ids := make([]int32, rows*bucketizer.NumFeatures())
	err = bucketizer.Bucketize(batch, gbtkit.Matrix(ids, rows, bucketizer.NumFeatures()), nil)
	return served.expectIDs("a batch", err, ids, slices.Concat(served.IDs...))
}

type servedRow struct {
	Values map[string]scalar
	IDs    []int32
	outcome
}

func (served servedRow) check(bucketizer *gbtkit.Bucketizer) error {
	var names []string
	var values []gbtkit.Value
	byName, byPosition := map[string]any{}, make([]gbtkit.Value, bucketizer.NumFeatures())
	for name, s := range served.Values {
		value := gbtkit.Value(s)
		names, values, byName[name] = append(names, name), append(values, value), value
		if feature, found := bucketizer.FindFeature(name); found {
			byPosition[feature] = value
		}
	}
	layout, err := bucketizer.RowLayout(names...)
	for way, serve := range map[string]func(ids []int32) error{
		"a row by name":           func(ids []int32) error { return bucketizer.BucketizeNamedRow(byName, ids) },
		"a row by position":       func(ids []int32) error { return bucketizer.BucketizeRow(byPosition, ids) },
		"a row by resolved names": func(ids []int32) error { return layout.BucketizeRow(values, ids) },
	} {
		ids := make([]int32, len(byPosition))
		err = cmp.Or(err, served.expectIDs(way, serve(ids), ids, served.IDs))
	}
	return err
}

func (wanted outcome) expectIDs(what string, err error, got, ids []int32) error {
	if !wanted.matches(err) {
		return fmt.Errorf("the error of %s is %v", what, err)
	}
	if wanted.Error {
		return nil
	}
	return expect("the ids of "+what, got, ids)
}
