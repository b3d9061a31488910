package submission

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"earlymark/harness/collection"
	"earlymark/harness/table"
	"earlymark/harness/textfile"
	"earlymark/harness/trace"
)

// openAnswers opens a server's list of subjects with their decisions and one more field.
func openAnswers(f textfile.File, columns table.Columns, more table.Field) (*table.Table, error) {
	f, err := load(f)
	if err != nil {
		return nil, err
	}
	return table.New(f, table.Layout{Columns: columns, Shared: true, Flag: "input-columns", Fields: []table.Field{
		collection.SubjectField, {Name: "decision", Names: table.Names{"decision"}, Needed: true}, more,
	}})
}

// eachAnswer visits the rows of the truth's subjects. Each may have only one.
func eachAnswer(t *table.Table, ids *join, take func(subject int, alerts bool) error) error {
	subject, decision := t.Column("subject"), t.Column("decision")
	listed := make([]bool, len(ids.ids))
	for t.Next() {
		i, known := ids.find(t.Cell(subject))
		if !known {
			continue
		}
		if listed[i] {
			return t.Errorf("subject %s is listed twice; list it once", textfile.Quote(ids.ids[i]))
		}
		alerts, ok := table.Binary(t.Cell(decision))
		if listed[i] = true; !ok {
			return t.Errorf("the decision must be 0 or 1, not %s", textfile.QuoteValue(t.Cell(decision)))
		}
		if err := take(i, alerts == 1); err != nil {
			return err
		}
	}
	return t.Err()
}

// readRounds reads the bodies that a team sent to eRisk's server, whose rounds count from 0. They have
// filler scores for subjects whose history has ended, which only the writings can tell. The server takes
// no body that lacks a subject.
func (r *Run) readRounds(how Reading, truth collection.Truth) (*trace.Trace, error) {
	ids, log := newJoin(truth), trace.New(len(truth.IDs), nil)
	log.Rounds = 1 + slices.Max(slices.Collect(maps.Keys(r.files)))
	if lacking := r.lacking(0, log.Rounds-1); lacking != nil {
		return nil, fmt.Errorf("%s: the run has no file for round %s; every round is needed, from 0", r.Origin, lacking[0])
	}
	longest := 0
	for round := 1; round <= log.Rounds; round++ {
		t, err := openAnswers(r.files[round-1], how.Columns, table.Field{Name: "score", Names: table.Names{"score"}})
		if err != nil {
			return nil, err
		}
		score := t.Column("score")
		err = eachAnswer(t, ids, func(i int, alerts bool) error {
			if alerts && log.Subjects[i].Alert == 0 {
				alert(log, i, round)
			}
			end, err := how.Writings.of(truth.IDs[i])
			if err != nil {
				return t.Errorf("%w", err)
			}
			if longest = max(longest, end); round > end || t.Cell(score) == "" {
				return nil
			}
			value, err := t.Number(score, "the score")
			log.Subjects[i].Add(round, value)
			return err
		})
		if err := cmp.Or(err, ids.check(t.Path)); err != nil {
			return nil, err
		}
		clear(ids.seen)
	}
	log.Finished = log.Rounds >= longest
	return log, nil
}

var (
	firstOfList  = regexp.MustCompile(`^\W*?\[\s*\{[^{}]*\}`)
	reducedStart = regexp.MustCompile(`^\W*?\{\s*"[^"]*"\s*:\s*\{[^{}]*"pred_b"`)
)

func head(f textfile.File) []byte { return f.Data[:min(len(f.Data), 4096)] }

// isResults tells the answer of eRisk's results endpoint from a decision log in JSON.
func isResults(f textfile.File) bool {
	var first struct{ Sequence, Round any }
	start := firstOfList.Find(head(f))
	return start != nil && json.Unmarshal(start[slices.Index(start, '{'):], &first) == nil && first.Sequence != nil && first.Round == nil
}

// readResults reads each subject's final decision, whose sequence counts from 0.
func readResults(f textfile.File, columns table.Columns, truth collection.Truth) (*trace.Trace, error) {
	t, err := openAnswers(f, columns, table.Field{Name: "sequence", Names: table.Names{"sequence"}, Needed: true})
	if err != nil {
		return nil, err
	}
	ids, log, sequence := newJoin(truth), trace.New(len(truth.IDs), nil), t.Column("sequence")
	log.Rounds, log.Finished = 1, true
	err = eachAnswer(t, ids, func(i int, alerts bool) error {
		n, ok := table.Whole(t.Cell(sequence))
		if !ok || n < 0 || n >= collection.MaxRounds {
			return t.Errorf("the sequence must be a whole number from 0 to %d, not %s", collection.MaxRounds-1, textfile.QuoteValue(t.Cell(sequence)))
		}
		if log.Rounds = max(log.Rounds, n+1); alerts {
			alert(log, i, n+1)
		}
		return nil
	})
	return log, cmp.Or(err, ids.check(f.Path))
}

// readReduced reads a run as MentalRiskES's scorer takes it. Its rounds count from 0. Classes is nil where
// an alert names none, and negative is then of no account.
func readReduced(f textfile.File, truth collection.Truth, classes []string, negative int) (*trace.Trace, error) {
	var answers map[string]struct {
		Alerts *int `json:"pred_b"`
		Class  any  `json:"pred"`
		Round  *int `json:"round"`
	}
	const shape = "each subject must have a pred_b of 0 or 1, and a round from 0"
	text, err := f.Text()
	if err != nil {
		return nil, err
	}
	if json.Unmarshal(text, &answers) != nil {
		return nil, fmt.Errorf("%s: must be one JSON object, in which %s", f.Path, shape)
	}
	ids, log := newJoin(truth), trace.New(len(truth.IDs), classes)
	log.Finished = true
	for _, id := range slices.Sorted(maps.Keys(answers)) {
		a := answers[id]
		if a.Alerts == nil || *a.Alerts < 0 || *a.Alerts > 1 || a.Round == nil || *a.Round < 0 || *a.Round >= collection.MaxRounds {
			return nil, fmt.Errorf("%s: %s, and %s has not", f.Path, shape, textfile.Quote(id))
		}
		class := classOf(fmt.Sprint(a.Class), classes)
		if classes != nil && (class < 0 || (class == negative) != (*a.Alerts == 0)) {
			return nil, fmt.Errorf("%s: the pred of %s must be one of the truth's classes (%s), and agree with its pred_b",
				f.Path, textfile.Quote(id), textfile.Some(classes))
		}
		log.Rounds = max(log.Rounds, *a.Round+1)
		if i, known := ids.find(id); known && *a.Alerts == 1 {
			if alert(log, i, *a.Round+1); classes != nil {
				log.Subjects[i].Add(*a.Round+1, certain(class, classes)...)
			}
		}
	}
	return log, ids.check(f.Path)
}
