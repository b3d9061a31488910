package sdk

import "testing"

func TestDecode(t *testing.T) {
	type Settings struct {
		Epochs int `json:"epochs"`
	}
	options := struct {
		Model string `json:"model"`
		Settings
	}{Model: "default"}
	if err := (Options{"epochs": 3.0}).Decode(&options); err != nil || options.Model != "default" || options.Epochs != 3 {
		t.Errorf("got %+v, %v", options, err)
	}
	const want = `option "epochs" takes a whole number, not this string`
	if err := (Options{"epochs": "3"}).Decode(&options); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
