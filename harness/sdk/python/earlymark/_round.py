"""What passes between the harness and a plugin in each round."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol


@dataclass(slots=True)
class Message:
    """The submission that opens a thread, or a comment in it."""

    author: int
    """0 for the subject. Others count from 1 in the order that they enter the thread."""
    parent: int
    """The index of the message that this one answers, or -1."""
    title: str = ""
    text: str = ""
    date: datetime | None = None


@dataclass(slots=True)
class Post:
    """One writing of one subject."""

    subject: int
    """A number from 0 that stays the same throughout a replay and says nothing else."""
    title: str = ""
    text: str = ""
    date: datetime | None = None
    """In UTC; None where the collection has no dates."""
    context: Sequence[Message] = ()
    """The whole thread, where the collection has threads."""

    @property
    def content(self) -> str:
        """The title, a space and the text; the space is left out when either is empty."""
        if self.title and self.text:
            return f"{self.title} {self.text}"
        return self.title or self.text


@dataclass(slots=True)
class Round:
    """The next post of each subject that still has one.

    A round too big for one message comes in several calls with the same number.
    """

    number: int
    """Counts from 1, so it is also how many posts each of these subjects has now shown."""
    posts: Sequence[Post]
    catch_up: bool = False
    """The round was scored before a restart: take in the posts, for the answer is ignored."""


class Array(Protocol):
    """A NumPy array, a tensor or the like."""

    def tolist(self) -> Any: ...


Scores = Sequence[float] | Sequence[Sequence[float] | Mapping[str, float]] | Array
"""A finite number for each post or, with several classes, a row for each: in their order, or by their names."""


@dataclass(slots=True)
class Answer:
    """Scores together with the plugin's own alerts, for the schedule kind "plugin"."""

    scores: Scores
    alerts: Sequence[bool] | Array = ()
