// Conformance runs files of conformance cases through the Go binding.
//
//	conformance FILE...
//	conformance --sketch OUT FEATURES
//	conformance --merge OUT BUCKETS IN...
//
// tests/conformance/README.md describes the cases, and tests/languages/sketches.py the other forms.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"

	"gbtkit.invalid/gbtkit"
)

// A runner returns a *gbtkit.Error only if the library refused the case and changed nothing.
var runners = map[string]func(line []byte) error{
	"slice":     runner(runSlice),
	"assign":    runner(runAssign),
	"bucketize": runner(runBucketize),
	"quantiles": runner(runQuantiles),
	"bins":      runner(runBins),
	"fit":       runner(runFit),
	"table":     runner(runTable),
	"export":    runner(runExport),
	"drift":     runner(runDrift),

	"add":         runner(runUpdate),
	"gather":      runner(runUpdate),
	"scatter":     runner(runUpdate),
	"scatter_add": runner(runUpdate),
}

func runner[Case any](run func(Case) error) func([]byte) error {
	return func(line []byte) error {
		var test Case
		if err := json.Unmarshal(line, &test); err != nil {
			return err
		}
		return run(test)
	}
}

func runCase(line []byte) (name string, err error) {
	var test struct {
		Name, Op string
		Error    bool
	}
	if err := json.Unmarshal(line, &test); err != nil {
		return "", err
	}
	run, known := runners[test.Op]
	if !known {
		return test.Name, fmt.Errorf("unknown op %q", test.Op)
	}
	err = run(line)
	_, refused := errors.AsType[*gbtkit.Error](err)
	switch {
	case !test.Error:
		return test.Name, err
	case refused:
		return test.Name, nil
	}
	return test.Name, errors.Join(errors.New("it was not refused as the case says"), err)
}

func runFile(path string) (passed, failed int) {
	text, err := os.ReadFile(path)
	if err == nil && len(bytes.TrimSpace(text)) == 0 {
		err = errors.New("it has no cases")
	}
	if err != nil {
		fmt.Printf("FAILED %s: %v\n", path, err)
		return 0, 1
	}
	for index, line := range bytes.Split(text, []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if name, err := runCase(line); err != nil {
			fmt.Printf("FAILED %s (%s:%d): %v\n", name, path, index+1, err)
			failed++
		} else {
			passed++
		}
	}
	return passed, failed
}

func runFiles(paths []string) {
	var passed, failed int
	for _, path := range paths {
		good, bad := runFile(path)
		passed, failed = passed+good, failed+bad
	}
	fmt.Printf("%d passed, %d failed\n", passed, failed)
	if failed > 0 {
		os.Exit(1)
	}
}

func main() {
	log.SetFlags(0)
	var err error
	switch arguments := os.Args[1:]; {
	case len(arguments) == 3 && arguments[0] == "--sketch":
		err = sketch(arguments[1], arguments[2])
	case len(arguments) > 3 && arguments[0] == "--merge":
		err = merge(arguments[1], arguments[2], arguments[3:])
	case len(arguments) > 0:
		runFiles(arguments)
	default:
		err = errors.New("usage: conformance FILE...")
	}
	if err != nil {
		log.Fatal(err)
	}
}
