"""The smallest plugin: the longer the post, the higher the score. It shows what the harness itself costs."""

import earlymark


class Length(earlymark.Plugin):
    def describe(self, config: earlymark.Config) -> earlymark.Description:
        return earlymark.Description("length", schedule=earlymark.Schedule("constant", threshold=1000))

    def load(self, setup: earlymark.Setup) -> earlymark.Scorer:
        return lambda batch: [len(post.text) for post in batch.posts]


earlymark.serve(Length())
