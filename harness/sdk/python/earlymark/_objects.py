"""Plugin objects of this process, served to the command while it works."""

import copy
import os
import pdb
import sys
import tempfile
from bdb import BdbQuit
from contextlib import ExitStack
from functools import partial

from earlymark._adapters import Scoring, as_plugin
from earlymark._plugin import Plugin
from earlymark._serve import Jobs, listen
from earlymark._service import Service


class Objects(ExitStack):
    """The sockets of one call's objects. Whoever takes the jobs runs their code."""

    def __init__(self) -> None:
        super().__init__()
        self.jobs = Jobs()
        self.errors: list[Exception] = []
        self.folder = ""
        self._commands: dict[int, list[str]] = {}

    def command(self, scoring: Scoring) -> list[str]:
        """Serve an object, and give what stands for it in a campaign. Runs with one object share their work."""
        if id(scoring) not in self._commands:
            plugin, socket = as_plugin(scoring), str(len(self._commands))
            if not self.folder:
                short = None if len(tempfile.gettempdir()) <= 60 else "/tmp"  # a socket's path has about 100 bytes
                self.folder = self.enter_context(tempfile.TemporaryDirectory(prefix="earlymark-", dir=short))
                self._heed_breakpoints()
            server = listen(Service(partial(_copy, plugin)), os.path.join(self.folder, socket), self.jobs, self._report)
            self.callback(lambda: server.stop(None).wait())
            self._commands[id(scoring)] = [f"object:{socket}", f"{type(plugin).__module__}.{type(plugin).__qualname__}"]
        return self._commands[id(scoring)]

    def _heed_breakpoints(self) -> None:
        """Jupyter gives breakpoint() to debugpy, which ignores it unless an editor is attached."""
        debugpy = sys.modules.get("debugpy")
        if debugpy and not debugpy.is_client_connected() and not os.environ.get("PYTHONBREAKPOINT"):
            self.callback(setattr, sys, "breakpointhook", sys.breakpointhook)
            sys.breakpointhook = pdb.set_trace

    def _report(self, error: Exception) -> None:
        if isinstance(error, BdbQuit):  # the user has left the debugger, and wants no further step
            raise error
        if not type(error).__module__.startswith("grpc"):  # that is the command hanging up
            self.errors.append(error)


def _copy(plugin: Plugin) -> Plugin:
    """Give each step what a process of its own would have, so that one fold's model cannot reach another."""
    try:
        return copy.deepcopy(plugin)
    except TypeError as error:
        raise TypeError(
            f"each step gets a copy of the plugin, but this one cannot be copied ({error}); make that part in load"
        ) from error
