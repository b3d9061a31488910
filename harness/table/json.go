package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"

	"earlymark/harness/textfile"
)

// maxKeys is the limit on the different keys of a file's objects. Those beyond maxInner within one of
// them are passed over, since such an object is an index by ids, like Reddit's media_metadata.
const maxKeys, maxInner = 1000, 100

var (
	jsonStart = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`)
	errJSON   = errors.New(`this is not valid JSON; each line must be an object, like {"subject": "s1", "text": "…"}, with null for NaN`)
)

const (
	holdsLists   = "holds lists, and not text or numbers; give each post or label a row of its own"
	holdsObjects = `holds objects; name one of their keys after a dot, as in "user.name"`
	// unreadable stands for a value that no field can have, so that its column is not taken for empty.
	unreadable = "…"
)

// openJSON reads a row from each object of the text, or of the one list that it is. The header is
// every key that any object has, with inner ones like "user.name", so all are parsed first, on every core.
func (t *Table) openJSON(text []byte) error {
	pieces := cut(text)
	var wg sync.WaitGroup
	for _, p := range pieces {
		wg.Go(p.parse)
	}
	wg.Wait()
	index, line := map[string]int{}, 1
	for _, p := range pieces {
		if p.firstLine = line; p.err != nil {
			return textfile.Errorf(t.Path, line+p.line, "%w", p.err)
		}
		for _, k := range p.keys {
			name := strings.ToLower(k.Heading)
			if _, known := index[name]; !known {
				index[name], t.Header, t.columns = len(t.Header), append(t.Header, k.Heading), append(t.columns, Column{})
			}
			k.column = index[name]
			t.columns[k.column].flaw = cmp.Or(t.columns[k.column].flaw, k.flaw)
		}
		line, t.Rows = line+p.line, t.Rows+len(p.objects)
	}
	if t.Line, t.Width = 1, len(t.Header); t.Width == 0 {
		return fmt.Errorf("%s: the file is empty", t.Path)
	}
	cells, at, start := make([]string, t.Width), 0, 0
	t.present = make([]bool, t.Width)
	t.next = func() ([]string, int, error) {
		for at == len(pieces[0].objects) {
			if pieces[0], pieces, at, start = nil, pieces[1:], 0, 0; len(pieces) == 0 {
				return nil, line, io.EOF
			}
		}
		p, o := pieces[0], pieces[0].objects[at]
		clear(cells)
		clear(t.present)
		for i := start; i < o.end; i++ {
			column := p.keys[p.keyOf[i]].column
			cells[column], t.present[column] = p.values[i], true
		}
		at, start = at+1, o.end
		return cells, p.firstLine + o.line, nil
	}
	return nil
}

// A piece is some whole objects of a file.
type piece struct {
	text   []byte
	inList bool

	keys    []*key
	objects []object
	keyOf   []uint16
	values  []string

	// line counts the line ends before offset.
	firstLine, line, offset int
	err                     error
}

type key struct {
	Column
	// seenIn is the last object that had it, from 1.
	column, seenIn int
	index          uint16
	// inner has the keys of its objects, as written, and in lower case without quotes.
	inner map[string]*key
	// room is how many more inner keys its outermost key may have.
	room *int
}

// An object's values end at an index of its piece's.
type object struct{ end, line int }

// cut parts the text, for each core, before objects that start a line.
func cut(text []byte) (pieces []*piece) {
	const smallest = 1 << 20
	inList := bytes.HasPrefix(bytes.TrimSpace(text), []byte("["))
	for size := max(smallest, len(text)/runtime.GOMAXPROCS(0)); !inList && len(text) > size; {
		i := bytes.Index(text[size:], []byte("\n{"))
		if i < 0 {
			break
		}
		pieces, text = append(pieces, &piece{text: text[:size+i+1]}), text[size+i+1:]
	}
	return append(pieces, &piece{text: text, inList: inList})
}

func (p *piece) moveTo(offset int64) {
	to := max(p.offset, min(int(offset), len(p.text)))
	p.line, p.offset = p.line+bytes.Count(p.text[p.offset:to], []byte("\n")), to
}

func (p *piece) parse() {
	const usualKeys, shortestLine = 4, 16
	lines := min(bytes.Count(p.text, []byte("\n")), len(p.text)/shortestLine) + 1
	p.objects = make([]object, 0, lines)
	p.keyOf, p.values = make([]uint16, 0, usualKeys*lines), make([]string, 0, usualKeys*lines)
	// Half of an escaped surrogate pair, common in scraped text, becomes U+FFFD.
	d := jsontext.NewDecoder(bytes.NewBuffer(p.text), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	for root := new(key); p.err == nil; {
		token, err := d.ReadToken()
		p.moveTo(d.InputOffset())
		switch {
		case err == io.EOF:
			p.moveTo(int64(len(p.text)))
			return
		case err != nil:
			p.err = errJSON
			if broken, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
				p.moveTo(broken.ByteOffset)
			}
		case token.Kind() == '{':
			p.err = p.parseObject(d, root)
			p.objects = append(p.objects, object{len(p.values), p.line})
		case !p.inList || d.StackDepth() > 1 || token.Kind() != '[' && token.Kind() != ']':
			p.err = errJSON
		}
	}
}

func (p *piece) parseObject(d *jsontext.Decoder, outer *key) error {
	for d.PeekKind() != '}' {
		name, err := d.ReadValue()
		if err != nil {
			return errJSON
		}
		k := p.lookUp(outer, name)
		switch {
		case len(p.keys) > maxKeys:
			return fmt.Errorf("the objects have over the limit of %d different keys; give each post or label an object of its own", maxKeys)
		case k == nil && d.SkipValue() != nil:
			return errJSON
		case k == nil:
			continue
		case k.seenIn == len(p.objects)+1:
			k.flaw = "is twice in one object; remove one"
		}
		k.seenIn = len(p.objects) + 1
		if err := p.parseValue(d, k); err != nil {
			return err
		}
	}
	if _, err := d.ReadToken(); err != nil {
		return errJSON
	}
	return nil
}

func (p *piece) parseValue(d *jsontext.Decoder, k *key) error {
	if d.PeekKind() == '{' {
		if _, err := d.ReadToken(); err != nil {
			return errJSON
		}
		k.flaw = holdsObjects
		return p.parseObject(d, k)
	}
	value, err := d.ReadValue()
	if err != nil {
		return errJSON
	}
	cell, end := unreadable, int(d.InputOffset())
	if value.Kind() == '[' {
		k.flaw = holdsLists
	} else {
		cell = Scalar(p.text[end-len(value) : end])
	}
	p.keyOf, p.values = append(p.keyOf, k.index), append(p.values, cell)
	return nil
}

// lookUp gives nil for an inner key that there is no room for.
func (p *piece) lookUp(outer *key, name []byte) *key {
	if k := outer.inner[string(name)]; k != nil {
		return k
	}
	heading := strings.Clone(Scalar(name))
	k := outer.inner[strings.ToLower(heading)]
	if k == nil {
		k = &key{Column: Column{Heading: heading}, index: uint16(len(p.keys)), room: new(maxInner)}
		if outer.room != nil {
			if *outer.room--; *outer.room < 0 {
				return nil
			}
			k.Heading, k.room = outer.Heading+"."+heading, outer.room
		}
		p.keys = append(p.keys, k)
	}
	if outer.inner == nil {
		outer.inner = map[string]*key{}
	}
	outer.inner[string(name)], outer.inner[strings.ToLower(heading)] = k, k
	return k
}

// Scalar is the text of a valid JSON string, number or literal. It shares the value's memory if it can.
func Scalar(value []byte) string {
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
