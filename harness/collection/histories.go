package collection

import (
	"bufio"
	"io"

	"github.com/go-json-experiment/json"
)

// WriteHistories writes a line of JSON for each subject, with a list for each field of its posts. A
// program reads that several times faster than a line for each post. An unknown label or date is null.
func (c *Collection) WriteHistories(w io.Writer) error {
	out := bufio.NewWriterSize(w, 64<<10)
	for _, s := range c.Subjects {
		var line struct {
			Subject string    `json:"subject"`
			Label   *string   `json:"label"`
			Round   []int     `json:"round"`
			Date    []*string `json:"date"`
			Title   []string  `json:"title"`
			Text    []string  `json:"text"`
		}
		if line.Subject = s.ID; c.Classes != nil {
			line.Label = &c.Classes[s.Label]
		}
		for i, post := range s.Posts {
			line.Round, line.Title, line.Text = append(line.Round, i+1), append(line.Title, post.Title), append(line.Text, post.Text)
			if line.Date = append(line.Date, nil); post.Date != NoDate {
				line.Date[i] = new(post.Date.text())
			}
		}
		if err := json.MarshalWrite(out, &line); err != nil {
			return err
		}
		_ = out.WriteByte('\n') // Flush reports it
	}
	return out.Flush()
}
