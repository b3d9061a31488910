package cli

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"

	"earlymark/harness/metrics"
	"earlymark/harness/schedule"
)

// checkGridFile refuses to replace anything but an earlier grid.
func checkGridFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return checkFolderOf(path)
	}
	defer file.Close()
	header, err := csv.NewReader(io.LimitReader(file, 4096)).Read()
	if err == io.EOF || err == nil && header[0] == "kind" && slices.Contains(header, "flatency") {
		return nil
	}
	return fmt.Errorf("--all: %s is there and is not a grid that tune wrote; name a new file", path)
}

// gridWriter writes a header, and returns what writes a row for each schedule.
func gridWriter(out *csv.Writer, kinds []string, measures []metrics.Measure) func(schedule.Schedule, []float64) {
	var params []string
	for _, name := range kinds {
		kind, _ := schedule.Find(name) // the space has been checked
		for _, p := range kind.Params() {
			if !slices.Contains(params, p.Name) {
				params = append(params, p.Name)
			}
		}
	}
	row := append([]string{"kind"}, params...)
	for _, m := range measures {
		row = append(row, m.Name)
	}
	_ = out.Write(row) // Error reports all failures
	cell := func(value float64, defined bool) {
		if row = append(row, ""); defined {
			row[len(row)-1] = strconv.FormatFloat(value, 'g', -1, 64)
		}
	}
	return func(s schedule.Schedule, values []float64) {
		row = append(row[:0], s.Kind.Name)
		for _, name := range params {
			value, has := s.Values[name]
			cell(value, has)
		}
		for _, value := range values {
			cell(value, !math.IsNaN(value))
		}
		_ = out.Write(row)
	}
}
