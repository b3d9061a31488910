package synth

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Write generates a collection into a new or empty folder, as JSON Lines or as eRisk's XML, and says what it wrote.
func Write(dir string, options Options, asXML bool) (summary string, err error) {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return "", fmt.Errorf("%s is not empty; name a new folder", dir)
	}
	if err := options.Check(); err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	c := Generate(options)
	write, posts, truth := c.WriteJSONLines, filepath.Join(dir, "posts.jsonl"), filepath.Join(dir, "truth.txt")
	if asXML {
		write, posts = c.WriteXML, filepath.Join(dir, "posts")
	}
	summary = fmt.Sprintf("wrote %d posts of %d subjects to %s, and their labels to %s", c.Posts(), len(c.Subjects), posts, truth)
	return summary, errors.Join(write(posts), c.WriteTruth(truth))
}
