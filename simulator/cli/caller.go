package cli

import (
	"os"
	"os/signal"
	"strconv"
	"syscall"
)

// callerVariable gives the descriptor of a pipe that a calling program holds open and never writes to.
const callerVariable = "EARLYMARK_CALLER"

// endWithCaller interrupts the command once such a caller is gone, however it ended.
func endWithCaller(interrupt func()) {
	fd, err := strconv.Atoi(os.Getenv(callerVariable))
	if err != nil {
		return
	}
	_ = os.Unsetenv(callerVariable) // our own children have no such pipe
	syscall.CloseOnExec(fd)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // or a line of progress would cut the tidying short
	go func() {
		_, _ = os.NewFile(uintptr(fd), "caller").Read(make([]byte, 1))
		interrupt()
	}()
}
