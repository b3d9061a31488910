"""Calls the earlymark command, which does all the work."""

import os
import shutil
import subprocess
import sys
import sysconfig
import threading
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from numbers import Number
from queue import Empty
from typing import IO, Any

from earlymark._objects import Objects


class Error(Exception):
    """The command could not do its work. The message is its own."""


class InputError(Error, ValueError):
    """A file, a campaign or an argument was refused."""


@dataclass
class Outcome:
    """What a command left that did not refuse its input."""

    output: bytes
    failure: str | None


def call(
    command: str,
    arguments: Iterable[Any],
    flags: Mapping[str, Any],
    *,
    quiet: bool = False,
    objects: Objects | None = None,
) -> Outcome:
    """Show the command's progress, and run the objects' code on this thread until it ends."""
    objects = objects or Objects()
    words = [_binary(), command, *_flags(flags), "--", *map(path, arguments)]
    watched, held = os.pipe()  # the command stops when this closes, as it does if we are killed
    environment = {**os.environ, "EARLYMARK_OBJECTS": objects.folder, "EARLYMARK_CALLER": str(watched)}
    output: list[bytes] = []
    message: list[str] = []
    over = threading.Event()
    pipe = subprocess.PIPE
    with (
        open(watched, "rb"),
        open(held, "wb"),
        subprocess.Popen(
            words, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, env=environment, pass_fds=[watched]
        ) as process,
    ):

        def read(results: IO[bytes], progress: IO[bytes]) -> None:
            relay = threading.Thread(target=_relay, args=(progress, message, quiet), daemon=True)
            relay.start()
            output.append(results.read())
            relay.join()
            objects.jobs.put(over.set)

        reader = threading.Thread(target=read, args=(process.stdout, process.stderr), daemon=True)
        reader.start()
        try:
            while not over.is_set():
                with suppress(Empty):  # an interrupt that reaches another thread does not wake this one
                    objects.jobs.get(timeout=0.2)()
        except BaseException:
            process.terminate()  # it stops its plugins, and leaves what is needed to resume
            reader.join()
            raise
    text, cause = "".join(message).strip(), next(iter(objects.errors), None)
    if process.returncode == 2:
        raise InputError(text) from cause
    if process.returncode == 130:
        raise KeyboardInterrupt
    failure = (text or f"earlymark ended with status {process.returncode}") if process.returncode else None
    if failure and not output[0]:
        raise Error(failure) from cause
    return Outcome(output[0], failure)


def _relay(progress: IO[bytes], message: list[str], quiet: bool) -> None:
    """Print progress and notes. Keep the failures of runs, and the command's error, which goes on to the end."""
    ending = failing = False
    for line in (raw.decode(errors="replace") for raw in progress):
        ending = ending or line.startswith("earlymark: ")
        failing = line.startswith('run "') or (failing and line.startswith(" "))
        if ending or failing:
            message.append(line.removeprefix("earlymark: "))
        elif not quiet or line.startswith("note: "):
            sys.stderr.write(line)
            sys.stderr.flush()


def _binary() -> str:
    """The wheel's own comes first, since a notebook's kernel often lacks its environment on the PATH."""
    beside = [sysconfig.get_path("scripts"), sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user"))]
    found = shutil.which("earlymark", path=os.pathsep.join([beside[0], *os.get_exec_path(), beside[1]]))
    if not found:
        raise Error("the earlymark command is not on the PATH; put it there, or install the wheel, which holds it")
    return found


def _flags(flags: Mapping[str, Any]) -> Iterable[str]:
    """Spell `rank_by="f1"` as `--rank-by=f1`. A list repeats the flag, as does a mapping with NAME=VALUE."""
    for name, value in flags.items():
        if name == "schedule" and isinstance(value, Mapping):  # as a run takes it
            value = " ".join([value.get("kind", ""), *(f"{key}={value[key]}" for key in value if key != "kind")])
        items = [f"{key}={_word(item)}" for key, item in value.items()] if isinstance(value, Mapping) else listed(value)
        yield from (f"--{name.replace('_', '-')}={_word(item)}" for item in items)


def _word(value: Any) -> str:
    return ",".join(str(item) if isinstance(item, Number) else path(item) for item in listed(value))


def path(value: Any) -> str:
    """Refuse data that is given in place of its file. Its printed form would put posts in a message."""
    if not isinstance(value, str | os.PathLike):
        raise InputError(
            f"a {type(value).__name__} was given in place of a path or a name; "
            "save a table first, as with to_csv(path, index=False), and give the path"
        )
    return os.fsdecode(value)


def listed(value: Any) -> list[Any]:
    """None is no item, and a text, a path or a table is one."""
    if value is None:
        return []
    whole = isinstance(value, str | Mapping) or hasattr(value, "columns")
    return list(value) if isinstance(value, Iterable) and not whole else [value]
