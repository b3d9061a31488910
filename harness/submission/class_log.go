package submission

import (
	"cmp"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"earlymark/harness/collection"
	"earlymark/harness/table"
	"earlymark/harness/textfile"
	"earlymark/harness/trace"
)

// ReadClassLog reads a log whose decisions are classes of the truth. A subject's first that is not the
// negative one is its alert, and gets the score 1 in that round. Rounds may be left out.
func ReadClassLog(path string, columns table.Columns, truth collection.Truth, negative int) (*trace.Trace, error) {
	file, err := textfile.Load(path, table.MaxFile, nil)
	if err != nil {
		return nil, err
	}
	if reducedStart.Match(head(file)) {
		return readReduced(file, truth, truth.Classes, negative)
	}
	t, err := newLog(file, columns, "decision")
	if err != nil {
		return nil, err
	}
	subjectAt, roundAt, decisionAt, unfinished := t.Column("subject"), t.Column("round"), t.Column("decision"), t.Column("unfinished")
	ids, lines := newJoin(truth), map[[2]int]int{}
	log := trace.New(len(truth.IDs), truth.Classes)
	log.Finished = true
	for t.Next() {
		if mark, _ := table.Binary(t.Cell(unfinished)); mark == 1 {
			log.Finished = false
		}
		row, err := readRow(t, roundAt, -1, -1)
		if err != nil {
			return nil, err
		}
		class := classOf(t.Cell(decisionAt), truth.Classes)
		switch {
		case t.Cell(subjectAt) == "":
			return nil, t.Errorf("the subject is missing")
		case class < 0: // it might be another word for the negative class, or for an alert
			return nil, t.Errorf("the decision must be one of the truth's classes (%s), not %s",
				textfile.Some(truth.Classes), textfile.QuoteValue(t.Cell(decisionAt)))
		}
		subject, known := ids.find(table.Restore(t.Cell(subjectAt)))
		if !known {
			continue
		}
		round := int(row.round)
		if line, twice := lines[[2]int{subject, round}]; twice {
			return nil, t.Errorf("subject %s has round %d on line %d too; list it once", textfile.Quote(truth.IDs[subject]), round, line)
		}
		lines[[2]int{subject, round}], log.Rounds = t.Line, max(log.Rounds, round)
		if h := &log.Subjects[subject]; class != negative && (h.Alert == 0 || round < h.Alert) {
			*h = trace.History{Alert: round}
			h.Add(round, certain(class, truth.Classes)...)
		}
	}
	if err := cmp.Or(t.Err(), ids.check(path)); err != nil {
		return nil, err
	}
	return log, nil
}

// classOf is the index of the class that an answer names, or -1.
func classOf(answer string, classes []string) int {
	name, _ := collection.Labels{Named: true}.Clean(answer)
	return slices.IndexFunc(classes, func(known string) bool { return strings.EqualFold(known, name) })
}

// certain gives one class the score 1.
func certain(class int, classes []string) []float64 {
	scores := make([]float64, len(classes))
	scores[class] = 1
	return scores
}

// WriteClassLog writes a row for each subject: its class, with the round of its alert or else the run's last.
func WriteClassLog(w io.Writer, separator rune, ids []string, t *trace.Trace, alerts []int, classes []string) error {
	header := []string{"subject", "round", "decision", "unfinished"}
	if t.Finished {
		header = header[:3]
	}
	rows := [][]string{header}
	for i, id := range ids {
		round := strconv.Itoa(cmp.Or(alerts[i], t.Rounds, 1))
		rows = append(rows, []string{table.Defuse(id), round, table.Defuse(classes[i]), "1"}[:len(header)])
	}
	out := csv.NewWriter(w)
	out.Comma = separator
	return out.WriteAll(rows)
}
