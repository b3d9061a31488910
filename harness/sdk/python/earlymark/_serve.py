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
from earlymark._plugin import Plugin
from earlymark._service import Send, Service

_Method = Callable[[Iterator[Any], Send], None]
_Jobs = SimpleQueue[Callable[[], None]]


def serve(plugin: Plugin) -> NoReturn:
    """Answer the harness until it ends this process. Whatever the plugin prints goes to the run's log."""
    if os.environ.get("EARLYMARK_PLUGIN") != "scores-only":
        command = shlex.join(sys.orig_argv)
        print(
            f"This is an earlymark plugin. Name it in a campaign, or try: earlymark plugin check {command}",
            file=sys.stderr,
        )
        sys.exit(2)
    service, jobs = Service(plugin), _Jobs()
    handlers = {
        "Describe": _handler(service.describe, wire.Config, jobs, refusal=ValueError),
        "Prepare": _handler(service.prepare, wire.Config, jobs),
        "Train": _handler(service.train, wire.Training, jobs),
        "Load": _handler(service.load, wire.Setup, jobs),
        "Score": _handler(service.score, wire.Round, jobs),
    }
    server = grpc.server(
        ThreadPoolExecutor(),
        handlers=[grpc.method_handlers_generic_handler("earlymark.v1.Plugin", handlers)],
        options=[("grpc.max_receive_message_length", -1), ("grpc.http2.lookahead_bytes", 16 << 20)],
    )
    socket = os.path.join(os.environ["PLUGIN_UNIX_SOCKET_DIR"], "plugin")
    server.add_insecure_port(f"unix:{socket}")
    server.start()
    os.write(1, f"1|1|unix|{socket}|grpc\n".encode())
    while True:
        jobs.get()()


def _handler(
    method: _Method, request: Any, jobs: _Jobs, refusal: type[Exception] | None = None
) -> "grpc.RpcMethodHandler[Any, Any]":
    """Serve a method as a stream both ways: on the wire, a single message is a stream of one."""

    def handle(requests: Iterator[Any], context: grpc.ServicerContext) -> Iterator[Any]:
        replies = SimpleQueue[Any]()
        jobs.put(lambda: replies.put(_run(method, requests, replies.put)))
        while (reply := replies.get()) is not None:
            if refusal and isinstance(reply, refusal):
                context.abort(grpc.StatusCode.INVALID_ARGUMENT, _fit(str(reply)))
            if isinstance(reply, Exception):
                context.abort(grpc.StatusCode.UNKNOWN, _fit(f"{type(reply).__name__}: {reply}"))
            yield reply

    return grpc.stream_stream_rpc_method_handler(handle, request.FromString, lambda reply: reply.SerializeToString())


def _run(method: _Method, requests: Iterator[Any], send: Send) -> Exception | None:
    try:
        method(requests, send)
    except SystemExit as stop:  # an ordinary exit would wait for gRPC's threads
        if not isinstance(stop.code, int | None):
            print(stop.code, file=sys.stderr)
        os._exit(stop.code if isinstance(stop.code, int) else int(stop.code is not None))
    except Exception as error:
        traceback.print_exc()
        return error
    return None


def _fit(message: str) -> str:
    """Keep a message within the size of a gRPC header."""
    return message[:500].encode(errors="replace").decode()
