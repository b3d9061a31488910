package edition

import (
	"strings"
	"testing"

	"earlymark/harness/metrics"
)

func TestEveryEditionCanRankABoard(t *testing.T) {
	for _, e := range All {
		found, err := Find(strings.ToUpper(e.Name))
		if err != nil || found.Params().Edition != e.Name {
			t.Errorf("%s is found as %q, %v", e.Name, found.Name, err)
		}
		if err := e.Params().Check(); err != nil {
			t.Errorf("%s: %v", e.Name, err)
		}
		if _, err := metrics.Find(e.Task.Measures(e.Params()), e.RankBy); err != nil {
			t.Errorf("%s: %v", e.Name, err)
		}
	}
}
