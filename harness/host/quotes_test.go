package host

import (
	"strings"
	"testing"
)

func TestWithoutQuotes(t *testing.T) {
	posts := [][]string{
		{"I haven't slept since Monday,\nand nobody knows.", "so alone"},
		{"error", "今夜も眠れない。", "Ich fühle mich so müde", "it’s “all” too much today"},
	}
	for text, want := range map[string]string{
		"loss 0.41 in epoch 2\n":                              "loss 0.41 in epoch 2\n",
		"got I haven't slept since Monday,\nand nobody knows": "got [post]",
		`KeyError: "i haven't slept since monday,\nand nob…"`: `KeyError: "[post] nob…"`,
		"['slept', 'since', 'monday', 'and'] -> 3":            "['[post]'] -> 3",
		"text: So alone (subject 4)":                          "text: [post] (subject 4)",
		"an error in 'error'":                                 "an error in '[post]'",
		"a: 今夜も眠れ; b: Ich fühle mich so":                      "a: [post]; b: [post]",
		"it's all too much":                                   "[post]",
		`"Ich f\u00fchle mich so m\u00fcde"`:                  `"[post]"`,
		`'Ich f\xfchle mich so m\xfcde'`:                      `'[post]'`,
		`b'Ich f\xc3\xbchle mich so m\xc3\xbcde'`:             `b'[post]'`,
		`"\\u4eca\\u591c\\u3082\\u7720"`:                      `"[post]"`,
		`caf\u00e9 \U0001f622`:                                `caf\u00e9 \U0001f622`,
		"nobody knows why":                                    "nobody knows why",
	} {
		if got := withoutPosts(text, posts); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestFloodedLogKeepsItsEnd(t *testing.T) {
	l, _ := openLog("", false)
	for range 5000 {
		_, _ = l.Write([]byte(strings.Repeat("x", 999) + "\n"))
	}
	_, _ = l.Write([]byte("the end"))
	if tail := l.end("cause"); len(tail) != tailLines || tail[tailLines-1] != "the end" || len(tail[0]) > 500 {
		t.Errorf("the tail is %q", tail)
	}
}

func BenchmarkWithoutQuotes(b *testing.B) {
	post := strings.Repeat("Here are some words, as a person might write them. ", 4)
	posts := [][]string{strings.SplitAfter(strings.Repeat(post+"\n", 10_000), "\n")}
	b.SetBytes(int64(10_000 * len(post)))
	for b.Loop() {
		withoutQuotes("round 40 took 3 ms\n", posts)
	}
}
