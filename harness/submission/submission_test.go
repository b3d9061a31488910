package submission

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"earlymark/harness/collection"
	"earlymark/harness/table"
	"earlymark/harness/trace"
)

func init() { _ = flag.Set("rapid.seed", "1") }

var truth = collection.Truth{IDs: []string{"s10", "s2"}, Labels: []int{0, 1}, Classes: collection.Binary()}

func file(t testing.TB, text string) string {
	path := filepath.Join(t.TempDir(), "log.txt")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestLogsAsPeopleSaveThem(t *testing.T) {
	want := &trace.Trace{Rounds: 3, Finished: true, Subjects: []trace.History{
		{Scores: []float64{-0.5}}, {Scores: []float64{1.25, 2}, At: []int{2, 3}, Alert: 2},
	}}
	for name, text := range map[string]string{
		"clean":             "subject\tround\tdecision\tscore\ns2\t2\t1\t1.25\ns2\t3\t0\t2\ns10\t1\t0\t-0.5\n",
		"any order":         "score,x,Decision,ROUND,Subject\n-0.5,,0,1,s10\n2,,0,3,s2\n1.25,a,1,2,s2",
		"European":          "\ufeffRun 1; final;;\r\n;;;\r\nsubject;round;decision;score\r\ns2;2;1;1,25\r\n;;;\r\ns2;3;0;2\r\ns10;1;0;−0,5\r\n",
		"quoted commas":     "subject,round,decision,score\ns2,2,1,\"1,25\"\ns2,3,0,2\ns10,1,0,\"-0,5\"\n",
		"pandas":            ",subject,round,decision,score\n0,s2,2.0,True,1.25\n1,s2,3.0,False,2e0\n2,s10,1.0,False,-0.5\n",
		"spaces":            "subject  round decision score\n s2  2 1\t1.25\ns2 3 0 2 \ns10 1 0 -0.5\n",
		"padded":            "subject , round , decision , score\n s2 , 2 , 1 , 1.25\ns2, 3, 0, 2\ns10, 1, 0, -0.5\n",
		"two files, joined": "subject,round,decision,score\rs2,2,1,1.25\rs2,3,0,2\rsubject,round,decision,score\rs10,1,0,-0.5\r",
	} {
		got, err := ReadLog(file(t, text), nil, truth)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v %s", name, err, diff)
		}
	}
}

