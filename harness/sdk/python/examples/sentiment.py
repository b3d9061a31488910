"""A transformers plugin: the score is how negative the newest post sounds to a pretrained model."""

from transformers import pipeline

import earlymark

MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


class Sentiment(earlymark.Plugin):
    def describe(self, config: earlymark.Config) -> earlymark.Description:
        return earlymark.Description("sentiment", schedule=earlymark.Schedule("constant", threshold=0.99))

    def prepare(self, config: earlymark.Config, progress: earlymark.Progress) -> None:
        pipeline("text-classification", MODEL)  # downloads it

    def load(self, setup: earlymark.Setup) -> earlymark.Scorer:
        classify = pipeline("text-classification", MODEL, truncation=True)

        def score(batch: earlymark.Round) -> list[float]:
            results = [] if batch.catch_up else classify([post.content[:5000] for post in batch.posts])
            return [best["score"] if best["label"] == "NEGATIVE" else 1 - best["score"] for best in results]

        return score


earlymark.serve(Sentiment())
