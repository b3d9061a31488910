"""Write what sentence-transformers makes of a tiny model under several settings.

    pip install sentence-transformers
    python sentence.py

../../../lr-bert/testdata/sentence.json gets each case's files, as the library saves them, and embeddings.
"""

import json
import string
import tempfile
from pathlib import Path
from typing import Any

import tiny
import torch
from oracle import numbers
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Normalize, Pooling, Transformer

TEXTS = ["red, 42!", "", "a longer text than the limit"]
CASES: list[dict[str, Any]] = [
    {"mode": "mean"},
    {"mode": "mean", "normalize": True, "limit": 12},
    {"mode": "cls", "normalize": True, "prompt": "query. "},
    {"mode": "max"},
    {"mode": "mean_sqrt_len_tokens"},
]


def case(base: str, mode: str, *, normalize: bool = False, limit: int = 512, prompt: str = "") -> dict[str, Any]:
    """Return the files that set a folder apart from its base, and its embeddings of TEXTS."""
    steps = [Transformer(base, max_seq_length=limit), Pooling(16, mode), *[Normalize()] * normalize]
    model = SentenceTransformer(modules=steps, prompts={"query": prompt}, default_prompt_name="query")
    with tempfile.TemporaryDirectory() as folder:
        model.save(folder, create_model_card=False)
        paths = [path.relative_to(folder) for path in Path(folder).rglob("*.json")]
        own = sorted(str(path) for path in paths if str(path) not in ("config.json", "tokenizer.json"))
        files = {name: json.loads(Path(folder, name).read_text()) for name in own}
    return {"files": files, "texts": TEXTS, "embeddings": numbers(torch.tensor(model.encode(TEXTS)))}


def main() -> None:
    """Write all the cases."""
    letters = [piece for letter in string.ascii_lowercase + string.digits for piece in (letter, "##" + letter)]
    with tempfile.TemporaryDirectory() as base:
        tiny.model("bert").save_pretrained(base)
        Path(base, "vocab.txt").write_text("\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *".,!", *letters]))
        cases = [case(base, **settings) for settings in CASES]
    path = Path(__file__).parents[3] / "lr-bert" / "testdata" / "sentence.json"
    path.write_text(json.dumps(cases, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
