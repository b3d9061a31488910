"""The tiny models of modeltest.Tiny, built by transformers with the same made-up weights."""

import zlib

import torch
import transformers

LABELS = 3
VOCABULARY = 80
SHAPES = {
    "bert": {"hidden_size": 16, "num_hidden_layers": 4, "num_attention_heads": 2, "intermediate_size": 24},
    "distilbert": {"dim": 16, "n_layers": 2, "n_heads": 2, "hidden_dim": 24},
    "roberta": {
        "hidden_size": 16,
        "num_hidden_layers": 3,
        "num_attention_heads": 2,
        "intermediate_size": 24,
        "max_position_embeddings": 514,
        "type_vocab_size": 1,
    },
}


def fill(name: str, parameter: torch.Tensor) -> None:
    """Make up weights from their name, as modeltest.Fill does."""
    state = zlib.crc32(name.encode())
    centre = 1 if name.lower().endswith("norm.weight") else 0
    values = []
    for _ in range(parameter.numel()):
        state = (state * 1664525 + 1013904223) % 2**32
        values.append((state >> 16) / 2**17 - 0.25 + centre)
    parameter.data = torch.tensor(values).reshape(parameter.shape)


def model(family: str) -> torch.nn.Module:
    """Return a classifier of the family."""
    config = transformers.AutoConfig.for_model(family, vocab_size=VOCABULARY, num_labels=LABELS, **SHAPES[family])
    made: torch.nn.Module = transformers.AutoModelForSequenceClassification.from_config(config)
    for name, parameter in made.named_parameters():
        fill(name, parameter)
    return made


def texts() -> list[list[int]]:
    """Return token ids of uneven lengths, enough of them to need two passes in one batch."""
    lengths = [7, 2, 31, 12, 512, 5, 400, 9, 230, 3]
    return [[2] + [5 + (i * i + 7 * n) % (VOCABULARY - 5) for i in range(n - 2)] + [3] for n in lengths]
