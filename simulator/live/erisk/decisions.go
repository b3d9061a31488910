package erisk

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"earlymark/harness/textfile"
)

// A Decision is a run's answer on one subject in one round.
type Decision struct {
	Nick     string  `json:"nick"`
	Decision int     `json:"decision"`
	Score    float64 `json:"score"`
}

// EncodeDecisions makes a JSON list. Every score comes back bit for bit, and a whole one is written
// as 1.0, since some servers fail on what they parse as an integer.
func EncodeDecisions(decisions []Decision) []byte {
	text := append(make([]byte, 0, 80*len(decisions)+2), '[')
	for i, d := range decisions {
		if i > 0 {
			text = append(text, ',')
		}
		text = appendText(append(text, `{"nick":`...), d.Nick)
		text = strconv.AppendInt(append(text, `,"decision":`...), int64(d.Decision), 10)
		text = append(text, `,"score":`...)
		score := len(text)
		if text = strconv.AppendFloat(text, d.Score, 'g', -1, 64); !bytes.ContainsAny(text[score:], ".e") {
			text = append(text, ".0"...)
		}
		text = append(text, '}')
	}
	return append(text, ']')
}

// An Entry is a decision as a client sent it. It is valid only during the call that gets it.
type Entry struct{ nick, decision, score []byte }

// Nick is empty if the entry has none.
func (e *Entry) Nick() string { return string(e.nick) }

// Has reports whether the entry has this nick.
func (e *Entry) Has(nick string) bool { return string(e.nick) == nick }

// Number is that of the nick.
func (e *Entry) Number() (number int, ok bool) { return Number(e.nick) }

// Alert reads the decision, which may be spelled 1, 1.0, true or "1".
func (e *Entry) Alert() (bool, error) {
	switch string(e.decision) {
	case "0", "0.0", "false":
		return false, nil
	case "1", "1.0", "true":
		return true, nil
	}
	return false, e.wrong("decision", "0 or 1", e.decision)
}

// Score reads the score. The filler of a subject whose history has ended need never be read.
func (e *Entry) Score() (float64, error) {
	score, err := strconv.ParseFloat(string(e.score), 64)
	if err != nil || math.IsNaN(score) || math.IsInf(score, 0) {
		return 0, e.wrong("score", "a finite number", e.score)
	}
	return score, nil
}

func (e *Entry) wrong(field, want string, got []byte) error {
	if len(got) == 0 {
		return fmt.Errorf("subject %s lacks its %s, which must be %s", textfile.Quote(e.Nick()), field, want)
	}
	return fmt.Errorf("subject %s: the %s must be %s, not %s", textfile.Quote(e.Nick()), field, want, textfile.QuoteValue(string(got)))
}

var errShape = errors.New(`the body must be one JSON list of {"nick": …, "decision": 0 or 1, "score": …}`)

// ReadDecisions hands each entry of a POST's body to take, and stops at the first error. Other
// fields are ignored. It may overwrite the body.
func ReadDecisions(body []byte, take func(*Entry) error) error {
	rest, taken, err := skim(body, take)
	if err != nil {
		return err
	}
	return decode(rest, taken, take)
}

// decode reads a list from which so many entries have been taken.
func decode(body []byte, taken int, take func(*Entry) error) error {
	d := jsontext.NewDecoder(bytes.NewBuffer(body), lenient)
	if token, err := d.ReadToken(); err != nil || token.Kind() != '[' {
		return errShape
	}
	for n := taken + 1; d.PeekKind() == '{'; n++ {
		var fields struct {
			Nick     jsontext.Value `json:"nick"`
			Decision jsontext.Value `json:"decision"`
			Score    jsontext.Value `json:"score"`
		}
		if err := json.UnmarshalDecode(d, &fields); err != nil {
			var field string
			if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok && bad.JSONPointer.LastToken() == "score" {
				field = " at its score"
			}
			return fmt.Errorf("entry %d is not valid JSON%s (JSON has no NaN or Infinity)", n, field)
		}
		entry := Entry{unquote(fields.Nick), unquote(fields.Decision), unquote(fields.Score)}
		if len(entry.nick) == 0 {
			return fmt.Errorf("entry %d lacks its nick", n)
		}
		if err := take(&entry); err != nil {
			return err
		}
	}
	if token, err := d.ReadToken(); err != nil || token.Kind() != ']' || len(bytes.TrimSpace(body[d.InputOffset():])) > 0 {
		return errShape
	}
	return nil
}

func unquote(value jsontext.Value) []byte {
	if value.Kind() == '"' {
		value, _ = jsontext.AppendUnquote(nil, value) // what is invalid is replaced
	}
	return value
}