func TestBadLogsAreRefused(t *testing.T) {
	const header = "subject,round,decision,score\ns10,1,0,0.5\n"
	for text, want := range map[string]string{
		"subject,round,decision\n":      `lacks 2 ids of the truth: "s10", "s2"`,
		header + "s2,1,0,1\ns3,1,0,1\n": `has 1 id not in the truth: "s3"`,
		header + "s2,1,0,1\ns2,1,1,1\n": `log.txt:4: subject "s2" has round 1 on line 3 too`,
		header + "s2,1,2,1\n":           `log.txt:3: the decision must be 0 or 1, not "2"`,
		header + "s2,1,so alone,1\n":    `not (a text of 8 bytes)`,
		header + "S2,1,0,1\n":           `"S2" (letter case counts)`,
		header + "s2,1,0.9,1\n":         `not "0.9"`,
		header + "s2,1,,1\n":            `the decision must be 0 or 1`,
		header + "s2,1,1,NaN\n":         `the score must be a finite number`,
		header + "s2,1,1,-inf\n":        `the score must be a finite number`,
		header + "s2,1,1,1e999\n":       `the score must be a finite number`,
		header + "s2,0,1,1\n":           `the round must be a whole number from 1`,
		header + "s2,1.000,1,1\n":       `without separators`,
		header + "s2,99999999999,1,1\n": `to 1000000`,
		"subject,round,decision,score,note\ns10,1,0,1,\ns2,1,1,0,5,\n": `log.txt:3: the row has more cells than others`,
		header + "s2,1,1,0,5\n":               `the row has 5 columns and the table 4`,
		header + "s2,1,1,\"1,234\"\n":         `use one decimal mark`,
		header + "s2,1,1,\"1\ns2,2,1,1\n":     `log.txt:3: a quotation mark`,
		"s2,1,1\ns10,1,0\n":                   `found no header with the columns subject, decision, round`,
		"subject,round,decision,Round\n1,2\n": `two columns are named "round"`,
		"":                                    `the file is empty`,
	} {
		if _, err := ReadLog(file(t, text), nil, truth); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestTuningRefusesGaps(t *testing.T) {
	_, err := ReadScores(file(t, "subject,round,score\ns10,1,0\ns2,1,0\ns2,3,0\n"), nil, truth)
	if err == nil || !strings.Contains(err.Error(), `subject "s2" has no score for round 2`) {
		t.Error(err)
	}
}

func TestWrittenLogReadsBack(outer *testing.T) {
	ids := []string{"'=x", "-1", "=1+1", "a \"b\", c", "z"}
	rapid.Check(outer, func(t *rapid.T) {
		want := trace.New(len(ids), nil)
		want.Rounds, want.Finished = rapid.IntRange(1, 6).Draw(t, "rounds"), true
		for i := range want.Subjects {
			want.Subjects[i].Alert = rapid.IntRange(0, want.Rounds).Draw(t, "alert")
			for round := 1; round <= want.Rounds; round++ {
				if rapid.Bool().Draw(t, "scored") {
					want.Subjects[i].Add(round, rapid.Float64().Draw(t, "score"))
				}
			}
		}
		var text bytes.Buffer
		if err := WriteLog(&text, rapid.SampledFrom([]rune(",\t")).Draw(t, "separator"), ids, want, want.Alerts()); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(text.String(), "\n=") {
			t.Fatal("a spreadsheet would run an id")
		}
		got, err := ReadLog(file(outer, text.String()), nil, collection.Truth{IDs: ids})
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Fatal(err, diff, text.String())
		}
	})
}

func TestLabelsJoinByID(t *testing.T) {
	gold := collection.Truth{IDs: []string{"c1", "c2", "c3"}, Labels: []int{0, 1, 1}, Classes: []string{"CAG", "NAG"}}
	for _, text := range []string{
		"c3,NAG\nc2,NAG\nc1,CAG\n", "ID,Label\r\nc1,CAG\r\nc2,nag\r\nc3,NAG", "Run 2\n\nid;prediction\nc1;CAG\nc2;NAG\nc3;NAG\n",
		"comment,aggression\nc1,CAG\nc2,NAG\nc3,NAG\n", "label\tid\nCAG\tc1\nNAG\tc2\nNAG\tc3\n",
	} {
		got, err := ReadLabels(file(t, text), nil, gold)
		if err != nil || !slices.Equal(got.Classes, gold.Classes) || !slices.Equal(got.Predictions(), gold.Labels) {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"c1,CAG\n":                         `lacks 2 ids of the truth: "c2", "c3"`,
		"c1,CAG\nc2,NAG\nc3,NAG\nc4,NAG\n": `not in the truth: "c4"`,
		"c1,CAG\nc2,NAG\nc2,NAG\nc3,NAG\n": `log.txt:3: ids are repeated: "c2"`,
		"c1,CAG\nc2,NAG\nc3,a text\n":      `the label of "c3" is none of the truth's`,
		"c1,GEN\nc2,NGEN\nc3,GEN\n":        `none of the truth's`,
		"id,label\nc1,CAG\nc2,\nc3,NAG\n":  `log.txt:3: the label is missing`,
	} {
		if _, err := ReadLabels(file(t, text), nil, gold); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestGoldLabelsBesideTheAnswersAreNeverScored(t *testing.T) {
	gold := collection.Truth{IDs: []string{"a", "b", "c"}, Labels: []int{0, 1, 1}, Classes: []string{"CAG", "NAG"}}
	const rows = "a,CAG,NAG\nb,NAG,CAG\nc,NAG,NAG\n"
	for _, text := range []string{
		"id,label,prediction\n" + rows, "id,label,bert\n" + rows, "id,y_true,prediction\n" + rows, "id,truth,guess\n" + rows, "id,label,run\n" + rows, rows,
		"id,label,pred\na,CAG,1\nb,NAG,0\nc,NAG,1\n", "id,gold,p\na,CAG,0.9\nb,NAG,0.1\nc,NAG,0.8\n",
		"id,label,bert\na,CAG,LABEL_1\nb,NAG,LABEL_0\nc,NAG,LABEL_1\n", "id,label,bert\na,CAG,True\nb,NAG,True\nc,NAG,True\n",
		"id,label,prob\na,CAG,0.9\nb,NAG,0.1\nc,NAG,0.8\n", "a,0.9,CAG\nb,0.1,NAG\nc,0.8,NAG\n",
		"id,label,output\na,CAG,{'label': 1}\nb,NAG,{'label': 0}\nc,NAG,{'label': 2}\n",
		`{"id":"a","label":"CAG","out":{"label":"NAG"}} {"id":"b","label":"NAG"} {"id":"c","label":"NAG"}`,
		`{"id":"a","label":"CAG","out":["NAG"]} {"id":"b","label":"NAG"} {"id":"c","label":"NAG"}`,
		`[{"id":"a","label":"CAG","out":"NAG"},{"id":"b","label":"NAG","out":"CAG"},{"id":"c","label":"NAG","out":"NAG"}]`,
	} {
		if _, err := ReadLabels(file(t, text), nil, gold); err == nil || !strings.Contains(err.Error(), "the label could be in") {
			t.Errorf("%q gave %v", text, err)
		}
	}
	for text, columns := range map[string]table.Columns{
		"id,label,bert\n" + rows: {"label": "bert"}, rows: {"label": "3"},
		",id,label,pred_score\n0,a,NAG,0.5\n1,b,CAG,0.7\n2,c,NAG,0.9\n": {"label": "label"},
		",id,text,label\n0,a,x,NAG\n1,b,y,CAG\n2,c,z,NAG\n":             nil, "a,x x,NAG\nb,y y,CAG\nc,z z,NAG\n": nil,
		"id,label\na,NAG\nb,CAG\nc,NAG\n": {"label": "of another file"},
	} {
		if got, err := ReadLabels(file(t, text), columns, gold); err != nil || !slices.Equal(got.Predictions(), []int{1, 0, 1}) {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
}

func TestRowNumbersAreNotTakenForIDs(t *testing.T) {
	gold := collection.Truth{IDs: []string{"0", "1", "2"}, Labels: []int{0, 1, 1}, Classes: []string{"CAG", "NAG"}}
	const rows = "0,2,NAG\n1,0,CAG\n2,1,NAG\n"
	for _, text := range []string{rows, "id,tweet_id,label\n" + rows} {
		if _, err := ReadLabels(file(t, text), nil, gold); err == nil || !strings.Contains(err.Error(), "the id could be in") {
			t.Errorf("%q gave %v", text, err)
		}
		if got, err := ReadLabels(file(t, text), table.Columns{"id": "2"}, gold); err != nil || !slices.Equal(got.Predictions(), gold.Labels) {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
}

func TestRivalsInALog(t *testing.T) {
	for _, c := range []struct {
		field, heading, first, second string
		alert                         int
	}{{"decision", "pred", "0", "0", 0}, {"round", "delay", "30", "30", 30}, {"score", "prob", "0.1", "0.2", 1}} {
		path := file(t, "subject,round,decision,score,label,"+c.heading+"\ns10,1,0,1,0,"+c.first+"\ns2,1,1,1,1,"+c.second)
		if _, err := ReadLog(path, nil, truth); err == nil || !strings.Contains(err.Error(), `could be in "`+c.field+`", "`+c.heading) {
			t.Errorf("%s gave %v", c.heading, err)
		}
		if got, err := ReadLog(path, table.Columns{c.field: c.heading}, truth); err != nil || got.Subjects[1].Alert != c.alert {
			t.Errorf("%s gave %+v, %v", c.heading, got, err)
		}
	}
}

// What is accepted must be a trace that every later step can use.
func FuzzReadLog(f *testing.F) {
	for _, seed := range []string{"subject,round,decision,score\ns2,1,1,0.5\ns10,3,0,\n", "t\nSubject;round;decision\n\"s2\";1;1\ns10;1;0", "\"", "\xff\xfes\x00"} {
		f.Add(seed)
	}
	path := file(f, "")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		log, err := ReadLog(path, nil, truth)
		if err != nil {
			return
		}
		again := trace.New(len(truth.IDs), nil)
		for _, step := range log.Steps() {
			again.Add(step)
		}
		if diff := cmp.Diff(log.Subjects, again.Subjects, cmpopts.EquateEmpty()); diff != "" {
			t.Error(diff)
		}
	})
}
