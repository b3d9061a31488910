package metrics

import (
	"regexp"
	"slices"
	"strconv"
)

// OfClasses lists the measures that early detection has of its classes.
func OfClasses() []Measure { return []Measure{accuracy, macroPrecision, macroRecall, macroF1} }

// rankingName matches a name such as "auc/100" or "p@30/25", once it is plain.
var rankingName = regexp.MustCompile(`^(?:auc|p@([1-9]\d{0,5}))/([1-9]\d{0,8})$`)

// Offering adds to the measures of a task those of some names that it has only on request: what
// [OfClasses] lists and, beside measures of alerts alone, "auc/N" and "p@K/N". It passes over other names.
func Offering(list []Measure, names ...string) []Measure {
	hasClasses := slices.ContainsFunc(list, func(m Measure) bool { return m.Class != nil })
	for _, name := range names {
		if _, err := Find(list, name); err == nil {
			continue
		}
		m, err := Find(OfClasses(), name)
		switch parts := rankingName.FindStringSubmatch(plain(name)); {
		case err == nil && !hasClasses:
			m = ofAlerts(m)
		case err == nil:
		case parts == nil || hasClasses:
			continue
		default:
			round, _ := strconv.Atoi(parts[2])
			if m = aucAt(round); parts[1] != "" {
				depth, _ := strconv.Atoi(parts[1])
				m = precisionAt(depth, round)
			}
		}
		list = append(slices.Clip(list), m)
	}
	return list
}

// ofAlerts makes a measure of classes one of decisions, with the alerted and the others as two classes.
func ofAlerts(m Measure) Measure {
	of := m.Class
	m.Class, m.Decision = nil, func(out Outcomes) float64 {
		hits, misses := float64(out.Hits()), float64(out.Misses)
		negatives, alarms := out.weigh(out.Subjects-out.Positives()), out.weigh(out.FalseAlarms)
		return of([]ClassTotal{{negatives - alarms, negatives, negatives - alarms + misses}, {hits, hits + misses, hits + alarms}})
	}
	return m
}
