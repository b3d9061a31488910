// Package submission reads and writes what teams hand in: decision logs and the organisers' own forms
// for early detection, and lists of labels for classification.
//
// A submitted file becomes the same trace that a replay gives, and takes the same path from there.
// Rows are joined with the truth by id, never by position.
package submission

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"earlymark/harness/collection"
	"earlymark/harness/table"
	"earlymark/harness/textfile"
	"earlymark/harness/trace"
)

// newLog opens a log that must have the field "decision" or "score", and may have the other.
func newLog(file textfile.File, columns table.Columns, needed string) (*table.Table, error) {
	answer := func(name string, others ...string) table.Field {
		return table.Field{
			Name: name, Names: append(others, name), Needed: name == needed || name == "round",
			Resembles: func(taken, unread table.Column) bool { return taken.Values != nil && couldBe(unread) == name },
		}
	}
	return table.New(file, table.Layout{Columns: columns, Shared: true, Flag: "input-columns", Fields: []table.Field{
		collection.SubjectField, answer("decision"), answer("round"), answer("score", "scores"),
		{Name: "unfinished", Names: table.Names{"unfinished"}}, {Name: "at_once", Names: table.Names{"at_once"}},
	}})
}

// A log's own headings are unread only where the user chose another column.
var bystanders = slices.Concat(collection.Bystanders, table.Names{"label", "gold", "truth", "decision", "round", "score", "scores"})

// couldBe names the field whose values an unread column has, if any.
func couldBe(c table.Column) string {
	switch {
	case bystanders.Has(c.Heading):
		return ""
	case c.All(table.IsFlag), c.Distinct() == 2 && !c.All(table.IsNumber):
		return "decision"
	case c.All(table.IsWhole):
		return "round"
	case c.All(table.IsNumber):
		return "score"
	}
	return ""
}

// ReadLog reads a log of decisions, with or without scores, or a server's final decisions. Rounds may be left out.
func ReadLog(path string, columns table.Columns, truth collection.Truth) (*trace.Trace, error) {
	file, err := textfile.Load(path, table.MaxFile, nil)
	switch {
	case err != nil:
		return nil, err
	case columns["round"] == "" && isResults(file):
		return readResults(file, columns, truth)
	case reducedStart.Match(head(file)):
		return readReduced(file, truth, nil, 0)
	}
	t, err := newLog(file, columns, "decision")
	if err != nil {
		return nil, err
	}
	return readLog(t, truth)
}

// ReadScores reads a log for a schedule, which needs a score for each of a subject's rounds and takes
// decisions where it has them.
func ReadScores(path string, columns table.Columns, truth collection.Truth) (*trace.Trace, error) {
	file, err := textfile.Load(path, table.MaxFile, nil)
	if err != nil {
		return nil, err
	}
	t, err := newLog(file, columns, "score")
	if err != nil {
		return nil, err
	}
	scores, err := readLog(t, truth)
	if err != nil {
		return nil, err
	}
	return scores, checkScores(path, scores, truth)
}

func checkScores(path string, scores *trace.Trace, truth collection.Truth) error {
	for subject, h := range scores.Subjects {
		for i, round := range h.At {
			if round != i+1 {
				return fmt.Errorf("%s: subject %s has no score for round %d; a schedule needs every round up to a subject's last, from 1",
					path, textfile.Quote(truth.IDs[subject]), i+1)
			}
		}
	}
	if scores.ScoresAfter(1) == nil {
		return fmt.Errorf("%s: the score column is empty; a schedule needs scores", path)
	}
	return nil
}

type logRow struct {
	round, line   int32
	alert, atOnce bool
	score         float64 // NaN where the cell is empty
}

