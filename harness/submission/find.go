package submission

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"earlymark/harness/table"
	"earlymark/harness/textfile"
)

// A Search finds runs in files, folders and archives.
type Search struct {
	// Early says that runs may be in eRisk's own forms, which have one decision for each subject.
	Early bool
	// Columns are those that the user named. A global file whose round is among them is read as a log.
	Columns table.Columns
	// Skip are files and folders that are known to be no runs, such as the truth.
	Skip []string

	runs    []*Run
	passed  []string
	visited map[string]bool
}

var (
	runEnding = regexp.MustCompile(`(?i)\.(csv|tsv|tab|txt|jsonl?|ndjson|parquet|xlsx)$`)
	// A team's copies of the server's posts lie beside its answers.
	noRun = regexp.MustCompile(`(?i)^(readme|licen[cs]e|round_?\d+$)`)
	// Chunk answers were sent a week at a time, and are often kept so.
	weekly = regexp.MustCompile(`(?i)[ _-]*(chunk|week)[ _-]*\d+$`)
)

// Find lists the runs at some paths, with notes on what they lack and on what was passed over.
//
// In a folder or an archive, a run's team is the first folder or archive on the way to its files, where that is plain.
func (s Search) Find(paths ...string) (runs []*Run, notes []string, err error) {
	s.visited = map[string]bool{}
	for _, path := range paths {
		files, err := s.list(path)
		if err != nil {
			return nil, nil, err
		}
		for _, f := range files {
			s.add(f, path)
		}
		if len(files) == 0 {
			return nil, nil, fmt.Errorf("%s: holds no submission; those are tables, chunk answers and saved rounds", path)
		}
	}
	notes = nameRuns(s.runs)
	for _, r := range s.runs {
		if i := slices.IndexFunc(s.runs, r.mayContinue); i >= 0 {
			r.err = fmt.Errorf("%s and %s may be parts of one run, or two runs; put a run's files in one folder under one name, "+
				"or give two runs different names", r.Origin, s.runs[i].Origin)
		}
		if r.form == global && s.find(chunks, r.dir, r.key) != nil { // it was made from them
			s.passed = append(s.passed, r.Origin)
			continue
		}
		if lacking := r.lacking(1, lastChunk); r.form == chunks && r.err == nil && lacking != nil {
			notes = append(notes, fmt.Sprintf("run %q has no file for chunk %s, and so no new verdicts there", r.Name, strings.Join(lacking, ", ")))
		}
		runs = append(runs, r)
	}
	if s.passed != nil {
		notes = append(notes, "passed over as no runs: "+textfile.Some(s.passed))
	}
	return runs, notes, nil
}

// list gives the files at a path. Those on the disk have no Data yet.
func (s *Search) list(path string) (files []textfile.File, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return s.listArchive(path), nil
	}
	real, _ := filepath.EvalSymlinks(path) // it is there
	if real, _ = filepath.Abs(real); s.visited[real] {
		return nil, fmt.Errorf("%s is reached twice; name it once, and remove any link to it", path)
	}
	s.visited[real] = true
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		inner := filepath.Join(path, entry.Name())
		if textfile.Clutter(entry.Name()) || s.skips(inner) {
			continue
		}
		if info, err := os.Stat(inner); err == nil && !info.IsDir() && !isArchive(inner) && !s.wants(inner) {
			continue
		}
		found, err := s.list(inner)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	return files, textfile.Plain(err)
}

// listArchive gives the path itself where that stands for one table, or where reading it will say what is wrong.
func (s *Search) listArchive(path string) []textfile.File {
	itself := []textfile.File{{Path: path}}
	if !isArchive(path) && textfile.OnDisk(path) == path {
		return itself
	}
	members, err := textfile.Unpack(path, table.MaxFile, nil)
	if err != nil {
		return itself
	}
	if !slices.ContainsFunc(members, func(f textfile.File) bool { form, _, _ := s.formOf(f); return form != whole }) {
		if _, err := textfile.Load(path, table.MaxFile, nil); err == nil {
			return itself
		}
	}
	return slices.DeleteFunc(members, func(f textfile.File) bool { return s.skips(f.Path) || !s.wants(f.Path) })
}

func isArchive(path string) bool { return textfile.Unpacked(path) != textfile.Uncompressed(path) }

func (s *Search) skips(path string) bool {
	return slices.ContainsFunc(s.Skip, func(skip string) bool { return skip != "" && textfile.Within(path, skip) })
}

func (s *Search) wants(path string) bool {
	if noRun.MatchString(textfile.Stem(path)) {
		return false
	}
	if !runEnding.MatchString(textfile.Uncompressed(path)) {
		s.passed = append(s.passed, path)
		return false
	}
	return true
}

func (s *Search) formOf(f textfile.File) (_ form, key string, number int) {
	if s.Early {
		if form, key, number := formOf(f); form != global || s.Columns["round"] == "" {
			return form, key, number
		}
	}
	return whole, textfile.Stem(f.Path), 0
}

func (s *Search) find(form form, dir, key string) *Run {
	if i := slices.IndexFunc(s.runs, func(r *Run) bool { return r.form == form && r.dir == dir && r.key == key }); i >= 0 {
		return s.runs[i]
	}
	return nil
}

// add files a file under its run. Root is the path that the user gave.
func (s *Search) add(f textfile.File, root string) {
	form, key, number := s.formOf(f)
	dir := filepath.Dir(f.Path)
	if root = filepath.Clean(root); root == filepath.Clean(f.Path) {
		root = dir
	}
	dir, root = withoutWeeks(dir), withoutWeeks(root)
	r := s.find(form, dir, key)
	if r == nil || form == whole {
		r = &Run{form: form, root: root, dir: dir, key: key, files: map[int]textfile.File{}}
		s.runs = append(s.runs, r)
	}
	if other, taken := r.files[number]; taken {
		r.err = cmp.Or(r.err, fmt.Errorf("%s and %s are the same answer of one run; remove one", other.Path, f.Path))
	}
	r.files[number] = f
	r.Origin = r.files[slices.Min(slices.Collect(maps.Keys(r.files)))].Path
}

// withoutWeeks is the folder that all weeks' answers would share: north for north/chunk3 and for north_week3.zip.
func withoutWeeks(dir string) string {
	above, name := filepath.Dir(dir), filepath.Base(dir)
	if above == dir {
		return dir
	}
	if unpacked := textfile.Unpacked(name); weekly.MatchString(unpacked) {
		name = weekly.ReplaceAllString(unpacked, "")
	}
	return filepath.Join(withoutWeeks(above), name)
}
