package erisk

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"earlymark/harness/collection"
	"earlymark/harness/textfile"
)

// A Round is the answer to a feed's GET. One without posts is the end of the campaign.
type Round struct {
	// Number counts from 0.
	Number int
	Posts  []Post
	// BadDates is how many dates could not be read.
	BadDates int
}

// A Post is a subject's part in a round.
type Post struct {
	Nick string
	collection.Post
}

// A writing also has an id and a redditor, both integers, of which a client needs neither.
type writing struct {
	Number  *int   `json:"number"`
	Nick    string `json:"nick"`
	Title   string `json:"title"`
	Content string `json:"content"`
	Date    string `json:"date"`
}

// lenient takes the broken characters that real posts have.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// Write encodes a round whose nicks have a [Number]. Its ids are made of the round's and the
// subjects' numbers, and so say nothing more.
func (f Feed) Write(to *bytes.Buffer, round Round) error {
	if f == Discussions {
		return writeDiscussions(to, round)
	}
	// Reflection would take a fifth of the server's time.
	text := append(to.AvailableBuffer(), '[')
	for i, p := range round.Posts {
		if i > 0 {
			text = append(text, ',')
		}
		subject, _ := Number(p.Nick)
		text = strconv.AppendInt(append(text, `{"id":`...), postID(round.Number, subject), 10)
		text = strconv.AppendInt(append(text, `,"number":`...), int64(round.Number), 10)
		text = appendText(append(text, `,"nick":`...), p.Nick)
		text = strconv.AppendInt(append(text, `,"redditor":`...), int64(subject), 10)
		text = appendText(append(text, `,"title":`...), p.Title)
		text = appendText(append(text, `,"content":`...), p.Text)
		text = append(appendDate(append(text, `,"date":"`...), p.Date, writingZone), `"}`...)
	}
	_, err := to.Write(append(text, ']'))
	return err
}

func appendText(to []byte, text string) []byte {
	to, _ = jsontext.AppendQuote(to, text) // what is not UTF-8 is replaced
	return to
}

// postID is Cantor's pairing, from 1. At eRisk's size it fits the 32 bits that a client may expect.
func postID(round, subject int) int64 {
	sum := int64(round + subject)
	return sum*(sum+1)/2 + int64(subject) + 1
}

// Read decodes a round.
func (f Feed) Read(body []byte) (Round, error) {
	if f == Discussions {
		return readRound(body, (*Round).discussion)
	}
	return readRound(body, func(r *Round, w writing) (Post, *int) {
		post := collection.Post{Title: strings.TrimSpace(w.Title), Text: strings.TrimSpace(w.Content), Date: r.date(w.Date)}
		return Post{w.Nick, post}, w.Number
	})
}

func readRound[Item any](body []byte, convert func(*Round, Item) (post Post, number *int)) (Round, error) {
	var items []Item
	if err := json.Unmarshal(body, &items, lenient); err != nil || items == nil {
		if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.JSONPointer != "" {
			return Round{}, fmt.Errorf("its field %s is of the wrong type", wrong.JSONPointer)
		}
		return Round{}, errors.New("it is not a JSON list")
	}
	round, seen := Round{Posts: make([]Post, len(items))}, make(map[string]bool, len(items))
	for i, item := range items {
		post, number := convert(&round, item)
		switch {
		case post.Nick == "" || number == nil || *number < 0:
			return Round{}, fmt.Errorf("its entry %d lacks the subject or the round's number", i+1)
		case i > 0 && *number != round.Number:
			return Round{}, fmt.Errorf("it mixes rounds %d and %d", round.Number, *number)
		case seen[post.Nick]:
			return Round{}, fmt.Errorf("it has subject %s twice", textfile.Quote(post.Nick))
		}
		round.Number, round.Posts[i], seen[post.Nick] = *number, post, true
	}
	return round, nil
}

// The two feeds spell the zone differently.
const (
	writingZone    = "+0000"
	discussionZone = "+00:00"
)

// appendDate gives an undated post the first instant of 1970, since clients parse every date.
func appendDate(text []byte, date collection.Date, zone string) []byte {
	if date == collection.NoDate {
		date = 0
	}
	layout := "2006-01-02T15:04:05.000"
	if date%1000 != 0 {
		layout += "000"
	}
	return append(date.Time().AppendFormat(text, layout), zone...)
}

// date counts a date that cannot be read, and takes it as none: the rest of the round is still good.
func (r *Round) date(text string) collection.Date {
	t, err := time.Parse("2006-01-02T15:04:05Z0700", text)
	if err != nil {
		t, err = time.Parse(time.RFC3339, text)
	}
	date := collection.DateOf(t)
	if err != nil {
		if date, err = collection.ParseDate(text); err != nil {
			r.BadDates++
		}
	}
	if date == 0 {
		return collection.NoDate
	}
	return date
}
