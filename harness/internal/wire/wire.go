// Package wire is the gRPC service between the host and a plugin, and nobody else's business.
//
// Posts travel as columns, one block of bytes with offsets, since a message for each post costs
// more than most plugins spend on scoring it.
package wire

import (
	"context"
	"time"
	"unsafe"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/experimental"
	"google.golang.org/grpc/mem"
)

//go:generate sh generate.sh

// Handshake is what both sides must agree on before the first call.
var Handshake = plugin.HandshakeConfig{
	ProtocolVersion:  1,
	MagicCookieKey:   "EARLYMARK_PLUGIN",
	MagicCookieValue: "scores-only",
}

const (
	// Window is the flow-control window in bytes, wide enough that no round waits for it.
	Window = 16 << 20
	// Buffer is the size in bytes of each side's socket buffers, which hold a usual round whole.
	Buffer = 256 << 10
)

// gRPC's own pool has no size between 32 KiB and 1 MiB, and clears a whole buffer for each use,
// which would be a quarter of the host's work in a replay.
func init() {
	if pool, err := mem.NewBinaryTieredBufferPool(8, 12, 14, 15, 16, 17, 18, 19, 20, 21, 22); err == nil {
		experimental.SetDefaultBufferPool(pool)
	}
}

// Name is the key of the one entry in [Plugins].
const Name = "plugin"

// Plugins is the service in the form that go-plugin takes. The host passes nil.
func Plugins(server PluginServer) plugin.PluginSet {
	return plugin.PluginSet{Name: service{server: server}}
}

type service struct {
	plugin.NetRPCUnsupportedPlugin
	server PluginServer
}

func (s service) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	RegisterPluginServer(server, s.server)
	return nil
}

func (service) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return NewPluginClient(conn), nil
}

// Add appends one writing.
func (w *Writings) Add(title, text string, date time.Time) {
	w.Text = append(append(w.Text, title...), text...)
	w.Ends = append(w.Ends, uint32(len(w.Text)-len(text)), uint32(len(w.Text)))
	w.Dates = append(w.Dates, date.UnixMicro())
}

// At returns writing i. The strings share the block's memory, so it must not change afterwards.
func (w *Writings) At(i int) (title, text string, date time.Time) {
	block := unsafe.String(unsafe.SliceData(w.Text), len(w.Text))
	start := uint32(0)
	if i > 0 {
		start = w.Ends[2*i-1]
	}
	middle, end := w.Ends[2*i], w.Ends[2*i+1]
	return block[start:middle], block[middle:end], time.UnixMicro(w.Dates[i]).UTC()
}
