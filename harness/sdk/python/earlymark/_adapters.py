"""Plugins made of a function or a scikit-learn estimator, both of which read a subject's latest posts as one text."""

import pickle
from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from earlymark._plugin import Config, Description, Plugin, Schedule, Scorer, Setup, Training
from earlymark._round import Round, Scores


class Estimator(Protocol):
    """A scikit-learn classifier that takes texts, such as a pipeline that begins with a vectorizer."""

    def fit(self, texts: Any, labels: Any, /) -> Any: ...


Scoring = Plugin | Estimator | Callable[[str], float | Sequence[float] | Mapping[str, float]]


def as_plugin(scoring: Scoring) -> Plugin:
    """Make a plugin of an estimator, or of a function from a text to its score or its classes' scores.

    The option `window` says how many of the subject's latest posts make the text, and 0 is all of them.
    An estimator is trained on texts of that size, and takes its own parameters as further options.
    """
    if isinstance(scoring, type):
        raise TypeError(f"{scoring.__name__} is a class; give an object, such as {scoring.__name__}()")
    if isinstance(scoring, Plugin):
        return scoring
    if hasattr(scoring, "fit"):
        return _Fitted(scoring)
    if callable(scoring):
        return _Function(scoring)
    raise TypeError(f"a {type(scoring).__name__} is no Plugin, estimator or function")


def _window(options: Mapping[str, Any]) -> int:
    window = options["window"]
    if type(window) is not int or window < 0:
        raise ValueError("window must be a number of posts, or 0 for all")
    return window


def _scorer(setup: Setup, score: Callable[[list[str]], Scores]) -> Scorer:
    window = _window(setup.options)
    latest = defaultdict[int, deque[str]](lambda: deque(maxlen=window or None))

    def answer(batch: Round) -> Scores:
        for post in batch.posts:
            latest[post.subject].append(post.content)
        return [] if batch.catch_up else score(["\n".join(latest[post.subject]) for post in batch.posts])

    return answer


def _by_index(weights: Mapping[Any, float], classes: Sequence[str]) -> dict[int, float]:
    """An estimator learns the classes' places, while users know their names, and an option's keys are texts."""
    if unknown := [key for key in weights if str(key) not in classes]:
        raise ValueError(f"class_weight has the key {unknown[0]!r}, but the classes are {classes}; give their names")
    return {classes.index(str(key)): weight for key, weight in weights.items()}


class _Function(Plugin):
    def __init__(self, function: Callable[[str], Any]) -> None:
        self._function = function

    def describe(self, config: Config) -> Description:
        name = getattr(self._function, "__name__", type(self._function).__name__)
        return Description(name, options={"window": _window({"window": 1, **config.options})})

    def load(self, setup: Setup) -> Scorer:
        return _scorer(setup, lambda texts: [self._function(text) for text in texts])


class _Fitted(Plugin):
    def __init__(self, estimator: Any) -> None:
        self._estimator = estimator

    def describe(self, config: Config) -> Description:
        model = self._configured(config.options)
        if not hasattr(model, "predict_proba") and not hasattr(model, "decision_function"):
            raise ValueError("the estimator gives no scores: it has neither predict_proba nor decision_function")
        return Description(
            type(model).__name__,
            options={**config.options, "window": _window({"window": 10, **config.options})},
            schedule=Schedule("constant", threshold=0.5 if hasattr(model, "predict_proba") else 0),
            independent=True,
            training_options=[name for name in config.options if name != "window"],
        )

    def train(self, training: Training) -> None:
        model, window = self._configured(training.options), _window(training.options)
        unseeded = [name for name, value in model.get_params().items() if "random_state" in name and value is None]
        model.set_params(**dict.fromkeys(unseeded, training.seed % 2**32))
        for name, weights in model.get_params().items():
            if name.endswith("class_weight") and isinstance(weights, Mapping):
                model.set_params(**{name: _by_index(weights, training.classes)})
        texts, labels = [], []
        for subject in training.subjects:
            size = window or len(subject.posts) or 1
            for start in range(0, len(subject.posts), size):
                texts.append("\n".join(post.content for post in subject.posts[start : start + size]))
                labels.append(subject.label)
        model.fit(texts, labels)
        (training.model_dir / "model.pickle").write_bytes(pickle.dumps(model))

    def load(self, setup: Setup) -> Scorer:
        import numpy  # it comes with scikit-learn

        model = pickle.loads((setup.model_dir / "model.pickle").read_bytes())

        def score(texts: list[str]) -> Any:
            known = model.predict_proba(texts) if hasattr(model, "predict_proba") else model.decision_function(texts)
            if known.ndim == 1:  # the margin of the second of two classes
                known = numpy.column_stack([-known, known])
            never = 0.0 if hasattr(model, "predict_proba") else -1e30  # for a class that training lacked
            scores = numpy.full((len(texts), len(setup.classes)), never)
            scores[:, model.classes_] = known
            return scores[:, 1] if setup.task == "early" else scores

        return _scorer(setup, score)

    def _configured(self, options: Mapping[str, Any]) -> Any:
        from sklearn.base import clone

        model = clone(self._estimator)
        usual = model.get_params()
        given = {name: value for name, value in options.items() if name != "window"}
        # A campaign has no tuples, and a parameter such as ngram_range takes nothing else.
        tuples = {name for name, value in given.items() if type(value) is list and type(usual.get(name)) is tuple}
        return model.set_params(**{name: tuple(value) if name in tuples else value for name, value in given.items()})
