package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
)

// JSON has a shape of its own for each command.
const JSON Format = "json"

// indented also escapes the unsafe characters that JSON allows in a string.
func indented(out *bytes.Buffer, value any, _ []Table) error {
	text, err := json.MarshalIndent(value, "", "  ")
	out.WriteString(spellOut(string(text), "\n", func(r rune) string { return fmt.Sprintf(`\u%04x`, r) }) + "\n")
	return err
}

// An Object is a JSON object that keeps its keys in order.
type Object []member

type member struct {
	key   string
	value any
}

// Add appends a member. A NaN becomes null.
func (o *Object) Add(key string, value any) {
	if number, is := value.(float64); is && math.IsNaN(number) {
		value = nil
	}
	*o = append(*o, member{key, value})
}

// Optional appends a member unless its value is the zero of its type.
func (o *Object) Optional(key string, value any) {
	if !reflect.ValueOf(value).IsZero() {
		o.Add(key, value)
	}
}

// Members makes an object of keys and values that take turns.
func Members(pairs ...any) (o Object) {
	for i := 0; i < len(pairs); i += 2 {
		o.Add(pairs[i].(string), pairs[i+1])
	}
	return o
}

// MarshalJSON writes the members in order.
func (o Object) MarshalJSON() ([]byte, error) {
	text := []byte{'{'}
	for i, m := range o {
		if i > 0 {
			text = append(text, ',')
		}
		key, _ := json.Marshal(m.key) // a string always marshals
		value, err := json.Marshal(m.value)
		if err != nil {
			return nil, err
		}
		text = append(append(append(text, key...), ':'), value...)
	}
	return append(text, '}'), nil
}
