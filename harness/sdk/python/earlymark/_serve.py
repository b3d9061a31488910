"""The gRPC server and the handshake.

gRPC's threads only pass messages. The author's code runs on the main thread, since much that it may
use, from SQLite to `torch.no_grad`, belongs to the thread that set it up.
"""

import os
import shlex
import sys
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any, NoReturn

# gRPC reads these as it loads. Its fork handlers would stall a data loader's workers, which make no calls.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
os.environ.setdefault("GRPC_VERBOSITY", "ERROR")

import grpc

from earlymark import wire_pb2 as wire
from earlymark._adapters import Scoring, as_plugin
from earlymark._service import Send, Service

_Method = Callable[[Iterator[Any], Send], None]
Jobs = SimpleQueue[Callable[[], None]]


def serve(plugin: Scoring) -> NoReturn:
    """Answer the harness until it ends this process. Whatever the plugin prints goes to the run's log.

    The plugin may also be a scikit-learn estimator or a function; see `as_plugin`.
    """
    if os.environ.get("EARLYMARK_PLUGIN") != "scores-only":
        command = shlex.join(sys.orig_argv)
        print(
            f"This is an earlymark plugin. Name it in a campaign, or try: earlymark plugin check {command}",
            file=sys.stderr,
        )
        sys.exit(2)
    served, jobs = as_plugin(plugin), Jobs()
    socket = os.path.join(os.environ["PLUGIN_UNIX_SOCKET_DIR"], "plugin")
    _server = listen(Service(lambda: served), socket, jobs, traceback.print_exception)  # it stops once unreferenced
    os.write(1, f"1|1|unix|{socket}|grpc\n".encode())
    try:
        while True:
            jobs.get()()
    except SystemExit as stop:  # an ordinary exit would wait for gRPC's threads
        if not isinstance(stop.code, int | None):
            print(stop.code, file=sys.stderr)
        os._exit(stop.code if isinstance(stop.code, int) else int(stop.code is not None))


def listen(service: Service, socket: str, jobs: Jobs, report: Callable[[Exception], None]) -> grpc.Server:
    """Put each call among the jobs. `report` is told of the plugin's exceptions before the harness is."""

    def handler(
        method: _Method, request: Any, refusal: type[Exception] | None = None
    ) -> "grpc.RpcMethodHandler[Any, Any]":
        """Serve a method as a stream both ways: on the wire, a single message is a stream of one."""

        def handle(requests: Iterator[Any], context: grpc.ServicerContext) -> Iterator[Any]:
            replies = SimpleQueue[Any]()
            if not context.add_callback(lambda: replies.put(None)):  # or this thread would outlast an interrupt
                return
            jobs.put(lambda: replies.put(run(method, requests, replies.put)))
            while (reply := replies.get()) is not None:
                if refusal and isinstance(reply, refusal):
                    context.abort(grpc.StatusCode.INVALID_ARGUMENT, _fit(str(reply)))
                if isinstance(reply, Exception):
                    context.abort(grpc.StatusCode.UNKNOWN, _fit(f"{type(reply).__name__}: {reply}"))
                yield reply

        return grpc.stream_stream_rpc_method_handler(handle, request.FromString, lambda sent: sent.SerializeToString())

    def run(method: _Method, requests: Iterator[Any], send: Send) -> Exception | None:
        try:
            method(requests, send)
        except Exception as error:
            report(error)
            return error
        return None

    handlers = {
        "Describe": handler(service.describe, wire.Config, refusal=ValueError),
        "Prepare": handler(service.prepare, wire.Config),
        "Train": handler(service.train, wire.Training),
        "Load": handler(service.load, wire.Setup),
        "Score": handler(service.score, wire.Round),
    }
    server = grpc.server(
        ThreadPoolExecutor(),
        handlers=[grpc.method_handlers_generic_handler("earlymark.v1.Plugin", handlers)],
        options=[("grpc.max_receive_message_length", -1), ("grpc.http2.lookahead_bytes", 16 << 20)],
    )
    server.add_insecure_port(f"unix:{socket}")
    server.start()
    return server


def _fit(message: str) -> str:
    """Keep a message within the size of a gRPC header."""
    return message[:500].encode(errors="replace").decode()
