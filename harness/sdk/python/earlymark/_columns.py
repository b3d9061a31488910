"""Between the wire's columns and the objects that an author sees."""

from collections.abc import Mapping, Sequence, Set
from datetime import datetime, timedelta, timezone
from itertools import chain, islice
from typing import Any

from earlymark import wire_pb2 as wire
from earlymark._round import Answer, Message, Post, Scores

_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
_NO_DATE = -62_135_596_800_000_000  # the start of year 1, in microseconds


def _writings(columns: wire.Writings) -> tuple[list[str], list[str], list[datetime | None]]:
    block, ends = columns.text, columns.ends[:]
    strings = [block[start:end].decode(errors="replace") for start, end in zip([0, *ends], ends, strict=False)]
    dates = [None if date <= _NO_DATE else _EPOCH + timedelta(0, 0, date) for date in columns.dates[:]]
    return strings[0::2], strings[1::2], dates


def decode_posts(columns: wire.Posts) -> list[Post]:
    posts = list(map(Post, columns.subjects[:], *_writings(columns.writings)))
    messages = map(Message, columns.authors, columns.parents, *_writings(columns.context))
    for post, size in zip(posts, columns.context_sizes, strict=False):
        post.context = list(islice(messages, size))
    return posts


def encode_answer(result: Scores | Answer | None, posts: Sequence[Post], classes: Sequence[str]) -> wire.Answer:
    """`classes` is empty unless each post needs a score for each."""
    if result is None:
        raise TypeError("the scorer returned None, not a score for each post")
    answer = result if isinstance(result, Answer) else Answer(result)
    subjects = [post.subject for post in posts]
    scores = _by_post(answer.scores, subjects, classes)
    if scores and not isinstance(scores[0], float | int):  # rows, or NumPy's own scalars
        scores = list(chain.from_iterable(_row(row, classes) for row in scores))
    return wire.Answer(scores=scores, alerts=map(bool, _by_post(answer.alerts, subjects, ())))


def _by_post(values: Any, subjects: list[int], classes: Sequence[str]) -> Sequence[Any]:
    if hasattr(values, "iloc") and list(values.index) not in (subjects, list(range(len(values)))):
        raise ValueError(
            f"the index of the scorer's {type(values).__name__} is neither 0, 1, 2… nor the posts' subjects in order; "
            "return a list in the order of the posts"
        )
    if hasattr(values, "columns"):
        order = _order(list(values.columns), classes)
        return _as_list(values.to_numpy()[:, order])
    return _as_list(values)


def _row(scores: Any, classes: Sequence[str]) -> Sequence[Any]:
    if hasattr(scores, "columns"):
        if len(scores) != 1:
            raise ValueError(f"the scores of one post are a table of {len(scores)} rows; give one row, or a dict")
        scores = scores.iloc[0]
    if not hasattr(scores, "items"):  # as a dict and a Series have
        return _as_list(scores)
    pairs = list(scores.items())
    return [pairs[i][1] for i in _order([label for label, _ in pairs], classes)]


def _order(labels: list[Any], classes: Sequence[str]) -> list[int]:
    """Find each class among the labels. No message quotes them, since they may be words of a post."""
    if not classes:
        if len(labels) != 1:
            raise ValueError(f"early detection takes one score for a post, not {len(labels)} with labels")
        return [0]
    names, places = list(map(str, labels)), list(range(len(classes)))
    if sorted(names) == sorted(classes):
        order = [names.index(name) for name in classes]
        if labels == places and order != places:
            raise ValueError(f"the labels 0, 1, 2… may be names or places among the classes {classes}; give texts")
        return order
    if labels == places:  # what pandas gives to values without labels
        return places
    raise ValueError(f"the scores have labels, which must be the classes {classes}, each once")


def _as_list(values: Any) -> Sequence[Any]:
    if isinstance(values, Mapping | Set):  # list() would take a dict's keys for scores
        raise TypeError(f"the scorer returned a {type(values).__name__}, not a list in the order of the posts")
    plain = values.tolist() if hasattr(values, "tolist") else values
    return [plain] if isinstance(plain, float | int) else list(plain)
