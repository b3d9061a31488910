"""Time encoding and fine-tuning in earlymark and in PyTorch: same weights, token ids and cores.

    pip install torch transformers
    python bench/models/compare.py "$EARLYMARK_DATA/trac1/agr_en_dev.csv"

The texts are the second column of a CSV file. Loading and tokenizing are outside the timings, the
contestants take turns, and each one's best round counts.
"""

import argparse
import csv
import json
import os
import random
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
import transformers

BERT = "google-bert/bert-base-uncased"
DISTILBERT = "distilbert/distilbert-base-uncased"
ROOT = Path(__file__).resolve().parents[2]

Texts = list[list[int]]
Timer = Callable[[], float]


def time_go(package: str, **workload: object) -> float:
    """Return the seconds that a package's Go benchmark takes for a modeltest.Workload."""
    with tempfile.NamedTemporaryFile("w") as file:
        json.dump({"threads": torch.get_num_threads(), **workload}, file)
        file.flush()
        command = ["go", "test", "-run=^$", "-bench=.", "-benchtime=1x", f"./plugins/internal/{package}"]
        environment = {**os.environ, "EARLYMARK_WORKLOAD": file.name, "CI": "1"}  # CI allows the downloads
        output = subprocess.run(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True, check=True)
    return float(re.findall(r"(\d+) ns/op", output.stdout)[0]) / 1e9


def padded(texts: Texts, length: int = 0) -> dict[str, torch.Tensor]:
    """Return one batch, padded to its longest text or to a greater length."""
    length = max(length, *map(len, texts))
    ids = torch.tensor([text + [0] * (length - len(text)) for text in texts])
    return {"input_ids": ids, "attention_mask": (ids != 0).long()}


def by_length(texts: Texts, fits: Callable[[Texts, list[int]], bool]) -> list[Texts]:
    """Sort texts, longest first, and start a new batch at each that does not fit the last."""
    batches: list[Texts] = []
    for text in sorted(texts, key=len, reverse=True):
        if not batches or not fits(batches[-1], text):
            batches.append([])
        batches[-1].append(text)
    return batches


def time_encoding(model: torch.nn.Module, texts: Texts, budget: int) -> float:
    """Embed texts in length-sorted batches of up to a budget of tokens; with 0, one at a time."""
    with torch.inference_mode():
        model(**padded(texts[:2]))
        start = time.perf_counter()
        for batch in by_length(texts, lambda batch, _: (len(batch) + 1) * len(batch[0]) <= budget):
            inputs = padded(batch)
            states = torch.stack(model(**inputs, output_hidden_states=True).hidden_states[-4:]).sum(0)
            mask = inputs["attention_mask"].unsqueeze(-1)
            _ = (states * mask).sum(1) / mask.sum(1)
        return time.perf_counter() - start


def time_training(name: str, texts: Texts, size: int, *, bucketed: bool, length: int = 0) -> float:
    """Train with dropout, clipping and fused AdamW. Bucketed splits a batch where lengths halve."""
    model = transformers.AutoModelForSequenceClassification.from_pretrained(name).train()
    optimizer = torch.optim.AdamW(model.parameters(), lr=2e-5, weight_decay=0, fused=True)

    def step(batch: Texts) -> None:
        for part in by_length(batch, lambda part, text: not bucketed or 2 * len(text) > len(part[0])):
            loss = model(**padded(part, length), labels=torch.arange(len(part)) % 2).loss
            (loss * len(part) / len(batch)).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()

    step(texts[:2])
    start = time.perf_counter()
    for first in range(0, len(texts), size):
        step(texts[first : first + size])
    return time.perf_counter() - start


def race(title: str, texts: Texts, timers: dict[str, Timer], rounds: int) -> None:
    """Print each contestant's best time, and how many times as fast as the first it is."""
    times = [{name: timer() for name, timer in timers.items()} for _ in range(rounds)]
    print(f"\n{title}: {len(texts)} texts, {sum(map(len, texts))} tokens")
    for name in timers:
        own = [seconds[name] for seconds in times]
        speed = min(seconds[next(iter(timers))] for seconds in times) / min(own)
        print(f"  {name:<32}{min(own):7.2f} s (worst {max(own):.2f}){speed:7.2f}x", flush=True)


def main() -> None:
    """Run the comparisons that the command line asks for."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("texts", type=Path)
    parser.add_argument("--only", choices=["encoding", "training"])
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    with args.texts.open(newline="", encoding="utf-8") as file:
        posts = [row[1] for row in csv.reader(file)]
    random.Random(1).shuffle(posts)
    tokenizer = transformers.AutoTokenizer.from_pretrained(BERT)

    def sample(count: int, joined: int = 1, limit: int = 512) -> Texts:
        texts = [" ".join(posts[i * joined : (i + 1) * joined]) for i in range(count)]
        return list(tokenizer(texts, truncation=True, max_length=limit)["input_ids"])

    if args.only != "training":
        model = transformers.AutoModel.from_pretrained(BERT, add_pooling_layer=False).eval()
        for title, texts in {"posts": sample(80), "five posts": sample(16, 5), "512 tokens": sample(6, 30)}.items():
            timers: dict[str, Timer] = {"PyTorch, one at a time": partial(time_encoding, model, texts, 0)}
            for budget in (512, 1024):
                timers[f"PyTorch, batches of {budget} tokens"] = partial(time_encoding, model, texts, budget)
            for precision in ("fp32", "int8"):
                timer = partial(time_go, "encoder", model=BERT, tokens=texts, precision=precision)
                timers[f"earlymark, {precision}"] = timer
            race(f"Encoding {title}", texts, timers, args.rounds)

    if args.only != "encoding":
        # The TRAC paper pads every text to 40 tokens; the Trainer pads to the longest of a batch.
        for name, size, texts, length in ((BERT, 8, sample(40, limit=40), 40), (DISTILBERT, 16, sample(64), 0)):
            timers = {
                "PyTorch, padded": partial(time_training, name, texts, size, bucketed=False, length=length),
                "PyTorch, bucketed": partial(time_training, name, texts, size, bucketed=True),
                "earlymark": partial(time_go, "finetune", model=name, tokens=texts, batch=size),
            }
            race(f"Fine-tuning {name}, {len(texts) // size} steps", texts, timers, args.rounds)


if __name__ == "__main__":
    main()