func readLog(t *table.Table, truth collection.Truth) (*trace.Trace, error) {
	subject, round, decision, score := t.Column("subject"), t.Column("round"), t.Column("decision"), t.Column("score")
	ids := newJoin(truth)
	rows := make([][]logRow, len(truth.IDs))
	log, unfinished := trace.New(len(rows), nil), t.Column("unfinished")
	atOnce := t.Column("at_once")
	log.Finished = true
	for t.Next() {
		if unfinished >= 0 {
			mark, _ := table.Binary(t.Cell(unfinished))
			log.Finished = log.Finished && mark != 1
		}
		row, err := readRow(t, round, decision, score)
		if err != nil {
			return nil, err
		}
		if atOnce >= 0 {
			mark, _ := table.Binary(t.Cell(atOnce))
			row.atOnce = mark == 1 && row.round == 1
		}
		if t.Cell(subject) == "" {
			return nil, t.Errorf("the subject is missing")
		}
		if i, known := ids.find(table.Restore(t.Cell(subject))); known {
			rows[i] = append(rows[i], row)
		}
	}
	if err := cmp.Or(t.Err(), ids.check(t.Path)); err != nil {
		return nil, err
	}
	for i, list := range rows {
		slices.SortFunc(list, func(a, b logRow) int { return cmp.Or(cmp.Compare(a.round, b.round), cmp.Compare(a.line, b.line)) })
		h := &log.Subjects[i]
		if score >= 0 {
			h.Scores = make([]float64, 0, len(list))
		}
		for n, row := range list {
			if n > 0 && list[n-1].round == row.round {
				return nil, textfile.Errorf(t.Path, int(row.line), "subject %s has round %d on line %d too; list it once",
					textfile.Quote(truth.IDs[i]), row.round, list[n-1].line)
			}
			if !math.IsNaN(row.score) {
				h.Add(int(row.round), row.score)
			}
			if row.alert && h.Alert == 0 {
				h.Alert, h.AtOnce = int(row.round), row.atOnce
			}
			log.Rounds = max(log.Rounds, int(row.round))
		}
	}
	return log, nil
}

func readRow(t *table.Table, roundAt, decisionAt, scoreAt int) (logRow, error) {
	round, ok := table.Whole(t.Cell(roundAt))
	if !ok || round < 1 || round > collection.MaxRounds {
		return logRow{}, t.Errorf("the round must be a whole number from 1 (the first post) to %d, without separators, not %s",
			collection.MaxRounds, textfile.QuoteValue(t.Cell(roundAt)))
	}
	row := logRow{round: int32(round), line: int32(t.Line), score: math.NaN()}
	if decisionAt >= 0 {
		decision, ok := table.Binary(t.Cell(decisionAt))
		if !ok {
			return logRow{}, t.Errorf("the decision must be 0 or 1, not %s", textfile.QuoteValue(t.Cell(decisionAt)))
		}
		row.alert = decision == 1
	}
	var err error
	if t.Cell(scoreAt) != "" {
		row.score, err = t.Number(scoreAt, "the score")
	}
	return row, err
}

// WriteLog writes a row for every score and alert, by subject, so that ReadLog gives the same
// measures back. A subject with neither gets one row without a score. An unfinished run has a
// column that says so, and so has one with an alert before the first post.
func WriteLog(w io.Writer, separator rune, ids []string, t *trace.Trace, alerts []int) error {
	out := csv.NewWriter(w)
	out.Comma = separator
	header := []string{"subject", "round", "decision", "score", "unfinished", "at_once"}
	if !slices.ContainsFunc(t.Subjects, func(h trace.History) bool { return h.AtOnce }) {
		header = header[:5]
	}
	if t.Finished && len(header) == 5 {
		header = header[:4]
	}
	_ = out.Write(header) // Error reports all failures
	lastWritten := 0
	for subject, h := range t.Subjects {
		id, alert, written := table.Defuse(ids[subject]), alerts[subject], 0
		write := func(round int, score string) {
			_ = out.Write([]string{id, strconv.Itoa(round), digit(alert > 0 && round >= alert), score, digit(!t.Finished), digit(h.AtOnce)}[:len(header)])
			written, lastWritten = round, max(lastWritten, round)
		}
		for i, score := range h.Scores {
			if alert > written && alert < h.Round(i) {
				write(alert, "")
			}
			write(h.Round(i), strconv.FormatFloat(score, 'g', -1, 64))
		}
		if alert > written || written == 0 {
			write(max(1, alert), "")
		}
		if subject == len(t.Subjects)-1 && lastWritten < t.Rounds { // it decides which checkpoints count
			write(t.Rounds, "")
		}
	}
	out.Flush()
	return out.Error()
}

func digit(set bool) string {
	if set {
		return "1"
	}
	return "0"
}
