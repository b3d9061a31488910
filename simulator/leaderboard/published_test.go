package leaderboard

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"earlymark/simulator/result"
)

func readText(t *testing.T, text string) ([]Published, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "paper.csv")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return ReadPublished(path, nil)
}

func TestPublishedRowsShowAPlaceAndChangeNothingElse(t *testing.T) {
	lines, err := ReadPublished("../../runs/published/erisk-2022-lausan.csv", nil)
	if err != nil {
		t.Fatal(err)
	}
	plain, b := rank(t, threeStyles(), Options{}), rank(t, threeStyles(), Options{Published: lines})
	expect(t, b, ranks, "patient:1 eager:2 UNSL#2:0 LauSAn#3:0 LauSAn#4:0 LauSAn#2:0 LauSAn#1:0 LauSAn#0:0 late:3")
	if places := fmt.Sprint(b.Table().Column("place").Cells); places != "[1 2 3 4 5 6 7 8 9]" {
		t.Errorf("the places are %s", places)
	}
	if b.Rows[2].RankRange != plain.Rows[2].RankRange || !reflect.DeepEqual(b.Pairs, plain.Pairs) {
		t.Errorf("published rows took part in the statistics: %v", b.Pairs)
	}
	expect(t, rank(t, threeStyles(), Options{Published: lines, RankBy: "erde5", BestPerTeam: true}), values("erde5"),
		"LauSAn#4:0.039 UNSL#2:0.045 eager:0.258993 patient:0.5 late:0.5")

	_, err = Rank(threeStyles(), Options{Published: lines, Deadline: 10})
	refused(t, err, "official rules only")
	_, err = Rank(threeStyles(), Options{Published: lines, RankBy: "erde30"})
	refused(t, err, "has no erde30")
}

func TestPublishedTablesGoOnTheirBoards(t *testing.T) {
	for file, top := range map[string]float64{"facebook": 0.642, "twitter": 0.601} {
		lines, err := ReadPublished("../../runs/published/trac-2018-"+file+".csv", nil)
		if err != nil {
			t.Fatal(err)
		}
		picked, err := PublishedFor([]result.Board{{Name: "other"}, {Name: file}}, lines)
		if err != nil || len(picked[0]) > 0 || len(picked[1]) != 4 || picked[1][0].Values["weighted_f1"] != top {
			t.Errorf("%s: got %v, %v", file, picked, err)
		}
		if picked, err = PublishedFor([]result.Board{{Name: "test"}}, lines); err != nil || len(picked[0]) != 4 {
			t.Errorf("%s on the only board: got %v, %v", file, picked, err)
		}
		_, err = PublishedFor([]result.Board{{Name: "a"}, {Name: "b"}}, lines)
		refused(t, err, "names none of the boards (a, b)")
	}
}

func TestAUsersOwnTable(t *testing.T) {
	want := []Published{
		{Name: "A#0", Team: "A", Source: "paper.csv", Values: map[string]float64{"precision": 0.5, "erde30": 0.04, "flatency": 0.25}},
		{Name: "A#1", Team: "A", Source: "paper.csv", Values: map[string]float64{"precision": 1, "flatency": 0}},
	}
	for _, text := range []string{
		"run,team,precision,erde30,flatency\nA#0,A,0.5,0.04,0.25\nA#1,A,1,,0\n",
		"\ufeffTable 4: results\r\n\r\nTeam;Run;P ↑;ERDE_30↓;Latency-weighted F1;Remark\r\nA;0;0,5;0,04;0,25;good\r\n;;;;;\r\nA;1;1;–;0;\r\nFrom the overview paper\r\n",
	} {
		if got, err := readText(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"run,erde5\na,6.2\n":           "paper.csv:2: erde5 is 6.2, but must be from 0 to 1",
		"run,f1\na,good\n":             "paper.csv:2: f1 must be a finite number",
		"run,f1\na,0.1\na,0.2\n":       `paper.csv:3: "a" is listed twice`,
		"run,f1\n,0.1\n":               "paper.csv:2: the row has no name",
		"run,bleu\na,0.1\n":            "no column is a measure",
		"run,p,precision\na,0.1,0.2\n": `the precision could be in "p", "precision"`,
		"run,f1\n":                     "has no rows",
		"who,f1\na,0.1\n":              "found no header",
	} {
		_, err := readText(t, text)
		refused(t, err, want)
	}
}
