package main

import (
	"cmp"
	"fmt"

	"gbtkit.invalid/gbtkit"
)

type exportCase struct {
	tableCase
	JSON            string
	LightGBMBins    string `json:"lightgbm_bins"`
	CatBoostBorders string `json:"catboost_borders"`
	SQL             []sql
	Features        []standIns
}

func runExport(test exportCase) error {
	return test.fit(func(bucketizer *gbtkit.Bucketizer) (err error) {
		expectText := func(what, wanted string, write func() (string, error)) {
			got, refusal := write()
			err = cmp.Or(err, refusal, expect(what, []string{got}, []string{wanted}))
		}
		expectText("json", test.JSON, bucketizer.ToJSON)
		expectText("lightgbm_bins", test.LightGBMBins, bucketizer.ToLightGBMBins)
		expectText("catboost_borders", test.CatBoostBorders, bucketizer.ToCatBoostBorders)
		for _, wanted := range test.SQL {
			err = cmp.Or(err, wanted.check(bucketizer))
		}
		for feature, wanted := range test.Features {
			err = cmp.Or(err, wanted.check(bucketizer, feature))
		}
		return err
	})
}

type sql struct {
	Dialect              gbtkit.SQLDialect
	Columns, Expressions []string
	outcome
}

func (wanted sql) check(bucketizer *gbtkit.Bucketizer) error {
	got, err := bucketizer.ToSQL(wanted.Dialect, wanted.Columns...)
	if !wanted.matches(err) {
		return fmt.Errorf("the error of dialect %d is %v", wanted.Dialect, err)
	}
	return expect("expressions", got, wanted.Expressions)
}

// StandIns are the values that stand for a feature and for its buckets.
type standIns struct {
	Range, Representatives []scalar
}

func (wanted standIns) check(bucketizer *gbtkit.Bucketizer, feature int) error {
	buckets, err := bucketizer.Buckets(feature)
	var got []gbtkit.Value
	for _, bucket := range buckets {
		got = append(got, bucket.Representative)
	}
	err = cmp.Or(err, expectValues("representatives", got, wanted.Representatives))
	if wanted.Range == nil {
		return err
	}
	least, greatest, refusal := bucketizer.FittedRange(feature)
	return cmp.Or(err, refusal, expectValues("range", []gbtkit.Value{least, greatest}, wanted.Range))
}

// A case gives a plain number no unit.
func expectValues(what string, got []gbtkit.Value, wanted []scalar) error {
	for i, value := range got {
		if value.Unit() == gbtkit.UnitNumber {
			got[i] = value.In(0)
		}
	}
	return expect(what, got, valuesOf(wanted))
}
