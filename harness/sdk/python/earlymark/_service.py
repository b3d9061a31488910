"""The calls of the wire protocol, each in terms of the author's plugin."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from earlymark import wire_pb2 as wire
from earlymark._columns import decode_posts, encode_answer
from earlymark._plugin import Config, Description, Plugin, Progress, Scorer, Setup, Subject, Training
from earlymark._round import Round

Send = Callable[[Any], None]


class Service:
    """Each method takes the call's requests, and a function that sends one reply."""

    _plugin: Plugin
    _scorer: Scorer
    _classes: Sequence[str]

    def __init__(self, make: Callable[[], Plugin]) -> None:
        """`make` gives the plugin for one step."""
        self._make = make

    def describe(self, requests: Iterator[wire.Config], send: Send) -> None:
        config, description = self._configure(next(requests))
        send(
            wire.Description(
                name=description.name,
                version=str(description.version),
                options=json.dumps({name: config.options[name] for name in description.options}, default=_plain),
                prepares=self._defines("prepare"),
                trains=self._defines("train") if description.trains is None else description.trains,
                training_options=description.training_options,
                scoring_options=description.scoring_options,
                ignores_seed=description.ignores_seed,
                validation_share=description.validation_share,
                schedule_kind=description.schedule.kind,
                schedule_values=description.schedule.values,
                grid={name: wire.Values(values=values) for name, values in description.grid.items()},
                files=map(str, description.files),
                independent=description.independent,
            )
        )

    def prepare(self, requests: Iterator[wire.Config], send: Send) -> None:
        config, _ = self._configure(next(requests))
        self._plugin.prepare(config, _progress_to(send))

    def train(self, requests: Iterator[wire.Training], send: Send) -> None:
        first = next(requests)
        subjects = [Subject(label, []) for label in first.labels]
        for batch in requests:
            for post in decode_posts(batch.posts):
                subjects[post.subject].posts.append(post)
        setup, n = self._setup(first.setup), len(subjects) - first.validation
        self._plugin.train(
            Training(**vars(setup), subjects=subjects[:n], validation=subjects[n:], progress=_progress_to(send))
        )

    def load(self, requests: Iterator[wire.Setup], send: Send) -> None:
        setup = self._setup(next(requests))
        self._classes = list(setup.classes) if setup.task != "early" else []
        self._scorer = self._plugin.load(setup)
        if not callable(self._scorer):
            raise TypeError("load must return a function that scores a round")
        send(wire.Loaded())

    def score(self, requests: Iterator[wire.Round], send: Send) -> None:
        for request in requests:
            posts = decode_posts(request.posts)
            result = self._scorer(Round(request.number, posts[:], request.catch_up))
            send(wire.Answer() if request.catch_up else encode_answer(result, posts, self._classes))

    def _defines(self, method: str) -> bool:
        return getattr(type(self._plugin), method) is not getattr(Plugin, method)

    def _configure(self, request: wire.Config) -> tuple[Config, Description]:
        """Begin a step."""
        self._plugin = self._make()
        given = Config(task=request.task, options=json.loads(request.options), trained=request.trained)
        description = self._plugin.describe(given)
        return replace(given, options={**description.options, **given.options}), description

    def _setup(self, request: wire.Setup) -> Setup:
        config, _ = self._configure(request.config)
        return Setup(
            **vars(config),
            seed=request.seed,
            classes=list(request.classes),
            model_dir=Path(request.model_dir),
            scratch_dir=Path(request.scratch_dir),
            cache_dir=Path(request.cache_dir) if request.cache_dir else None,
            threads=request.threads,
        )


def _plain(value: Any) -> Any:
    """A trained folder hands the defaults back, so NumPy's numbers must stay numbers."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _progress_to(send: Send) -> Progress:
    return lambda done, total, note: send(wire.Progress(done=done, total=total, note=note))
