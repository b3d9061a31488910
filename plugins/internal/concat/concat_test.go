package concat

import (
	"hash/crc32"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"earlymark/harness/sdk"
)

// letters makes a token of each letter, between < and >.
type letters struct{}

func (letters) Encode(text string) []int32 { return []rune(strings.ReplaceAll(text, " ", "")) }

func (letters) EndsWord(text string) bool {
	return text != "" && text == strings.TrimRight(text, " \n")
}

func (letters) Wrap(ids []int32, limit int) []int32 {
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
		got := ""
		for _, s := range New(o, letters{}, Shape{Clean: strings.ToLower, MaxTokens: 512}).Samples([]sdk.Subject{{Label: 1, Posts: history("A", "B", "C", "D", "E", "F")}}) {
			if got += string(s.Tokens()); s.Label != 1 {
				t.Errorf("%v: label %d for %s", o, s.Label, string(s.Tokens()))
			}
		}
		if got != want {
			t.Errorf("%v: %s, want %s", o, got, want)
		}
	}
}

func TestGroupsOfTooManyWordsAreDropped(t *testing.T) {
	posts := history(strings.Repeat("a ", 511), "b", strings.Repeat("c ", 600), "d")
	got := ""
	for _, s := range New(Options{Groups, 1}, letters{}, Shape{MaxTokens: 4}).Samples([]sdk.Subject{{Posts: posts}}) {
		got += string(s.Tokens())
	}
	if want := "<aa><b><cc><d><ba>"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// spaces is like BPE in that a run of white space and the letter after it are one token.
type spaces struct{ letters }

func (spaces) Encode(text string) (ids []int32) {
	for _, token := range regexp.MustCompile(`\s*\S|\s+`).FindAllString(text, -1) {
		ids = append(ids, 0x4e00+int32(crc32.ChecksumIEEE([]byte(token))%0x5000))
	}
	return ids
}

// Next forgets old posts; its inputs must be those of one that remembers all.
func TestNextEqualsJoiningTheTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for o, reach := range map[Options]int{{None, 3}: 1, {Window, 3}: 3, {Groups, 3}: 1000} {
		b := New(o, spaces{}, Shape{Prefix: "q:", MaxTokens: 20})
		var newestFirst [2][]string
		for round := range 200 {
			subject, text := random.IntN(2), ""
			for range random.IntN(5) * random.IntN(7) {
				text += []string{" ", " ", "\n", "é", string(rune('a' + round%26))}[random.IntN(5)]
			}
			texts := slices.Insert(newestFirst[subject], 0, text)
			newestFirst[subject] = texts
			want := letters{}.Wrap(spaces{}.Encode("q:"+strings.Join(texts[:min(len(texts), reach)], " ")), 20)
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
