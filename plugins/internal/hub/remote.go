package hub

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
)

// A remoteFile is what the hub says of a file. The etag is its checksum.
type remoteFile struct {
	name, url    string
	commit, etag string
	size         int64
}

func (c *client) stat(ctx context.Context, repository, revision, name string) (remoteFile, error) {
	file := remoteFile{name: name, url: c.endpoint.JoinPath(repository, "resolve", url.PathEscape(revision), (&url.URL{Path: name}).EscapedPath()).String()}
	var header http.Header
	err := c.retry(ctx, func() error {
		response, err := c.request(ctx, http.MethodHead, file.url, 0)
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

// download adds to what an earlier attempt left, and moves the file to path once it is right.
func (c *client) download(ctx context.Context, f remoteFile, path string, report func(done int64)) error {
	partial, err := os.OpenFile(path+".incomplete", os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer partial.Close()
	if err := c.complete(ctx, f, partial, report); err != nil {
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

func (c *client) complete(ctx context.Context, f remoteFile, partial *os.File, report func(done int64)) error {
	done, err := partial.Seek(0, io.SeekEnd)
	if err != nil || done >= f.size {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(patience, func() { cancel(fmt.Errorf("nothing arrived for %v", patience)) })
	defer watchdog.Stop()

	response, err := c.request(ctx, http.MethodGet, f.url, done)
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
