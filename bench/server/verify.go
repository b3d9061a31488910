package main

import (
	"fmt"
	"path/filepath"

	"earlymark/simulator/campaign"
	"earlymark/simulator/store"
)

// verify compares every stored score and alert with what a player sends, and counts the scores.
func (b *bench) verify() (scores int, err error) {
	c, err := campaign.Read(filepath.Join(b.dir, "campaign.toml"))
	if err != nil {
		return 0, err
	}
	test, err := c.Tests[0].Load()
	if err != nil {
		return 0, err
	}
	boards, err := store.Load(filepath.Join(b.dir, "results"))
	if err != nil {
		return 0, err
	}
	if stored := len(boards[0].Runs); stored != b.teams*b.runs {
		return 0, fmt.Errorf("%d runs are stored", stored)
	}
	for _, stored := range boards[0].Runs {
		var team, run int
		if _, err := fmt.Sscanf(stored.Name, "%d#%d", &team, &run); err != nil {
			return 0, err
		}
		for i, subject := range test.Subjects {
			h, alert := stored.Trace.Subjects[i], 0
			right := stored.Trace.Finished && len(h.Scores) == len(subject.Posts)
			for round, score := range h.Scores {
				sent := answer(team, run, subject.Number, round)
				if right = right && score == sent.Score; alert == 0 && sent.Decision == 1 {
					alert = round + 1
				}
			}
			if scores += len(h.Scores); !right || h.Alert != alert {
				return 0, fmt.Errorf("run %s: what is stored of %s is not what was sent", stored.Name, subject.ID)
			}
		}
	}
	return scores, nil
}
