package collection

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"

	"earlymark/harness/table"
)

// readJSONLines reads a post from each JSON object of the text, or of the one list that it is.
// The posts share the text's memory.
func readJSONLines(path string, text []byte, how Labels, hasTruth bool) ([]part, error) {
	keys := [...]table.Names{how.idColumn(), titleColumn, textColumn, dateColumn, timeColumn, roundColumn, labelColumn}
	if hasTruth {
		keys[labelField] = nil
	} else if how.Column != "" {
		keys[labelField] = table.Names{how.Column}
	}
	starts := pieces(text)
	readers := make([]jsonReader, len(starts)-1)
	rows := make([]row, bytes.Count(text, []byte("\n"))+len(readers))
	var wg sync.WaitGroup
	room := rows
	for i := range readers {
		piece := text[starts[i]:starts[i+1]]
		lines := bytes.Count(piece, []byte("\n")) + 1
		readers[i] = jsonReader{text: piece, offset: starts[i], keys: keys, rows: room[:0:lines], known: map[string]key{}}
		room = room[lines:]
		wg.Go(readers[i].read)
	}
	wg.Wait()
	set := rowSet{rows: rows[:0], errorf: atOffset(path, text)}
	if slices.ContainsFunc(readers, func(r jsonReader) bool { return len(r.rows) > bytes.Count(r.text, []byte("\n"))+1 }) {
		set.rows = nil // a piece outgrew its room, so the pieces cannot be joined in place
	}
	for _, r := range readers {
		if r.err != nil {
			return nil, set.errorf(r.place, "%w", r.err)
		}
		set.rows = append(set.rows, r.rows...)
	}
	for _, other := range readers[0].others {
		if set.rows[0].date == "" && !how.Classify {
			set.note = cmp.Or(set.note, unusedDates(path, other[0], other[1]))
		}
	}
	return set.parts(how, nil)
}

// pieces cuts the text, for each core, before objects that start a line.
func pieces(text []byte) []int {
	starts := []int{0}
	const smallest = 1 << 20
	for size := max(smallest, len(text)/runtime.GOMAXPROCS(0)); !isList(text); {
		from := min(len(text), starts[len(starts)-1]+size)
		i := bytes.Index(text[from:], []byte("\n{"))
		if i < 0 {
			break
		}
		starts = append(starts, from+i+1)
	}
	return append(starts, len(text))
}

func isList(text []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")) }

const (
	subjectField = iota
	titleField
	textField
	dateField
	timeField
	roundField
	labelField
	fields
)

// A key is what a JSON name means: a field, or -1, and how good a name for that field it is.
type key struct {
	name        string
	field, rank int
}

type jsonReader struct {
	text   []byte
	offset int
	keys   [fields]table.Names
	known  map[string]key

	rows []row
	// others are the names and texts in the first object that are no field.
	others [][2]string
	place  int
	err    error
}

var errJSON = errors.New(`this is not valid JSON; each line must be like {"subject": "s1", "text": "…"}`)

func (r *jsonReader) read() {
	// Half of an escaped surrogate pair, common in scraped text, becomes U+FFFD.
	d := jsontext.NewDecoder(bytes.NewBuffer(r.text), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	inList := isList(r.text)
	for r.err == nil {
		token, err := d.ReadToken()
		r.place = r.offset + max(0, int(d.InputOffset())-1)
		switch {
		case err == io.EOF:
			return
		case err != nil:
			r.err = errJSON
			if broken, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
				r.place = r.offset + int(broken.ByteOffset)
			}
		case token.Kind() == '{':
			r.err = r.readObject(d)
		case !inList || d.StackDepth() > 1 || token.Kind() != '[' && token.Kind() != ']':
			r.err = errJSON
		}
	}
}

func (r *jsonReader) readObject(d *jsontext.Decoder) error {
	var values [fields]string
	var ranks [fields]int
	for d.PeekKind() != '}' {
		name, err := d.ReadValue()
		if err != nil {
			return errJSON
		}
		k := r.lookUp(name)
		value, err := d.ReadValue()
		switch {
		case err != nil:
			return errJSON
		case k.field < 0 && len(r.rows) == 0 && value.Kind() == '"':
			r.others = append(r.others, [2]string{k.name, strings.Clone(scalar(value))})
			continue
		case k.field < 0 || k.rank < ranks[k.field]:
			continue
		case k.rank == ranks[k.field]:
			return errors.New("the object has " + r.keys[k.field][0] + " twice; remove one")
		case value.Kind() == '{' || value.Kind() == '[':
			return errors.New(r.keys[k.field][0] + " must be text or a number, not a list or an object; give each post an object of its own")
		}
		end := int(d.InputOffset())
		values[k.field], ranks[k.field] = scalar(r.text[end-len(value):end]), k.rank
	}
	if _, err := d.ReadToken(); err != nil {
		return errJSON
	}
	if ranks[textField] == 0 && ranks[titleField] == 0 {
		return errors.New(`the object has no "text"`)
	}
	r.rows = append(r.rows, row{
		subject: values[subjectField], title: values[titleField], text: values[textField],
		date: stamp(values[dateField], values[timeField]), round: roundOf(values[roundField]),
		label: values[labelField], place: r.place,
	})
	return nil
}

func (r *jsonReader) lookUp(name []byte) key {
	k, known := r.known[string(name)]
	if known {
		return k
	}
	k.name, k.field = strings.Clone(scalar(name)), -1
	heading := table.Heading(k.name)
	for field, names := range r.keys {
		if i := slices.IndexFunc(names, func(n string) bool { return table.Heading(n) == heading }); i >= 0 {
			k.field, k.rank = field, len(names)-i
		}
	}
	r.known[string(name)] = k
	return k
}

// scalar is the text of a valid JSON string, number or literal. It shares the value's memory if it can.
func scalar(value []byte) string {
	switch {
	case value[0] == 'n':
		return ""
	case value[0] != '"':
	case bytes.IndexByte(value, '\\') < 0:
		value = value[1 : len(value)-1]
	default:
		value, _ = jsontext.AppendUnquote(make([]byte, 0, len(value)), value) // it mends what it complains of
	}
	return strings.TrimSpace(unsafe.String(unsafe.SliceData(value), len(value)))
}
