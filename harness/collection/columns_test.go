package collection

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"earlymark/harness/table"
)

func mapped(s Source, list string) Source {
	if err := s.Columns.Set(list); err != nil {
		panic(err)
	}
	return s
}

// asJSONLines rewrites a table that has no quotes.
func asJSONLines(csv string) (text string) {
	lines := strings.Split(csv, "\n")
	for _, line := range lines[1:] {
		var pairs []string
		for i, cell := range strings.Split(line, ",") {
			pairs = append(pairs, fmt.Sprintf("%q:%q", strings.Split(lines[0], ",")[i], cell))
		}
		text += "{" + strings.Join(pairs, ",") + "}\n"
	}
	return text
}

func TestOneRuleForAllFormats(t *testing.T) {
	for _, c := range []struct{ csv, refusal, columns, want string }{
		{"author,title,selftext\nann,t,a\nbob,u,b", "", "", "ann=?: t a; bob=?: u b"},
		{"id,author_id,text\n1,ann,a\n2,ann,b", "", "", "ann=?: a, b"},
		{"id,text\nann,a\nann,b", "", "", "ann=?: a, b"},
		{"subject,text,text_length,post_id,num_comments,source\ns,a,1,x1,3,reddit post\ns,b,1,x2,4,reddit post", "", "", "s=?: a, b"},
		{"subject,text,body\ns,SECRET,b", `the text could be in "text", "body"`, "text=body", "s=?: b"},
		{"subject,selftext,body\ns,a,\ns,,b", `the text could be in "selftext", "body"`, "text=selftext+body", "s=?: a, b"},
		{"subject,text,full_text\ns,SECRET,a b", `the text could be in "text", "full_text"`, "text=full_text", "s=?: a b"},
		{"subject,message,story\ns,SECRET,a b c d e", `the text could be in "message", "story"`, "text=3", "s=?: a b c d e"},
		{"subject,text,story\ns,a b c,\ns,,d e", `the text could be in "text", "story"`, "text=text+story", "s=?: a b c, d e"},
		{"subject,title,story\ns,t,a", `has no column for the text, among "subject", "title", "story"`, "text=story", "s=?: t a"},
		{"subject,text,postTitle\ns,a,t u", `could be in`, "title=postTitle", "s=?: t u a"},
		{"subject,author,text\nSECRET,ann,a", `the subject could be in "subject", "author"`, "Subject = author", "ann=?: a"},
		{"id,screen_name,text\n1,ann,a\n1,bob,b", `the subject could be in "id", "screen_name"`, "subject=screen_name", "ann=?: a; bob=?: b"},
		{"id,who,text\n1,ann,a\n2,ann,b", `no id is repeated, so it may be the post's, and the subject could be in "who"`, "subject=who", "ann=?: a, b"},
		{"subject,text,Datum\ns,b,22.03.2020\ns,a,21.03.2020", `the date could be in "Datum"`, "date=Datum", "s=?: a, b"},
		{"subject,text,ts\ns,b,1600000300\ns,a,1600000100", `the date could be in "ts"`, "date=", "s=?: b, a"},
		{"subject,text,date,timestamp\ns,a,2020-01-01,1600000300", `the date could be in "date", "timestamp"`, "date=timestamp", "s=?: a"},
		{"subject,text,label,y_pred\ns,a,1,0", `the label could be in "label", "y_pred"`, "label=label", "s=1: a"},
		{"subject,text,post_number\ns,b,2\ns,a,1", `the round could be in "post_number"`, "round=post_number", "s=?: a, b"},
		{"subject,text,date,turn_id\ns,b,2020-01-01,2\ns,a,2020-01-01,1", `the round could be in "turn_id"`, "round=turn_id", "s=?: a, b"},
		{"subject,text,seq\ns,b,2\ns,a,1", `the round could be in "seq"`, "round=", "s=?: b, a"},
		{"index,subject,text,date\n1,s,b,2020-01-02\n0,s,a,2020-01-01", "", "", "s=?: a, b"},
		{"index,subject,text,number_of_likes\n0,s,a,5\n1,s,b,3", "", "", "s=?: a, b"},
		{"author,selftext,link_flair_text,author_flair_text\nann,a,Vent,night owl", "", "", "ann=?: a"},
		{"subject,text\ns,a", "", "text=text,subject=1", "s=?: a"},
	} {
		for name, text := range map[string]string{"p.csv": c.csv, "p.jsonl": asJSONLines(c.csv)} {
			files{name: text}.write(t)
			s := source(name, "")
			if _, err := Load(s); c.refusal != "" && (err == nil || strings.Contains(err.Error(), "SECRET") ||
				!strings.Contains(err.Error(), c.refusal) || !strings.Contains(err.Error(), "--input-columns")) {
				t.Errorf("%q gave %v, want %q", text, err, c.refusal)
			}
			if c.columns != "" {
				s = mapped(s, c.columns)
			}
			if got, err := Load(s); err != nil {
				t.Errorf("%q gave %v", text, err)
			} else if outline(got) != c.want {
				t.Errorf("%q gave %q, want %q", text, outline(got), c.want)
			}
		}
	}
}

