"""Write a classifier plugin for earlymark, and evaluate it.

A plugin only scores. It reads one round of posts at a time and answers with a number for each;
thresholds, alerts and measures are the harness's business. Subclass `Plugin` and hand it to `serve`.

`load`, `run`, `score`, `tune`, `boards` and `trace` call the earlymark command, and give its results as values.
"""

from earlymark._adapters import as_plugin
from earlymark._api import Collection, RunError, boards, load, run, score, trace, tune
from earlymark._command import Error, InputError
from earlymark._plugin import (
    Config,
    Description,
    Plugin,
    Progress,
    Schedule,
    Scorer,
    Setup,
    Subject,
    Training,
)
from earlymark._results import Board, Boards, Table, Tuned
from earlymark._round import Answer, Message, Post, Round, Scores
from earlymark._serve import serve

__all__ = [
    "Answer",
    "Board",
    "Boards",
    "Collection",
    "Config",
    "Description",
    "Error",
    "InputError",
    "Message",
    "Plugin",
    "Post",
    "Progress",
    "Round",
    "RunError",
    "Schedule",
    "Scorer",
    "Scores",
    "Setup",
    "Subject",
    "Table",
    "Training",
    "Tuned",
    "as_plugin",
    "boards",
    "load",
    "run",
    "score",
    "serve",
    "trace",
    "tune",
]
