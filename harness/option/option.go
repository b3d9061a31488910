// Package option carries a plugin's options through JSON. To Python, 1.0 and 1 are different values
// (a share and a count, say), and encoding/json alone would make them one.
package option

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"

	"github.com/samber/lo"
)

// Values are options by name. At any depth, a float64 is written with a point or an exponent, and a
// number with neither is read as an int64.
type Values map[string]any

// Marshal writes one value as it stands among Values.
func Marshal(value any) ([]byte, error) { return json.Marshal(mapLeaves(value, withPoint)) }

// MarshalJSON keeps the point of a whole float.
func (v Values) MarshalJSON() ([]byte, error) { return Marshal(map[string]any(v)) }

// UnmarshalJSON reads what MarshalJSON writes.
func (v *Values) UnmarshalJSON(text []byte) error {
	var read map[string]any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&read)
	*v = mapLeaves(read, typed).(map[string]any)
	return err
}

func withPoint(value any) any {
	if f, ok := value.(float64); ok && f == math.Trunc(f) && math.Abs(f) < 1e21 { // from there, JSON has an exponent
		return json.Number(strconv.FormatFloat(f, 'f', 1, 64))
	}
	return value
}

func typed(value any) any {
	number, ok := value.(json.Number)
	if !ok {
		return value
	}
	if whole, err := number.Int64(); err == nil {
		return whole
	}
	f, _ := number.Float64() // it is JSON, and so a number
	return f
}

// mapLeaves copies what TOML or JSON was read into. A nil map becomes an empty one.
func mapLeaves(value any, change func(any) any) any {
	switch v := value.(type) {
	case map[string]any:
		return lo.MapValues(v, func(item any, _ string) any { return mapLeaves(item, change) })
	case []map[string]any:
		return mapLeaves(lo.ToAnySlice(v), change)
	case []any:
		return lo.Map(v, func(item any, _ int) any { return mapLeaves(item, change) })
	}
	return change(value)
}
