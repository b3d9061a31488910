package host

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"unicode"
)

// debugVariable names the folder of the socket "debug", through which a plugin's debugger talks to the
// user. So a plugin needs no terminal, and stays confined while it is debugged.
const debugVariable = "EARLYMARK_DEBUG"

// A Console is where the user talks to the debuggers of plugins.
type Console struct {
	mu  sync.Mutex
	in  *bufio.Reader
	out io.Writer
}

// NewConsole shows a debugger's output on out, and takes its commands from in.
func NewConsole(in io.Reader, out io.Writer) *Console {
	return &Console{in: bufio.NewReader(in), out: out}
}

// offer answers a plugin's debugger until the plugin ends.
func (c *Console) offer(socket string, ended <-chan struct{}) error {
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	if err != nil {
		return fmt.Errorf("cannot listen for the debugger: %w", err)
	}
	listener.SetUnlinkOnClose(false) // it goes with the plugin's folder
	go func() { <-ended; _ = listener.Close() }()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			c.prompt(conn)
		}
	}()
	return nil
}

// prompt shows all that a connection sends, and answers with the user's next line.
func (c *Console) prompt(conn net.Conn) {
	defer conn.Close()
	text, _ := io.ReadAll(io.LimitReader(conn, maxReply))
	c.mu.Lock()
	defer c.mu.Unlock()
	_, _ = io.WriteString(c.out, strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return ' '
		}
		return r
	}, string(text)))
	line, _ := c.in.ReadBytes('\n') // at the end of the input it is empty, which ends the debugger
	_, _ = conn.Write(line)
}
