"""Write what PyTorch and transformers compute, for the Go tests to compare with.

    pip install torch transformers
    python oracle.py tiny-bert tiny-distilbert tiny-roberta bert distilbert sentiment
    python oracle.py bert-large roberta xlm-roberta multilingual

Each name becomes ../testdata/NAME.json. Dropout is off throughout.
"""

import argparse
import json
from functools import partial
from pathlib import Path
from typing import Any

import tiny
import torch
import transformers

REAL = {
    "bert": "google-bert/bert-base-uncased",
    "bert-large": "google-bert/bert-large-uncased",
    "distilbert": "distilbert/distilbert-base-uncased",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "roberta": "FacebookAI/roberta-base",
    "xlm-roberta": "FacebookAI/xlm-roberta-base",
    "sentiment": "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
}
TEXTS = [
    "I slept badly again and could not face the morning.",
    "",
    "Great news!!! The café finally reopened 😀 see https://example.org/menu",
    "You clearly have no idea what you're talking about, as usual.",
    "The ferry left at six, and by noon the fog had swallowed both shores. " * 8,
]


def padded(texts: list[list[int]]) -> dict[str, torch.Tensor]:
    """Return the inputs of one batch."""
    pad = partial(torch.nn.utils.rnn.pad_sequence, batch_first=True)
    ids = [torch.tensor(text) for text in texts]
    return {"input_ids": pad(ids), "attention_mask": pad([torch.ones_like(text) for text in ids])}


def numbers(tensor: torch.Tensor, digits: int = 7) -> list[float]:
    """Flatten a tensor, without digits that would only take room."""
    return [float(f"{x:.{digits}g}") for x in tensor.flatten().tolist()]


def infer(model: torch.nn.Module, texts: list[list[int]]) -> dict[str, Any]:
    """Return each text's logits, and its mean over tokens of the sum of the last four layers."""
    with torch.no_grad():
        outputs = [model(**padded([text]), output_hidden_states=True) for text in texts]
    return {
        "embeddings": [numbers(torch.stack(o.hidden_states[-4:]).sum(0).mean(1)) for o in outputs],
        "logits": [numbers(o.logits) for o in outputs],
    }


def gradients(model: torch.nn.Module, texts: list[list[int]], labels: list[int]) -> dict[str, list[float]]:
    """Return the gradient of the mean loss by every weight; of the position table, its first rows."""
    model(**padded(texts), labels=torch.tensor(labels)).loss.backward()
    found = {name: numbers(p.grad.flatten()[:1280], 5) for name, p in model.named_parameters() if p.grad is not None}
    model.zero_grad()
    return found


def train(model: torch.nn.Module, texts: list[list[int]], labels: list[int], settings: dict[str, float]) -> list[float]:
    """Return the loss before each step, with all the texts as one batch, as the Trainer would train."""
    groups = [
        {"params": [p for p in model.parameters() if p.dim() > 1], "weight_decay": settings["weight_decay"]},
        {"params": [p for p in model.parameters() if p.dim() == 1], "weight_decay": 0},
    ]
    optimizer = torch.optim.AdamW(groups, lr=settings["learning_rate"])
    steps = int(settings["epochs"])
    schedule = transformers.get_linear_schedule_with_warmup(optimizer, round(settings["warmup"] * steps), steps)
    losses = []
    for _ in range(steps):
        loss = model(**padded(texts), labels=torch.tensor(labels)).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.item())
    return losses


def tiny_case(family: str) -> dict[str, Any]:
    """Return inference, gradients and a loss curve on a tiny model."""
    model, texts = tiny.model(family).eval(), tiny.texts()
    labels = [i % tiny.LABELS for i in range(len(texts))]
    settings = {"epochs": 20, "learning_rate": 5e-3, "warmup": 0.1, "weight_decay": 0.1}
    case = {"tokens": texts, "labels": labels, "settings": settings, **infer(model, texts)}
    if family == "roberta":  # its padding token has a position of its own
        case["padded"] = {"tokens": [[0, 9, 1, 1, 8, 2]], **infer(model, [[0, 9, 1, 1, 8, 2]])}
    case["gradients"] = gradients(model, texts, labels)
    case["losses"] = train(model, texts, labels, settings)
    return case


def real_case(name: str) -> dict[str, Any]:
    """Return inference and the first training steps on real weights. New layers are made up by tiny.fill."""
    model, info = transformers.AutoModelForSequenceClassification.from_pretrained(name, output_loading_info=True)
    for key, parameter in model.named_parameters():
        if key in info["missing_keys"]:
            tiny.fill(key, parameter)
            parameter.data /= 8
    # RoBERTa gives its padding token a position of its own, even in the middle of a text.
    written = [*TEXTS, "Hoy no <pad> dormí. आज नींद नहीं आई"] if "roberta" in name else TEXTS
    texts = transformers.AutoTokenizer.from_pretrained(name)(written)["input_ids"]
    labels = [1, 0, 0, 1]  # the long text is left out of training, to keep the tests quick
    settings = {"epochs": 4, "learning_rate": 2e-5, "warmup": 0, "weight_decay": 0}
    case = {"texts": written, "tokens": texts, "labels": labels, "settings": settings, **infer(model.eval(), texts)}
    case["losses"] = train(model, texts[: len(labels)], labels, settings)
    return case


def main() -> None:
    """Write the cases that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=[*REAL, *(f"tiny-{family}" for family in tiny.SHAPES)])
    for name in parser.parse_args().names:
        case = real_case(REAL[name]) if name in REAL else tiny_case(name.removeprefix("tiny-"))
        case["made_by"] = f"torch {torch.__version__}, transformers {transformers.__version__}"
        path = Path(__file__).parent.parent / "testdata" / f"{name}.json"
        path.write_text(json.dumps(case, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
