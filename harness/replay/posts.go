package replay

import (
	"earlymark/harness/collection"
	"earlymark/harness/sdk"
)

// Post is a post as a plugin sees it.
func Post(subject int, p collection.Post) sdk.Post {
	post := sdk.Post{Subject: subject, Title: p.Title, Text: p.Text, Date: p.Date.Time()}
	if p.Thread != nil {
		for _, m := range p.Thread.Messages {
			post.Context = append(post.Context,
				sdk.Message{Author: m.Author, Parent: m.Parent, Title: m.Title, Text: m.Text, Date: m.Date.Time()})
		}
	}
	return post
}

// Training is a collection as a plugin that asks for a share of validation subjects sees it.
func Training(c *collection.Collection, setup sdk.Setup, share float64) sdk.Training {
	if share == 0 {
		return sdk.Training{Setup: setup, Subjects: Labelled(c)}
	}
	rest, held := c.Split(share, setup.Seed)
	return sdk.Training{Setup: setup, Subjects: Labelled(rest), Validation: Labelled(held)}
}

// Labelled is a collection as a plugin sees it in training: by number, without ids.
func Labelled(c *collection.Collection) []sdk.Subject {
	subjects := make([]sdk.Subject, len(c.Subjects))
	for _, s := range c.Subjects {
		posts := make([]sdk.Post, len(s.Posts))
		for i, p := range s.Posts {
			posts[i] = Post(s.Number, p)
		}
		subjects[s.Number] = sdk.Subject{Label: s.Label, Posts: posts}
	}
	return subjects
}
