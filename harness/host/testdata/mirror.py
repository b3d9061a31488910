"""A plugin that shows what the Python SDK handed it, and answers in each way that the SDK takes."""

import importlib
import multiprocessing
import sqlite3
import sys

import earlymark

print("a greeting before the handshake", end="")


class Mirror(earlymark.Plugin):
    def describe(self, config):
        if config.options.get("size", 0) < 0:
            raise ValueError("size must not be negative")
        schedule = earlymark.Schedule("exponential", min=1, max=3, c=8)
        options = {"answer": "", "size": 2}
        return earlymark.Description("mirror", "1", options, schedule, {"c": [1, 2]}, ["lexicon.txt"])

    def train(self, training):
        training.progress(1, training.options["size"], "halfway")
        with open(training.model_dir / "seen", "w", encoding="utf-8") as seen:
            for subject in training.subjects:
                posts = [
                    (p.subject, p.content, str(p.date), [(m.author, m.parent, m.title, m.text) for m in p.context])
                    for p in subject.posts
                ]
                print(subject.label, posts, file=seen)

    def load(self, setup):
        import imported_late  # noqa: F401

        importlib.import_module("imported_by_name")
        with open("weights.json") as weights:
            weights.read()

        database = sqlite3.connect(setup.scratch_dir / "db")  # refuses any other thread

        def score(batch):
            database.execute("create table t (x)")
            return answer(setup.options["answer"], [post.subject for post in batch.posts])

        return score


def answer(how, scores):
    if how in ("array", "scalars"):
        import numpy

        array = numpy.array(scores, dtype="float32")
        return array if how == "array" else list(array)
    if how == "workers":
        with multiprocessing.get_context("fork").Pool(2) as pool:
            return pool.map(abs, scores)
    if how == "dict":
        return dict.fromkeys(scores, 0.5)
    if how == "exit":
        sys.exit(4)
    if how == "raise":
        raise KeyError("word")
    return {"list": scores, "alerts": earlymark.Answer(scores, [score > 1 for score in scores]), "none": None}[how]


earlymark.serve(Mirror())
