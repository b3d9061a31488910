package collection_test

import (
	"encoding/json"
	"fmt"
	"html"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"earlymark/harness/collection"
)

type (
	post    = collection.Post
	subject = collection.Subject
)

// people have n subjects, every fifth positive, with a greeting and then posts of their own.
func people(prefix string, n, posts int) []subject {
	subjects := make([]subject, n)
	for i := range subjects {
		s := subject{ID: fmt.Sprint(prefix, i), Posts: []post{{Text: "Hello"}}}
		for p := range posts {
			s.Posts = append(s.Posts, post{Title: "Été à Köln", Text: fmt.Sprintf("post %d of %s alone.", p, s.ID), Date: collection.Date(p)})
		}
		if i%5 == 0 {
			s.Label = 1
		}
		subjects[i] = s
	}
	return subjects
}

func gather(parts ...[]subject) *collection.Collection {
	return collection.New(slices.Concat(parts...), collection.Binary())
}

func disguised(subjects []subject, prefix string, change func([]post) []post) (copies []subject) {
	for _, s := range subjects {
		copies = append(copies, subject{ID: prefix + s.ID, Label: s.Label, Posts: change(slices.Clone(s.Posts))})
	}
	return copies
}

func eachPost(change func(post) post) func([]post) []post {
	return func(posts []post) []post {
		for i, p := range posts {
			posts[i] = change(p)
		}
		return posts
	}
}

func oneMore(posts []post) []post {
	return append(posts, post{Text: "more after " + posts[len(posts)-1].Text})
}

var punctuation = regexp.MustCompile(`[^\w\s]`)

var disguises = map[string]func([]post) []post{
	"new ids":        slices.Clone[[]post],
	"no dates":       eachPost(func(p post) post { p.Date = collection.NoDate; return p }),
	"upper case":     eachPost(func(p post) post { return post{Title: strings.ToUpper(p.Title), Text: strings.ToUpper(p.Text)} }),
	"other spacing":  eachPost(func(p post) post { p.Text = strings.ReplaceAll(p.Text, " ", "\u00a0\r\n") + "\t"; return p }),
	"title in text":  eachPost(func(p post) post { return post{Text: p.Title + " " + p.Text} }),
	"one more post":  oneMore,
	"one post fewer": func(posts []post) []post { return posts[:len(posts)-1] },
	"a later crawl":  func(posts []post) []post { return oneMore(posts[1+len(posts)/5:]) },
	"the first part": func(posts []post) []post { return posts[:4] },
	"a link":         eachPost(func(p post) post { p.Text += fmt.Sprint(" HTTPS://t.co/x", p.Date); return p }),
	"HTML":           eachPost(func(p post) post { p.Text = `<p class="md">` + html.EscapeString(p.Text) + "&nbsp;</p>"; return p }),
	"reposted":       eachPost(func(p post) post { p.Text = "RT @user: " + p.Text; return p }),
	"no punctuation": eachPost(func(p post) post { p.Text = punctuation.ReplaceAllString(p.Text, ""); return p }),
	"newest first":   func(posts []post) []post { slices.Reverse(posts); return posts },
}

func TestCopiesAreRecognised(t *testing.T) {
	for _, posts := range []int{3, 30, 2500} {
		train, fresh := people("a", 12, posts), people("b", 8, posts)
		for name, disguise := range disguises {
			copies := disguised(train[:5], "x", disguise)
			test := gather(copies, fresh)
			got := gather(train).Fingerprints().Match(test)
			if !slices.Equal(got.Copies, gather(copies).Truth().IDs) || got.Repeats != nil {
				t.Errorf("%d posts, %s: got %v", posts, name, got)
			}
			if back := test.Fingerprints().Match(gather(train)); !slices.Equal(back.Copies, gather(train[:5]).Truth().IDs) {
				t.Errorf("%d posts, %s, the other way round: got %v", posts, name, back)
			}
			if test.Without(got.All()).Digest() != gather(fresh).Digest() {
				t.Errorf("%d posts, %s: dropping the copies leaves other subjects", posts, name)
			}
		}
	}
}

