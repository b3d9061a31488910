// Package modeltest gives tests the runtime and the models that they need.
//
// Most tests use a tiny generated model, and take milliseconds. Nothing is downloaded unless the CI
// variable is set: elsewhere, a test that lacks the runtime or a real model is skipped.
package modeltest

import (
	"context"
	"flag"
	"os"
	"strings"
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

// Names gives the model of each [Oracle] on real weights.
var Names = map[string]string{
	"bert": BERT, "distilbert": DistilBERT, "sentiment": Sentiment, "bert-large": "google-bert/bert-large-uncased",
	"roberta": "FacebookAI/roberta-base", "xlm-roberta": "FacebookAI/xlm-roberta-base",
	"multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}

var more = flag.String("more", "", "also check these real models, of gigabytes each: roberta,xlm-roberta,multilingual,bert-large")

// RealCases returns the cases that a test always checks, and those that the flag -more names.
func RealCases(usual ...string) []string {
	return append(usual, strings.FieldsFunc(*more, func(r rune) bool { return r == ',' })...)
}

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

// Tokenizer returns a folder with the tokenizer of a pretrained model.
func Tokenizer(t testing.TB, model string) string {
	t.Helper()
	return obtain(t, model, hub.Find, hub.FetchTokenizer)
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
