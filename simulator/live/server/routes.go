package server

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"earlymark/simulator/live/erisk"
)

// An endpoint's path ends in its name, a token, and so many numbers, of which the first is a run's.
type endpoint struct {
	method, name string
	numbers      int
	handle       func(*Server, *call) error
}

var endpoints = []endpoint{
	{http.MethodGet, string(erisk.Writings), 0, (*Server).handOut},
	{http.MethodGet, string(erisk.Discussions), 0, (*Server).handOut},
	{http.MethodPost, "submit", 1, (*Server).submit},
	{http.MethodGet, "results", 1, (*Server).results},
	{http.MethodGet, "retrieve", 2, (*Server).retrieve},
	{http.MethodGet, "status", 0, (*Server).status},
}

// A call is a team's request.
type call struct {
	*http.Request
	endpoint endpoint
	team     *team
	numbers  []int
	// barred says that the team may not play now, which is no news of its client.
	barred bool
	// buffer is where the answer goes. A POST's body passes through it first.
	buffer *bytes.Buffer
}

func (c *call) answer(value any) error {
	c.buffer.Reset()
	return json.MarshalWrite(c.buffer, value)
}

// A refusal is the client's fault, and is told to it. Any other error is the server's, and is not.
type refusal struct {
	status int
	reason string
}

func (r *refusal) Error() string { return r.reason }

func refuse(status int, format string, args ...any) error {
	return &refusal{status, fmt.Sprintf(format, args...)}
}

// maxRequests is the limit on a team's requests at a time, which bounds the memory that it can take.
const maxRequests = 32

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// ServeHTTP knows an endpoint by the end of the path, so that any base path works.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	words := strings.FieldsFunc(r.URL.Path, func(r rune) bool { return r == '/' })
	if slices.ContainsFunc(words, isPractice) {
		s.practise(w, r, words)
	} else {
		s.respond(w, r, words, s.route)
	}
}

func (s *Server) respond(w http.ResponseWriter, r *http.Request, words []string, route func(*call, []string) error) {
	c := &call{Request: r, buffer: buffers.Get().(*bytes.Buffer)}
	defer buffers.Put(c.buffer)
	c.buffer.Reset()
	header := w.Header()
	header.Set("Content-Type", "application/json; charset=utf-8")
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")

	status := http.StatusOK
	err := route(c, words)
	if errors.Is(err, errNoEndpoint) && isBoard(words) {
		err = s.showBoard(header, c, words)
	}
	var reason string
	if err != nil {
		refused, ok := errors.AsType[*refusal](err)
		if !ok {
			refused = &refusal{http.StatusServiceUnavailable, "the server could not do that now; send it again"}
		}
		status, reason = refused.status, strings.ToValidUTF8(refused.reason, "")
		_ = c.answer(erisk.Refusal{Error: reason}) // valid text always marshals
	}
	if c.team != nil {
		defer c.team.requests.Add(-1)
		if err := errors.Join(err, c.team.hear(c, reason)); err != nil {
			s.Log.Printf("team %q: %s: %v", c.team.name, cmp.Or(c.endpoint.name, "a request"), err)
		}
	}
	header.Set("Content-Length", strconv.Itoa(c.buffer.Len()))
	w.WriteHeader(status)
	_, _ = w.Write(c.buffer.Bytes()) // a client that has gone will ask again
}

var errNoTeam = refuse(http.StatusForbidden, "that is no team's token")

var errNoEndpoint = refuse(http.StatusNotFound, "no such endpoint; there are GET getwritings/TOKEN, GET getdiscussions/TOKEN, "+
	"POST submit/TOKEN/RUN, GET results/TOKEN/RUN, GET retrieve/TOKEN/RUN/POSTS and GET status/TOKEN")

// route quotes no part of the path in a refusal, since any could be a token.
func (s *Server) route(c *call, words []string) error {
	for _, e := range endpoints {
		at := len(words) - e.numbers - 2
		if at < 0 || words[at] != e.name {
			continue
		}
		if c.endpoint, c.team = e, s.byToken[hashToken(words[at+1])]; c.team == nil {
			return errNoTeam
		}
		if c.team.requests.Add(1) > maxRequests {
			return refuse(http.StatusTooManyRequests, "a team may have %d requests under way", maxRequests)
		}
		if err := s.bar(c.team, time.Now()); err != nil && e.name != "status" {
			c.barred = true
			return err
		}
		if c.Method != e.method {
			return refuse(http.StatusMethodNotAllowed, "%s takes a %s", e.name, e.method)
		}
		for _, word := range words[at+2:] {
			number, err := strconv.ParseUint(word, 10, 31)
			if err != nil {
				return refuse(http.StatusBadRequest, "runs and rounds are whole numbers from 0")
			}
			c.numbers = append(c.numbers, int(number))
		}
		if runs := len(c.team.runs); e.numbers > 0 && c.numbers[0] >= runs {
			return refuse(http.StatusNotFound, "there is no run %d: runs count from 0, and the team has %d", c.numbers[0], runs)
		}
		return e.handle(s, c)
	}
	for _, word := range words { // so that the live board shows whose request went astray
		if c.team = s.byToken[hashToken(word)]; c.team != nil {
			c.team.requests.Add(1)
			break
		}
	}
	return errNoEndpoint
}
