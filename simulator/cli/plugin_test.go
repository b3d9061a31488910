package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"earlymark/harness/host/hosttest"
)

// followSteps runs what `plugin new` prints, word for word, away from the repository.
func followSteps(b *bench, lang string, setup string) {
	printed := b.finish(b.startProgram("earlymark", "plugin", "new", "--lang", lang, "Our team's plugin"), 0).stdout.String()
	_, steps, _ := strings.Cut(printed, "\n\n")
	output := b.finish(b.startProgram("sh", "-ec", setup+"\n"+steps), 0).stdout.String()
	b.contains(output, "ok    independence", "1  our-team-s-plugin", "2  always")
}

func TestPluginNewInGo(t *testing.T) {
	b := newBench(t)
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	b.must(err)
	followSteps(b, "go", "export GOPROXY=off GOFLAGS=-mod=readonly GOCACHE="+shellWord(strings.TrimSpace(string(cache))))
}

// This one installs packages, so it runs only where EARLYMARK_PYTHON says that Python is wanted.
func TestPluginNewInPython(t *testing.T) {
	b := newBench(t)
	followSteps(b, "python", "unset XDG_CACHE_HOME; PATH="+shellWord(filepath.Dir(hosttest.Python(t)))+`:"$PATH"`)
}

func TestPythonExampleOnCasino(t *testing.T) {
	b := newBench(t)
	data := os.Getenv("EARLYMARK_DATA")
	if data == "" {
		t.Skip("EARLYMARK_DATA is unset")
	}
	sdk, err := filepath.Abs("../../harness/sdk/python")
	b.must(err)
	b.write("campaign.toml", fmt.Sprintf(`
[train]
posts = "%[1]s/train.jsonl"
truth = "%[1]s/train.truth.txt"

[[test]]
posts = "%[1]s/test.jsonl"
truth = "%[1]s/test.truth.txt"

[[run]]
name = "tfidf"
command = [%[2]q, "%[3]s/examples/tfidf.py"]
tune = "flatency"

[[run]]
name = "always"
plugin = "baseline"
options = { model = "always" }
`, filepath.Join(data, "casino"), hosttest.Python(t), sdk))
	board := b.board(b.finish(b.startProgram("env", "PYTHONPATH="+sdk, "earlymark", "run", "campaign.toml", "--format", "json"), 0))
	t.Logf("flatency: %s %.3f, %s %.3f", board[0].Name, *board[0].Metrics["flatency"], board[1].Name, *board[1].Metrics["flatency"])
	if board[0].Name != "tfidf" {
		t.Error("the example does not beat alerting on everyone")
	}
}
