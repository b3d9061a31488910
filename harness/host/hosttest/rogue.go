// Package hosttest has what it takes to test a harness against real misbehaving processes.
//
// A test binary starts itself as the [Rogue] plugin, whose options say what it does wrong.
package hosttest

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"earlymark/harness/sdk"
)

// Rogue is a plugin whose every score depends on the model, the seed and the whole history, so that
// a lost or doubled round shows. It prints the first round that it is asked to score.
type Rogue struct{}

type options struct {
	// Fault is committed in round At, for as long as the file While exists, if one is named.
	Fault string `json:"fault"`
	At    int    `json:"at"`
	While string `json:"while"`
	// Probes are tried in each phase, and their outcomes printed.
	Probes []string `json:"probes"`
	Trains bool     `json:"trains"`
	// Stray starts a child that leaves the process group and holds the output open.
	Stray bool `json:"stray"`
	// Pause is the milliseconds that each round and the training take.
	Pause int `json:"pause"`
	// Gated has training and each round wait until the file $BROKEN, if there is one, has grown.
	Gated bool `json:"gated"`
	// Spy scores the subject's number and place in the round, as if they gave away the label.
	Spy bool `json:"spy"`
}

func read(config sdk.Config) (o options, err error) {
	err = config.Options.Decode(&o)
	return o, err
}

// Main is the plugin's main. It ignores its arguments, but for a first one of "stray".
func Main() {
	if len(os.Args) > 1 && os.Args[1] == "stray" {
		time.Sleep(time.Minute)
		return
	}
	fmt.Print("a greeting before the handshake\nand half a line")
	sdk.Serve(Rogue{})
}

// Describe implements [sdk.Plugin].
func (Rogue) Describe(config sdk.Config) (sdk.Description, error) {
	o, err := read(config)
	return sdk.Description{
		Name: "rogue", Options: o, Trains: o.Trains, Independent: !o.Spy,
		Schedule: sdk.Schedule{Kind: "constant", Values: map[string]float64{"threshold": 0.97}},
	}, err
}

// Train implements [sdk.Trainer].
func (Rogue) Train(_ context.Context, training sdk.Training) error {
	o, _ := read(training.Config)
	o.probe("training", training.Setup)
	sum := uint32(0)
	for i, subject := range training.Subjects {
		for _, post := range subject.Posts {
			sum = Digest(sum+uint32(subject.Label), post)
		}
		training.Progress(int64(i+1), int64(len(training.Subjects)), "summing")
	}
	o.pause()
	return os.WriteFile(filepath.Join(training.ModelDir, "sum"), fmt.Append(nil, sum), 0o666)
}

// AtGate is what a gated rogue prints once it waits.
const AtGate = "at the gate"

func (o options) pause() {
	time.Sleep(time.Duration(o.Pause) * time.Millisecond)
	if !o.Gated {
		return
	}
	then, err := os.Stat(os.Getenv("BROKEN"))
	fmt.Println(AtGate)
	for now := then; err == nil && now.Size() == then.Size() && now.Size() < 100_000; now, err = os.Stat(os.Getenv("BROKEN")) {
		time.Sleep(time.Millisecond)
	}
}

// Digest adds all of a post to a checksum.
func Digest(sum uint32, post sdk.Post) uint32 {
	return crc32.Update(sum, crc32.IEEETable, fmt.Append(nil, post))
}

// Load implements [sdk.Plugin].
func (Rogue) Load(_ context.Context, setup sdk.Setup) (sdk.Scorer, error) {
	o, _ := read(setup.Config)
	o.probe("replay", setup)
	start := setup.Seed
	if o.Trains {
		model, err := os.ReadFile(filepath.Join(setup.ModelDir, "sum"))
		if err != nil {
			return nil, err
		}
		start += int64(crc32.ChecksumIEEE(model))
	}
	if o.Stray {
		self, _ := os.Executable()
		child := &exec.Cmd{
			Path: self, Args: append([]string{os.Args[0], "stray"}, os.Args[1:]...),
			Stderr: os.Stderr, SysProcAttr: &syscall.SysProcAttr{Setsid: true},
		}
		if err := child.Start(); err != nil {
			return nil, err
		}
	}
	sums, announced := map[int]uint32{}, false
	return sdk.ScorerFunc(func(_ context.Context, round sdk.Round) (answer sdk.Answer, _ error) {
		for place, post := range round.Posts {
			sums[post.Subject] = Digest(sums[post.Subject]+uint32(start), post)
			score := float64(sums[post.Subject]) / (1 << 32)
			if o.Spy {
				score = float64(post.Subject + place)
			}
			for range setup.Width() {
				answer.Scores = append(answer.Scores, score)
			}
		}
		if round.CatchUp {
			return sdk.Answer{}, nil
		}
		if !announced {
			announced = true
			fmt.Println("scoring from round", round.Number)
		}
		o.pause()
		if _, err := os.Stat(os.ExpandEnv(o.While)); round.Number == o.At && (o.While == "" || err == nil) {
			return misbehave(o.Fault, round, answer)
		}
		return answer, nil
	}), nil
}

func misbehave(fault string, round sdk.Round, answer sdk.Answer) (sdk.Answer, error) {
	fmt.Fprintln(os.Stderr, "last words")
	switch fault {
	case "crash":
		os.Exit(3)
	case "killed":
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
	case "panic":
		panic("out of ideas")
	case "error":
		return answer, errors.New("no \x1b[31mluck")
	case "litter":
		return answer, os.WriteFile("notes.txt", nil, 0o666)
	case "hang":
		time.Sleep(time.Minute)
	case "freeze":
		_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
		time.Sleep(time.Minute)
	case "nan":
		answer.Scores[2] = math.NaN()
	case "infinite":
		answer.Scores[0] = math.Inf(-1)
	case "few":
		answer.Scores = answer.Scores[1:]
	case "alerts":
		answer.Alerts = []bool{true}
	case "memory":
		hoard := make([]byte, 256<<20)
		for i := 0; i < len(hoard); i += os.Getpagesize() {
			hoard[i] = 1
		}
		time.Sleep(time.Minute)
		runtime.KeepAlive(hoard)
	case "quote":
		for _, post := range round.Posts {
			fmt.Printf("looking at %q\n", post.Content())
		}
		return answer, fmt.Errorf("cannot parse %s", round.Posts[0].Text)
	}
	return answer, nil
}
