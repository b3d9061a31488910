package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"earlymark/simulator/live/erisk"
)

// A player is a team that thinks for no time, and never tries a request twice.
type player struct {
	server     string
	team, runs int
	// posts holds how long each POST took.
	posts []time.Duration
}

var web = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 1000}}

func token(team int) string { return fmt.Sprint("token", team) }

// answer is a pure function, with a score of full length, so that what is stored can be checked.
func answer(team, run, subject, round int) erisk.Decision {
	var random rand.PCG
	random.Seed(uint64(team<<8+run), uint64(subject<<24+round))
	d := erisk.Decision{Score: float64(random.Uint64()>>11) / (1 << 53)}
	if d.Score > 0.99 {
		d.Decision = 1
	}
	return d
}

func (p *player) play(ctx context.Context) error {
	// The last round of each subject of round 0, whose answer is repeated from then on.
	var subjects []int
	var nicks []string
	last := map[int]int{}
	for number := 0; ; number++ {
		body, err := p.request(ctx, http.MethodGet, "getwritings/"+token(p.team), nil)
		if err != nil {
			return err
		}
		round, err := erisk.Writings.Read(body)
		if err != nil || len(round.Posts) == 0 {
			return err
		}
		if round.Number != number {
			return fmt.Errorf("got round %d in place of %d", round.Number, number)
		}
		for _, post := range round.Posts {
			subject, _ := erisk.Number(post.Nick)
			if last[subject] = number; number == 0 {
				subjects, nicks = append(subjects, subject), append(nicks, post.Nick)
			}
		}
		var group errgroup.Group
		took := make([]time.Duration, p.runs)
		for run := range p.runs {
			group.Go(func() error {
				decisions := make([]erisk.Decision, len(subjects))
				for i, subject := range subjects {
					decisions[i] = answer(p.team, run, subject, last[subject])
					decisions[i].Nick = nicks[i]
				}
				body, started := erisk.EncodeDecisions(decisions), time.Now()
				_, err := p.request(ctx, http.MethodPost, fmt.Sprintf("submit/%s/%d", token(p.team), run), body)
				took[run] = time.Since(started)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		p.posts = append(p.posts, took...)
	}
}

func (p *player) request(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, p.server+"/"+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := web.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, body)
	}
	return body, err
}

func latencies(players []*player) string {
	var all []time.Duration
	for _, p := range players {
		all = append(all, p.posts...)
	}
	slices.Sort(all)
	at := func(percent int) time.Duration { return all[(len(all)-1)*percent/100].Round(10 * time.Microsecond) }
	return fmt.Sprintf("%d POSTs: median %v, 99th percentile %v, slowest %v", len(all), at(50), at(99), at(100))
}
