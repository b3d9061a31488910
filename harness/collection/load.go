package collection

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"earlymark/harness/table"
	"earlymark/harness/textfile"
)

// A Source says where a collection lies.
type Source struct {
	// Posts are files, folders and lists of files.
	Posts []string
	// Truth is empty where the posts carry their labels, or have none.
	Truth string
	// Skip lists ids to leave out of both.
	Skip   []string
	Labels Labels
	// Columns are those that the user gave for the posts.
	Columns table.Columns
}

type loader struct {
	Source
	paths, notes []string
	choices      []table.Choice
}

func (l *loader) notef(format string, args ...any) {
	l.notes = append(l.notes, fmt.Sprintf(format, args...))
}

// name stands for the collection in messages.
func (l *loader) name() string { return strings.Join(l.Posts, ", ") }

// Load reads a collection.
func Load(source Source) (*Collection, error) {
	l := &loader{Source: source}
	l.Labels.Column = cmp.Or(l.Columns["label"], l.Labels.Column)
	skip := map[string]bool{}
	for _, id := range l.Skip {
		skip[id] = true
	}
	var files []file
	for _, path := range l.Posts {
		found, err := l.find(path)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	l.dropOuterLabels(files)
	several := len(files) > 1
	files = slices.DeleteFunc(files, func(f file) bool { return f.format == xmlFormat && skip[f.id()] })
	parts, err := l.readAll(files, several)
	if err != nil {
		return nil, err
	}
	if err := l.recordChoices(parts); err != nil {
		return nil, err
	}
	if parts, err = l.join(slices.DeleteFunc(parts, func(p part) bool { return skip[p.id] })); err != nil {
		return nil, err
	}
	truth, err := l.label(parts, skip)
	if err != nil {
		return nil, err
	}
	subjects := make([]Subject, len(parts))
	var silent []string
	for i, p := range parts {
		subjects[i] = Subject{ID: p.id, Posts: p.posts}
		if truth.Classes != nil {
			subjects[i].Label = truth.Labels[i]
		}
		if len(p.posts) == 0 {
			silent = append(silent, p.id)
		}
	}
	if len(silent) > 0 {
		l.notef("%s: %s without posts, counted and never alerted: %s", l.name(), textfile.Count(len(silent), "subject"), textfile.Some(silent))
	}
	c := New(subjects, truth.Classes)
	c.Notes, c.Paths, c.Choices = l.notes, l.paths, l.choices
	return c, nil
}

// recordChoices keeps each way in which tables were read, and refuses a heading that was given and that none has.
func (l *loader) recordChoices(parts []part) error {
	var absent []string
	for _, p := range parts {
		if p.choice == nil {
			continue
		} else if l.choices == nil {
			absent = slices.Clone(p.choice.Absent)
		}
		absent = slices.DeleteFunc(absent, func(heading string) bool { return !slices.Contains(p.choice.Absent, heading) })
		if !slices.ContainsFunc(l.choices, func(c table.Choice) bool { return maps.Equal(c.Columns, p.choice.Columns) }) {
			l.choices = append(l.choices, *p.choice)
		}
	}
	if len(absent) > 0 {
		return fmt.Errorf("%s: no file has the column %s; give one of their headings", l.name(), textfile.Some(absent))
	}
	return nil
}

// readAll reads files side by side. Of several errors it reports the first file's.
func (l *loader) readAll(files []file, several bool) ([]part, error) {
	parts, errs := make([][]part, len(files)), make([]error, len(files))
	var next atomic.Int64
	var wg sync.WaitGroup
	for range min(len(files), runtime.GOMAXPROCS(0)) {
		wg.Go(func() {
			var r fileReader
			for i := int(next.Add(1)) - 1; i < len(files); i = int(next.Add(1)) - 1 {
				if parts[i], errs[i] = r.read(files[i], l.Source, several); errs[i] != nil {
					next.Store(int64(len(files)))
				}
				files[i].Data = nil
				for n := range parts[i] {
					parts[i][n].file = &files[i]
				}
			}
		})
	}
	wg.Wait()
	return slices.Concat(parts...), cmp.Or(errs...)
}

// A fileReader keeps its room from one XML file to the next.
type fileReader struct {
	buffer []byte
	xml    individual
}

func (r *fileReader) read(f file, source Source, several bool) (_ []part, err error) {
	switch {
	case source.Labels.Classify && f.format == xmlFormat:
		return nil, fmt.Errorf("%s: is a subject's history, but the classify task takes a table of single texts", f.Path)
	case f.Data != nil:
	case f.format == xmlFormat:
		f.File, err = textfile.Load(f.Path, maxSubjectFile, r.buffer)
		r.buffer = f.Data
	default:
		f.File, err = textfile.Load(f.Path, table.MaxFile, nil)
	}
	if err != nil {
		return nil, err
	}
	if f.format == xmlFormat || f.format == jsonFormat && !source.Labels.Classify {
		switch text, err := f.Text(); {
		case err != nil:
			return nil, err
		case f.format == xmlFormat:
			return r.xml.readXML(f.Path, text, f.id())
		case isDiscussions(text):
			return readDiscussions(f.Path, text)
		case isThreads(text):
			return readThreads(f.Path, text, f.id())
		}
	}
	return source.readPosts(f.File, f.id(), several)
}
