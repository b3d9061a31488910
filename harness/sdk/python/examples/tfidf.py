"""A scikit-learn plugin: tf-idf and logistic regression on all that a subject has written so far."""

import pickle

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import earlymark


class Tfidf(earlymark.Plugin):
    def describe(self, config: earlymark.Config) -> earlymark.Description:
        return earlymark.Description("tfidf", options={"c": 1.0}, independent=True)

    def train(self, training: earlymark.Training) -> None:
        texts = [" ".join(post.content for post in subject.posts) for subject in training.subjects]
        regression = LogisticRegression(C=training.options["c"], class_weight="balanced")
        model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), regression)
        model.fit(texts, [subject.label for subject in training.subjects])
        (training.model_dir / "model.pickle").write_bytes(pickle.dumps(model))

    def load(self, setup: earlymark.Setup) -> earlymark.Scorer:
        model = pickle.loads((setup.model_dir / "model.pickle").read_bytes())
        history: dict[int, str] = {}

        def score(batch: earlymark.Round) -> earlymark.Scores:
            for post in batch.posts:
                history[post.subject] = f"{history.get(post.subject, '')} {post.content}"
            chances = model.predict_proba([history[post.subject] for post in batch.posts])
            return list(chances[:, 1] if setup.task == "early" else chances)

        return score


earlymark.serve(Tfidf())
