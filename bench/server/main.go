// Server times `earlymark serve` over loopback, and checks that it loses nothing. Run it from the
// repository on a quiet Linux machine:
//
//	go run ./bench/server                               20 teams of 5 runs, all at once
//	go run ./bench/server -teams 1 -runs 1 -xml DIR     one run of a collection on disk
//
// It exits with 1 if a stored score or alert is not the one that was sent.
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
)

func main() {
	var b bench
	flag.IntVar(&b.teams, "teams", 20, "how many teams play at once")
	flag.IntVar(&b.runs, "runs", 5, "how many runs each team posts at once")
	flag.StringVar(&b.xml, "xml", "", "an XML `folder` with pos/ and neg/ (default: 400 generated subjects of up to 200 posts)")
	flag.DurationVar(&b.limit, "limit", 5*time.Minute, "give up after this long")
	flag.Parse()
	if err := b.run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

type bench struct {
	teams, runs int
	xml, dir    string
	limit       time.Duration
}

func (b *bench) run() (err error) {
	if b.dir, err = os.MkdirTemp("", "earlymark-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if err := b.prepare(); err != nil {
		return err
	}
	ctx, stop := context.WithTimeout(context.Background(), b.limit)
	defer stop()
	server := exec.CommandContext(ctx, "./earlymark", "serve", "campaign.toml", "--teams", "teams.toml", "--listen", "127.0.0.1:0")
	var log strings.Builder
	server.Dir, server.Stderr = b.dir, &log
	stdout, _ := server.StdoutPipe() // Start fails if this did
	started := time.Now()
	if err := server.Start(); err != nil {
		return err
	}
	address, _ := bufio.NewReader(stdout).ReadString('\n')
	loading := cpuSoFar(server.Process.Pid)
	players := make([]*player, b.teams)
	group, playing := errgroup.WithContext(ctx)
	for team := range players {
		players[team] = &player{server: strings.TrimSpace(address), team: team, runs: b.runs}
		group.Go(func() error { return players[team].play(playing) })
	}
	err = group.Wait()
	took := time.Since(started)
	stop() // with SIGKILL: all that was acknowledged must be on disk
	_ = server.Wait()
	if err != nil {
		return fmt.Errorf("%w\n%s", err, &log)
	}
	scores, err := b.verify()
	if err != nil {
		return err
	}
	used := server.ProcessState.SysUsage().(*syscall.Rusage)
	fmt.Printf("%d teams × %d runs: all %d scores and their alerts are stored\n", b.teams, b.runs, scores)
	total := server.ProcessState.UserTime() + server.ProcessState.SystemTime()
	fmt.Printf("%.2f s in all; the server used %.2f s of CPU to load, %.2f s to serve, and %d MB\n",
		took.Seconds(), loading.Seconds(), (total - loading).Seconds(), used.Maxrss<<10/1e6)
	fmt.Println(latencies(players))
	return nil
}

// cpuSoFar is 0 for a process that has ended.
func cpuSoFar(pid int) (used time.Duration) {
	const tick = 10 * time.Millisecond
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if fields := strings.Fields(string(stat)); len(fields) > 14 {
		for _, field := range fields[13:15] { // in the program and in the kernel
			ticks, _ := strconv.Atoi(field)
			used += time.Duration(ticks) * tick
		}
	}
	return used
}

func (b *bench) prepare() error {
	if out, err := exec.Command("go", "build", "-o", filepath.Join(b.dir, "earlymark"), ".").CombinedOutput(); err != nil {
		return fmt.Errorf("run this from the repository's root: %s", out)
	}
	test := "test.synth = { subjects = 400, max_posts = 200 }"
	if b.xml != "" {
		folder, _ := filepath.Abs(b.xml) // if it fails, the server says that it finds no posts
		test = fmt.Sprintf("test.posts = %q", folder)
	}
	var teams []byte
	for team := range b.teams {
		teams = fmt.Appendf(teams, "[[team]]\nname = \"%d\"\ntoken = %q\nruns = %d\n", team, token(team), b.runs)
	}
	return errors.Join(
		os.WriteFile(filepath.Join(b.dir, "campaign.toml"), []byte(test), 0o666),
		os.WriteFile(filepath.Join(b.dir, "teams.toml"), teams, 0o666))
}
