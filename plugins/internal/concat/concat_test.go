package concat

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"earlymark/harness/sdk"
)

// letters makes a token of each letter, between < and >, and counts its calls.
type letters struct{ calls int }

func (l *letters) Encode(text string) []int32 {
	l.calls++
	return []rune(strings.ReplaceAll(text, " ", ""))
}

func (*letters) Wrap(ids []int32, limit int) []int32 {
	return []rune("<" + string(ids[:min(len(ids), limit-2)]) + ">")
}

func history(texts ...string) []sdk.Post {
	posts := make([]sdk.Post, len(texts))
	for i, text := range texts {
		posts[i].Text = text
	}
	return posts
}

// The example of the paper's Figure 1, newest post first.
func TestSamples(t *testing.T) {
	for o, want := range map[Options]string{
		{None, 4}:   "<a><b><c><d><e><f>",
		{Window, 4}: "<a><ba><cba><dcba><edcb><fedc>",
		{Groups, 4}: "<a><b><c><d><e><f><ba><dc><fe><cba><fed><dcba>",
	} {
		var tokenizer letters
		got := ""
		for _, s := range New(o, &tokenizer, strings.ToLower, 512).Samples([]sdk.Subject{{Label: 1, Posts: history("A", "B", "C", "D", "E", "F")}}) {
			if got += string(s.Tokens()); s.Label != 1 {
				t.Errorf("%v: label %d for %s", o, s.Label, string(s.Tokens()))
			}
		}
		if got != want || tokenizer.calls != 6 {
			t.Errorf("%v: %s in %d calls, want %s in 6", o, got, tokenizer.calls, want)
		}
	}
}

func TestGroupsOfTooManyWordsAreDropped(t *testing.T) {
	posts := history(strings.Repeat("a ", 511), "b", strings.Repeat("c ", 600), "d")
	got := ""
	for _, s := range New(Options{Groups, 1}, &letters{}, nil, 4).Samples([]sdk.Subject{{Posts: posts}}) {
		got += string(s.Tokens())
	}
	if want := "<aa><b><cc><d><ba>"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// Next forgets old posts; its inputs must be those of one that remembers all.
func TestNextEqualsJoiningTheTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for o, reach := range map[Options]int{{None, 3}: 1, {Window, 3}: 3, {Groups, 3}: 1000} {
		b := New(o, &letters{}, nil, 20)
		var newestFirst [2][]string
		for round := range 200 {
			subject, text := random.IntN(2), strings.Repeat(string(rune('a'+round%26)), random.IntN(5)*random.IntN(7))
			texts := slices.Insert(newestFirst[subject], 0, text)
			newestFirst[subject] = texts
			want := (&letters{}).Wrap([]rune(strings.Join(texts[:min(len(texts), reach)], "")), 20)
			if got := b.Next([]sdk.Post{{Subject: subject, Text: text}})[0]; !slices.Equal(got, want) {
				t.Fatalf("%v, round %d: got %s, want %s", o, round, string(got), string(want))
			}
		}
	}
}

func TestCheck(t *testing.T) {
	if Defaults().Check() != nil || (Options{"all", 5}).Check() == nil || (Options{Window, 0}).Check() == nil {
		t.Error("the defaults must pass, and an unknown kind or an empty window must not")
	}
}
