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


def encode_answer(result: Scores | Answer | None) -> wire.Answer:
    if result is None:
        raise TypeError("the scorer returned None, not a score for each post")
    answer = result if isinstance(result, Answer) else Answer(result)
    scores = _as_list(answer.scores)
    if scores and not isinstance(scores[0], float | int):
        rows = map(_as_list, scores)  # of a matrix, or NumPy's own scalars
        scores = list(chain.from_iterable(rows))
    return wire.Answer(scores=scores, alerts=map(bool, _as_list(answer.alerts)))


def _as_list(values: Any) -> Sequence[Any]:
    if isinstance(values, Mapping | Set):  # list() would take a dict's keys for scores
        raise TypeError(f"the scorer returned a {type(values).__name__}, not a list in the order of the posts")
    plain = values.tolist() if hasattr(values, "tolist") else values
    return [plain] if isinstance(plain, float | int) else list(plain)
