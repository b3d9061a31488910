package erisk

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"earlymark/harness/collection"
)

func date(t *testing.T, text string) collection.Date {
	d, err := collection.ParseDate(text)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func thread(t *testing.T) collection.Post {
	return collection.NewThread([]collection.Entry{
		{ID: "a", Author: "ann", Title: "Hello", Text: "anyone?", Date: date(t, "2024-05-08 02:55:38 UTC")},
		{ID: "b", Parent: "a", Author: "me", Own: true, Text: "here", Date: date(t, "2024-05-08 03:00:00 UTC")},
		{ID: "c", Parent: "gone", Author: "bob", Text: "hm", Date: collection.NoDate},
	})
}

func write(t *testing.T, feed Feed, round Round) []byte {
	var body bytes.Buffer
	if err := feed.Write(&body, round); err != nil {
		t.Fatal(err)
	}
	return body.Bytes()
}

func TestRoundsHaveTheOfficialShape(t *testing.T) {
	post := collection.Post{Title: "t", Text: "a \"b\"\n", Date: date(t, "2017-08-18 07:34:09")}
	for got, want := range map[string]string{
		string(write(t, Writings, Round{Number: 2, Posts: []Post{{nick(7), post}}})): `[{"id":53,"number":2,"nick":"subject7","redditor":7,` +
			`"title":"t","content":"a \"b\"\n","date":"2017-08-18T07:34:09.000+0000"}]`,
		string(write(t, Discussions, Round{Posts: []Post{{nick(0), thread(t)}}})): `[{"submissionId":"s1","author":"s1user1",` +
			`"date":"2024-05-08T02:55:38.000+00:00","body":"anyone?","title":"Hello","number":0,"targetSubject":"subject0","comments":[` +
			`{"commentId":"s1c1","author":"subject0","date":"2024-05-08T03:00:00.000+00:00","body":"here","parent":"s1"},` +
			`{"commentId":"s1c2","author":"s1user2","date":"1970-01-01T00:00:00.000+00:00","body":"hm","parent":""}]}]`,
		string(write(t, Writings, Round{})) + string(write(t, Discussions, Round{})): "[][]",
	} {
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestPostsArriveAsTheyLeft(t *testing.T) {
	writings := Round{Number: 3}
	for i, when := range []string{"", "2020-03-01 10:00:00", "2020-03-01 10:00:00.25", "2020-03-01 10:00:00.000007", "1969-07-20 20:17:40.5"} {
		writings.Posts = append(writings.Posts, Post{nick(i), collection.Post{Title: "<b>é", Text: "語😢\x00\\\n\"x", Date: date(t, when)}})
	}
	for feed, round := range map[Feed]Round{Writings: writings, Discussions: {Number: 1, Posts: []Post{{nick(4), thread(t)}}}} {
		got, err := feed.Read(write(t, feed, round))
		if diff := cmp.Diff(round, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", feed, err, diff)
		}
	}
}

func TestReadsOtherServers(t *testing.T) {
	got, err := Writings.Read([]byte(`[
		{"id": 1.5, "number": 0, "nick": "a", "title": null, "content": " x \ud83d ", "date": "2017-08-18T09:34:09+02:00", "more": {}},
		{"number": 0, "nick": "b", "content": "y", "date": "2017-08-18 07:34:09"},
		{"number": 0, "nick": "c", "content": "z", "date": "last week"}]`))
	when := date(t, "2017-08-18 07:34:09")
	want := Round{BadDates: 1, Posts: []Post{
		{"a", collection.Post{Text: "x \uFFFD", Date: when}}, {"b", collection.Post{Text: "y", Date: when}}, {"c", collection.Post{Text: "z", Date: collection.NoDate}},
	}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestRefusesWhatIsNoRound(t *testing.T) {
	for body, want := range map[string]string{
		`<html>private`:                         "not a JSON list",
		`null`:                                  "not a JSON list", // and so not the end of the campaign
		``:                                      "not a JSON list",
		`[{"nick": "a", "content": "private"}]`: "entry 1 lacks",
		`[{"nick": "a", "number": "private"}]`:  "/0/number",
		`[{"nick": "a", "number": 0}, {"nick": "b", "number": 1}]`: "mixes rounds 0 and 1",
		`[{"nick": "a", "number": 0}, {"nick": "a", "number": 0}]`: `"a" twice`,
	} {
		if _, err := Writings.Read([]byte(body)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "private") {
			t.Errorf("%s: got %v, want %s", body, err, want)
		}
	}
}

func nick(number int) string { return fmt.Sprint(UsualPrefix, number) }

func TestNumberTakesOnlyOurNicks(t *testing.T) {
	for nick, want := range map[string]int{
		"subject0": 0, "subject120": 120, "nick7": 7, "nick__12": 12,
		"subject": -1, "subject01": -1, "subject-1": -1, "subject+1": -1, "subject_1": -1, "7": -1, "subject12345678901": -1,
	} {
		if number, ok := Number(nick); ok != (want >= 0) || ok && number != want {
			t.Errorf("%s: got %d, %v", nick, number, ok)
		}
	}
}

func TestNoNickLooksLikeAnID(t *testing.T) {
	for ids, want := range map[string]string{
		"ann test_subject1 nick3": "subject", "ann subject4000": "nick", "Subject007": "nick", "subject1 nick1 nick_2": "nick__",
	} {
		if got := FreePrefix(strings.Fields(ids)); got != want {
			t.Errorf("%s: got %s, want %s", ids, got, want)
		}
	}
}

func collect(into *[]Decision) func(*Entry) error {
	return func(e *Entry) error {
		d := Decision{Nick: e.Nick()}
		alert, err := e.Alert()
		if alert {
			d.Decision = 1
		}
		if err == nil {
			d.Score, err = e.Score()
		}
		*into = append(*into, d)
		return err
	}
}

func TestScoresArriveBitForBit(t *testing.T) {
	var sent, got []Decision
	for i, score := range []float64{0.1 + 0.2, math.Copysign(0, -1), math.SmallestNonzeroFloat64, -math.MaxFloat64, 1e21, 3} {
		sent = append(sent, Decision{nick(i), i % 2, score})
	}
	err := ReadDecisions(EncodeDecisions(sent), collect(&got))
	if err != nil || fmt.Sprint(got) != fmt.Sprint(sent) {
		t.Errorf("got %v, %v; want %v", got, err, sent)
	}
}

func TestAWholeScoreIsNoInteger(t *testing.T) {
	for score, want := range map[float64]string{0: "0.0", 1: "1.0", -30: "-30.0", 1e21: "1e+21", 0.5: "0.5"} {
		if got := string(EncodeDecisions([]Decision{{"a", 1, score}})); got != `[{"nick":"a","decision":1,"score":`+want+"}]" {
			t.Errorf("got %s, want the score %s", got, want)
		}
	}
}

var spellings = []string{
	`[{"nick":"a","decision":1,"score":2},{"nick":"b","decision":0,"score":-0.5}]`,
	`[{"nick": "a", "decision": 1, "score": 2}, {"nick": "b", "decision": 0, "score": -5e-1}]`,
	"\n[\r\n  {\"score\": 2.0, \"decision\": 1.0, \"nick\": \"\\u0061\"},\n  {\"nick\": \"b\", \"decision\": 0, \"score\": -0.5}\n]\n",
	`[{"nick": "a", "decision": true, "score": "2", "why": [{}]}, {"nick": "b", "decision": "0", "score": -0.5}]`,
}

func TestDecisionsInAnySpelling(t *testing.T) {
	for _, body := range spellings {
		var got []Decision
		if err := ReadDecisions([]byte(body), collect(&got)); err != nil || !slices.Equal(got, []Decision{{"a", 1, 2}, {"b", 0, -0.5}}) {
			t.Errorf("%s: got %v, %v", body, got, err)
		}
	}
}

// Every seed is also tried with each byte left out or doubled. The skimmer may pass a number such as
// 00.5, whose meaning is plain; in all else it must agree with the decoder.
func FuzzSkimAgreesWithTheDecoder(f *testing.F) {
	for _, body := range append(spellings, `[{"nick":"a","decision":1,"score":2},]`) {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, seed []byte) {
		for i := range min(len(seed), 200) {
			for _, body := range [][]byte{seed, slices.Concat(seed[:i], seed[i+1:]), slices.Concat(seed[:i+1], seed[i:])} {
				var fast, slow []Decision
				fastErr, slowErr := ReadDecisions(slices.Clone(body), collect(&fast)), decode(slices.Clone(body), 0, collect(&slow))
				looseNumber := slowErr != nil && strings.Contains(slowErr.Error(), "is not valid JSON")
				if slowErr == nil && !slices.Equal(fast, slow) || (fastErr == nil) != (slowErr == nil) && !looseNumber {
					t.Fatalf("%s: got %v, %v; the decoder gives %v, %v", body, fast, fastErr, slow, slowErr)
				}
			}
		}
	})
}
