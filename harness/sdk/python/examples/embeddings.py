"""A sentence-transformers plugin: logistic regression on the mean embedding of a subject's posts so far."""

import pickle
from collections import defaultdict
from typing import Any

import numpy as np
from sentence_transformers import SentenceTransformer
from sklearn.linear_model import LogisticRegression

import earlymark


class Embeddings(earlymark.Plugin):
    def describe(self, config: earlymark.Config) -> earlymark.Description:
        options = {"model": "sentence-transformers/all-MiniLM-L6-v2", "c": 10.0}
        return earlymark.Description("embeddings", options=options, independent=True, ignores_seed=True)

    def prepare(self, config: earlymark.Config, progress: earlymark.Progress) -> None:
        SentenceTransformer(config.options["model"])  # downloads it

    def train(self, training: earlymark.Training) -> None:
        encoder = SentenceTransformer(training.options["model"])
        means = [np.mean(encoder.encode([post.content for post in s.posts]), axis=0) for s in training.subjects]
        head = LogisticRegression(C=training.options["c"]).fit(means, [s.label for s in training.subjects])
        (training.model_dir / "head.pickle").write_bytes(pickle.dumps(head))

    def load(self, setup: earlymark.Setup) -> earlymark.Scorer:
        encoder = SentenceTransformer(setup.options["model"])
        head = pickle.loads((setup.model_dir / "head.pickle").read_bytes())
        seen: dict[int, list[Any]] = defaultdict(list)

        def score(batch: earlymark.Round) -> list[float]:
            for post in batch.posts:  # one at a time, so that no score depends on its batch
                seen[post.subject].append(encoder.encode(post.content))
            return list(head.predict_proba([np.mean(seen[post.subject], axis=0) for post in batch.posts])[:, 1])

        return score


earlymark.serve(Embeddings())
