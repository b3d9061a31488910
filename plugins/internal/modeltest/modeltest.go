// Package modeltest gives tests the runtime and the models that they need.
//
// Most tests use a tiny generated model, and take milliseconds. Nothing is downloaded unless the CI
// variable is set: elsewhere, a test that lacks the runtime or a real model is skipped.
package modeltest

import (
	"context"
	"os"
	"testing"

	"earlymark/harness/sdk"
	"earlymark/plugins/internal/hub"
	"earlymark/plugins/internal/ortlib"
)

// The real models that tests use.
const (
	BERT       = "google-bert/bert-base-uncased"
	DistilBERT = "distilbert/distilbert-base-uncased"
	Sentiment  = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
)

// Quiet ignores progress.
func Quiet(int64, int64, string) {}

// Runtime makes sure of ONNX Runtime.
func Runtime(t testing.TB) {
	t.Helper()
	obtain(t, "cpu", ortlib.Find, ortlib.Fetch)
}

// Real returns the folder of a pretrained model, and makes sure of the runtime.
func Real(t testing.TB, model string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("a real model takes seconds")
	}
	Runtime(t)
	return obtain(t, model, hub.Find, hub.Fetch)
}

func obtain(t testing.TB, name string, find func(string) (string, error), fetch func(context.Context, string, sdk.Progress) (string, error)) string {
	t.Helper()
	if os.Getenv("CI") != "" {
		path, err := fetch(t.Context(), name, Quiet)
		if err != nil {
			t.Fatal(err)
		}
		return path
	}
	path, err := find(name)
	if err != nil {
		t.Skipf("%v; set CI=1 to let the tests download it", err)
	}
	return path
}
