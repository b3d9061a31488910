package collection

import "testing"

func TestSavedRounds(t *testing.T) {
	const answer = `[{"nick": "a", "decision": 0, "score": 0.1}]`
	files{
		"posts/round_0000.json":       `[{"id": 1, "number": 0, "nick": "a", "redditor": 7, "title": "", "content": "one", "date": "2017-08-18T07:34:09.000+0000"}]`,
		"posts/round_0001.json":       `[{"id": 2, "number": 1, "nick": "a", "redditor": 7, "title": "", "content": "two", "date": "2017-08-19T07:34:09.000+0000"}]`,
		"posts/run_0_round_0000.json": answer,

		"messages/round9.json":      `[{"id_message": 91234567890, "round": 9, "nick": "a", "message": "one", "date": "2021-03-01 10:00:00"}]`,
		"messages/round10.json":     `[{"id_message": 91234567891, "round": 10, "nick": "a", "message": "two", "date": "2021-03-01 10:00:00"}]`,
		"messages/round11.json":     `[]`,
		"messages/round9_run0.json": `["{\"predictions\": {\"a\": 0}}"]`,

		"threads/round_0000.json": `[{"submissionId": "x", "author": "other", "date": "2024-05-08T02:55:38+00:00", "title": "Theirs", "body": "not a's",
			"number": 0, "targetSubject": "a", "comments": [{"commentId": "c", "author": "a", "date": "2024-05-08T03:00:00+00:00", "body": "one", "parent": "x"}]}]`,
		"threads/round_0001.json": `[{"submissionId": "y", "author": "a", "date": "2024-05-09T02:55:38+00:00", "title": null, "body": "two",
			"number": 1, "targetSubject": "a", "comments": null}]`,
		"threads/round_0002.json": `[]`,
	}.write(t)
	for _, dir := range []string{"posts", "messages", "threads"} {
		c, err := Load(source(dir, ""))
		if err != nil {
			t.Fatal(err)
		}
		if got := outline(c); got != "a=?: one, two" {
			t.Errorf("%s: got %q", dir, got)
		}
		if first := c.Subjects[0].Posts[0]; dir == "threads" && len(first.Thread.Messages) != 2 {
			t.Errorf("the thread has lost its context: %v", first.Thread)
		}
	}
}
