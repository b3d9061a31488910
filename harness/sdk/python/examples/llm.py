"""Asks a language model about a subject's latest posts, through an OpenAI-compatible endpoint.

The score is the probability that the model answers "yes". Every answer is kept, so no call is paid twice.

    [[run]]
    name = "llm"
    command = ["python3", "llm.py"]
    options = { url = "http://127.0.0.1:8000/v1", model = "HuggingFaceTB/SmolLM2-135M-Instruct" }
    network = true                  # the posts go to that address
    cache = true
    secrets = ["OPENAI_API_KEY"]    # if the endpoint needs one
"""

import fcntl
import hashlib
import json
import math
import os
import time
from collections import defaultdict, deque
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

import earlymark

QUESTION = "Does the author of these posts show signs of depression? Answer yes or no."
TRIES = 8


class Llm(earlymark.Plugin):
    def describe(self, config: earlymark.Config) -> earlymark.Description:
        if config.task != "early" or not config.options.get("url") or not config.options.get("model"):
            raise ValueError("llm is for early detection, and needs the options url and model")
        options = {"url": "", "model": "", "question": QUESTION, "window": 5, "characters": 4000, "parallel": 4}
        return earlymark.Description("llm", options=options, independent=True, ignores_seed=True)

    def load(self, setup: earlymark.Setup) -> earlymark.Scorer:
        options, cache = setup.options, setup.cache_dir
        if cache is None:
            raise ValueError("add cache = true to the run, or each replay would pay for its calls again")
        latest = defaultdict[int, deque[str]](lambda: deque(maxlen=options["window"]))
        pool = ThreadPoolExecutor(options["parallel"])

        def ask(post: earlymark.Post) -> float:
            posts = "\n".join(latest[post.subject])[-options["characters"] :]
            body = {
                "model": options["model"],
                "messages": [{"role": "user", "content": f"{posts}\n\n{options['question']}"}],
                "max_tokens": 1,
                "temperature": 0,
                "logprobs": True,
                "top_logprobs": 10,
            }
            return chance_of_yes(options["url"].rstrip("/") + "/chat/completions", json.dumps(body).encode(), cache)

        def score(batch: earlymark.Round) -> list[float]:
            for post in batch.posts:
                latest[post.subject].append(post.content)
            return [] if batch.catch_up else list(pool.map(ask, batch.posts))

        return score


def chance_of_yes(url: str, body: bytes, cache: Path) -> float:
    """An entry is named by the whole request, so it holds no post and can tell nothing of a later one."""
    with (cache / hashlib.sha256(url.encode() + body).hexdigest()).open("a+") as entry:
        fcntl.flock(entry, fcntl.LOCK_EX)  # another thread or run may be asking the same
        entry.seek(0)
        if kept := entry.read():
            return float(kept)
        logprobs = send(url, body)["choices"][0].get("logprobs")
        if not logprobs:
            raise ValueError(f"{url} gives no logprobs for this model, and the score is made of them")
        tokens = logprobs["content"][0]["top_logprobs"]
        words = [(token["token"].strip().lower(), token["logprob"]) for token in tokens]
        if not any(word in ("yes", "no") for word, _ in words):
            raise ValueError(
                "neither yes nor no is among the model's likeliest first tokens; "
                "ask for one of them in the question, and take a model that answers without thinking first"
            )
        chance = math.fsum(math.exp(logprob) for word, logprob in words if word == "yes")
        entry.write(repr(chance))
        return chance


def send(url: str, body: bytes) -> Any:
    request = Request(url, body, {"Content-Type": "application/json"})
    if key := os.environ.get("OPENAI_API_KEY"):
        request.add_unredirected_header("Authorization", f"Bearer {key}")
    for attempt in range(TRIES):
        try:
            with urlopen(request, timeout=600) as reply:
                return json.load(reply)
        except HTTPError as error:
            if error.code not in (429, 503):  # with these two, the server has done no work
                raise ConnectionError(f"{url} answers {error.code} {error.reason}") from None
            pause = error.headers.get("Retry-After", "")
            time.sleep(int(pause) if pause.isdecimal() else 2**attempt)
        except URLError as error:
            raise ConnectionError(f"cannot reach {url} ({error.reason}); does the run have network = true?") from None
    raise ConnectionError(f"{url} is still busy after {TRIES} tries; the same command resumes")


if __name__ == "__main__":
    earlymark.serve(Llm())
