package sdk

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Options are a run's options, as the campaign file gives them.
type Options map[string]any

// Decode fills a struct with json tags from the options. Fields that no option names keep their
// values, so set the defaults first.
func (o Options) Decode(into any) error {
	text, err := json.Marshal(o)
	if err != nil {
		return fmt.Errorf("options: %w", err)
	}
	err = json.Unmarshal(text, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("option %q takes %s, not this %s", o.ownName(wrong.Field), plainName(wrong.Type), wrong.Value)
	}
	return err
}

// ownName drops the names of embedded structs from the front of a field's path.
func (o Options) ownName(field string) string {
	parts := strings.Split(field, ".")
	first := slices.IndexFunc(parts, func(part string) bool { _, given := o[part]; return given })
	return strings.Join(parts[max(first, 0):], ".")
}

func plainName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Float32, reflect.Float64:
		return "a number"
	case reflect.Slice, reflect.Array:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "a table"
	default:
		return "a whole number"
	}
}