// writers have n subjects whose posts are sentences of made-up words.
func writers(prefix string, n, posts int) []subject {
	random, subjects := rand.New(rand.NewPCG(uint64(prefix[0]), 0)), make([]subject, n)
	for i := range subjects {
		subjects[i].ID = fmt.Sprint(prefix, i)
		for range posts {
			text := "It's"
			for range 8 + random.IntN(20) {
				text += " " + strconv.FormatInt(2000+random.Int64N(5000), 36)
			}
			subjects[i].Posts = append(subjects[i].Posts, post{Text: text + "!"})
		}
	}
	return subjects
}

func joinedBy(n int) func([]post) []post {
	return func(posts []post) (joined []post) {
		for chunk := range slices.Chunk(posts, n) {
			var text strings.Builder
			for _, p := range chunk {
				text.WriteString(p.Text + " ")
			}
			joined = append(joined, post{Text: text.String()})
		}
		return joined
	}
}

func TestCopiesWithNoWholeTextLeftAreRecognised(t *testing.T) {
	signed := eachPost(func(p post) post { p.Text += " Sent from the telephone that I always have with me"; return p })
	for _, posts := range []int{20, 300} {
		train, fresh := writers("a", 12, posts), writers("b", 8, posts)
		for name, disguise := range map[string]func([]post) []post{
			"a title":          eachPost(func(p post) post { p.Title = "Re: donation"; return p }),
			"a signature":      signed,
			"one post":         joinedBy(posts),
			"pairs":            joinedBy(2),
			"cut short":        eachPost(func(p post) post { p.Text = p.Text[:min(len(p.Text), 60)]; return p }),
			"later, signed":    func(p []post) []post { return signed(p[len(p)/15:]) },
			"reversed, joined": func(p []post) []post { slices.Reverse(p); return joinedBy(posts)(p) },
		} {
			copies := disguised(train[:5], "x", disguise)
			test := gather(copies, fresh)
			if got := gather(train).Fingerprints().Match(test); !slices.Equal(got.Copies, gather(copies).Truth().IDs) || got.Repeats != nil {
				t.Errorf("%d posts, %s: got %v", posts, name, got)
			}
			if back := test.Fingerprints().Match(gather(train)); !slices.Equal(back.Copies, gather(train[:5]).Truth().IDs) {
				t.Errorf("%d posts, %s, the other way round: got %v", posts, name, back)
			}
		}
	}
}

func TestSingleTextsAreRecognised(t *testing.T) {
	train := writers("a", 50, 1)
	train[0].Posts[0].Text = "Q&amp;A: <b>who</b> won? See http://t.co/a"
	for _, name := range []string{"a link", "HTML", "reposted", "no punctuation"} {
		originals := train
		if name == "no punctuation" {
			originals = train[1:] // markup without its signs is words
		}
		if got := gather(train).Fingerprints().Match(gather(disguised(originals, "x", disguises[name]), writers("b", 50, 1))); len(got.All()) != len(originals) {
			t.Errorf("%s: got %v", name, got)
		}
	}
	signs := func(id, text string) []subject { return []subject{{ID: id, Posts: []post{{Text: text}}}} }
	if got := gather(signs("1", ":)"), signs("2", "http://t.co/a")).Fingerprints().Match(gather(signs("3", ": )"), signs("4", ":("), signs("5", "http://t.co/b"))); !slices.Equal(got.All(), []string{"3"}) {
		t.Errorf("texts without words: got %v", got)
	}
}

func TestAFewSharedPostsCountUnderOneID(t *testing.T) {
	all := writers("a", 60, 12)
	seen := gather(disguised(all, "", func(p []post) []post { return append(p[:6], post{Text: "Hi"}, post{Text: "Thanks"}) })).Fingerprints()
	for _, c := range []struct {
		prefix     string
		from, want int
	}{{"", 4, 60}, {"x", 4, 0}, {"", 6, 0}} {
		later := disguised(all, c.prefix, func(p []post) []post { return append(p[c.from:], post{Text: "Hi"}, post{Text: "Thanks"}) })
		if got := seen.Match(gather(later)).All(); len(got) != c.want {
			t.Errorf("%+v: %d match", c, len(got))
		}
	}
}

