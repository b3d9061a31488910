package collection

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"earlymark/harness/textfile"
)

var plainXML = []string{
	individualXML("s", day1+"|a &amp; b &lt;3 &#233; &#x1F642; &quot;&apos; > \ufffd", "|"),
	"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\r\n<INDIVIDUAL><WRITING><TITLE /><TEXT>a\r\nb\rc&#13;\n<b>d</b></TEXT></WRITING></INDIVIDUAL>\r\n",
}

func TestScannerTakesPlainXML(t *testing.T) {
	for _, text := range plainXML {
		if !new(individual).scan([]byte(text)) {
			t.Errorf("%q was left to the slow parser", text)
		}
	}
}

func FuzzScannerEqualsEncodingXML(f *testing.F) {
	for _, text := range plainXML {
		f.Add([]byte(text))
	}
	for _, inside := range []string{"]]>", "&#0;", "&#xD800;", "&#X41;", "&#+65;", "&;", "&#;", "\uffff", "\x0c", "</ID >", "<a", "<![CDATA[x]]>", "</ID><ID>"} {
		f.Add([]byte("<INDIVIDUAL><ID>" + inside + "</ID></INDIVIDUAL>"))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var fast, slow individual
		if !utf8.Valid(text) || !fast.scan(text) {
			return
		}
		if _, err := slow.decode(text); err != nil {
			t.Fatalf("the scanner took what encoding/xml refuses: %v", err)
		}
		if !bytes.Equal(fast.words, slow.words) || !bytes.Equal(fast.rest, slow.rest) || fast.id != slow.id || !slices.Equal(fast.writings, slow.writings) {
			t.Fatalf("the scanner read %+v and encoding/xml %+v", fast, slow)
		}
	})
}

func FuzzJSONTextEqualsEncodingJSON(f *testing.F) {
	for _, value := range []string{`"a"`, `" \u00e9\n\ud83d\ude42 "`, `"\ud83d"`, `"\\"`} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		var want string
		if !utf8.ValidString(value) || json.Unmarshal([]byte(value), &want) != nil {
			return
		}
		parts, err := Source{}.readPosts(textfile.File{Path: "p", Data: []byte(`{"subject":"s","text":` + value + `}`)}, "", false)
		if err != nil || parts[0].posts[0].Text != strings.TrimSpace(want) {
			t.Fatalf("got %+v, %v, want %q", parts, err, want)
		}
	})
}

// Whatever a file holds, it is refused by name or gives a well-formed collection.
func FuzzLoad(f *testing.F) {
	for _, text := range []string{
		twoSubjects, "subject,date,text,label\ns,13/1/2020,\"a\nb\",1\n", "c1,a,NAG\nc2,b,OAG\n", "title\n;s1;1\n;s2;0", "[]", " \n\"",
		`[{"submission":{"body":"a","created_utc":1.6e9},"comments":[{"target":true}]}]`, plainXML[0],
	} {
		f.Add(text)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"p.jsonl", "p.json", "p.csv", "p.xml"} {
			path := filepath.Join(dir, name)
			if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
			for _, how := range []Labels{{}, {Classify: true}} {
				if truth, err := ReadTruth(path, how); err == nil && (len(truth.IDs) == 0 || len(truth.IDs) != len(truth.Labels)) {
					t.Fatalf("truth %+v", truth)
				}
				c, err := Load(Source{Posts: []string{path}, Labels: how})
				if err != nil {
					if !strings.Contains(err.Error(), name) {
						t.Fatalf("%v does not name the file", err)
					}
					continue
				}
				for i, s := range c.Subjects {
					inOrder := slices.IsSortedFunc(s.Posts, func(a, b Post) int { return a.Date.Time().Compare(b.Date.Time()) })
					if !inOrder || i > 0 && c.Subjects[i-1].ID >= s.ID || how.Classify && len(s.Posts) != 1 {
						t.Fatalf("subject %+v", s)
					}
				}
			}
		}
	})
}
