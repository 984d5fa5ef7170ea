package main

import (
	"encoding/binary"
	"fmt"
	"os"
	"strings"

	"gbtkit.invalid/gbtkit"
)

// sketch adds the rows in one file, merges the saved sketches, cuts them, and saves the result.
func sketch(out, valuesPath string, savedPaths []string) error {
	const features, buckets = 2, 16
	raw, err := os.ReadFile(valuesPath)
	if err != nil {
		return err
	}
	values := make([]float32, len(raw)/4)
	if _, err := binary.Decode(raw, binary.LittleEndian, values); err != nil {
		return err
	}
	resource, err := gbtkit.NewQuantileResource(features, nil)
	if err != nil {
		return err
	}
	defer resource.Close()
	if err := resource.Add(gbtkit.Matrix(values, len(values)/features, features)); err != nil {
		return err
	}
	for _, path := range savedPaths {
		if err := mergeFile(resource, path); err != nil {
			return err
		}
	}
	if err := resource.Flush(buckets, nil); err != nil {
		return err
	}
	saved, err := resource.MarshalBinary()
	if err != nil {
		return err
	}
	if err := os.WriteFile(out, saved, 0o666); err != nil {
		return err
	}
	return printBoundaries(resource)
}

func mergeFile(resource *gbtkit.QuantileResource, path string) error {
	saved, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	other, err := gbtkit.LoadQuantileResource(saved)
	if err != nil {
		return err
	}
	defer other.Close()
	return resource.Merge(other)
}

func printBoundaries(resource *gbtkit.QuantileResource) error {
	bucketizer, err := resource.BucketBoundaries()
	if err != nil {
		return err
	}
	defer bucketizer.Close()
	for buckets, err := range bucketizer.Features() {
		if err != nil {
			return err
		}
		boundaries, err := gbtkit.Elements[float32](buckets.Boundaries)
		if err != nil {
			return err
		}
		fmt.Println(strings.Trim(fmt.Sprint(boundaries), "[]"))
	}
	return nil
}
