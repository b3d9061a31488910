package baseline

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"math"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"earlymark/harness/logreg"
	"earlymark/harness/sdk"
	"earlymark/plugins/internal/socialtext"
)

const (
	maxTerms        = 500_000
	maxHashtagWords = 30_000
)

// vocabulary starts a bag with the subjects' terms, each scaled by how few subjects use it.
func (how reading) vocabulary(ctx context.Context, o options, t sdk.Training) (b bag, r reader, err error) {
	if o.Preprocess&socialtext.Hashtags != 0 {
		b.HashtagWords = frequentWords(t.Subjects)
	}
	cleaner := o.Preprocess.Cleaner(b.HashtagWords)
	users, err := countUsers(ctx, t, cleaner, how.split)
	if err != nil {
		return b, r, err
	}
	b.Terms = commonest(users.all(), maxTerms, len(t.Subjects))
	b.Scales = make([]float32, len(b.Terms))
	for column, known := range b.Terms {
		b.Scales[column] = float32(1 + math.Log(float64(1+len(t.Subjects))/float64(1+users.get(known))))
	}
	return b, newReader(cleaner, how.split, b.Terms), nil
}

// fit learns a bag's weights from each subject's rows, and stores it. Every class weighs the same,
// and so does every subject of a class however much it wrote: spread shares out a subject's weight.
func (how reading) fit(ctx context.Context, o options, t sdk.Training, b bag, bySubject [][]logreg.SparseRow, spread func(weight float64, rows int) []float64) (err error) {
	shares := classShares(t)
	problem := logreg.Problem{Classes: t.Classes, C: o.C, Threads: t.Threads, Progress: t.Progress}
	all := logreg.Sparse{Width: len(b.Terms), Rows: slices.Concat(bySubject...)}
	for i, rows := range bySubject {
		label := t.Subjects[i].Label
		for _, row := range rows {
			normalize(row.Values, row, b.Scales)
			problem.Labels = append(problem.Labels, label)
		}
		problem.Weights = append(problem.Weights, spread(1/(shares[label]*float64(len(shares))), len(rows))...)
	}
	problem.Rows = all
	if b.Model, err = problem.Fit(ctx); err != nil {
		return err
	}
	return how.file.Write(t.ModelDir, b)
}

func withPosts(subjects []sdk.Subject) []sdk.Subject {
	return slices.DeleteFunc(slices.Clone(subjects), func(s sdk.Subject) bool { return len(s.Posts) == 0 })
}

// eachSubject calls f with each subject's index, on all threads.
func eachSubject(ctx context.Context, t sdk.Training, note string, f func(i int)) error {
	var group errgroup.Group
	group.SetLimit(max(t.Threads, 1))
	const batch = 16
	for from := 0; from < len(t.Subjects) && ctx.Err() == nil; from += batch {
		t.Progress(int64(from), int64(len(t.Subjects)), note)
		group.Go(func() error {
			for i := from; i < min(from+batch, len(t.Subjects)); i++ {
				f(i)
			}
			return nil
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// countUsers counts, for each term, the subjects that use it.
func countUsers(ctx context.Context, t sdk.Training, cleaner *socialtext.Cleaner, split splitter) (*table[term], error) {
	users := &table[term]{}
	var mutex sync.Mutex
	return users, eachSubject(ctx, t, "choosing words", func(i int) {
		var uses table[term]
		var terms, distinct []term
		for _, post := range t.Subjects[i].Posts {
			terms = split(terms[:0], cleaner.Clean(post.Content()))
			uses.reserve(terms)
			for _, t := range terms {
				if uses.add(t, 1) == 1 {
					distinct = append(distinct, t)
				}
			}
		}
		mutex.Lock()
		defer mutex.Unlock()
		for some := range slices.Chunk(distinct, 256) {
			users.reserve(some)
			for _, t := range some {
				users.add(t, 1)
			}
		}
	})
}

func frequentWords(subjects []sdk.Subject) []string {
	users := map[string]int32{}
	for _, subject := range subjects {
		used := map[string]bool{}
		for _, post := range subject.Posts {
			text := fold(post.Content())
			for word := range words(socialtext.WithoutHashtags(text)) {
				used[word] = true
			}
		}
		for word := range used {
			users[word]++
		}
	}
	return commonest(maps.All(users), maxHashtagWords, len(subjects))
}

// commonest lists the keys with the most users first. What one subject alone uses says nothing of
// others and is left out, unless there are so few subjects that this would leave next to nothing.
func commonest[Key cmp.Ordered](users iter.Seq2[Key, int32], limit, subjects int) []Key {
	type entry struct {
		key   Key
		users int32
	}
	var entries []entry
	for key, n := range users {
		if n > 1 || subjects < 20 {
			entries = append(entries, entry{key, n})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(b.users, a.users), cmp.Compare(a.key, b.key)) })
	keys := make([]Key, min(limit, len(entries)))
	for i := range keys {
		keys[i] = entries[i].key
	}
	return keys
}

// prefixes returns the damped counts of a history after 1, 2, 4, 8 … posts and at its end, so that
// the model also learns from the short histories on which it must decide early.
func prefixes(posts []sdk.Post, r reader) []logreg.SparseRow {
	var rows []logreg.SparseRow
	var seen []int32
	var counts table[int32]
	for i, post := range posts {
		columns := r.read(post)
		counts.reserve(columns)
		for _, column := range columns {
			if counts.add(column, 1) == 1 {
				seen = append(seen, column)
			}
		}
		if read := i + 1; read&(read-1) == 0 || read == len(posts) {
			values := make([]float32, len(seen))
			for j, column := range seen {
				values[j] = float32(damp(counts.get(column)))
			}
			rows = append(rows, logreg.SparseRow{Values: values})
		}
	}
	for i := range rows { // columns are in order of first use, so the rows can share them
		rows[i].Columns = seen[:len(rows[i].Values)]
	}
	return rows
}

// normalize writes a row's values, scaled and brought to length 1.
func normalize(into []float32, row logreg.SparseRow, scales []float32) {
	square := 0.0
	for j, column := range row.Columns {
		into[j] = row.Values[j] * scales[column]
		square += float64(into[j]) * float64(into[j])
	}
	length := float32(math.Sqrt(square))
	for j := range into {
		into[j] /= length
	}
}

// favourTelling multiplies each term's scale by the z-score of its strongest correlation with a
// class, where that exceeds 1. Under an even penalty the few words that matter would be shrunk as
// hard as the thousands that do not.
func favourTelling(scales []float32, histories [][]logreg.SparseRow, t sdk.Training) {
	subjects, shares := t.Subjects, classShares(t)
	squares := make([]float64, len(scales))
	sums := make([][]float64, len(shares)) // by class and column
	for class := range sums {
		sums[class] = make([]float64, len(scales))
	}
	for i, history := range histories {
		whole := history[len(history)-1]
		values := make([]float32, len(whole.Values))
		normalize(values, whole, scales)
		for j, column := range whole.Columns {
			x := float64(values[j])
			sums[subjects[i].Label][column] += x
			squares[column] += x * x
		}
	}
	for column := range scales {
		total, z := 0.0, 1.0
		for class := range sums {
			total += sums[class][column]
		}
		spread := max(squares[column]-total*total/float64(len(subjects)), 0)
		for class, share := range shares {
			z = max(z, math.Abs(sums[class][column]-share*total)/math.Sqrt(share*(1-share)*spread+1e-12))
		}
		scales[column] *= float32(z)
	}
}
