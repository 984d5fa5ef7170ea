package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"

	"gbtkit.invalid/gbtkit"
)

// sketch saves a sketch of the rows on standard input.
func sketch(out, count string) error {
	features, err := strconv.Atoi(count)
	if err != nil {
		return err
	}
	resource, err := gbtkit.NewQuantileResource(features, nil)
	if err != nil {
		return err
	}
	defer resource.Close()
	var values []float32
	words := bufio.NewScanner(os.Stdin)
	for words.Split(bufio.ScanWords); words.Scan(); {
		value, err := strconv.ParseFloat(words.Text(), 32)
		if err != nil {
			return err
		}
		values = append(values, float32(value))
	}
	return cmp.Or(words.Err(), resource.Add(gbtkit.Matrix(values, len(values)/features, features)), save(resource, out))
}

// merge merges saved sketches, cuts them, saves the result and prints its boundaries.
func merge(out, count string, paths []string) error {
	buckets, err := strconv.Atoi(count)
	if err != nil {
		return err
	}
	var merged, part gbtkit.QuantileResource
	defer merged.Close()
	defer part.Close()
	err = load(&merged, paths[0])
	for _, path := range paths[1:] {
		err = cmp.Or(err, load(&part, path), merged.Merge(&part))
	}
	return cmp.Or(err, merged.Flush(buckets, nil), save(&merged, out), printBoundaries(&merged))
}

func save(resource *gbtkit.QuantileResource, path string) error {
	saved, err := resource.MarshalBinary()
	if err != nil {
		return err
	}
	return os.WriteFile(path, saved, 0o666)
}

func load(resource *gbtkit.QuantileResource, path string) error {
	saved, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return resource.UnmarshalBinary(saved)
}

func printBoundaries(resource *gbtkit.QuantileResource) error {
	bucketizer, err := resource.Bucketizer()
	if err != nil {
		return err
	}
	defer bucketizer.Close()
	for feature := range bucketizer.NumFeatures() {
		buckets, err := bucketizer.Feature(feature)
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
