package campaign

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/samber/lo"

	"earlymark/simulator/result"
)

// A variant is a run's table with one value of each crossed list filled in.
type variant struct {
	table  map[string]any
	suffix string // of the run's name
	axes   []result.Axis
}

// A crossing is one list under a run's cross, such as cross.options.concat.
type crossing struct {
	path   toml.Key
	values []any
}

var errTooManyRuns = fmt.Errorf("the campaign is over the limit of %d runs", maxRuns)

// cross spells out every combination of a run's crossed lists, the last one turning fastest.
func cross(run *section, order []toml.Key, room int) ([]variant, error) {
	crossings, err := findCrossings(run.table("cross"), nil)
	if err = cmp.Or(run.err, err); err != nil {
		return nil, err
	}
	written := func(c crossing) int {
		return slices.IndexFunc(order, func(key toml.Key) bool { return slices.Equal(key, c.path) })
	}
	slices.SortStableFunc(crossings, func(a, b crossing) int { return written(a) - written(b) })

	variants := []variant{{table: run.values}}
	for _, c := range crossings {
		c.path[0] = plainKey(c.path[0])
		if c.path[0] == "name" || c.path[0] == "cross" {
			return nil, fmt.Errorf("cross: %s cannot be crossed", c.path[0])
		}
		if len(variants)*len(c.values) > room {
			return nil, errTooManyRuns
		}
		var next []variant
		for _, v := range variants {
			for _, value := range c.values {
				next = append(next, variant{
					table:  with(v.table, c.path, value),
					suffix: v.suffix + "/" + label(c.path[len(c.path)-1], value),
					axes:   append(slices.Clip(v.axes), result.Axis{Name: c.path.String(), Value: label("", value)}),
				})
			}
		}
		variants = next
	}
	if room < 1 {
		return nil, errTooManyRuns
	}
	return variants, nil
}

func findCrossings(table map[string]any, above toml.Key) ([]crossing, error) {
	var found []crossing
	for _, key := range slices.Sorted(maps.Keys(table)) {
		path := append(slices.Clone(above), key)
		if inner, ok := table[key].(map[string]any); ok {
			more, err := findCrossings(inner, path)
			if err != nil {
				return nil, err
			}
			found = append(found, more...)
			continue
		}
		values, wasList := asList(table[key])
		if !wasList || len(values) == 0 {
			return nil, fmt.Errorf("cross.%s must be a list of the values to try", path)
		}
		found = append(found, crossing{path, values})
	}
	return found, nil
}

// with returns a copy of a table with a value at a path. A table is merged into one that is there.
func with(table map[string]any, path []string, value any) map[string]any {
	out := lo.Assign(table)
	inner, _ := out[path[0]].(map[string]any)
	switch more, isTable := value.(map[string]any); {
	case len(path) > 1:
		out[path[0]] = with(inner, path[1:], value)
	case isTable && inner != nil:
		out[path[0]] = lo.Assign(inner, more)
	default:
		out[path[0]] = value
	}
	return out
}

// label names a crossed value. Words speak for themselves; a number gets its key, if there is one.
func label(key string, value any) string {
	switch value := value.(type) {
	case string:
		return value
	case map[string]any:
		names := slices.Sorted(maps.Keys(value))
		return strings.Join(lo.Map(names, func(name string, _ int) string { return label(name, value[name]) }), ",")
	case []any:
		return strings.Join(lo.Map(value, func(item any, _ int) string { return label("", item) }), "+")
	}
	if key == "" {
		return fmt.Sprint(value)
	}
	return fmt.Sprint(key, "=", value)
}
