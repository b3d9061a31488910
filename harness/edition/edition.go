// Package edition names the rules of each year of a shared task, so that one word gives its task,
// measures, constants, checkpoints and order.
//
// The organisers have not published all of them. What was inferred is said with each edition.
package edition

import (
	"fmt"
	"slices"
	"strings"

	"earlymark/harness/metrics"
	"earlymark/harness/task"
)

// An Edition is the rules of one task in one year.
type Edition struct {
	Name string
	Task task.Task
	// RankBy names the measure that orders the runs.
	RankBy string
	// Inferred says what is not known from the organisers' code or tables.
	Inferred string

	params metrics.Params
}

// All lists the editions.
var All = slices.Concat(
	chunked("erisk-2017", "erisk-2018"),
	served([]int{1, 50, 100, 500, 1000, 2000}, metrics.Zero, "The order, and that the scorer's checkpoints count from 1.", "erisk-2019"),
	served(metrics.Official().Checkpoints, metrics.Zero, "The order, and that the 2019 scorer was still in use.",
		"erisk-2020", "erisk-2021", "erisk-2022", "erisk-2023", "erisk-2024", "erisk-2025"),
	served([]int{1, 100, 250, 500}, metrics.Last, "That the constants are those of 2019.", "erisk-2026"),
	[]Edition{
		mentalRiskES("mentalriskes-2023-task1a", task.Early, 0.0411),
		mentalRiskES("mentalriskes-2023-task2a", task.Early, 0.0326),
		mentalRiskES("mentalriskes-2023-task2c", task.EarlyClasses, 0.0326),
		mentalRiskES("mentalriskes-2023-task3a", task.Early, 0.0308),
		mentalRiskES("mentalriskes-2024-task1", task.EarlyClasses, 0.0314),
		mentalRiskES("mentalriskes-2024-task2", task.EarlyClasses, 0.0314),
		mentalRiskES("mentalriskes-2024-task3", task.Early, 0.0199),
		{Name: "trac", Task: task.Classify, RankBy: "weighted_f1", params: metrics.Official()},
	},
)

func chunked(names ...string) (editions []Edition) {
	params := metrics.Official()
	params.Checkpoints, params.Chunks = []int{}, true
	for _, name := range names {
		editions = append(editions, Edition{name, task.Early, "erde50", "The order, and that a 2 in the last chunk means not at risk.", params})
	}
	return editions
}

func served(checkpoints []int, unreached metrics.Unreached, inferred string, names ...string) (editions []Edition) {
	params := metrics.Official()
	params.Checkpoints, params.Unreached = checkpoints, unreached
	for _, name := range names {
		editions = append(editions, Edition{name, task.Early, "f1", inferred, params})
	}
	return editions
}

func mentalRiskES(name string, kind task.Task, p float64) Edition {
	return Edition{
		Name: name, Task: kind, RankBy: "erde30", Inferred: "The order, which is from participants' papers.",
		params: metrics.Params{O: []int{5, 30}, P: p, Checkpoints: []int{}, ByClass: true},
	}
}

// Default is what holds for a task where no edition is named.
func Default(kind task.Task) Edition {
	return Edition{Task: kind, RankBy: kind.RankBy, params: metrics.Official()}
}

// Params are the settings of the edition's measures. They carry its name, which a board thus remembers.
func (e Edition) Params() metrics.Params {
	params := e.params
	params.Edition = e.Name
	return params
}

// Fits refuses a task other than the edition's.
func (e Edition) Fits(kind task.Task) error {
	if kind != e.Task {
		return fmt.Errorf("the rules %s are for the task %s, not %s", e.Name, e.Task, kind)
	}
	return nil
}

// Find picks an edition by its name, in any letter case.
func Find(name string) (Edition, error) {
	names := make([]string, len(All))
	for i, e := range All {
		if strings.EqualFold(e.Name, name) {
			return e, nil
		}
		names[i] = e.Name
	}
	return Edition{}, fmt.Errorf("unknown rules %q (choose from: %s)", name, strings.Join(names, ", "))
}