func TestShapesThatWereMisread(t *testing.T) {
	const rest = "c2,b b,NAG\nc3,c c,OAG\nc4,d d,NAG\n"
	const others = "c2=NAG: b b; c3=OAG: c c; c4=NAG: d d"
	const tweet = `{"id":1,"user":{"name":"ann"},"text":"a","extended":{"full_text":"a b"}}`
	reddit := files{"d/RS.jsonl": `{"author":"ann","story":"a"}`, "d/RC.jsonl": `{"author":"bob","body":"b"}`}
	var byID string
	for i := range 2000 {
		byID += fmt.Sprintf(`"m%d":{"width":1},`, i)
	}
	round := func(n int, text string) string {
		return fmt.Sprintf(`[{"id":%d,"number":%d,"nick":"s","content":%q}]`, n+7, n, text)
	}
	for name, c := range map[string]struct {
		files  files
		source Source
		want   string // an outline, or part of a refusal
	}{
		"a folder around the collection": {files{"pos/data/p.jsonl": twoSubjects, "t": "s1 1\ns2 0"}, source("pos/data/p.jsonl", "t"), "s1=1: a; s2=0: b"},
		"a folder around a folder":       {files{"neg/data/a.xml": individualXML("s")}, source("neg/data", ""), "s=?: "},
		"files from both folders":        {files{"pos/a.xml": individualXML("a"), "neg/b.xml": individualXML("b")}, source("pos/a.xml neg/b.xml", ""), "a=1: ; b=0: "},

		"a first row without digits":   {files{"t.csv": "first,hello there,CAG\n" + rest}, classify("t.csv", ""), others + "; first=CAG: hello there"},
		"a first row of known words":   {files{"t.csv": "user,comment,NAG\n" + rest}, classify("t.csv", ""), others + "; user=NAG: comment"},
		"a first row or a header":      {files{"t.csv": "clave,frase,etiqueta\n" + rest}, classify("t.csv", ""), "t.csv:1: this row could be data, or a header"},
		"a header of longer names":     {files{"t.csv": "Comment ID,Comment Text,Level\n" + rest}, classify("t.csv", ""), "has no column for the id or the text"},
		"the same, mapped":             {files{"t.csv": "Comment ID,Comment Text,Level\n" + rest}, mapped(classify("t.csv", ""), "id=comment id,text=2"), others},
		"rows above the header":        {files{"t.csv": "c1,a,NAG\nid,text,label\n" + rest}, classify("t.csv", ""), "t.csv:1: this row is like the data"},
		"a subject named like a field": {files{"p.csv": "subject,text\ns1,a\nuser,b\n", "t": "s1 1\nuser 0\n"}, source("p.csv", "t"), "s1=1: a; user=0: b"},
		"a gold file for texts":        {files{"t.csv": "x1,NAG\nx2,CAG\n"}, classify("t.csv", ""), "the second column could hold labels"},
		"two labels and no header":     {files{"t.csv": rest, "t": "c2,NAG,GEN\nc3,NAG,NGEN\nc4,OAG,GEN\n"}, Source{Posts: []string{"t.csv"}, Truth: "t", Labels: Labels{Classify: true}}, `the label could be in "3", "2"`},
		"a label with a colour code":   {files{"t.csv": "c1,a,\x1b[32mNAG\n" + rest}, classify("t.csv", ""), "t.csv:1: the label holds a control character"},

		"R's write.table":        {files{"p.txt": "\"subject\" \"text\"\n\"1\" \"s\" \"a b\"\n\"3\" \"s\" \"c\"\n"}, source("p.txt", ""), "s=?: a b, c"},
		"R with tabs":            {files{"p.tsv": "subject\ttext\n1\ts\ta\n2\ts\tb\n"}, source("p.tsv", ""), "s=?: a, b"},
		"R with commas":          {files{"p.csv": "\"subject\",\"text\"\n\"1\",\"s\",\"a\"\n"}, source("p.csv", ""), "s=?: a"},
		"R's write.csv":          {files{"t.csv": "\"\",\"id\",\"text\"\n\"1\",\"c1\",\"a\"\n"}, classify("t.csv", ""), "c1=?: a"},
		"commas that are not R":  {files{"p.csv": "subject,text\n1,a, b\n2,c, d\n"}, source("p.csv", ""), "p.csv:2: the row has 3 columns"},
		"a spilled cell":         {files{"p.csv": "subject,text,note\ns,a,\ns,b,c,\n"}, source("p.csv", ""), "p.csv:3: the row has more cells than others"},
		"spilled in short rows":  {files{"p.csv": "subject,text,title\ns,a\ns,b, c\n"}, source("p.csv", ""), "p.csv:3: the row has more cells than others"},
		"an optional last cell":  {files{"p.csv": "subject,text,title\ns,a\ns,b,c\n"}, source("p.csv", ""), "s=?: a, c b"},
		"quotes that swallow":    {files{"t.csv": "c0,\"a,NAG\nc1,b\",OAG\n" + rest}, classify("t.csv", ""), "t.csv:1: a quotation mark opens a cell that swallows"},
		"a text of two lines":    {files{"p.tsv": "subject\ttext\ns\t\"a\nb\"\n"}, source("p.tsv", ""), "s=?: a\nb"},
		"a key that comes late":  {files{"p.jsonl": strings.Repeat(twoSubjects, 500) + `{"subject":"s","text":"","selftext":"a"}`}, source("p.jsonl", ""), `the text could be in "text", "selftext"`},
		"an object without text": {files{"p.jsonl": twoSubjects + `{"subject":"s","x":"a"}`}, source("p.jsonl", ""), `p.jsonl:3: the object has no "text"`},
		"texts under two keys":   {files{"p.jsonl": twoSubjects + `{"subject":"s3","x":"c"}`}, mapped(source("p.jsonl", ""), "text=text+x"), "s1=?: a; s2=?: b; s3=?: c"},
		"a list of texts":        {files{"p.jsonl": `{"subject":"s","text":["a"]}`}, source("p.jsonl", ""), `"text" holds lists`},
		"an unknown field":       {files{"p.jsonl": twoSubjects}, mapped(source("p.jsonl", ""), "txt=text"), `a column is given for "txt", but the fields`},
		"an unknown heading":     {files{"p.jsonl": twoSubjects}, mapped(source("p.jsonl", ""), "text=body"), `has 0 columns named "body" for the text`},

		"a text in an object":    {files{"p.jsonl": tweet}, mapped(source("p.jsonl", ""), "subject=id"), `the text could be in "text", "extended.full_text"`},
		"inner keys, mapped":     {files{"p.jsonl": tweet}, mapped(source("p.jsonl", ""), "subject=user.name,text=extended.full_text"), "ann=?: a b"},
		"a subject in an object": {files{"p.jsonl": tweet}, mapped(source("p.jsonl", ""), "text=text"), `the subject could be in "id", "user.name"`},
		"an object as a field":   {files{"p.jsonl": tweet}, mapped(source("p.jsonl", ""), "subject=user"), `"user" holds objects; name one`},
		"an object keyed by ids": {files{"p.jsonl": `{"subject":"s","media":{` + byID + `"z":{}},"text":"a"}`}, source("p.jsonl", ""), "s=?: a"},
		"a mapping of two files": {reddit, mapped(source("d", ""), "text=story+body"), "ann=?: a; bob=?: b"},
		"a heading of no file":   {reddit, mapped(source("d", ""), "text=story+body,date=dtae"), `no file has the column "dtae"`},
		"row numbers in a truth": {files{"t.csv": "0,a a\n1,b b\n", "t": "0,1,NAG\n1,0,OAG\n"}, Source{Posts: []string{"t.csv"}, Truth: "t", Labels: Labels{Classify: true}}, `the id could be in "1", "2"`},

		"a file for each subject": {files{"d/a.csv": "date,text\n2020-01-02,y\n2020-01-01,x\n", "d/b.csv": "date,text\n2020-01-01,z\n"}, source("d", ""), "a=?: x, y; b=?: z"},
		"the same, with post ids": {files{"d/a.csv": "id,text\n1,x\n2,y\n", "d/b.csv": "id,text\n3,z\n"}, source("d", ""), "no id is repeated"},
		"the same, by file name":  {files{"d/a.csv": "id,text\n1,x\n2,y\n", "d/b.csv": "id,text\n3,z\n"}, mapped(source("d", ""), "subject="), "a=?: x, y; b=?: z"},
		"files of many subjects":  {files{"d/a.csv": "who,text\nx,1\nx,2\ny,3\n", "d/b.csv": "who,text\nz,4\n"}, source("d", ""), `the subject could be in "who"`},
		"a server's rounds":       {files{"d/r9.json": round(9, "a"), "d/r10.json": round(10, "b"), "d/r11.json": "[]"}, source("d", ""), "s=?: a, b"},
		"a round is missing":      {files{"d/r0.json": round(0, "a"), "d/r2.json": round(2, "b")}, source("d", ""), "number the rounds without a gap"},
		"XML in Windows-1252":     {files{"a.xml": "<?xml version='1.0' encoding='windows-1252'?>" + individualXML("s", "|\x80 caf\xe9")}, source("a.xml", ""), "s=?: € café"},
	} {
		t.Run(name, func(t *testing.T) {
			c.files.write(t)
			got, err := Load(c.source)
			if err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			} else if err == nil && outline(got) != c.want {
				t.Errorf("got %q, want %q", outline(got), c.want)
			}
		})
	}
}

