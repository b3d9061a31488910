package collection

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// maxDepth is the limit on nested XML elements.
const maxDepth = 100

// An individual gathers one eRisk file from the events of a parser. It can be used again.
type individual struct {
	depth, roots int
	inWriting    bool
	// strangers says that a writing has an element which eRisk's lack.
	strangers bool
	// words holds titles and texts, and rest the id and dates, which need not be kept.
	words, rest []byte
	id          span
	writings    []writing
	// field is being read, into *into, until the depth falls below fieldDepth.
	field      *span
	into       *[]byte
	fieldDepth int
	rows       []row
}

type span struct {
	start, end int
	seen       bool
}

func (s span) in(text string) string { return strings.TrimSpace(text[s.start:s.end]) }

type writing struct {
	title, text, date span
	offset            int
}

// readXML reads an <INDIVIDUAL>. A file without an <ID> takes the given one.
func (v *individual) readXML(path string, text []byte, id string) ([]part, error) {
	set := rowSet{errorf: atOffset(path, text)}
	if !v.scan(text) {
		if offset, err := v.decode(text); err != nil {
			return nil, set.errorf(offset, "%w", err)
		}
	}
	words, rest := string(v.words), string(v.rest)
	id = strings.Clone(cmp.Or(v.id.in(rest), id))
	if len(v.writings) == 0 {
		return []part{{id: id}}, nil
	}
	if v.strangers && !slices.ContainsFunc(v.writings, func(w writing) bool { return w.text.seen }) {
		return nil, set.errorf(v.writings[0].offset, "no <WRITING> has a <TEXT>; rename the element that holds the post")
	}
	v.rows = v.rows[:0]
	for _, w := range v.writings {
		v.rows = append(v.rows, row{subject: id, title: w.title.in(words), text: w.text.in(words), date: w.date.in(rest), place: w.offset})
	}
	set.rows = v.rows
	return set.parts(Labels{}, nil)
}

func (v *individual) reset() {
	*v = individual{words: v.words[:0], rest: v.rest[:0], writings: v.writings[:0], rows: v.rows}
}

func (v *individual) open(name []byte, offset int) error {
	is := func(want string) bool {
		return len(name) == len(want) && (string(name) == want || strings.EqualFold(string(name), want))
	}
	switch v.depth++; {
	case v.depth > maxDepth:
		return fmt.Errorf("elements are nested deeper than the limit of %d", maxDepth)
	case v.depth == 1:
		if v.roots++; v.roots > 1 || !is("INDIVIDUAL") {
			return errors.New("an eRisk file must be one <INDIVIDUAL>")
		}
	case is("WRITING"):
		if v.depth != 2 {
			return errors.New("a <WRITING> must lie directly in the <INDIVIDUAL>")
		}
		v.writings, v.inWriting = append(v.writings, writing{offset: offset}), true
	case v.depth == 2 && is("ID"):
		return v.startField(&v.id, &v.rest)
	case v.depth != 3 || !v.inWriting:
	case is("TITLE"):
		return v.startField(&v.writings[len(v.writings)-1].title, &v.words)
	case is("TEXT"):
		return v.startField(&v.writings[len(v.writings)-1].text, &v.words)
	case is("DATE"):
		return v.startField(&v.writings[len(v.writings)-1].date, &v.rest)
	case !is("INFO"):
		v.strangers = true
	}
	return nil
}

func (v *individual) startField(field *span, into *[]byte) error {
	if field.seen {
		return errors.New("this element is there twice; remove one")
	}
	*field = span{start: len(*into), seen: true}
	v.field, v.into, v.fieldDepth = field, into, v.depth
	return nil
}

func (v *individual) add(text []byte) {
	if v.field != nil {
		*v.into = append(*v.into, text...)
	}
}

func (v *individual) close() {
	if v.depth--; v.field != nil && v.depth < v.fieldDepth {
		v.field.end, v.field = len(*v.into), nil
	}
	v.inWriting = v.inWriting && v.depth >= 2
}

// decode reads any XML, and is the judge of what is broken. With an error comes its offset.
func (v *individual) decode(text []byte) (int, error) {
	v.reset()
	d := xml.NewDecoder(bytes.NewReader(text))
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // the text is UTF-8 by now
	for {
		offset := int(d.InputOffset())
		token, err := d.Token()
		switch {
		case err == io.EOF && v.roots == 0:
			return 0, errors.New("there is no <INDIVIDUAL> in the file")
		case err == io.EOF:
			return 0, nil
		case err != nil:
			return int(d.InputOffset()), brokenXML(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if err := v.open([]byte(token.Name.Local), offset); err != nil {
				return offset, err
			}
		case xml.EndElement:
			v.close()
		case xml.CharData:
			v.add(token)
		}
	}
}

// brokenXML rewords an error of encoding/xml, whose messages may quote a post.
func brokenXML(err error) error {
	cause := "a tag is malformed or unmatched; write a plain < as &lt;"
	switch message := err.Error(); {
	case strings.Contains(message, "character entity"):
		cause = "an & starts no XML entity; write a plain & as &amp;"
	case strings.Contains(message, "illegal character"):
		cause = "XML forbids a control character here; remove it"
	case strings.Contains(message, "EOF"):
		cause = "the file ends inside an element; was it cut short?"
	}
	return errors.New("broken XML: " + cause)
}