func TestSubjectsThatAreThereTwiceAreCounted(t *testing.T) {
	some := writers("b", 9, 10)
	c := gather(some, disguised(some[:3], "x", disguises["new ids"]), disguised(some[:2], "y", joinedBy(2)), []subject{{ID: "mute"}, {ID: "silent"}})
	if got := gather(writers("a", 9, 10)).Fingerprints().Match(c); got.Twice != 5 || len(got.All()) > 0 || c.Twice() != 3 {
		t.Errorf("got %v, and %d exact", got, c.Twice())
	}
}

func TestManyNearCopiesAreAllRecognised(t *testing.T) {
	train := people("a", 300, 30)
	var copies []subject
	for i := range 100 {
		copies = append(copies, disguised(train[:1], fmt.Sprint(i), func(p []post) []post { return append(p, post{Text: fmt.Sprint(i)}) })...)
	}
	if got := gather(train).Fingerprints().Match(gather(copies)); len(got.Copies) != 100 {
		t.Errorf("got %d copies", len(got.Copies))
	}
}

func TestLittleTextIsOnlyARepeat(t *testing.T) {
	says := func(id string, texts ...string) []subject {
		s := subject{ID: id}
		for _, text := range texts {
			s.Posts = append(s.Posts, post{Text: text})
		}
		return []subject{s}
	}
	train := gather(says("1", "lol"), says("2", "so true"), says("3", "a rare remark"), says("4", " "), says("5"), people("a", 9, 9))
	test := gather(says("1", "lol"), says("same", "So true"), says("longer", "a rare remark", "and more"), says("4", ""), says("5"), says("greeter", "Hello"))
	if got := fmt.Sprint(train.Fingerprints().Match(test)); got != "{[1] [longer same] 0}" {
		t.Errorf("got %s", got)
	}
}

func TestRepostsAndGreetingsAreNoMatch(t *testing.T) {
	train, test := people("a", 20000, 1), people("b", 20000, 1)
	for _, subjects := range [][]subject{train, test} {
		for i := range subjects {
			subjects[i].Posts = append(subjects[i].Posts, post{Text: "Thanks"}, post{Text: "Bye"})
		}
	}
	source, reposter := people("source", 1, 100), people("reposter", 1, 50)
	reposter[0].Posts = append(reposter[0].Posts, source[0].Posts[:45]...)
	if got := gather(train, source).Fingerprints().Match(gather(test, reposter)).All(); len(got) > 0 {
		t.Errorf("%d subjects match, such as %s", len(got), got[0])
	}
}

func TestRealCollectionsDoNotOverlap(t *testing.T) {
	data := os.Getenv("EARLYMARK_DATA")
	if data == "" {
		t.Skip("EARLYMARK_DATA is not set")
	}
	for name, suffix := range map[string]string{"casino": ".jsonl", "persuasion": ".jsonl", "trolls": ".jsonl.gz"} {
		load := func(set string) *collection.Collection {
			path := filepath.Join(data, name, set)
			c, err := collection.Load(collection.Source{Posts: []string{path + suffix}, Truth: path + ".truth.txt"})
			if err != nil {
				t.Fatal(err)
			}
			return c
		}
		train := load("train")
		if got := train.Fingerprints().Match(load("test")); len(got.All()) > 0 || got.Twice > 0 {
			t.Errorf("%s: %v match", name, got)
		}
		if got := (collection.Fingerprints{}).Match(train); got.Twice > 0 {
			t.Errorf("%s: a split would keep %d training subjects with another", name, got.Twice)
		}
	}
}

// Trained folders store this text, so later releases must read it and match by it.
func TestStoredFingerprints(t *testing.T) {
	stored, err := os.ReadFile("testdata/fingerprints2.json")
	if err != nil {
		t.Fatal(err)
	}
	short, long := people("a", 2, 2), writers("b", 6, 8)
	if got, err := json.Marshal(gather(short, long).Fingerprints()); err != nil || string(got) != strings.TrimSpace(string(stored)) {
		t.Errorf("got %s, %v", got, err)
	}
	var f collection.Fingerprints
	c := gather(short, disguised(long, "x", joinedBy(8)))
	if err := json.Unmarshal(stored, &f); err != nil || len(f.Match(c).Copies) != 8 {
		t.Errorf("got %v, %v", f.Match(c), err)
	}
	for _, damaged := range []string{"", "1:", "3:", "2:?", "2:AAAAAAAA", "2:AAAAAAAAAAAAAAAAAQAAAA==", "2:AAAAAAAAAAAAAAAAAAABAA=="} {
		if f.UnmarshalText([]byte(damaged)) == nil {
			t.Errorf("%q was read", damaged)
		}
	}
	if long, _ := gather(writers("a", 1, 9000)).Fingerprints().MarshalText(); len(long) > 12000 {
		t.Errorf("a long history takes %d bytes", len(long))
	}
}

