"""Writes a campaign that is given as values. It checks nothing: the command reads it like any other."""

import fcntl
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from earlymark._command import InputError, listed
from earlymark._objects import Objects


@contextmanager
def written(campaign: Mapping[str, Any], path: Path, objects: Objects) -> Iterator[Path]:
    """Keep the campaign at a path, which no other call may change meanwhile. Its own paths start from here."""
    top = {**campaign, "paths_from": os.path.relpath(campaign.get("paths_from", "."), path.parent)}
    runs = listed(top.pop("run", None))
    # Under a heading each, runs keep the order of their crossed keys.
    text = "\n".join([*_pairs(top), *(line for run in runs for line in ["\n[[run]]", *_pairs(_served(run, objects))])])
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.truncate(0)
        print(text, file=file, flush=True)
        yield path


def _served(run: Any, objects: Objects) -> Mapping[str, Any]:
    if not isinstance(run, Mapping):
        raise InputError('each run must be a dict, such as {"name": "mine", "plugin": Mine()}')
    if isinstance(run.get("plugin"), str | None):
        return run
    for key in ("command", "dir", "timeout", "memory"):
        if run.get(key) is not None:
            raise InputError(f"run {_value(run.get('name', ''))}: {key} does not apply to an object; remove it")
    try:
        return {**run, "plugin": None, "command": objects.command(run["plugin"])}
    except TypeError as error:
        raise InputError(f"run {_value(run.get('name', ''))}: {error}") from None


def _pairs(table: Mapping[Any, Any]) -> list[str]:
    return [f"{_value(str(key))} = {_value(value)}" for key, value in table.items() if value is not None]


def _value(value: Any) -> str:
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        value = value.tolist()
    value = getattr(value, "as_set", value)
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, int | float):
        return repr(value)
    if isinstance(value, Mapping):
        return "{ " + ", ".join(_pairs(value)) + " }"
    if isinstance(value, Iterable) and not isinstance(value, bytes | set | frozenset) and not hasattr(value, "columns"):
        return "[" + ", ".join(map(_value, value)) + "]"
    raise InputError(f"a campaign holds texts, numbers, paths, lists and dicts, but not a {type(value).__name__}")
