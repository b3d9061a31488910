package concat

import (
	"slices"
	"strings"

	"earlymark/harness/sdk"
)

// A post is tokenized once, however many inputs it is part of, but for its two ends. Those are
// tokenized with their neighbours: in BPE the space between posts belongs to the next word, and
// runs of white space merge.
type post struct {
	head   string // up to the first cut, or the whole text if there is none
	middle []int32
	tail   string // from the last cut; mostly empty
	cut    bool
}

func (b *Builder) encode(p sdk.Post) post {
	text := p.Content()
	if b.Clean != nil {
		text = b.Clean(text)
	}
	// A space or nothing follows a post.
	cutsAt := func(i int) bool { return (i == len(text) || text[i] == ' ') && b.tokenizer.EndsWord(text[:i]) }
	first, last := 0, len(text)
	for first <= last && !cutsAt(first) {
		first++
	}
	if first > last {
		return post{head: text}
	}
	for !cutsAt(last) {
		last--
	}
	ids := b.tokenizer.Encode(text[first:last])
	return post{strings.Clone(text[:first]), slices.Clone(ids[:min(len(ids), b.MaxTokens)]), strings.Clone(text[last:]), true}
}

// join takes posts oldest first, and puts them newest first.
func (b *Builder) join(posts []post) []int32 {
	var ids []int32
	pending, space := b.Prefix, ""
	for i := len(posts) - 1; i >= 0 && len(ids) < b.MaxTokens; i-- {
		p := posts[i]
		if pending, space = pending+space+p.head, " "; p.cut {
			ids, pending = append(append(ids, b.tokenizer.Encode(pending)...), p.middle...), p.tail
		}
	}
	return b.tokenizer.Wrap(append(ids, b.tokenizer.Encode(pending)...), b.MaxTokens)
}

// countTokens is a lower bound.
func countTokens(posts []post) int {
	n := 0
	for _, p := range posts {
		n += len(p.middle)
	}
	return n
}
