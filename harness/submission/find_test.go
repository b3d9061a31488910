package submission

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// lay writes files with a line of codes each. A path may lead into a zip.
func lay(t *testing.T, paths []string) {
	t.Chdir(t.TempDir())
	const line = "s2\t\t1\n"
	files, members := map[string][]byte{}, map[string][]string{}
	for _, path := range paths {
		if archive, member, packed := strings.Cut(path, ".zip/"); packed {
			members[archive+".zip"] = append(members[archive+".zip"], member)
		} else {
			files[path] = []byte(line)
		}
	}
	for archive, names := range members {
		var data bytes.Buffer
		packer := zip.NewWriter(&data)
		for _, name := range names {
			w, _ := packer.Create(name)
			_, _ = w.Write([]byte(line))
		}
		_ = packer.Close()
		files[archive] = data.Bytes()
	}
	for path, data := range files {
		_ = os.MkdirAll(filepath.Dir(path), 0o777)
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestRunsAndTeamsOfFolders(t *testing.T) {
	// A run is written as NAME/TEAM/FILES, and R stands for a saved round's file.
	for _, c := range []struct{ name, files, paths, want string }{
		{"teams", "s/north/R s/south.zip/logs/R s/west/W_1.txt", "s", "W/west/1 north#0/north/1 south#0/south/1"},
		{"a wrapped archive", "all.zip/saved/north/R all.zip/saved/south/R", "all.zip", "north#0/north/1 south#0/south/1"},
		{"loose in a wrapped archive", "all.zip/saved/A_1.txt all.zip/saved/B_1.txt", "all.zip", "A//1 B//1"},
		{"loose chunks", "s/A_1.txt s/B_1.txt", "s", "A//1 B//1"},
		{"named chunks", "s/A_1.txt s/A_2.txt s/B_1.txt", "s/A_1.txt s/A_2.txt", "A//2"},
		{"one team", "s/north/A_1.txt s/north/B_1.txt", "s/", "A/north/1 B/north/1"},
		{"a team or a wrapper", "s/subs/north/A_1.txt s/subs/south/B_1.txt", "s", "A//1 B//1"},
		{"an archive of teams among teams", "s/all.zip/north/R s/all.zip/south/R s/west/R", "s", "0//1 0//1 west#0/west/1"},
		{"named teams", "north/R south.zip/logs/R", "north south.zip", "north#0/north/1 south#0/south/1"},
		{"folders of one name", "north/runs/A_1.txt south/runs/B_1.txt", "north south", "A//1 B//1"},
		{"weeks in a team", "s/north/chunk1/A_1.txt s/north/Chunk_02/A_2.txt s/south/chunk1/A_1.txt", "s", "A/north/2 A/south/1"},
		{"weekly archives", "s/north/week1.zip/A_1.txt s/north/week2.zip/week2/A_2.txt", "s", "A/north/2"},
		{"teams in weeks", "s/week1/north/A_1.txt s/week2/north/A_2.txt s/week2/south/B_2.txt", "s", "A/north/2 B/south/1"},
		{"rivals in weeks", "s/chunk1/A_1.txt s/chunk1/B_1.txt s/chunk2/A_2.txt", "s", "A//2 B//1"},
		{"named weeks", "week1.zip/A_1.txt week2.zip/A_2.txt", "week1.zip week2.zip", "A//2"},
		{"parts elsewhere", "s/may/A_1.txt s/june/A_2.txt", "s", "refused refused"},
		{"parts in two spellings", "s/Demo_1.txt s/demo_2.txt", "s", "refused refused"},
	} {
		t.Run(c.name, func(t *testing.T) {
			lay(t, strings.Fields(strings.ReplaceAll(c.files, "/R", "/run_0_round_0.json")))
			runs, _, err := Search{Early: true}.Find(strings.Fields(c.paths)...)
			var got []string
			for _, r := range runs {
				if r.err != nil {
					got = append(got, "refused")
				} else {
					got = append(got, fmt.Sprintf("%s/%s/%d", r.Name, r.Team, len(r.files)))
				}
			}
			if slices.Sort(got); err != nil || strings.Join(got, " ") != c.want {
				t.Errorf("got %v, %v; want %s", got, err, c.want)
			}
		})
	}
}
