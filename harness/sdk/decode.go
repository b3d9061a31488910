package sdk

import (
	"encoding/json"
	"io"

	"earlymark/harness/internal/wire"
)

func decodeConfig(c *wire.Config) Config {
	config := Config{Task: Task(c.GetTask()), Trained: c.GetTrained()}
	_ = json.Unmarshal([]byte(c.GetOptions()), &config.Options) // the host marshalled it
	return config
}

func decodeSetup(s *wire.Setup) Setup {
	return Setup{
		Config: decodeConfig(s.Config), Seed: s.Seed, Classes: s.Classes, Threads: int(s.Threads),
		ModelDir: s.ModelDir, ScratchDir: s.ScratchDir, CacheDir: s.CacheDir,
	}
}

func decodePosts(columns *wire.Posts) []Post {
	posts := make([]Post, len(columns.GetSubjects()))
	for i := range posts {
		p := &posts[i]
		p.Subject = int(columns.Subjects[i])
		p.Title, p.Text, p.Date = columns.Writings.At(i)
	}
	next := 0
	for i, size := range columns.GetContextSizes() {
		for range size {
			m := Message{Author: int(columns.Authors[next]), Parent: int(columns.Parents[next])}
			m.Title, m.Text, m.Date = columns.Context.At(next)
			posts[i].Context = append(posts[i].Context, m)
			next++
		}
	}
	return posts
}

func receiveTraining(receive func() (*wire.Training, error)) (Training, error) {
	first, err := receive()
	if err != nil {
		return Training{}, err
	}
	training := Training{Setup: decodeSetup(first.Setup), Subjects: make([]Subject, len(first.Labels))}
	for i, label := range first.Labels {
		training.Subjects[i].Label = int(label)
	}
	for {
		batch, err := receive()
		if err == io.EOF {
			if n := len(first.Labels) - int(first.Validation); first.Validation > 0 {
				training.Subjects, training.Validation = training.Subjects[:n:n], training.Subjects[n:]
			}
			return training, nil
		}
		if err != nil {
			return Training{}, err
		}
		for _, post := range decodePosts(batch.Posts) {
			subject := &training.Subjects[post.Subject]
			subject.Posts = append(subject.Posts, post)
		}
	}
}
