package host

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"

	"earlymark/harness/host/internal/sandbox"
	"earlymark/harness/internal/wire"
)

// maxReply keeps a plugin from filling the host's memory. An honest answer is far smaller.
const maxReply = 64 << 20

func dialOptions() []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxReply)),
		grpc.WithStaticStreamWindowSize(wire.Window), grpc.WithStaticConnWindowSize(wire.Window),
		grpc.WithWriteBufferSize(wire.Buffer),
	}
}

// connect starts the plugin through go-plugin and dials it.
func (p *Process) connect(spec sandbox.Spec) error {
	starting, started := context.WithCancel(p.life)
	defer started()
	p.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  wire.Handshake,
		Plugins:          wire.Plugins(nil),
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Logger:           hclog.NewNullLogger(),
		SkipHostEnv:      true,
		StartTimeout:     math.MaxInt64,
		SyncStdout:       p.log,
		SyncStderr:       p.log,
		GRPCDialOptions:  dialOptions(),
		RunnerFunc: func(_ hclog.Logger, cmd *exec.Cmd, socketDir string) (runner.Runner, error) {
			_ = os.Remove(socketDir) // the box has its own, which no other plugin can see
			spec.Env = append(spec.Env, cmd.Env...)
			spec.PrivateVariables = append(spec.PrivateVariables, plugin.EnvUnixSocketDir)
			return &boxRunner{p: p, spec: spec, starting: starting}, nil
		},
	})
	if _, err := p.client.Start(); err != nil {
		return p.explainHandshake(err)
	}
	protocol, err := p.client.Client()
	if err != nil {
		return p.explain(err)
	}
	service, err := protocol.Dispense(wire.Name)
	if err != nil {
		return p.explain(err)
	}
	p.service = service.(wire.PluginClient)
	return nil
}

func (p *Process) explainHandshake(err error) error {
	if p.box == nil {
		return err
	}
	const remedy = "a plugin's main must call the SDK's Serve"
	exit := p.box.Stop()
	if late, ok := errors.AsType[*overdue](context.Cause(p.life)); ok {
		return p.fail("%v (%s, and load its model only in Load)", late, remedy)
	}
	switch {
	case p.life.Err() != nil || exit.OverMemory:
		return p.explain(err)
	case exit.Stopped:
		first, _, _ := strings.Cut(err.Error(), "\n")
		return p.fail("the plugin's handshake is wrong: %s", first)
	case exit.Succeeded():
		return p.fail("the plugin ended without printing the handshake (%s)", remedy)
	}
	return p.fail("the plugin %v before the handshake", exit)
}

// boxRunner lets go-plugin drive a sandbox.
type boxRunner struct {
	p         *Process
	spec      sandbox.Spec
	starting  context.Context // ends with the handshake
	handshake io.ReadCloser
}

func (r *boxRunner) Start(context.Context) (err error) {
	if r.p.box, err = r.p.startBox(r.spec); err != nil {
		return err
	}
	reader, writer := io.Pipe()
	r.handshake = reader
	r.p.log.reading.Go(func() { separateHandshake(r.p.box.Output, writer, r.p.log) })
	go r.watchStart()
	if r.p.scratch = r.p.box.Scratch; r.p.launch.debugged() {
		return r.p.launch.Debug.offer(r.p.box.Private("debug"), r.p.box.Done())
	}
	return nil
}

// watchStart gives up on a plugin that is late and idle. One that is late and busy is probably
// importing a large library on a crowded machine.
func (r *boxRunner) watchStart() {
	const samples = 4 // within the limit
	limit := r.p.launch.startLimit()
	for sample, used := 1, int64(0); ; sample++ {
		select {
		case <-r.starting.Done():
			return
		case <-time.After(limit / samples):
		}
		before := used
		if used = r.p.box.Ticks(); sample >= samples && used-before < 2 || sample == 10*samples {
			r.p.giveUp(&overdue{"print the handshake", limit / samples * time.Duration(sample)})
			return
		}
	}
}

var handshakeLine = regexp.MustCompile(`\d\|\d+\|(unix|tcp)\|.*\n`)

// separateHandshake sends all else that a plugin prints to the log, so that an early greeting, which
// go-plugin alone would take for the handshake, does no harm.
func separateHandshake(output io.ReadCloser, handshake io.WriteCloser, log io.Writer) {
	defer output.Close()
	lines := bufio.NewReader(output)
	for {
		line, err := lines.ReadSlice('\n')
		if at := handshakeLine.FindIndex(line); at != nil {
			_, _ = log.Write(line[:at[0]])
			_, _ = handshake.Write(line[at[0]:])
			break
		}
		_, _ = log.Write(line)
		if err != nil && err != bufio.ErrBufferFull {
			break
		}
	}
	_, _ = lines.WriteTo(log)
	_ = handshake.Close()
}

// PluginToHost accepts only a socket in the plugin's own folder. Any other address would have the
// host carry the posts to a place that the plugin cannot reach by itself.
func (r *boxRunner) PluginToHost(network, address string) (string, string, error) {
	if path, ok := r.p.box.Socket(address); ok && network == "unix" {
		return network, path, nil
	}
	return "", "", fmt.Errorf("it must listen on a unix socket in $%s, not on %s %s", plugin.EnvUnixSocketDir, network, address)
}

func (r *boxRunner) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}

func (r *boxRunner) Stdout() io.ReadCloser           { return r.handshake }
func (r *boxRunner) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }
func (r *boxRunner) Name() string                    { return r.spec.Args[0] }
func (r *boxRunner) Diagnose(context.Context) string { return "" }
func (r *boxRunner) Wait(context.Context) error      { <-r.p.box.Done(); return nil }
func (r *boxRunner) Kill(context.Context) error      { r.p.box.Stop(); return nil }

// ID is empty if nothing was started, which tells go-plugin that there is nothing to kill.
func (r *boxRunner) ID() string {
	if r.p.box == nil {
		return ""
	}
	return strconv.Itoa(r.p.box.Pid)
}
