"""What `breakpoint()` does in a plugin's process, which has no terminal: the harness passes on each prompt."""

import io
import os
import pdb
import socket
import sys


class _Console(io.StringIO):
    """Collects the debugger's output, and trades it for the user's next line."""

    def readline(self, _size: int = -1, /) -> str:  # type: ignore[override]
        with socket.socket(socket.AF_UNIX) as harness:
            harness.connect(os.path.join(os.environ["EARLYMARK_DEBUG"], "debug"))
            harness.sendall(self.getvalue().encode(errors="replace"))
            harness.shutdown(socket.SHUT_WR)
            self.seek(0)
            self.truncate()
            with harness.makefile(encoding="utf-8", errors="replace") as reply:
                return reply.readline()


def stop() -> None:
    """Stop in the caller. The harness names this function in PYTHONBREAKPOINT."""
    if "EARLYMARK_DEBUG" not in os.environ:
        raise RuntimeError("the plugin reached breakpoint(); to stop there, give earlymark run the flag --debug")
    console = _Console()
    pdb.Pdb(stdin=console, stdout=console, nosigint=True).set_trace(sys._getframe(1))
