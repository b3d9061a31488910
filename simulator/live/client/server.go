package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"earlymark/simulator/live/erisk"
	"earlymark/simulator/render"
	"earlymark/simulator/store"
)

// A Server is an eRisk server, with a team's token for it. The token is part of every URL, so no
// error holds one.
type Server struct {
	// Patience is how long to go on trying a request.
	Patience time.Duration

	base, token string
	web         *http.Client
}

// NewServer checks the URL below which the endpoints lie.
func NewServer(base, token string, patience time.Duration) (*Server, error) {
	base = strings.TrimRight(strings.TrimSpace(base), "/")
	address, err := url.Parse(base)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" || strings.ContainsAny(base, "?#") {
		return nil, errors.New("must be a URL such as https://HOST/challenge-t2 or http://127.0.0.1:8080")
	}
	for word := range strings.SplitSeq(address.Path, "/") {
		if word == token || word == string(erisk.Writings) || word == string(erisk.Discussions) || word == "submit" {
			return nil, errors.New("must end before the endpoint and the token, as in https://HOST/challenge-t2")
		}
	}
	web := &http.Client{
		Timeout: 10 * time.Minute,
		// A redirect would turn a POST into a GET, and could hand the token to another host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return &Server{Patience: patience, base: base, token: token, web: web}, nil
}

// Key tells one team's campaign from any other.
func (s *Server) Key() string { return store.Key(s.base, s.token)[:12] }

// A refusal is an answer that the same request would get again.
type refusal struct {
	error
	status int
	// barred says that the server told why it keeps the team out, as after the close.
	barred bool
}

func isRefusal(err error) bool {
	_, is := errors.AsType[refusal](err)
	return is
}

func isBarred(err error) bool {
	refused, _ := errors.AsType[refusal](err)
	return refused.barred
}

// isMissing reports a refusal of the run or the team, rather than of what was sent.
func isMissing(err error) bool {
	refused, _ := errors.AsType[refusal](err)
	return refused.status == http.StatusNotFound
}

var errNoAnswer = errors.New("no answer from the server")

// maxAnswer is the limit on a round, in bytes.
const maxAnswer = 1 << 30

// do makes one request of an endpoint. The path's rest follows the token.
func (s *Server) do(ctx context.Context, method, endpoint, rest string, header http.Header, sent []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.base+"/"+endpoint+"/"+url.PathEscape(s.token)+rest, bytes.NewReader(sent))
	if err != nil {
		return nil, refusal{error: errors.New(s.show(err.Error()))}
	}
	maps.Copy(request.Header, header)
	response, err := s.web.Do(request)
	var body bytes.Buffer
	if err == nil {
		defer response.Body.Close()
		body.Grow(int(min(max(response.ContentLength, 0), 64<<20)) + bytes.MinRead)
		_, err = body.ReadFrom(io.LimitReader(response.Body, maxAnswer+1))
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%w (%s)", errNoAnswer, s.show(err.Error()))
	}
	status := response.StatusCode
	if status/100 == 2 && body.Len() <= maxAnswer {
		return body.Bytes(), nil
	}
	var own erisk.Refusal
	_ = json.Unmarshal(body.Bytes(), &own) // any other body is not shown, as it could hold a post
	detail, isText := own.Detail.(string)
	if !isText && own.Detail != nil {
		faults, _ := json.Marshal(own.Detail) // it came from JSON
		detail = string(faults)
	}
	err = fmt.Errorf("the server answered %d %s", status, http.StatusText(status))
	switch reason := cmp.Or(own.Error, detail, response.Header.Get("Location")); {
	case body.Len() > maxAnswer:
		err = fmt.Errorf("the server's answer is over the limit of %d MiB", maxAnswer>>20)
	case reason != "":
		err = fmt.Errorf("%w: %s", err, s.show(reason))
	}
	if status >= 500 || status == http.StatusRequestTimeout || status == http.StatusTooManyRequests {
		return nil, err
	}
	return nil, refusal{err, status, status == http.StatusForbidden && own.Error != ""}
}

// show makes another's text fit to print.
func (s *Server) show(text string) string {
	text = strings.NewReplacer(s.token, "TOKEN", url.PathEscape(s.token), "TOKEN").Replace(text)
	return render.Visible(strings.ToValidUTF8(text[:min(len(text), 400)], ""))
}

// fetched is a round with the bytes that it came as.
type fetched struct {
	erisk.Round
	body []byte
}

// fetch GETs the team's present round, which is always safe to try again.
func (s *Server) fetch(ctx context.Context, feed erisk.Feed, tries *retries) (round fetched, err error) {
	for {
		if round.body, err = s.do(ctx, http.MethodGet, string(feed), "", nil, nil); err == nil {
			if round.Round, err = feed.Read(round.body); err == nil {
				return round, nil
			}
			err = fmt.Errorf("the server's answer is no round: %w", err)
		}
		if err = fmt.Errorf("%s: %w", feed, err); isRefusal(err) {
			return round, err
		}
		if err := tries.pause(ctx, err); err != nil {
			return round, err
		}
	}
}

// lacksRun reports that the server knows the team's run 0 and not this one. Any doubt gives false,
// since not every server shows results before the first answer.
func (s *Server) lacksRun(ctx context.Context, run int) bool {
	ask := func(run int) error {
		_, err := s.do(ctx, http.MethodGet, "results", fmt.Sprint("/", run), nil, nil)
		return err
	}
	return run > 0 && isMissing(ask(run)) && ask(0) == nil
}

// submit POSTs a run's answer to a round, once.
func (s *Server) submit(ctx context.Context, run, round int, body []byte) error {
	header := http.Header{"Content-Type": {"application/json"}, erisk.RoundHeader: {strconv.Itoa(round)}}
	_, err := s.do(ctx, http.MethodPost, "submit", fmt.Sprint("/", run), header, body)
	return err
}

// retries paces the attempts at one request.
type retries struct {
	patience time.Duration
	notef    func(string, ...any)

	since, told time.Time
	wait        time.Duration
}

// pause waits, twice as long each time up to half a minute, or gives up with the failure.
func (r *retries) pause(ctx context.Context, failure error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if r.since.IsZero() {
		r.since = time.Now()
	}
	left := r.patience - time.Since(r.since)
	if left <= 0 {
		return ResumableError{fmt.Errorf("%w; gave up after %v", failure, r.patience)}
	}
	if time.Since(r.told) > 10*time.Minute {
		r.told = time.Now()
		r.notef("%v; trying for up to %v", failure, left.Round(time.Second))
	}
	r.wait = min(max(2*r.wait, 100*time.Millisecond), 30*time.Second, left)
	select {
	case <-time.After(r.wait):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
