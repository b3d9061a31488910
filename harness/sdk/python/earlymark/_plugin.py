"""The class that a plugin author fills in, and what its methods are given."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from earlymark._round import Answer, Post, Round, Scores

Scorer = Callable[[Round], Scores | Answer]
"""Answers the rounds of one replay, in order."""

Progress = Callable[[int, int, str], None]
"""Takes the steps done, the steps in all, and a note that holds no post text."""


class Schedule:
    """A rule that turns scores into alerts, such as `Schedule("constant", threshold=0.5)`."""

    def __init__(self, kind: str, **values: float) -> None:
        self.kind = kind
        self.values = values


@dataclass(kw_only=True)
class Config:
    """What the campaign asks of the plugin."""

    task: str = "early"
    """"early", with one score a post, or "classify" or "early-classes", with one for each class."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The run's options. After `describe`, the description's defaults are filled in."""
    trained: bool = False
    """The run brings its model folder, so what only training needs may be missing."""


@dataclass
class Description:
    """What a plugin says of itself."""

    name: str
    version: str = "1"
    options: Mapping[str, Any] = field(default_factory=dict)
    """Every option with its default. The harness refuses any other."""
    schedule: Schedule = field(default_factory=lambda: Schedule("constant", threshold=0.5))
    """Turns scores into alerts unless the run overrides or tunes it."""
    grid: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """The values that tuning tries, by schedule parameter."""
    files: Sequence[str | Path] = ()
    """What the plugin reads in a folder that it shares with the campaign, where it otherwise sees only its code."""
    independent: bool = False
    """Promises that a subject's scores depend on that subject's posts alone."""
    trains: bool | None = None
    """Whether to train before loading; by default, whether the plugin defines `train`."""
    training_options: Sequence[str] = ()
    """The options that only training reads. A run that brings its model folder may not change them."""
    scoring_options: Sequence[str] = ()
    """The options that only scoring reads. Training gets their defaults, so runs that differ in them share a model."""
    ignores_seed: bool = False
    """Nothing is random. The plugin then gets the seed 0, so runs that differ only in seed share their work."""
    validation_share: float = 0
    """Asks that this share of the training subjects, such as 0.1, come as `Training.validation` instead."""


@dataclass(kw_only=True)
class Setup(Config):
    """What a plugin is given to train or to replay."""

    seed: int = 1
    """The source of all randomness: the same seed must give the same scores."""
    classes: Sequence[str] = ("0", "1")
    model_dir: Path = Path()
    """Writable in training and read-only in replay; meaningless if nothing was trained."""
    scratch_dir: Path = Path()
    """Writable, new for each process, and removed after it."""
    cache_dir: Path | None = None
    """Lasts between runs, if the run has `cache = true`. Several processes may use it at a time."""
    threads: int = 1
    """How many cores to use. Scores must not depend on it."""


@dataclass
class Subject:
    """One labelled history, oldest post first. To classify, it has one post."""

    label: int
    """An index into the setup's classes."""
    posts: list[Post]


@dataclass(kw_only=True)
class Training(Setup):
    """The input of `Plugin.train`."""

    subjects: Sequence[Subject]
    validation: Sequence[Subject] = ()
    """For early stopping, if the description asks for them. No board scores these subjects with this model."""
    progress: Progress = lambda _done, _total, _note: None


class Plugin(ABC):
    """A classifier that the harness can replay a collection to.

    Preparing, training and replay each happen in a process of their own, so all that passes from one
    to the next is what the plugin wrote to its model folder. Every method runs on the main thread.
    """

    @abstractmethod
    def describe(self, config: Config) -> Description:
        """Say what the plugin is, quickly and offline. Raise ValueError to refuse the config."""

    def prepare(self, config: Config, progress: Progress) -> None:  # noqa: B027
        """Download what the plugin needs. This step has the network and sees no data."""

    def train(self, training: Training) -> None:  # noqa: B027
        """Learn from labelled subjects, and write a model into `training.model_dir`."""

    @abstractmethod
    def load(self, setup: Setup) -> Scorer:
        """Return a scorer that has seen no post yet."""
