package collection

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type files map[string]string

func (f files) write(t testing.TB) {
	t.Chdir(t.TempDir())
	for name, text := range f {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// individualXML takes writings as "date|text".
func individualXML(id string, writings ...string) string {
	text := "<INDIVIDUAL>\n<ID>" + id + "</ID>\n"
	for _, w := range writings {
		date, words, _ := strings.Cut(w, "|")
		text += fmt.Sprintf("<WRITING><TITLE>  </TITLE><DATE> %s </DATE><INFO> x </INFO><TEXT> %s </TEXT></WRITING>\n", date, words)
	}
	return text + "</INDIVIDUAL>\n"
}

// outline reads like "a=1: first, second; b=0: third".
func outline(c *Collection) string {
	var subjects []string
	for _, s := range c.Subjects {
		var posts []string
		for _, p := range s.Posts {
			posts = append(posts, strings.TrimSpace(p.Title+" "+p.Text))
		}
		label := "?"
		if c.Classes != nil {
			label = c.Classes[s.Label]
		}
		subjects = append(subjects, fmt.Sprintf("%s=%s: %s", s.ID, label, strings.Join(posts, ", ")))
	}
	return strings.Join(subjects, "; ")
}

func source(posts, truth string) Source { return Source{Posts: strings.Fields(posts), Truth: truth} }

func classify(posts, column string) Source {
	return Source{Posts: []string{posts}, Labels: Labels{Classify: true, Column: column}}
}

const (
	day1, day2, day3 = "2020-03-01 10:00:00", "2020-03-02 10:00:00", "2020-03-03 10:00:00"
	twoSubjects      = `{"subject":"s1","text":"a"}` + "\n" + `{"subject":"s2","text":"b"}` + "\n"
)

func TestLayouts(t *testing.T) {
	a, b := individualXML("s1", day2+"|new", day1+"|old"), individualXML("s2", day1+"|only")
	const both = "s1=1: old, new; s2=0: only"
	for name, c := range map[string]struct {
		files  files
		source Source
		want   string
	}{
		"flat, with clutter": {files{
			"d/a.xml": a, "d/B.XML": b, "d/truth.csv": "s1,1\ns2,0", "d/.DS_Store": "\x00\xff", "d/._a.xml": "\x00",
			"d/__MACOSX/a.xml": "\x00", "d/README.md": "hello", "d/notes.csv": "x",
		}, source("d", "d/truth.csv"), both},
		"day and time apart": {files{"p.csv": "subject,date,time,text\ns,2020-03-01,11:00,b\ns,2020-03-01,9:00,a\ns,2020-03-01,12:00,c\n"}, source("p.csv", ""), "s=?: a, b, c"},
		"the same in JSON": {files{"p.jsonl": `{"subject":"s","time":"11:00","date":"2020-03-01","text":"b"}
			{"subject":"s","time":"2020-03-01 09:00","text":"a"}`}, source("p.jsonl", ""), "s=?: a, b"},
		"numbered rounds":         {files{"p.csv": "subject,round,text\ns,2,b\ns,10,c\ns,0,a\n"}, source("p.csv", ""), "s=?: a, b, c"},
		"numbered in JSON":        {files{"p.jsonl": `{"subject":"s","round":2,"text":"b"} {"subject":"s","round":1,"text":"a"}`}, source("p.jsonl", ""), "s=?: a, b"},
		"labelled by folder":      {files{"d/2017_cases/pos/a.xml": a, "d/2018_cases/neg/b.xml": b}, source("d", ""), both},
		"label folders, named":    {files{"positive_examples_anonymous/a.xml": a, "NEG/b.xml": b}, source("positive_examples_anonymous NEG", ""), both},
		"a list of paths":         {files{"x/pos/a.xml": a, "x/neg/b.xml": b, "x/neg/c.xml": "", "l/split.txt": "Train split\r\n..\\x\\pos\\a.xml\r\n\r\n../x/neg/b.xml"}, source("l/split.txt", ""), both},
		"unlabelled":              {files{"d/a.xml": a}, source("d", ""), "s1=?: old, new"},
		"no id, so the file name": {files{"d/s9.xml": "<individual/>"}, source("d", ""), "s9=?: "},
		"chunks": {files{
			"d/positive_examples_chunks/chunk_8/s1_8.xml":   individualXML("s1", day1+"|2", day1+"|1", "2020-02-01 00:00:00|0"),
			"d/positive_examples_chunks/chunk_9/s1_9.xml":   individualXML("s1", day2+"|3"),
			"d/positive_examples_chunks/chunk_10/s1_10.xml": individualXML("s1", day2+"|4"),
		}, source("d", ""), "s1=1: 0, 1, 2, 3, 4"},
		"zones": {files{"a.xml": individualXML("s", day1+"|first", "2020-03-01T09:00:00.000+0000|second", "2020-03-01T12:30:00.000+02:00|third")},
			source("a.xml", ""), "s=?: second, first, third"},
		"ties, oldest first":          {files{"a.xml": individualXML("s", day1+"|1", day2+"|2", day2+"|3")}, source("a.xml", ""), "s=?: 1, 2, 3"},
		"ties, newest first":          {files{"a.xml": individualXML("s", day2+"|3", day2+"|2", day1+"|1")}, source("a.xml", ""), "s=?: 1, 2, 3"},
		"an empty writing is a round": {files{"a.xml": individualXML("s", day1+"|1", "|", day3+"|3")}, source("a.xml", ""), "s=?: 1, , 3"},
		"full XML": {files{"a.xml": "\ufeff<?xml version='1.0' encoding='ISO-8859-1'?><!-- c --><INDIVIDUAL a='b'><ID>s</ID><WRITING><TEXT><![CDATA[<b>]]> &amp; &#x1F642;</TEXT></WRITING></INDIVIDUAL>"},
			source("a.xml", ""), "s=?: <b> & 🙂"},
		"JSON Lines": {files{"p.jsonl": "\ufeff" + `{"Subject":7,"text":"b\u00e9\ud83d","id":1,"label":true,"x":{"text":[]}}` + "\r\n\r\n" + `{"subject":"7","title":"t","text":null}`},
			source("p.jsonl", ""), "7=1: bé\ufffd, t"},
		"a JSON list":        {files{"p.json": `[{"nick":"s","content":"b","date":1583143200},{"nick":"s","content":"a","date":1583056800000}]`}, source("p.json", ""), "s=?: a, b"},
		"CSV":                {files{"p.csv": "Export\n\nDate;Subject;Text\n13/03/2020 10:00;s;\"x;\r\ny\"\n01/03/2020 9:00 pm;s;5\" nail\n;;\n"}, source("p.csv", ""), "s=?: 5\" nail, x;\ny"},
		"a table named .txt": {files{"p.txt": "subject\ttext\ns\ta\n"}, source("p.txt", ""), "s=?: a"},
		"skip":               {files{"p.jsonl": twoSubjects, "t": "s1 1\ns3 0"}, Source{Posts: []string{"p.jsonl"}, Truth: "t", Skip: []string{"s2", "s3"}}, "s1=1: a"},
		"TRAC-1":             {files{"t.csv": "c1,\"one,\r\ntwo\",NAG\r\nc2,,OAG\r\nc3,a; b,nag\r\n"}, classify("t.csv", ""), "c1=NAG: one,\ntwo; c2=OAG: ; c3=NAG: a; b"},
		"TRAC-1, unlabelled": {files{"t.csv": "c1,one two\r\nc2,three\r\n"}, classify("t.csv", ""), "c1=?: one two; c2=?: three"},
		"TRAC-2":             {files{"t.csv": "ID,Text,Sub-task A,Sub-task B\nC1,one,NAG,GEN\n"}, classify("t.csv", "sub-task b"), "C1=GEN: one"},
		"labels as typed":    {files{"t.csv": "c1,a,NAG\nc2,b,NAG.\nc3,c,ＮＡＧ\n"}, classify("t.csv", ""), "c1=NAG: a; c2=NAG: b; c3=NAG: c"},
		"one odd id":         {files{"t.csv": "c1,a,NAG\nan odd id,b,NAG\nc3,c,NAG\n"}, classify("t.csv", ""), "an odd id=NAG: b; c1=NAG: a; c3=NAG: c"},
		"a column by number": {files{"t.csv": "C1,one,NAG,GEN\n"}, classify("t.csv", "3"), "C1=NAG: one"},
	} {
		t.Run(name, func(t *testing.T) {
			c.files.write(t)
			got, err := Load(c.source)
			if err != nil {
				t.Fatal(err)
			}
			if outline(got) != c.want {
				t.Errorf("got %q, want %q", outline(got), c.want)
			}
		})
	}
}

func TestTruthAsPeopleSaveIt(t *testing.T) {
	for _, truth := range []string{
		"s1 1\ns2 0\n", "\ufeffs2\t0\r\n\r\ns1\t1\r\n", "s1\t\t1\ns2\t0", "  s1   1  \ns2\t0\n", "Subject,label\ns1,1\ns2,0\n",
		"Golden truth of 2022\n\ns1 1\ns2 0\n", "Golden truth\ns1 1\ns2 0\n", "who;depressed\ns1;1,0\ns2;0,0\n;\n", "label,age,subject\n1,30,s1\n0,40,s2\n",
		"\"s1\",\"TRUE\",,\n\"s2\",\"FALSE\",,\n", "sep=;\n;s1;1\n;s2;0\n", "s1|1\rs2|0\r", "s1 1.000000e+00\ns2 0.000000e+00", "\xff\xfes\x001\x00 \x001\x00\n\x00s\x002\x00 \x000\x00",
	} {
		files{"p.jsonl": twoSubjects, "t": truth}.write(t)
		if got, err := Load(source("p.jsonl", "t")); err != nil || outline(got) != "s1=1: a; s2=0: b" {
			t.Errorf("%q gave %v, %v", truth, got, err)
		}
	}
}

func TestSubjectWithoutPostsIsCountedAndNoted(t *testing.T) {
	files{"d/pos/a.xml": individualXML("quiet"), "d/neg/b.xml": individualXML("s", day1+"|a")}.write(t)
	c, err := Load(source("d", ""))
	if err != nil || outline(c) != "quiet=1: ; s=0: a" || len(c.Notes) != 1 || !strings.Contains(c.Notes[0], `"quiet"`) {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestRefusals(t *testing.T) {
	// Every post here holds the word SECRET, which no message may.
	s1 := individualXML("s1", day1+"|SECRET")
	for want, c := range map[string]struct {
		files  files
		source Source
	}{
		`t: 1 subject with posts and no label: "s2"; label them, or list them under skip`: {files{"p.jsonl": twoSubjects, "t": "s1 1"}, source("p.jsonl", "t")},
		`t: 1 subject with a label and no posts in p.jsonl: "s3"`:                         {files{"p.jsonl": twoSubjects, "t": "s1 1\ns2 0\ns3 0"}, source("p.jsonl", "t")},
		`subject "s1" is in both d/a.xml and d/b.xml`:                                     {files{"d/a.xml": s1, "d/b.xml": s1}, source("d", "")},
		`the labels of "s1" contradict`:                                                   {files{"pos/a.xml": s1, "t": "s1 0"}, source("pos", "t")},
		`t:2: the label must be 0 or 1`:                                                   {files{"p.jsonl": twoSubjects, "t": "s1 1\ns2 2"}, source("p.jsonl", "t")},
		`t:3: ids are repeated: "s1"`:                                                     {files{"p.jsonl": twoSubjects, "t": "s1 1\ns2 0\ns1 0"}, source("p.jsonl", "t")},
		`a.xml:3: broken XML: an & starts no XML entity`:                                  {files{"a.xml": individualXML("s", day1+"|R&SECRET;")}, source("a.xml", "")},
		`a.xml:3: broken XML: a tag is malformed`:                                         {files{"a.xml": individualXML("s", day1+"|<SECRET>")}, source("a.xml", "")},
		`a.xml:4: broken XML: the file ends inside an element`:                            {files{"a.xml": strings.TrimSuffix(s1, "</INDIVIDUAL>\n")}, source("a.xml", "")},
		`a.xml:3: this is not UTF-8`:                                                      {files{"a.xml": individualXML("s", day1+"|SECRET caf\xe9")}, source("a.xml", "")},
		`a.xml:1: a <WRITING> must lie directly`:                                          {files{"a.xml": "<INDIVIDUAL><ALL><WRITING/></ALL></INDIVIDUAL>"}, source("a.xml", "")},
		`a.xml:4: the date is not understood`:                                             {files{"a.xml": individualXML("s", day1+"|a", "SECRET|a")}, source("a.xml", "")},
		`a.xml:4: this post has no date`:                                                  {files{"a.xml": individualXML("s", day1+"|a", "|SECRET")}, source("a.xml", "")},
		`p.csv:2: the dates could be day/month or month/day`:                              {files{"p.csv": "subject,date,text\ns,01/02/2020,SECRET\n"}, source("p.csv", "")},
		`p.csv:2: the date is not understood`:                                             {files{"p.csv": "subject,date,text\ns,43891.5,SECRET\n"}, source("p.csv", "")},
		`p.csv:2: the row has 3 columns and the table 2`:                                  {files{"p.csv": "subject,text\ns,a,SECRET\n"}, source("p.csv", "")},
		`p.csv:3: the row has too few columns`:                                            {files{"p.csv": "subject,text\ns,a\nSECRET\n"}, source("p.csv", "")},
		`p.csv:2: a quotation mark opens a cell`:                                          {files{"p.csv": "subject,text\ns,\"SECRET\" he said\ns,\"b\"\n"}, source("p.csv", "")},
		`p.csv:3: subject "s" has another label`:                                          {files{"p.csv": "subject,text,label\ns,SECRET,0\ns,b,1\n"}, source("p.csv", "")},
		`p.jsonl:3: this is not valid JSON`:                                               {files{"p.jsonl": twoSubjects + `{"subject":"s","text":SECRET}`}, source("p.jsonl", "")},
		`p.jsonl:3: the post has no subject`:                                              {files{"p.jsonl": twoSubjects + `{"text":"SECRET"}`}, source("p.jsonl", "")},
		`p.jsonl: has no column for the text, among "subject", "txt"`:                     {files{"p.jsonl": `{"subject":"s","txt":"SECRET"}`}, source("p.jsonl", "")},
		`t.csv: the label could be in "Sub-task A", "Sub-task B"`:                         {files{"t.csv": "ID,Text,Sub-task A,Sub-task B\nC1,SECRET,NAG,GEN\n"}, classify("t.csv", "")},
		`t.csv:2: the id "c1" is repeated`:                                                {files{"t.csv": "c1,SECRET,NAG\nc1,b,NAG\n"}, classify("t.csv", "")},
		`t.csv: has no column for the id, among "text", "label"`:                          {files{"t.csv": "text,label\na SECRET,NAG\nb SECRET,NAG\n"}, classify("t.csv", "")},
		`t.csv: the first column must be an id`:                                           {files{"t.csv": "a SECRET,NAG\nb SECRET,NAG\n"}, classify("t.csv", "")},
		`t.csv:1: the label is over the limit`:                                            {files{"t.csv": "c1,NAG," + strings.Repeat("SECRET ", 20)}, classify("t.csv", "")},
		`t:1: the label must be 0 or 1`:                                                   {files{"p.jsonl": twoSubjects, "t": "s1 l\ns2 0"}, source("p.jsonl", "t")},
		`t:1: expected an id and a label`:                                                 {files{"p.jsonl": twoSubjects, "t": "s1\ns2 0"}, source("p.jsonl", "t")},
		`p.csv:3: the subject has spaces`:                                                 {files{"p.csv": "subject,text\ns,a\nSECRET more, words\ns,b\n"}, source("p.csv", "")},
		`t.csv: 2 rows have 2 different labels`:                                           {files{"t.csv": "c1,NAG,a SECRET\nc2,NAG,b SECRET\n"}, classify("t.csv", "")},
		`p.csv: cannot be unpacked`:                                                       {files{"p.csv": "PK\x03\x04\xff"}, source("p.csv", "")},
		`l.txt:2: the line names no file`:                                                 {files{"a.xml": s1, "l.txt": "a.xml\nb.xml"}, source("l.txt", "")},
		`t:1: two columns are named "Label"`:                                              {files{"p.jsonl": twoSubjects, "t": "Subject,Label,label\ns1,1,0\ns2,0,1"}, source("p.jsonl", "t")},
		`p.csv:1: two columns are named "date"`:                                           {files{"p.csv": "subject,date,text,date\ns,,SECRET,"}, source("p.csv", "")},
		`p.csv:3: the round is not a whole number`:                                        {files{"p.csv": "subject,round,text\ns,1,SECRET\ns,,SECRET"}, source("p.csv", "")},
		`e.csv:2: the date is not understood`:                                             {files{"e.csv": "subject,date,text\ns,1.58E+09,SECRET"}, source("e.csv", "")},
		`no label: (a text of 24 bytes)`:                                                  {files{"p.csv": "subject,text\n最近总是睡不着觉,x", "t": "s1 1"}, source("p.csv", "t")},
		`d: has chunk 3 and not chunk 2`:                                                  {files{"d/chunk1/s1_1.xml": s1, "d/chunk3/s1_3.xml": s1}, source("d", "")},
		`a.xml is listed twice`:                                                           {files{"a.xml": s1, "list.txt": "a.xml\na.xml"}, source("list.txt", "")},
		`a.xml:3: no <WRITING> has a <TEXT>`:                                              {files{"a.xml": strings.ReplaceAll(s1, "TEXT", "BODY")}, source("a.xml", "")},
		`d: found no .xml`:                                                                {files{"d/README": ""}, source("d", "")},
		`nowhere: no such file`:                                                           {nil, source("nowhere", "")},

		`a.xml:1: elements are nested deeper than the limit`: {files{"a.xml": "<INDIVIDUAL>" + strings.Repeat("<a>", 1e5)}, source("a.xml", "")},
		`p.jsonl:1: this is not valid JSON`:                  {files{"p.jsonl": `{"x":` + strings.Repeat("[", 1e6)}, source("p.jsonl", "")},
		`p.jsonl:1: the post is over the limit of 16 MiB`:    {files{"p.jsonl": `{"subject":"s","text":"` + strings.Repeat("a", MaxPost+1) + `"}`}, source("p.jsonl", "")},
	} {
		t.Run(want, func(t *testing.T) {
			c.files.write(t)
			if _, err := Load(c.source); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestHugeFilesAreRefusedUnread(t *testing.T) {
	for name, want := range map[string]string{"a.xml": "over the limit of 256 MiB", "p.jsonl": "p.jsonl:2: the line is over the limit of 64 MiB"} {
		files{name: "{}\n"}.write(t)
		if err := os.Truncate(name, 8<<30); err != nil { // a hole, which takes no room
			t.Fatal(err)
		}
		if _, err := Load(source(name, "")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestThreads(t *testing.T) {
	files{"d/subject_a.json": `[
 {"submission": {"submission_id": "y", "user_id": "subject_a", "title": "Mine", "body": "later", "created_utc": "2024-05-09 02:55:38 UTC", "target": true}, "comments": []},
 {"comments": [
   {"comment_id": "c1", "user_id": "subject_a", "body": "one", "parent_id": "x", "created_utc": "2024-05-08 03:00:00 UTC", "target": true},
   {"comment_id": "c2", "user_id": "u1", "body": "reply", "parent_id": "t1_c1", "created_utc": "2024-05-08 04:00:00 UTC", "target": false},
   {"comment_id": "c3", "user_id": "subject_a", "body": "two", "parent_id": "gone", "created_utc": "2024-05-08 05:00:00 UTC", "target": true}],
  "submission": {"submission_id": "x", "user_id": "u1", "title": "Theirs", "body": null, "created_utc": "2024-05-08 02:55:38 UTC", "target": false}}]`,
		"d/subject_b.json": "[]"}.write(t)
	c, err := Load(source("d", ""))
	if err != nil || outline(c) != "subject_a=?: one\ntwo, Mine later; subject_b=?: " {
		t.Fatalf("got %v, %v", c, err)
	}
	var got []string
	for _, m := range c.Subjects[0].Posts[0].Thread.Messages {
		got = append(got, fmt.Sprint(m.Author, m.Parent, " ", m.Title, m.Text))
	}
	if want := "1 -1 Theirs|0 0 one|1 1 reply|0 -1 two"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDateSpellings(t *testing.T) {
	want, _ := ParseDate("2020-03-21 14:05:00")
	for _, text := range []string{
		"2020-03-21T14:05:00Z", "2020-03-21T16:05:00.000+0200", "2020-03-21 14:05:00 UTC", "2020-03-21 09:05:00 -05:00", "2020/3/21 14:05",
		"21.03.2020 14:05", "21/03/2020 14:05:00", "3/21/20 2:05 pm", "21 March 2020 14:05", "Mar 21, 2020, 2:05 PM", "1584799500",
		"Sat Mar 21 14:05:00 +0000 2020", "Sat, 21 Mar 2020 14:05:00 GMT",
	} {
		if got, err := ParseDate(text); err != nil || got != want {
			t.Errorf("%q gave %v, %v", text, got.Time(), err)
		}
	}
	if _, err := ParseDate("2020-03-21 14:05:00 EST"); err == nil {
		t.Error("a zone's name was taken for UTC")
	}
}

func TestShortYearsThatComeFirstAreNotTakenForDays(t *testing.T) {
	for dates, want := range map[string]error{
		"19/12/30,,20/01/05":            errAmbiguousYear,
		"19.12.30 10:00,20.01.05 10:00": errAmbiguousYear,
		"19-Dec-30,20-Jan-05":           errAmbiguousYear,
		"30/12/19,,05/01/20":            nil,
		"30.12.19,05.01.20,30.12.22":    nil,
		"30-Dec-19,05-Jan-20":           nil,
	} {
		texts := strings.Split(dates, ",")
		got, _, err := readDates(len(texts), func(i int) string { return texts[i] })
		if err != want || err == nil && got[0].Time().Format("2006-01-02") != "2019-12-30" {
			t.Errorf("%s gave %v, %v", dates, got, err)
		}
	}
}