func TestCopiesFallOnOneSide(t *testing.T) {
	originals := people("a", 50, 10)
	c := gather(originals, disguised(originals, "x", oneMore), disguised(originals[:9], "y", disguises["upper case"]))
	for seed := range int64(10) {
		folds, err := c.Folds(4, seed, nil)
		if err != nil {
			t.Fatal(err)
		}
		rest, held := c.Split(0.25, seed)
		for _, fold := range append(folds, collection.Fold{Rest: rest, Held: held}) {
			both := fold.Rest.Fingerprints().Match(fold.Held).All()
			if size := len(fold.Held.Subjects); len(both) > 0 || size < 24 || size > 30 || size+len(fold.Rest.Subjects) != 109 {
				t.Errorf("seed %d: %d are held out, and %v are on both sides", seed, size, both)
			}
		}
	}
	few := people("a", 2, 5)[1:]
	few = append(few, people("b", 2, 5)[1])
	if rest, held := gather(few, disguised(few, "x", oneMore)).Split(0.1, 1); len(rest.Subjects) != 2 || len(held.Subjects) != 2 {
		t.Errorf("two pairs are split into %d and %d", len(rest.Subjects), len(held.Subjects))
	}
}

func TestSplitIsPinned(t *testing.T) {
	if _, held := gather(people("a", 30, 2)).Split(0.2, 1); fmt.Sprint(held.Truth().IDs) != "[a10 a17 a19 a28 a4 a6]" {
		t.Errorf("got %v", held.Truth().IDs)
	}
}

func TestFolds(t *testing.T) {
	c := gather(people("a", 103, 2))
	pairs := make([]string, len(c.Subjects))
	for i := range 80 {
		pairs[i] = fmt.Sprint("dialogue ", i/2)
	}
	for _, groups := range [][]string{nil, pairs} {
		folds, err := c.Folds(5, 1, groups)
		if err != nil || len(folds) != 5 {
			t.Fatal(len(folds), err)
		}
		foldOf, held := map[string]int{}, 0
		for f, fold := range folds {
			classes, all := fold.Held.Summarize()
			if math.Abs(float64(all.Subjects)-103.0/5) > 1 || math.Abs(float64(classes[1].Subjects)-21.0/5) > 1 {
				t.Errorf("fold %d has %d subjects, %d positive", f, all.Subjects, classes[1].Subjects)
			}
			for _, s := range fold.Held.Subjects {
				foldOf[s.ID], held = f, held+1
			}
		}
		if len(foldOf) != 103 || held != 103 {
			t.Errorf("%d subjects are held out, %d times in all", len(foldOf), held)
		}
		for i := 0; groups != nil && i < 80; i += 2 {
			if foldOf[c.Subjects[i].ID] != foldOf[c.Subjects[i+1].ID] {
				t.Errorf("%s is in two folds", groups[i])
			}
		}
		again, _ := c.Folds(5, 1, groups)
		if other, _ := c.Folds(5, 2, groups); again[0].Held.Digest() != folds[0].Held.Digest() || other[0].Held.Digest() == folds[0].Held.Digest() {
			t.Error("the seed alone must pick the folds")
		}
	}
	if _, err := c.Folds(64, 1, pairs); err == nil || !strings.Contains(err.Error(), "(63)") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkMatch(b *testing.B) {
	for _, n := range []int{140, 1400} {
		train, test := gather(people("a", n, 500)), gather(people("b", n, 500))
		b.Run(fmt.Sprint(n, " subjects"), func(b *testing.B) {
			for b.Loop() {
				train.Fingerprints().Match(test)
			}
		})
	}
}
