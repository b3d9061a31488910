package sdk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"earlymark/harness/internal/wire"
)

// Serve answers the harness until it hangs up. Call it from main. Whatever the plugin prints goes
// to the run's log. A Scorer that is also an io.Closer is closed after the last round.
func Serve(p Plugin) {
	if os.Getenv(wire.Handshake.MagicCookieKey) != wire.Handshake.MagicCookieValue {
		fmt.Fprintf(os.Stderr, "This is an earlymark plugin. Name it in a campaign, or try: earlymark plugin check %s\n",
			strings.Join(os.Args, " "))
		os.Exit(2)
	}
	// go-plugin reroutes both streams through gRPC, which loses a crashing plugin's last words.
	stdout, stderr := os.Stdout, os.Stderr
	restore := sync.OnceFunc(func() { os.Stdout, os.Stderr = stdout, stderr })
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: wire.Handshake,
		Plugins:         wire.Plugins(&server{plugin: p, restoreOutput: restore}),
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error}),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options,
				grpc.MaxRecvMsgSize(math.MaxInt32),
				grpc.StaticStreamWindowSize(wire.Window), grpc.StaticConnWindowSize(wire.Window),
				grpc.ReadBufferSize(wire.Buffer))...)
		},
	})
}

type server struct {
	wire.UnimplementedPluginServer
	plugin        Plugin
	scorer        Scorer
	restoreOutput func()
	cached        atomic.Bool
}

// call runs the author's code, and turns its error or panic into a status with the given code.
func (s *server) call(code codes.Code, f func() error) (err error) {
	s.restoreOutput()
	defer func() {
		if cause := recover(); cause != nil {
			debug.PrintStack()
			err = status.Errorf(codes.Unknown, "panic: %v", cause)
		}
	}()
	if err := f(); err != nil {
		return status.Error(code, err.Error())
	}
	return nil
}

func (s *server) Describe(_ context.Context, config *wire.Config) (*wire.Description, error) {
	var reply *wire.Description
	err := s.call(codes.InvalidArgument, func() error {
		d, err := s.plugin.Describe(decodeConfig(config))
		if err != nil {
			return err
		}
		options, err := json.Marshal(d.Options)
		if err != nil {
			return fmt.Errorf("the plugin's options are not JSON: %w", err)
		}
		_, prepares := s.plugin.(Preparer)
		reply = &wire.Description{
			Name: d.Name, Version: d.Version, Options: string(options), Prepares: prepares, Trains: d.Trains,
			ScheduleKind: d.Schedule.Kind, ScheduleValues: d.Schedule.Values,
			Grid: map[string]*wire.Values{}, Files: d.Files, Independent: d.Independent, TrainingOptions: d.TrainingOptions,
			ScoringOptions: d.ScoringOptions, IgnoresSeed: d.IgnoresSeed, ValidationShare: d.ValidationShare,
		}
		for name, values := range d.Grid {
			reply.Grid[name] = &wire.Values{Values: values}
		}
		return nil
	})
	return reply, err
}

func (s *server) Prepare(config *wire.Config, stream wire.Plugin_PrepareServer) error {
	return s.call(codes.Unknown, func() error {
		preparer, ok := s.plugin.(Preparer)
		if !ok {
			return nil
		}
		return preparer.Prepare(stream.Context(), decodeConfig(config), progressTo(stream.Send))
	})
}

func (s *server) Train(stream wire.Plugin_TrainServer) error {
	return s.call(codes.Unknown, func() error {
		trainer, ok := s.plugin.(Trainer)
		if !ok {
			return errors.New("the plugin says that it trains, but has no Train method")
		}
		training, err := receiveTraining(stream.Recv)
		if err != nil {
			return err
		}
		training.Progress, training.UsedCache = progressTo(stream.Send), s.usedCache
		if err := trainer.Train(stream.Context(), training); err != nil || !s.cached.Load() {
			return err
		}
		return stream.Send(&wire.Progress{Cached: true})
	})
}

func (s *server) usedCache() { s.cached.Store(true) }

func (s *server) Load(ctx context.Context, request *wire.Setup) (*wire.Loaded, error) {
	return &wire.Loaded{}, s.call(codes.Unknown, func() (err error) {
		setup := decodeSetup(request)
		setup.UsedCache = s.usedCache
		// The scorer outlives this call, and may have kept its context.
		s.scorer, err = s.plugin.Load(context.WithoutCancel(ctx), setup)
		return err
	})
}

func (s *server) Score(stream wire.Plugin_ScoreServer) error {
	return s.call(codes.Unknown, func() error {
		for {
			round, err := stream.Recv()
			if err != nil {
				if closer, ok := s.scorer.(io.Closer); ok {
					return closer.Close()
				}
				return nil
			}
			answer, err := s.scorer.Score(stream.Context(),
				Round{Number: int(round.Number), CatchUp: round.CatchUp, Posts: decodePosts(round.Posts)})
			if err != nil {
				return err
			}
			if err := stream.Send(&wire.Answer{Scores: answer.Scores, Alerts: answer.Alerts, Cached: s.cached.Load()}); err != nil {
				return err
			}
		}
	})
}

// progressTo returns a Progress that several goroutines may call.
func progressTo(send func(*wire.Progress) error) Progress {
	var sending sync.Mutex
	return func(done, total int64, note string) {
		sending.Lock()
		defer sending.Unlock()
		// A broken stream also ends the call's context, which is how the plugin hears of it.
		_ = send(&wire.Progress{Done: done, Total: total, Note: strings.ToValidUTF8(note, "?")})
	}
}
