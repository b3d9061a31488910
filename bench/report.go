package main

import (
	"fmt"
	"io"
	"strings"
)

// report prints the tables, and returns the targets that must hold and do not.
func report(w io.Writer, results map[string]map[string]usage, yardstick float64) (missed []string) {
	fmt.Fprintf(w, "One yardstick is %.2f s.\n\n", yardstick)
	row(w, "Job", "Yardsticks", "Must", "Aim")
	row(w, "---", "---:", "---:", "---:")
	for _, j := range everyCommand {
		used, timed := results[eRisk.name][j.name]
		if !timed || j.must+j.aim == 0 {
			continue
		}
		sticks := used.seconds / yardstick
		must := target(sticks, j.must)
		if j.megabytes > 0 {
			must += "; " + strings.Replace(target(used.megabytes, j.megabytes), fmt.Sprint(j.megabytes), fmt.Sprint(j.megabytes, " MB"), 1)
		}
		if strings.Contains(must, notMet) {
			missed = append(missed, j.name)
		}
		row(w, j.name, fmt.Sprintf("%.2f", sticks), must, target(sticks, j.aim))
	}

	fmt.Fprintln(w)
	row(w, "Job", "Small", "eRisk size", "Ten times", "Growth in time")
	row(w, "---", "---:", "---:", "---:", "---:")
	for _, j := range everyCommand {
		cells, growth := []string{j.name}, "–"
		for _, s := range sizes {
			cells = append(cells, results[s.name][j.name].String())
		}
		if one, ten := results[eRisk.name][j.name].seconds, results[tenTimes.name][j.name].seconds; one > 0 && ten > 0 {
			growth = fmt.Sprintf("%.1f×", ten/one)
		}
		row(w, append(cells, growth)...)
	}

	fmt.Fprintln(w)
	row(w, "Job", "Time and memory")
	row(w, "---", "---:")
	for _, j := range shapes {
		row(w, j.name, results[shapesName][j.name].String())
	}
	if others := results[shapesName]; others[heavyRepeat].seconds > others[lightRepeat].seconds+1 {
		missed = append(missed, heavyRepeat)
	}
	return missed
}

const notMet = "**not met**"

func target(got, limit float64) string {
	switch {
	case limit == 0:
		return ""
	case got > limit:
		return fmt.Sprint(limit, " ", notMet)
	}
	return fmt.Sprint(limit)
}

func row(w io.Writer, cells ...string) { fmt.Fprintln(w, "|", strings.Join(cells, " | "), "|") }
