package schedule

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// A Spec is a schedule as a user writes it, where the kind or any value may be left for tuning.
type Spec struct {
	Kind   string
	Values Values
}

// ParseSpec reads a table such as {kind = "constant", threshold = 2}.
func ParseSpec(table map[string]any) (Spec, error) {
	spec := Spec{Values: Values{}}
	for key, value := range table {
		var ok bool
		if key == "kind" {
			if spec.Kind, ok = value.(string); !ok {
				return Spec{}, errors.New("a schedule's kind must be a name in quotes")
			}
			continue
		}
		switch number := value.(type) {
		case int64:
			spec.Values[key] = float64(number)
		case float64:
			spec.Values[key] = number
		default:
			return Spec{}, fmt.Errorf("a schedule's %s must be a number", key)
		}
	}
	return spec, nil
}

// String reads like "exponential min=1 max=3 c=8". It leaves out optional values of 0.
func (s Schedule) String() string {
	words := []string{s.Kind.Name}
	for _, p := range s.Kind.Params() {
		if value := s.Values[p.Name]; value != 0 || !p.Optional {
			words = append(words, p.Name+"="+strconv.FormatFloat(value, 'g', -1, 64))
		}
	}
	return strings.Join(words, " ")
}

// Parse reads what String writes.
func Parse(text string) (Schedule, error) {
	words, values := strings.Fields(strings.ToLower(text)), Values{}
	if len(words) == 0 {
		return Schedule{}, errors.New(`a schedule reads like "exponential min=1 max=3 c=8"`)
	}
	for _, word := range words[1:] {
		name, number, _ := strings.Cut(word, "=")
		value, err := strconv.ParseFloat(number, 64)
		if _, twice := values[name]; twice || err != nil {
			return Schedule{}, fmt.Errorf(`%q: give each value once, as in "exponential min=1 max=3 c=8"`, word)
		}
		values[name] = value
	}
	return New(words[0], values)
}

// MarshalJSON writes one flat object: the kind, then the parameters in their order.
func (s Schedule) MarshalJSON() ([]byte, error) {
	text := fmt.Appendf(nil, `{"kind":%q`, s.Kind.Name)
	for _, p := range s.Kind.Params() {
		text = fmt.Appendf(text, `,%q:%v`, p.Name, s.Values[p.Name])
	}
	return append(text, '}'), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (s *Schedule) UnmarshalJSON(text []byte) error {
	var table map[string]any
	if err := json.Unmarshal(text, &table); err != nil {
		return err
	}
	spec, err := ParseSpec(table)
	if err == nil {
		*s, err = New(spec.Kind, spec.Values)
	}
	return err
}
