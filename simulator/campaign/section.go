package campaign

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// A section is a TOML table being read. It keeps the first fault, and the keys asked for, so that
// done can name any other.
type section struct {
	values map[string]any
	known  []string
	err    error
}

func newSection(table map[string]any) *section {
	s := &section{values: map[string]any{}}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if _, twice := s.values[plainKey(key)]; twice {
			s.failf("%s is given twice", plainKey(key))
		}
		s.values[plainKey(key)] = table[key]
	}
	return s
}

// plainKey makes "Rank-By" the same as "rank_by".
func plainKey(key string) string { return strings.ReplaceAll(strings.ToLower(key), "-", "_") }

func (s *section) failf(format string, args ...any) {
	s.err = cmp.Or(s.err, fmt.Errorf(format, args...))
}

func (s *section) has(key string) bool {
	if !slices.Contains(s.known, key) {
		s.known = append(s.known, key)
	}
	return s.values[key] != nil
}

// done reports an unknown key first, since a misspelt one causes other faults.
func (s *section) done() error {
	for _, key := range slices.Sorted(maps.Keys(s.values)) {
		switch {
		case slices.Contains(s.known, key):
		case slices.Contains(topKeys, key):
			return fmt.Errorf("%s belongs at the top of the file, above the first [table]", key)
		default:
			return fmt.Errorf("unknown key %q (the keys here are: %s)", key, strings.Join(s.known, ", "))
		}
	}
	return s.err
}

var topKeys = []string{"task", "rank_by", "holdout", "folds", "seeds", "overlap", "tune_on", "classes", "organiser_token", "opens", "closes"}

// within reads a table inside a section, and passes its first fault on under a heading.
func (s *section) within(heading string, table map[string]any, read func(*section)) {
	inner := newSection(table)
	read(inner)
	s.check(heading, inner.done())
}

func (s *section) check(heading string, err error) {
	if err != nil {
		s.failf("%s: %w", heading, err)
	}
}

// one reads a key's value with a conversion; want says in words what that takes.
func one[T any](s *section, key string, otherwise T, convert func(any) (T, bool), want string) T {
	if !s.has(key) {
		return otherwise
	}
	value, ok := convert(s.values[key])
	if !ok {
		s.failf("%s must be %s", key, want)
		return otherwise
	}
	return value
}

// listOf makes a conversion of lists, which also takes a lone value.
func listOf[T any](convert func(any) (T, bool)) func(any) ([]T, bool) {
	return func(value any) ([]T, bool) {
		items, _ := asList(value)
		list := make([]T, len(items))
		for i, item := range items {
			var ok bool
			if list[i], ok = convert(item); !ok {
				return nil, false
			}
		}
		return list, true
	}
}

func asList(value any) (items []any, wasList bool) {
	switch value := value.(type) {
	case []any:
		return value, true
	case []map[string]any:
		return lo.ToAnySlice(value), true
	}
	return []any{value}, false
}

func as[T any](value any) (T, bool) {
	typed, ok := value.(T)
	return typed, ok
}

func asNumber(value any) (float64, bool) {
	if whole, ok := value.(int64); ok {
		return float64(whole), true
	}
	number, ok := value.(float64)
	return number, ok && !math.IsNaN(number) && !math.IsInf(number, 0)
}

func asInt(value any) (int, bool) {
	whole, ok := value.(int64)
	return int(whole), ok
}

// asName also takes a whole number, as ids and column numbers are.
func asName(value any) (string, bool) {
	if whole, ok := value.(int64); ok {
		return fmt.Sprint(whole), true
	}
	return as[string](value)
}

func (s *section) text(key, otherwise string) string {
	return one(s, key, otherwise, asName, "text in quotes")
}

func (s *section) texts(key string) []string {
	return one(s, key, nil, listOf(asName), "text in quotes, or a list of such")
}

func (s *section) flag(key string) bool {
	return one(s, key, false, as[bool], "true or false, without quotes")
}

func (s *section) whole(key string, otherwise int64) int64 {
	return one(s, key, otherwise, as[int64], "a whole number, without quotes")
}

func (s *section) wholes(key string, otherwise []int) []int {
	return one(s, key, otherwise, listOf(asInt), "a list of whole numbers")
}

func (s *section) number(key string, otherwise float64) float64 {
	return one(s, key, otherwise, asNumber, "a number, without quotes")
}

func (s *section) share(key string, otherwise float64) float64 {
	share := s.number(key, otherwise)
	if share < 0 || share >= 1 {
		s.failf("%s must be a share from 0 to below 1, such as 0.25", key)
	}
	return share
}

// choice reads one of a few words; the first is the default.
func (s *section) choice(key string, words ...string) string {
	word := strings.ToLower(s.text(key, words[0]))
	if !slices.Contains(words, word) {
		s.failf("%s must be one of: %s", key, strings.Join(words, ", "))
		return words[0]
	}
	return word
}

func (s *section) table(key string) map[string]any {
	return one(s, key, nil, as[map[string]any], "one table, such as ["+key+"] or "+key+" = { … }")
}

func (s *section) tables(key string) []map[string]any {
	return one(s, key, nil, listOf(as[map[string]any]), "tables, each headed [["+key+"]]")
}
