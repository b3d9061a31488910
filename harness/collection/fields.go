package collection

import (
	"slices"
	"strings"
	"unicode"

	"earlymark/harness/table"
)

var (
	subjectNames = table.Names{"subject", "subject_id", "nick", "user", "user_id", "username", "author", "author_id"}
	textNames    = table.Names{"text", "content", "body", "selftext", "message", "comment", "post", "tweet"}
	dateNames    = table.Names{"date", "datetime", "timestamp", "created_utc", "created_at"}

	// Bystanders head the columns of a submission that plainly hold no answers.
	Bystanders = slices.Concat(subjectNames, textNames, dateNames, table.RowNames, table.Names{"id", "index", "title", "time", "team", "run", "note", "notes"})

	// SubjectField is the column of ids in a table for early detection.
	SubjectField = table.Field{Name: "subject", Names: subjectNames, Vague: table.Names{"id"}, Needed: true, Resembles: likeID}
	// itemField is that for classification, where a row has an id of its own beside its author's.
	itemField = table.Field{
		Name: "id", Names: table.Names{"id"}, Vague: subjectNames, Needed: true, Place: 1,
		Resembles: func(taken, unread table.Column) bool {
			return subjectNames.Has(taken.Heading) && unread.Mentions("id") || likeID(taken, unread)
		},
	}
	textField  = table.Field{Name: "text", Names: textNames, Needed: true, Resembles: likeText}
	titleField = table.Field{Name: "title", Names: table.Names{"title"}, Resembles: func(taken, unread table.Column) bool {
		return taken.Heading == "" && unread.Mentions("title", "headline") && isProse(unread)
	}}
	dateField  = table.Field{Name: "date", Names: dateNames}
	timeField  = table.Field{Name: "time", Names: table.Names{"time"}}
	roundField = table.Field{Name: "round", Names: table.Names{"round", "sequence"}, Vague: table.Names{"number"}}
	labelField = table.Field{Name: "label", Names: table.Names{"label", "class", "gold", "truth", "category", "prediction"}, Resembles: likeLabel}
)

// likeID doubts ids that may be the numbers that pandas gives to rows, beside others.
func likeID(taken, unread table.Column) bool {
	named := table.Heading(taken.Heading) == "id" && unread.Mentions("id") && !subjectNames.Has(unread.Heading)
	return (named || taken.Heading+unread.Heading == "") && isKey(unread) && unread.Empty == 0 &&
		!slices.Equal(taken.Values, unread.Values) && taken.All(func(id string) bool { return len(id) < 8 && table.IsWhole(id) })
}

// isKey holds for values that all differ, and are neither texts nor fractions.
func isKey(c table.Column) bool {
	return c.Distinct() == len(c.Values) && !strings.ContainsAny(strings.Join(c.Values, ""), " .,") && !isProse(c)
}

// likeSubject doubts only a bare "id", which may well be the post's, or no column at all.
func likeSubject(taken, unread table.Column) bool {
	return !subjectNames.Has(taken.Heading) && unread.Mentions("subject", "user", "author", "nick", "nickname", "name", "owner", "poster", "writer",
		"account", "person", "participant", "patient", "member", "speaker", "sender", "handle", "redditor", "uid", "usuario", "autor")
}

// likeText holds for words under a heading such as "full_text", for words that could fill the
// text's gaps, and for more words than the text has.
func likeText(taken, unread table.Column) bool {
	if unread.Mentions("id", "flair") || !slices.ContainsFunc(unread.Values, func(value string) bool { return strings.ContainsFunc(value, unicode.IsLetter) }) {
		return false
	}
	size := func(c table.Column) int { return countWords(strings.Join(c.Values, " ")) }
	const sentence = 4
	named := unread.Mentions(textNames...) || unread.Mentions("txt", "texto", "words", "writing")
	if isProse(unread) {
		return named || unread.Filled <= taken.Empty || size(unread) > max(size(taken), sentence*len(unread.Values))
	}
	return named && (taken.Values == nil || strings.HasSuffix(table.Heading(unread.Heading), "text"))
}

// isProse holds for values that are no dates, mostly differ, and have several words or many letters.
func isProse(c table.Column) bool {
	return 2*c.Distinct() > len(c.Values) && !areDates(c) && slices.ContainsFunc(c.Values, func(value string) bool {
		return strings.ContainsFunc(value, func(r rune) bool { return r == ' ' || r > unicode.MaxLatin1 && unicode.IsLetter(r) })
	})
}

// likeRound holds for numbers under a heading such as "turn", unless the file is in their order.
func likeRound(taken, unread table.Column) bool {
	return taken.Values == nil && unread.All(table.IsWhole) && !table.RowNames.Has(unread.Heading) && !unread.Mentions("of") &&
		unread.Mentions("order", "seq", "sequence", "turn", "position", "pos", "round", "step", "number", "no", "nr", "index", "idx") &&
		!slices.IsSortedFunc(unread.Values, func(a, b string) int { return roundOf(a) - roundOf(b) })
}

// likeDate matters where a file has no dates, and its order would be taken for that of time.
func likeDate(taken, unread table.Column) bool {
	return taken.Values == nil && !unread.Mentions("id") && (areDates(unread) ||
		unread.Mentions("date", "datetime", "timestamp", "time", "created", "posted", "published", "utc", "fecha", "datum", "day") &&
			strings.ContainsAny(unread.Values[0], "0123456789"))
}

func areDates(c table.Column) bool {
	dates, _, err := readDates(len(c.Values), func(i int) string { return c.Values[i] })
	const from, to = 9e14, 21e14 // 1998 to 2036, since large numbers of any kind read as dates
	return err != errDate && !slices.ContainsFunc(dates, func(d Date) bool { return d < from || d > to })
}

// likeLabel holds for a heading such as "y_pred", but not for the probabilities in "pred_score". Without
// a header, it holds for words that repeat.
func likeLabel(taken, unread table.Column) bool {
	if taken.Heading == "" && unread.Heading == "" && len(taken.Values) == len(unread.Values) {
		return unread.Distinct() < len(unread.Values) && !strings.Contains(strings.Join(unread.Values, ""), " ") && !isProse(unread)
	}
	return unread.Mentions("label", "labels", "class", "gold", "truth", "true", "actual", "pred", "preds", "predicted", "prediction", "predictions") &&
		unread.All(func(value string) bool { return table.IsWhole(value) || !table.IsNumber(value) })
}
