package hub

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
)

const (
	attempts = 5
	// patience is how long the hub may stay silent. A mirror may first fetch the file itself.
	patience = 2 * time.Minute
)

// firstPause is the wait before the second attempt; it doubles after each.
var firstPause = 500 * time.Millisecond

var (
	errRefused = errors.New("the hub refused it")
	errAbsent  = fmt.Errorf("%w (404 Not Found)", errRefused)
)

// A remoteFile is what the hub says of a file. The etag is its checksum.
type remoteFile struct {
	name, url    string
	commit, etag string
	size         int64
}

// headers stops at a redirect to another host: the hub's own answer is the one with the checksum.
var headers = &http.Client{
	Timeout: patience,
	CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if next.URL.Host != via[0].URL.Host || len(via) > 10 || next.Response.Header.Get("X-Linked-Size") != "" {
			return http.ErrUseLastResponse
		}
		return nil
	},
}

func stat(ctx context.Context, repository, revision, name string) (remoteFile, error) {
	address, err := url.JoinPath(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), repository, "resolve", revision, name)
	if err != nil {
		return remoteFile{}, fmt.Errorf("HF_ENDPOINT: %w", err)
	}
	file := remoteFile{name: name, url: address}
	var header http.Header
	err = retry(ctx, func() error {
		response, err := file.request(ctx, headers, http.MethodHead, 0)
		if err != nil {
			return err
		}
		header = response.Header
		return response.Body.Close()
	})
	if err != nil {
		return file, err
	}
	file.commit = header.Get("X-Repo-Commit")
	file.etag = strings.Trim(strings.TrimPrefix(cmp.Or(header.Get("X-Linked-Etag"), header.Get("Etag")), "W/"), `"`)
	file.size, err = strconv.ParseInt(cmp.Or(header.Get("X-Linked-Size"), header.Get("Content-Length")), 10, 64)
	// The commit and the etag become file names, so nothing but hex will do.
	checksum := sha1Pattern.MatchString(file.etag) || sha256Pattern.MatchString(file.etag)
	if err != nil || !checksum || !sha1Pattern.MatchString(file.commit) {
		return file, fmt.Errorf("the answer for %s lacks a commit, a checksum or a size; check that HF_ENDPOINT is a Hugging Face hub", name)
	}
	return file, nil
}

func (f remoteFile) request(ctx context.Context, client *http.Client, method string, from int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, f.url, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept-Encoding", "identity")
	if token := os.Getenv("HF_TOKEN"); token != "" {
		request.Header.Set("Authorization", "Bearer "+token) // net/http drops it on a redirect to another domain
	}
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	response, err := client.Do(request)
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
	return nil, fmt.Errorf("the hub answered %s", response.Status)
}

// download adds to what an earlier attempt left, and moves the file to path once it is right.
func (f remoteFile) download(ctx context.Context, path string, report func(done int64)) error {
	partial, err := os.OpenFile(path+".incomplete", os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer partial.Close()
	if err := f.complete(ctx, partial, report); err != nil {
		return err
	}
	if err := partial.Sync(); err != nil {
		return err
	}
	h := sha256.New()
	if sha1Pattern.MatchString(f.etag) { // a small file goes by its git object id
		h = sha1.New()
		fmt.Fprintf(h, "blob %d\x00", f.size)
	}
	sum, err := sumFile(h, partial.Name())
	if err != nil {
		return err
	}
	if sum != f.etag {
		return errors.Join(errors.New("what arrived has the wrong checksum"), os.Remove(partial.Name()))
	}
	return os.Rename(partial.Name(), path)
}

func (f remoteFile) complete(ctx context.Context, partial *os.File, report func(done int64)) error {
	done, err := partial.Seek(0, io.SeekEnd)
	if err != nil || done >= f.size {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(patience, func() { cancel(fmt.Errorf("nothing arrived for %v", patience)) })
	defer watchdog.Stop()

	response, err := f.request(ctx, http.DefaultClient, http.MethodGet, done)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusPartialContent {
		if done, err = 0, partial.Truncate(0); err != nil {
			return err
		}
	}
	for done < f.size {
		watchdog.Reset(patience)
		n, err := io.CopyN(partial, response.Body, min(1<<20, f.size-done))
		done += n
		report(done)
		if err != nil {
			return err
		}
	}
	return nil
}

// retry repeats what the network may have spoiled; a refusal or a local fault would only recur.
func retry(ctx context.Context, try func() error) error {
	for attempt := 1; ; attempt++ {
		err := try()
		if _, local := errors.AsType[*fs.PathError](err); err == nil || local || errors.Is(err, errRefused) {
			return err
		}
		if attempt == attempts {
			return fmt.Errorf("%w (tried %d times); check the network and run again, which resumes the download", err, attempts)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(firstPause << (attempt - 1)):
		}
	}
}
