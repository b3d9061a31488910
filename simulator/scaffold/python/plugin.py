"""This earlymark plugin learns which words speak for risk, and adds them up over each history."""

import json
import math
from collections import Counter, defaultdict

import earlymark


def words(post: earlymark.Post) -> list[str]:
    return post.content.lower().split()


class WordOdds(earlymark.Plugin):
    def describe(self, config: earlymark.Config) -> earlymark.Description:
        if config.task != "early":
            raise ValueError("myplugin does early detection only")
        return earlymark.Description(
            "myplugin",
            options={"smoothing": 1.0},  # added to each count, so that rare words weigh little
            schedule=earlymark.Schedule("constant", threshold=10),
            independent=True,
        )

    def train(self, training: earlymark.Training) -> None:
        """Save each word's log odds of coming from a positive subject."""
        negative, positive = counts = Counter[str](), Counter[str]()
        for subject in training.subjects:
            for post in subject.posts:
                counts[subject.label].update(words(post))
        scale = (positive.total() + 1) / (negative.total() + 1)
        smoothing = training.options["smoothing"]
        weights = {
            word: math.log((positive[word] + smoothing) / (negative[word] * scale + smoothing))
            for word in positive + negative
        }
        (training.model_dir / "weights.json").write_text(json.dumps(weights))

    def load(self, setup: earlymark.Setup) -> earlymark.Scorer:
        """Return the function that scores each round."""
        weights = json.loads((setup.model_dir / "weights.json").read_text())
        evidence = defaultdict[int, float](float)

        def score(batch: earlymark.Round) -> list[float]:
            for post in batch.posts:
                evidence[post.subject] += sum(weights.get(word, 0) for word in words(post))
            return [evidence[post.subject] for post in batch.posts]

        return score


if __name__ == "__main__":
    earlymark.serve(WordOdds())
