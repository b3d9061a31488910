"""The commands as functions. Further keywords are the command's flags: `rank_by="f1"` is `--rank-by f1`."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from earlymark._campaign import written
from earlymark._command import Error, InputError, Outcome, call, listed, path
from earlymark._objects import Objects
from earlymark._results import Boards, Record, Table, Tuned

File = str | os.PathLike[str]
Files = File | Sequence[File]


class RunError(Error):
    """At least one run has failed. The others are on `boards`."""

    def __init__(self, message: str, boards: Boards) -> None:
        super().__init__(message)
        self.boards = boards


@dataclass(frozen=True, repr=False)
class Collection:
    """A collection that was found to be in order. A campaign takes it as a set."""

    summary: Record
    """Its subjects and posts counted, in all and by class, and the columns that were read."""
    as_set: Record
    """What a campaign file would say of it."""
    task: str | None

    def posts(self) -> Table:
        """Read the posts, with the fields subject, label, round, date, title and text."""
        return Table(_inspect(self.as_set, {"task": self.task, "posts": True}))

    def __repr__(self) -> str:
        def counts(part: Record) -> str:
            return f"{part['subjects']} subjects, {part['posts']} posts"

        classes = (f"  {part['class']}: {counts(part)}" for part in self.summary["classes"] or ())
        return "\n".join([f"Collection of {counts(self.summary['all'])}", *classes])


def load(
    posts: Files,
    truth: File | None = None,
    *,
    task: str | None = None,
    label: str | int | None = None,
    columns: Mapping[str, str] | None = None,
    truth_columns: Mapping[str, str] | None = None,
) -> Collection:
    """Check and count a collection, in any format that the command reads."""
    as_set = {
        "posts": [os.path.abspath(os.path.expanduser(path(file))) for file in listed(posts)],
        "truth": None if truth is None else os.path.abspath(os.path.expanduser(path(truth))),
        "label": label,
        "columns": columns,
        "truth_columns": truth_columns,
    }
    return Collection(json.loads(_inspect(as_set, {"task": task, "format": "json"}))["collections"][0], as_set, task)


def _inspect(as_set: Record, flags: Record) -> bytes:
    reading = {key: as_set[key] for key in ("truth", "label", "truth_columns")}
    return _whole(call("inspect", as_set["posts"], {**flags, **reading, "input_columns": as_set["columns"]}))


def run(
    campaign: File | Mapping[str, Any],
    *,
    out: File = "results",
    only: str | Sequence[str] | None = None,
    name: str = "campaign",
    quiet: bool = False,
    **flags: Any,
) -> Boards:
    """Train, tune, replay and rank a campaign's runs, or only those named.

    The campaign is a file, or a dict with the same keys. There a set may be a `Collection`, and a run's
    plugin an object: a `Plugin`, an estimator or a function. The dict is kept as OUT/python/NAME.toml.
    """
    flags = {"run": only, **flags, "out": out, "format": "json"}
    if only is not None and not only:
        raise InputError("only names no run; leave it out to have them all")
    if flags.get("debug"):
        raise InputError("debug is for the command line; here, give the plugin as an object and a debugger stops in it")
    with Objects() as objects:
        if isinstance(campaign, Mapping):
            campaign = objects.enter_context(
                written(_with_task(campaign), Path(out, "python", f"{name}.toml"), objects)
            )
        if objects.folder and flags.get("slurm"):
            raise InputError("an object cannot be sent to a cluster; give its run a command")
        return _boards(call("run", [campaign], flags, quiet=quiet, objects=objects), objects.errors)


def _with_task(campaign: Mapping[str, Any]) -> Mapping[str, Any]:
    """A collection brings the task that it was loaded for."""
    sets = (item for key in ("train", "validation", "test") for item in listed(campaign.get(key)))
    named = [campaign.get("task"), *(item.task for item in sets if isinstance(item, Collection))]
    tasks = sorted({str(task).lower() for task in named if task})
    if len(tasks) > 1:
        raise InputError(f"the campaign and its collections differ in their task ({', '.join(tasks)}); give them one")
    return {**campaign, "task": next(iter(tasks), None)}


def score(logs: Files, truth: File, **flags: Any) -> Boards:
    """Rank submitted files."""
    return _boards(call("score", listed(logs), {**flags, "truth": truth, "format": "json"}))


def boards(out: Files = "results", **flags: Any) -> Boards:
    """Rank stored runs again, under the official rules or others. Failed runs are on the boards, marked."""
    return Boards(call("board", listed(out), {**flags, "format": "json"}).output)


def tune(log: File, truth: File, **flags: Any) -> Tuned:
    """Find the best schedule for a log of scores on validation subjects."""
    found = json.loads(_whole(call("tune", [log], {**flags, "truth": truth, "format": "json"})))
    return Tuned(found["schedule"], found["metric"], found["metrics"], found["schedules"])


def trace(run: str, out: File = "results", *, board: str | None = None, seed: int | None = None) -> Table:
    """Give a stored run's subject, round, score and decision; or a classifier's label and scores."""
    return Table(_whole(call("export", [out, run], {"board": board, "seed": seed, "format": "jsonl"})))


def _whole(outcome: Outcome) -> bytes:
    if outcome.failure:
        raise Error(outcome.failure)
    return outcome.output


def _boards(outcome: Outcome, causes: Sequence[Exception] = ()) -> Boards:
    found = Boards(outcome.output)
    if outcome.failure is None:
        return found
    raise RunError(outcome.failure, found) from next(iter(causes), None)
