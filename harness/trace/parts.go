package trace

// Pick gives the trace of the subjects at some places. It shares their scores.
func (t *Trace) Pick(places []int) *Trace {
	part := *t
	part.Subjects = make([]History, len(places))
	for i, place := range places {
		part.Subjects[i] = t.Subjects[place]
	}
	return &part
}

// Put sets the subjects at some places to those of a part. The whole stays finished only if the part is.
func (t *Trace) Put(places []int, part *Trace) {
	for i, place := range places {
		t.Subjects[place] = part.Subjects[i]
	}
	t.Horizon = part.Horizon
	t.Rounds, t.Finished = max(t.Rounds, part.Rounds), t.Finished && part.Finished
}
