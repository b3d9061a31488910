package leaderboard

import (
	"strings"
	"testing"

	"earlymark/simulator/result"
)

func TestMerge(t *testing.T) {
	board := func(name, posts string, labels []int, runs ...result.Entry) result.Board {
		b := earlyBoard(labels, runs...)
		b.Name, b.Posts = name, posts
		return b
	}
	folder := func(dir string, boards ...result.Board) Folder { return Folder{dir, boards} }
	truth, other := []int{1, 0}, []int{0, 1}
	a, b, otherA := alerting("a", 1, 0), alerting("b", 2, 0), alerting("a", 3, 0)
	steep := board("test", "p", truth, b)
	steep.Params.P = 1

	for _, c := range []struct {
		name    string
		folders []Folder
		want    string
	}{
		{"one test set under two names", []Folder{folder("x", board("test", "p", truth, a)), folder("y", board("final", "p", truth, b))}, "test: a, b"},
		{"scored files join a replay", []Folder{folder("x", board("truth", "", truth, a)), folder("y", board("test", "p", truth, b))}, "truth: a, b"},
		{"the same run twice", []Folder{folder("x", board("test", "p", truth, a)), folder("y", board("test", "p", truth, a, b))}, "test: a, b"},
		{"namesakes", []Folder{folder("x", board("test", "p", truth, a)), folder("y", board("test", "p", truth, otherA))},
			"test: a (x), a (y); different runs have the same name, so each is shown with its origin: a (x), a (y)"},
		{"namesakes in one folder", []Folder{folder("x", board("test", "p", truth, a), board("test", "", truth, otherA))},
			"test: a (test), a (test, 2); different runs have the same name, so each is shown with its origin: a (test), a (test, 2)"},
		{"several boards", []Folder{folder("y", board("two", "q", other, b)), folder("x", board("one", "p", truth, a), board("two", "q", other, a))}, "two: b, a; one: a"},
		{"one truth, two sets of posts", []Folder{folder("x", board("one", "p", truth, a), board("two", "q", truth, a), board("two", "", truth, b))}, "one: a; two: a, b"},
		{"other rules", []Folder{folder("x", board("test", "p", truth, a)), folder("y", steep)},
			`test: a, b; board "test" of y has other rules; all runs are scored by those of board "test" of x`},

		{"other labels", []Folder{folder("x", board("test", "", truth, a)), folder("y", board("test", "", other, b))}, `different test sets: they label the subject "s000000" differently`},
		{"other subjects", []Folder{folder("x", board("test", "", truth)), folder("y", board("test", "", []int{1}))}, "different test sets: one has 2 subjects, the other 1"},
		{"other posts", []Folder{folder("w", board("test", "", truth)), folder("x", board("test", "p", truth)), folder("y", board("final", "q", truth))}, "different test sets: their posts differ"},
		{"either set of posts", []Folder{folder("x", board("one", "p", truth), board("two", "q", truth), board("test", "", truth))}, `has the truth of both "one" and "two"`},
	} {
		boards, notes, err := Merge(c.folders)
		var lines []string
		for _, b := range boards {
			var names []string
			for _, run := range b.Runs {
				names = append(names, run.Name)
			}
			lines = append(lines, b.Name+": "+strings.Join(names, ", "))
		}
		if got := strings.Join(append(lines, notes...), "; "); got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s: got %q, %v\nwant %s", c.name, got, err, c.want)
		}
	}
}
