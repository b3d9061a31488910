package host

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"earlymark/harness/host/internal/sandbox"
	"earlymark/harness/internal/wire"
)

// A command such as ["object:0", "Mine"] stands for a plugin object in the process that started ours,
// which serves it on the socket 0 in the folder that objectsVariable names. The rest is the object's name.
const (
	objectPrefix    = "object:"
	objectsVariable = "EARLYMARK_OBJECTS"
)

// callersTurn is held for the whole of a step, since the caller runs all its objects on one thread.
var callersTurn = make(chan struct{}, 1)

// An object is a step's connection to a plugin in the calling process.
type object struct {
	conn    *grpc.ClientConn
	scratch string
	ticks   int64 // of the caller, as the step began
}

func (l Launch) isObject() bool { return strings.HasPrefix(l.Args[0], objectPrefix) }

// attach waits for the caller to be free, and connects to its object.
func (p *Process) attach() (err error) {
	dir := os.Getenv(objectsVariable)
	if dir == "" {
		return fmt.Errorf("%s was an object in a Python process; run this campaign from there, with earlymark.run", p.launch.Args[0])
	}
	select {
	case callersTurn <- struct{}{}:
	case <-p.life.Done():
		return context.Cause(p.life)
	}
	p.object, p.started = &object{ticks: sandbox.Ticks(os.Getppid())}, time.Now()
	if p.object.scratch, err = os.MkdirTemp(dir, "scratch-"); err != nil {
		return err
	}
	socket := filepath.Join(dir, filepath.Base(strings.TrimPrefix(p.launch.Args[0], objectPrefix)))
	p.object.conn, err = grpc.NewClient("unix:"+socket,
		append(dialOptions(), grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())...)
	p.service, p.scratch = wire.NewPluginClient(p.object.conn), p.object.scratch
	return err
}

// usedTicks counts all that the caller has done during the step.
func (o *object) usedTicks() int64 { return sandbox.Ticks(os.Getppid()) - o.ticks }

func (o *object) detach() {
	if o.conn != nil {
		_ = o.conn.Close()
	}
	_ = os.RemoveAll(o.scratch)
	<-callersTurn
}
