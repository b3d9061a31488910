"""Time earlymark beside PyTorch, OpenVINO and CTranslate2: same weights, token ids and cores.

    pip install torch transformers openvino nncf ctranslate2 && pip uninstall -y openvino-telemetry
    python bench/models/compare.py "$EARLYMARK_DATA/trac1/agr_en_dev.csv" [--quick]

The texts are the second column of a CSV file. Loading and tokenizing are outside the timings, the
contestants take turns, and each one's best round counts. bf16 runs only on a CPU that has it.
"""

import argparse
import csv
import json
import os
import random
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import peers
import torch
import transformers
from workload import Contestant, Result, Texts, in_batches, padded, timed

BERT = "google-bert/bert-base-uncased"
DISTILBERT = "distilbert/distilbert-base-uncased"
ROOT = Path(__file__).resolve().parents[2]


def earlymark(package: str, texts: Texts, **workload: object) -> Result:
    """Run a package's Go benchmark on a modeltest.Workload."""
    with tempfile.NamedTemporaryFile("w") as file:
        json.dump({"tokens": texts, **workload}, file)
        file.flush()
        command = ["go", "test", "-run=^$", "-bench=.", "-benchtime=1x", f"./plugins/internal/{package}"]
        environment = {**os.environ, "EARLYMARK_WORKLOAD": file.name, "CI": "1"}  # CI allows the downloads
        output = subprocess.run(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True, check=True)
    report, _ = json.JSONDecoder().raw_decode(output.stdout[output.stdout.index("{") :])
    return Result(report["wall"], report["cpu"], report["output"] and np.array(report["output"], np.float32))


def pytorch_training(name: str, size: int, threads: int, *, bucketed: bool, length: int = 0) -> Contestant:
    """Train with dropout, clipping and fused AdamW. Bucketed splits a batch where lengths halve."""
    model = transformers.AutoModelForSequenceClassification.from_pretrained(name).train()
    optimizer = torch.optim.AdamW(model.parameters(), lr=2e-5, weight_decay=0, fused=True)

    def train(texts: Texts) -> None:
        torch.set_num_threads(threads)
        for first in range(0, len(texts), size):
            batch = sorted(texts[first : first + size], key=len, reverse=True)
            for part in in_batches(batch, lambda part, text: not bucketed or 2 * len(text) > len(part[0])):
                with torch.autocast("cpu", enabled=peers.HAS_BF16):
                    loss = model(**padded(part, length), labels=torch.arange(len(part)) % 2).loss
                (loss * len(part) / len(batch)).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimizer.step()
            optimizer.zero_grad()

    return timed(train)


def race(title: str, texts: Texts, contestants: dict[str, Contestant], rounds: int, clock: str) -> None:
    """Print each contestant's best time, and the mean cosine of its vectors with those of the first."""
    results = [{name: run(texts) for name, run in contestants.items()} for _ in range(rounds)]
    tokens, reference = sum(map(len, texts)), next(iter(results[0].values())).output
    print(f"\n{title}: {len(texts)} texts, {tokens} tokens, by {clock} time")
    for name, result in results[0].items():
        times = [getattr(each[name], clock) for each in results]
        line = f"  {name:<24}{min(times):7.2f} s (worst {max(times):.2f}){tokens / min(times):7.0f} tokens/s"
        if reference is not None:
            cosines = torch.cosine_similarity(torch.tensor(reference), torch.tensor(result.output))
            line += f"  cosine {cosines.mean():.5f} (least {cosines.min():.5f})"
        print(line, flush=True)


def encoders(threads: int, folder: Path, calibration: Texts) -> dict[str, Contestant]:
    """Return every encoder that this CPU can run, the reference first."""
    floats = ["fp32", "bf16"] if peers.HAS_BF16 else ["fp32"]
    return (
        {f"PyTorch {p}": peers.pytorch(BERT, p, threads) for p in floats}
        | {f"OpenVINO {p}": peers.intel(BERT, p, threads, folder, calibration) for p in [*floats, "int8"]}
        | {"CTranslate2 int8": peers.ctranslate(BERT, threads, folder)}
        | {
            f"earlymark {p}": partial(earlymark, "encoder", model=BERT, precision=p, threads=threads)
            for p in ("fp32", "int8")
        }
    )


def main() -> None:
    """Run the comparisons that the command line asks for."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("texts", type=Path)
    parser.add_argument("--quick", action="store_true", help="few texts on one thread, by CPU time, for a busy machine")
    parser.add_argument("--only", choices=["encoding", "training"])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1, help="draws the texts")
    parser.add_argument("--exports", type=Path, help="a folder that keeps the peers' converted models for the next run")
    args = parser.parse_args()
    threads, share, clock = (1, 8, "cpu") if args.quick else (args.threads, 1, "wall")
    with args.texts.open(newline="", encoding="utf-8") as file:
        posts = [row[1] for row in csv.reader(file)]
    tokenizer = transformers.AutoTokenizer.from_pretrained(BERT)
    # NNCF calibrates on the first posts, which are in no sample.
    calibration, posts = tokenizer(posts[:32], truncation=True, max_length=128)["input_ids"], posts[32:]
    random.Random(args.seed).shuffle(posts)

    def sample(count: int, joined: int = 1, limit: int = 512) -> Texts:
        texts = [" ".join(posts[i * joined : (i + 1) * joined]) for i in range(count // share)]
        return list(tokenizer(texts, truncation=True, max_length=limit)["input_ids"])

    if args.only != "training":
        with tempfile.TemporaryDirectory() as scratch:
            folder = args.exports or Path(scratch)
            folder.mkdir(exist_ok=True)
            contestants = encoders(threads, folder, calibration)
            for title, texts in {"posts": sample(240), "512 tokens": sample(16, 30)}.items():
                race(f"Encoding {title}", sorted(texts, key=len, reverse=True), contestants, args.rounds, clock)

    if args.only != "encoding":
        # The TRAC paper pads every text to 40 tokens; the Trainer pads to the longest of a batch.
        for name, size, texts, length in ((BERT, 8, sample(64, limit=40), 40), (DISTILBERT, 16, sample(128), 0)):
            contestants = {
                "PyTorch, padded": pytorch_training(name, size, threads, bucketed=False, length=length),
                "PyTorch, bucketed": pytorch_training(name, size, threads, bucketed=True),
                "earlymark": partial(earlymark, "finetune", model=name, batch=size, threads=threads),
            }
            race(f"Fine-tuning {name} in batches of {size}", texts, contestants, args.rounds, clock)


if __name__ == "__main__":
    main()
