"""What the contestants have in common: texts as token ids, their batches, and the clocks."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

Texts = list[list[int]]
Vectors = NDArray[np.float32]


@dataclass
class Result:
    """Seconds on both clocks and, from an encoder, a vector for each text."""

    wall: float
    cpu: float
    output: Vectors | None


Contestant = Callable[[Texts], Result]


def timed(work: Callable[[Texts], Vectors | None]) -> Contestant:
    """Time some work, after a short turn that touches its memory."""

    def run(texts: Texts) -> Result:
        work([text[:16] for text in texts[:2]])
        wall, cpu = time.perf_counter(), time.process_time()
        output = work(texts)
        return Result(time.perf_counter() - wall, time.process_time() - cpu, output)

    return run


def padded(texts: Texts, length: int = 0) -> dict[str, torch.Tensor]:
    """Return one batch, padded to its longest text or to a greater length."""
    length = max(length, *map(len, texts))
    ids = torch.tensor([text + [0] * (length - len(text)) for text in texts])
    return {"input_ids": ids, "attention_mask": (ids != 0).long()}


def in_batches(texts: Texts, fits: Callable[[Texts, list[int]], bool]) -> list[Texts]:
    """Start a new batch at each text that does not fit the last. The longest texts must come first."""
    batches: list[Texts] = []
    for text in texts:
        if not batches or not fits(batches[-1], text):
            batches.append([])
        batches[-1].append(text)
    return batches