// The files in testdata were written by pandas, through pyarrow and openpyxl.
func TestParquetAndWorkbooksEqualText(t *testing.T) {
	want, err := Load(source("testdata/posts.csv", ""))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"posts.parquet", "int96.parquet", "apart.parquet", "posts.xlsx", "apart.xlsx"} {
		got, err := Load(source("testdata/"+name, ""))
		if err != nil || got.Digest() != want.Digest() || !slices.Equal(got.Truth().Labels, want.Truth().Labels) {
			t.Errorf("%s gave %+v, %v", name, got, err)
		}
	}
}

func TestChoicesAreRecorded(t *testing.T) {
	files{"p.csv": "id,nick,body\n1,s,a\n", "t": "who,gold,other\ns,1,0\n"}.write(t)
	s := source("p.csv", "t")
	s.Labels.Columns = table.Columns{"subject": "who"}
	c, err := Load(s)
	const want = `[Columns of p.csv: subject=nick, text=body; not read: "id". Columns of t: label=gold, subject=who; not read: "other".]`
	if err != nil || fmt.Sprint(c.Choices) != want {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestGroups(t *testing.T) {
	for text, want := range map[string]string{
		"s1 x\ns2 x\n":                "map[s1:x s2:x]",
		"Group;Subject\nx;s2\n":       "map[s2:x]",
		"subject,group\n":             "found no rows",
		"subject,group\ns1,x\ns2,\n":  "g:3: expected a subject and its group",
		"s1,x,y\ns2,x,z\n":            `the group could be in "3", "2"; head the right column "group"`,
		"subject,label\ns1,1\ns2,0\n": "has no column for the group",
	} {
		files{"p.jsonl": twoSubjects, "g": text}.write(t)
		if got := fmt.Sprint(ReadGroups("g", must(Load(source("p.jsonl", ""))))); !strings.Contains(got, want) {
			t.Errorf("%q gave %s, want %s", text, got, want)
		}
	}
}
