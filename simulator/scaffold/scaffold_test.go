package scaffold

import (
	"os"
	"strings"
	"testing"
)

// The command's tests build a new project. This one says why, should that fail after an upgrade.
func TestGoProjectHasOurModuleVersions(t *testing.T) {
	for ours, theirs := range map[string][]string{"go.mod": {"go/go.mod.txt", "go/sdk/go.mod.txt"}, "go.sum": {"go/go.sum.txt"}} {
		want, err := os.ReadFile("../../" + ours)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range theirs {
			text, _ := templates.ReadFile(name)
			for line := range strings.Lines(string(text)) {
				line = strings.TrimSuffix(strings.TrimSpace(line), " // indirect")
				if strings.Contains(line, " v") && !strings.Contains(line, "earlymark") && !strings.Contains(string(want), line) {
					t.Errorf("%s has %q, but %s has not", name, line, ours)
				}
			}
		}
	}
}

func TestProjectName(t *testing.T) {
	for dir, want := range map[string]string{"a/My Plugin!": "my-plugin", "earlymark": "myplugin", "日本": "myplugin"} {
		if got := projectName(dir); got != want {
			t.Errorf("%s is named %s, want %s", dir, got, want)
		}
	}
}
