package option

import (
	"encoding/json"
	"testing"
)

func TestNumbersKeepTheirKind(t *testing.T) {
	given := Values{"a": 1.0, "b": int64(1), "c": []map[string]any{{"d": []any{-2.0, 0.5, 1e21, int64(1<<53 + 1), "3", nil}}}}
	const want = `{"a":1.0,"b":1,"c":[{"d":[-2.0,0.5,1e+21,9007199254740993,"3",null]}]}`
	for range 2 {
		text, err := json.Marshal(given)
		if err != nil || string(text) != want {
			t.Fatalf("got %s, %v", text, err)
		}
		if err := json.Unmarshal(text, &given); err != nil {
			t.Fatal(err)
		}
	}
}
