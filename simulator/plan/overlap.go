package plan

import (
	"fmt"
	"slices"

	"earlymark/harness/collection"
	"earlymark/harness/textfile"
	"earlymark/simulator/campaign"
	"earlymark/simulator/progress"
	"earlymark/simulator/store"
)

// isLeak tells subjects that are the same from short texts that repeat by chance, unless told to refuse both.
func isLeak(c *campaign.Campaign, o collection.Overlap, set *Set) bool {
	beyondChance := c.Task.Rounds && len(o.Copies) > 0 || len(o.All()) > len(set.Subjects)/2
	return c.Overlap != campaign.AllowOverlap && beyondChance || c.Overlap == campaign.RefuseOverlap && len(o.All()) > 0
}

// keepApart sees to it that no set is judged by what was learnt from its own subjects.
func (d *Data) keepApart(c *campaign.Campaign, display *progress.Display) error {
	for _, judged := range slices.DeleteFunc(append(slices.Clone(d.Tests), d.Validation), func(s *Set) bool { return s == nil }) {
		d.shared[judged] = map[*Set][]string{}
		name, otherwise, twice := fmt.Sprintf("test set %q", judged.Name), "", judged.Twice()
		if judged == d.Validation {
			name, otherwise = "the validation set", `, or use tune_on = "train" in its place to tune on the training subjects`
		}
		for _, seen := range slices.DeleteFunc([]*Set{d.Train, d.Validation}, func(s *Set) bool { return s == nil || s == judged }) {
			if c.Overlap == campaign.DropOverlap {
				ids := judged.Prints().Match(seen.Collection).All()
				if *seen = *newSet(seen.Name, seen.Without(ids)); len(seen.Subjects) == 0 || c.Task.CheckTruth(seen.Truth()) != nil {
					return c.Errorf("too little is left of the %s set without the %s that are in %s too", seen.Name, textfile.Count(len(ids), "subject"), name)
				} else if len(ids) > 0 {
					display.Notef("the %s set is without its %s that %s has too", seen.Name, textfile.Count(len(ids), "subject"), name)
				}
			}
			o := seen.Prints().Match(judged.Collection)
			if d.shared[judged][seen], twice = o.All(), max(twice, o.Twice); isLeak(c, o, judged) {
				return c.Errorf(`%s shares %d of its %s with the %s set, going by their texts: %s; set overlap = "drop" to leave them out of the %[4]s set%[6]s`,
					name, len(o.All()), textfile.Count(len(judged.Subjects), "subject"), seen.Name, textfile.Some(o.All()), otherwise)
			} else if len(o.All()) > 0 {
				display.Notef(`%s: %d of %d are also in the %s set, so runs that learn are marked; overlap = "drop" leaves them out of that`,
					name, len(o.All()), len(judged.Subjects), seen.Name)
			}
		}
		if twice > 0 {
			display.Notef("%s: %d of %d repeat another of its subjects; each counts as new, which makes intervals too narrow", name, twice, len(judged.Subjects))
		}
	}
	return nil
}

// overlapOf counts the subjects of a test set that a run has learnt from.
func (p *Plan) overlapOf(r *Replicate, test *Set) (int, error) {
	ids, err := p.seenBy(r, test)
	slices.Sort(ids)
	return len(slices.Compact(ids)), err
}

func (p *Plan) seenBy(r *Replicate, test *Set) (ids []string, err error) {
	d := p.Data
	if r.TrainedOn != nil || r.TunedOn != nil && r.TunedOn != d.Validation {
		ids = append(ids, d.shared[test][d.Train]...)
	}
	if r.TunedOn != nil && r.TunedOn == d.Validation {
		ids = append(ids, d.shared[test][d.Validation]...)
	}
	for _, member := range r.Members {
		more, _ := p.seenBy(member, test) // the member has been checked
		ids = append(ids, more...)
	}
	seen, err := store.ReadSeen(r.Run.Trained)
	for _, prints := range []collection.Fingerprints{seen.Trained, seen.Tuned} {
		o := prints.Match(test.Collection)
		if ids = append(ids, o.All()...); isLeak(p.Campaign, o, test) {
			return nil, fmt.Errorf("%s was trained or tuned on %d of the %s of test set %q, going by their texts: %s; list them under skip, "+
				`or train again with this test set in the campaign and overlap = "drop"`,
				r.Run.Trained, len(o.All()), textfile.Count(len(test.Subjects), "subject"), test.Name, textfile.Some(o.All()))
		}
	}
	return ids, err
}

// checkSeen refuses to tune a run on what its trained folder has learnt from. Whatever the campaign
// allows, it also reports whether the folder has seen too much of the validation subjects for their board.
func (p *Plan) checkSeen(run *Run, held *Set, tuned bool) (bool, error) {
	if run.Trained == "" {
		return false, nil
	}
	seen, err := store.ReadSeen(run.Trained)
	o := seen.Trained.Match(held.Collection)
	if tuned && isLeak(p.Campaign, o, held) {
		return true, fmt.Errorf(`%s was trained on %d of the %s that the run would be tuned on, going by their texts: %s; `+
			`give it a [validation] set of others, or ask for that with tune_on = "train"`,
			run.Trained, len(o.All()), textfile.Count(len(held.Subjects), "subject"), textfile.Some(o.All()))
	}
	strict := &campaign.Campaign{Task: p.Campaign.Task}
	unknown := !seen.Known && held != p.Data.Validation
	return unknown || isLeak(strict, o, held) || !tuned && isLeak(strict, seen.Tuned.Match(held.Collection), held), err
}

// Seen recognises the subjects that a run has learnt from.
func (r *Replicate) Seen() (store.Seen, error) {
	seen, err := store.ReadSeen(r.Run.Trained)
	if r.TrainedOn != nil {
		seen.Trained = r.TrainedOn.Prints()
	}
	if r.TunedOn != nil {
		seen.Tuned = r.TunedOn.Prints()
	}
	return seen, err
}
