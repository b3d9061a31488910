package sdktest

import (
	"strings"
	"time"

	"earlymark/harness/sdk"
)

// sentences are by class, so that a model has something to learn.
var sentences = [][]string{
	{
		"We cycled to the lake and had a picnic.", "The new bakery sells very good rye bread.",
		"My tomatoes are finally turning red!", "Does anyone know a good book about bridges?",
		"Our team won the quiz by a single point.",
	},
	{
		"I feel numb and alone again tonight.", "Nothing helps, and I hate every morning.",
		"I cannot sleep and I am so tired of it all.", "Why does nobody ever listen to me?",
		"Another hopeless week, worse than the last.",
	},
	{
		"The old dog died on Sunday.", "She moved away and never wrote.", "I miss the way things were.",
		"It rained all through the funeral.", "They closed the school where we met.",
	},
}

func sentence(class, n int) string { return sentences[class][n%len(sentences[class])] }

func day(n int) time.Time { return time.Date(2020, time.March, n, 9, 30, 0, 0, time.UTC) }

func ordinaryPost(subject, round int) sdk.Post {
	post := sdk.Post{Subject: subject, Text: sentence(subject%2, subject+round), Date: day(round)}
	if (subject+round)%3 == 0 {
		post.Title = sentence(subject%3, round)
	}
	return post
}

// ordinaryRounds has histories of 2 to 6 posts, so that subjects drop out as they do in a real replay.
func ordinaryRounds(task sdk.Task) []sdk.Round {
	rounds := make([]sdk.Round, 6)
	for i := range rounds {
		rounds[i].Number = i + 1
		for subject := range 10 {
			if i < 2+subject%5 {
				rounds[i].Posts = append(rounds[i].Posts, ordinaryPost(subject, i+1))
			}
		}
	}
	if task == sdk.Classify {
		return rounds[:1]
	}
	return rounds
}

func trainingSubjects(setup sdk.Setup) []sdk.Subject {
	posts := 2
	if setup.Task == sdk.Classify {
		posts = 1
	}
	subjects := make([]sdk.Subject, 18)
	for i := range subjects {
		s := &subjects[i]
		s.Label = i % len(setup.Classes)
		for j := range posts {
			s.Posts = append(s.Posts, sdk.Post{Subject: i, Text: sentence(s.Label, i+j), Date: day(j + 1)})
		}
	}
	return subjects
}

func emptyPosts() []sdk.Post {
	return []sdk.Post{{}, {Title: "Only a title"}, {Text: " \t\r\n "}, {Text: "?!…"}}
}

// hugePosts has one above the 4 MiB that a gRPC server takes by default, and one endless word.
func hugePosts() []sdk.Post {
	line := strings.Join(sentences[0], " ") + "\n"
	return []sdk.Post{{Text: strings.Repeat(line, 5<<20/len(line))}, {Text: strings.Repeat("ha", 50_000)}}
}

func foreignPosts() []sdk.Post {
	return []sdk.Post{
		{Title: "Übermüdet", Text: "İstanbul'da kış, cafe\u0301 e niño"},
		{Text: "今夜も眠れない。"},
		{Text: "لا أستطيع النوم"},
		{Text: "नींद नहीं आती"},
		{Text: "😢👩\u200d👩\u200d👧🇳🇴"},
		{Text: "\x00\x1b[0m\ufeff\u2028\ufffd"},
		{Text: "x" + strings.Repeat("é語", 2000)},
	}
}

func threadedPosts() []sdk.Post {
	own := sdk.Message{Parent: -1, Text: sentence(1, 0), Date: day(1)}
	return []sdk.Post{
		{Text: sentence(0, 0)},
		{Text: own.Text, Date: day(1), Context: []sdk.Message{own}},
		{Text: sentence(1, 1), Date: day(1), Context: []sdk.Message{
			{Author: 1, Parent: -1, Title: sentence(0, 3), Date: day(1)},
			{Author: 0, Parent: 0, Text: sentence(1, 1)},
			{Author: 2, Parent: 1, Date: day(2)},
		}},
	}
}
