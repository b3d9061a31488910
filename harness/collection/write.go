package collection

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"
)

// WriteJSONLines writes the posts, one on a line, to a new file.
func (c *Collection) WriteJSONLines(path string) error {
	type line struct {
		Subject string `json:"subject"`
		Date    string `json:"date,omitempty"`
		Title   string `json:"title,omitempty"`
		Text    string `json:"text"`
	}
	return create(path, func(w *bufio.Writer) error {
		for _, s := range c.Subjects {
			for _, post := range s.Posts {
				if err := json.MarshalWrite(w, &line{s.ID, post.Date.text(), post.Title, post.Text}); err != nil {
					return err
				}
				_ = w.WriteByte('\n') // Flush reports it
			}
		}
		return nil
	})
}

var escapeXML = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// WriteXML writes a new file for each subject into a folder, newest post first, as eRisk does.
func (c *Collection) WriteXML(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range c.Subjects {
		group.Go(func() error { return create(filepath.Join(dir, filepath.Base(s.ID)+".xml"), s.writeXML) })
	}
	return group.Wait()
}

func (s Subject) writeXML(w *bufio.Writer) error {
	element := func(before, text string) {
		_, _ = w.WriteString(before) // the last write reports any failure
		_, _ = escapeXML.WriteString(w, text)
	}
	element("<INDIVIDUAL>\n<ID>", s.ID)
	element("</ID>\n", "")
	for _, post := range slices.Backward(s.Posts) {
		element("<WRITING>\n\t<TITLE> ", post.Title)
		element(" </TITLE>\n\t<DATE> ", post.Date.text())
		element(" </DATE>\n\t<INFO> reddit post </INFO>\n\t<TEXT> ", post.Text)
		element(" </TEXT>\n</WRITING>\n", "")
	}
	_, err := w.WriteString("</INDIVIDUAL>\n")
	return err
}

// WriteTruth writes the labels to a new file.
func (c *Collection) WriteTruth(path string) error {
	return create(path, func(w *bufio.Writer) error {
		for _, s := range c.Subjects {
			fmt.Fprintln(w, s.ID, c.Classes[s.Label])
		}
		return nil
	})
}

func (d Date) text() string {
	if d == NoDate {
		return ""
	}
	return d.Time().Format(time.DateTime + ".999999")
}

// create never replaces a file.
func create(path string, write func(*bufio.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(file, 64<<10)
	return errors.Join(write(w), w.Flush(), file.Close())
}
