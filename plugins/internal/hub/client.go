package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"earlymark/harness/sdk"
)

const (
	publicHub = "https://huggingface.co"
	attempts  = 5
	// firstPause is the wait before the second attempt; it doubles after each.
	firstPause = 500 * time.Millisecond
	// patience is how long the hub may stay silent. A mirror may first fetch the file itself.
	patience = 2 * time.Minute
	// longestPause is the most that the hub may ask us to wait.
	longestPause = 10 * time.Minute
)

var (
	errRefused = errors.New("the hub refused it")
	errAbsent  = fmt.Errorf("%w (404 Not Found)", errRefused)

	// spentLimit finds, in a RateLimit header with no request left, the seconds until there are more.
	spentLimit = regexp.MustCompile(`;\s*r\s*=\s*0\s*;\s*t\s*=\s*(\d+)`)

	// after is replaced in tests.
	after = time.After
)

// A client talks to the hub that the user's variables name.
type client struct {
	endpoint *url.URL
	token    string
	progress sdk.Progress
}

func newClient(progress sdk.Progress) (*client, error) {
	endpoint, err := url.Parse(cmp.Or(os.Getenv("HF_ENDPOINT"), publicHub))
	if err != nil {
		return nil, fmt.Errorf("HF_ENDPOINT: %w", err)
	}
	if progress == nil {
		progress = func(int64, int64, string) {}
	}
	return &client{endpoint, strings.TrimSpace(cmp.Or(os.Getenv("HF_TOKEN"), os.Getenv("HUGGING_FACE_HUB_TOKEN"), loginToken())), progress}, nil
}

// loginToken is what `hf auth login` saved, or nothing.
func loginToken() string {
	path, err := inHome("token", "HF_TOKEN_PATH")
	if err != nil || enabled("HF_HUB_DISABLE_IMPLICIT_TOKEN") {
		return ""
	}
	token, _ := os.ReadFile(path)
	return string(token)
}

func enabled(variable string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(os.Getenv(variable)))
}

// RoundTrip gives the token, like the Python client, only to the endpoint and to the public hub, to
// which a mirror may redirect. As a header of the request it would follow a redirect to another
// port or a subdomain.
func (c *client) RoundTrip(request *http.Request) (*http.Response, error) {
	origin := func(u *url.URL) string { return u.Scheme + "://" + strings.ToLower(u.Host) }
	if to := origin(request.URL); c.token != "" && (to == origin(c.endpoint) || to == publicHub) {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	return http.DefaultTransport.RoundTrip(request)
}

// untilChecksum follows redirects as far as the hub's own answer, which describes a large file.
func untilChecksum(next *http.Request, via []*http.Request) error {
	if len(via) > 10 || next.Response.Header.Get("X-Linked-Size") != "" {
		return http.ErrUseLastResponse
	}
	return nil
}

// request asks for a file from a byte on.
func (c *client) request(ctx context.Context, method, address string, from int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept-Encoding", "identity")
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	sender := http.Client{Transport: c}
	if method == http.MethodHead {
		sender.Timeout, sender.CheckRedirect = patience, untilChecksum
	}
	response, err := sender.Do(request)
	if err != nil || response.StatusCode < http.StatusBadRequest {
		return response, err
	}
	response.Body.Close()
	switch response.StatusCode {
	case http.StatusNotFound:
		return nil, errAbsent
	case http.StatusUnauthorized, http.StatusForbidden:
		return nil, fmt.Errorf("%w (%s)", errRefused, response.Status)
	}
	return nil, busyError{response.Status, askedPause(response.Header)}
}

// A busyError is an answer that may be another next time.
type busyError struct {
	status string
	// pause is how long the hub asks us to wait, or 0.
	pause time.Duration
}

func (e busyError) Error() string { return "the hub answered " + e.status }

// askedPause adds a second, since the hub rounds down.
func askedPause(header http.Header) time.Duration {
	asked := header.Get("Retry-After")
	if match := spentLimit.FindStringSubmatch(header.Get("RateLimit")); match != nil {
		asked = match[1]
	}
	if seconds, err := strconv.ParseUint(asked, 10, 32); err == nil {
		return time.Duration(seconds+1) * time.Second
	}
	if date, err := http.ParseTime(asked); err == nil {
		return max(0, time.Until(date).Round(time.Second)+time.Second)
	}
	return 0
}

// retry repeats what the network may have spoiled; a refusal or a local fault would only recur.
func (c *client) retry(ctx context.Context, try func() error) error {
	for attempt := 1; ; attempt++ {
		err := try()
		if _, local := errors.AsType[*fs.PathError](err); err == nil || local || errors.Is(err, errRefused) {
			return err
		}
		busy, _ := errors.AsType[busyError](err)
		switch {
		case busy.pause > longestPause || busy.pause > 0 && attempt == attempts:
			return fmt.Errorf("%w; run again in %v, which resumes the download", err, busy.pause)
		case attempt == attempts:
			return fmt.Errorf("%w (tried %d times); check the network and run again, which resumes the download", err, attempts)
		case busy.pause > 0:
			c.progress(0, 1, fmt.Sprintf("waiting %v, as the hub asks", busy.pause))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-after(max(busy.pause, firstPause<<(attempt-1))):
		}
	}
}
