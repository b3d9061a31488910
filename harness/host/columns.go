package host

import (
	"earlymark/harness/internal/wire"
	"earlymark/harness/sdk"
)

// messageBytes is where a round is split: safely below the 4 MiB that gRPC servers accept by
// default. A single larger post travels alone.
const messageBytes = 2 << 20

// columns is a message of posts whose memory is used again for the next.
type columns struct {
	wire.Posts
	own, context wire.Writings
}

// fill takes as many posts as fit in a message, at least one, and returns the others.
func (c *columns) fill(posts []sdk.Post) (rest []sdk.Post) {
	for _, w := range []*wire.Writings{&c.own, &c.context} {
		w.Text, w.Ends, w.Dates = w.Text[:0], w.Ends[:0], w.Dates[:0]
	}
	c.Subjects, c.ContextSizes, c.Authors, c.Parents = c.Subjects[:0], c.ContextSizes[:0], c.Authors[:0], c.Parents[:0]
	c.Writings, c.Context = &c.own, &c.context
	for size := 0; len(posts) > 0; posts = posts[1:] {
		post := &posts[0]
		if size += wireSize(post); size > messageBytes && len(c.Subjects) > 0 {
			break
		}
		c.Subjects = append(c.Subjects, uint32(post.Subject))
		c.own.Add(post.Title, post.Text, post.Date)
		c.ContextSizes = append(c.ContextSizes, uint32(len(post.Context)))
		for _, m := range post.Context {
			c.context.Add(m.Title, m.Text, m.Date)
			c.Authors, c.Parents = append(c.Authors, uint32(m.Author)), append(c.Parents, int32(m.Parent))
		}
	}
	if len(c.Authors) == 0 {
		c.ContextSizes = c.ContextSizes[:0]
	}
	return posts
}

func wireSize(post *sdk.Post) int {
	const numbers = 32 // offsets, date and subject, at most
	size := numbers + len(post.Title) + len(post.Text)
	for _, m := range post.Context {
		size += numbers + len(m.Title) + len(m.Text)
	}
	return size
}
