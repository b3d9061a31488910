package cli

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"earlymark/simulator"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

// programs are what the test binary can start itself as, by name.
var programs = map[string]func(){
	"earlymark": func() { os.Exit(Main(os.Args[1:], os.Stdout, os.Stderr)) },
}

func TestMain(m *testing.M) {
	simulator.Init()
	testscript.Main(m, programs)
}

// TestScripts runs the transcripts in testdata/script. In them $REPO is the repository, and
// `exits N COMMAND...` runs a command that must end with that status.
func TestScripts(t *testing.T) {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repo)
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("EARLYMARK_DATA", os.Getenv("EARLYMARK_DATA"))
			return os.Mkdir(env.Getenv("HOME"), 0o777)
		},
		Condition: func(name string) (bool, error) { return name == "data" && os.Getenv("EARLYMARK_DATA") != "", nil },
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	want := "exit status " + args[0]
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != want {
		ts.Fatalf("ended with %v, want %s", err, want)
	}
}
