"""Write what Hugging Face's tokenizers give, for tokenizer_test.go.

Needs transformers and EARLYMARK_DATA. Reads the texts of uncased.jsonl.
"""

import csv
import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path

from transformers import AutoTokenizer

HERE = Path(__file__).parent
OTHERS = {
    "roberta": "FacebookAI/roberta-base",
    "xlm-roberta": "FacebookAI/xlm-roberta-base",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
MORE_TEXTS = [
    "Hoy no pude dormir… ¿qué me pasa? ¡Ñandú, pingüino, CORAZÓN! ma\u0301s",
    "आज मुझे बिल्कुल नींद नहीं आई। \u0958िस्मत ख\u093cराब है १२३",
    "😀😀 👨\u200d👩\u200d👧 🇪🇸 ❤\ufe0f 👍🏽 ™\ufe0f ‼\ufe0f",
    " it's I'M we'll  a <mask> b<s>c </s> <pad>\n\n d\r\n\t▁a▁▁b ½ ㌔  ",
]


def real_texts(data: Path) -> Iterator[str]:
    for path in sorted(data.glob("*/*.jsonl")):
        with path.open(encoding="utf-8") as lines:
            yield from (json.loads(line)["text"] for line in lines)
    for path in sorted(data.glob("trac1/*.csv")):
        with path.open(encoding="utf-8", newline="") as lines:
            yield from (row[1] for row in csv.reader(lines))


def write_cases(kind: str, model: str, texts: list[str]) -> list[list[int]]:
    ids = list(AutoTokenizer.from_pretrained(model)(texts, add_special_tokens=False)["input_ids"])
    cases = [json.dumps({"text": t, "ids": i}) + "\n" for t, i in zip(texts, ids, strict=True)]
    (HERE / f"{kind}.jsonl").write_text("".join(cases))
    return ids


def main() -> None:
    with (HERE / "uncased.jsonl").open() as lines:
        texts = [json.loads(line)["text"] for line in lines]
    for kind, model in OTHERS.items():
        write_cases(kind, model, texts + MORE_TEXTS)
    real = list(real_texts(Path(os.environ["EARLYMARK_DATA"])))
    for kind in ("uncased", "cased"):
        tokenizer = AutoTokenizer.from_pretrained(f"google-bert/bert-base-{kind}")
        ids = write_cases(kind, tokenizer.name_or_path, texts)

        digest = hashlib.sha256()
        for row in tokenizer(real, add_special_tokens=False)["input_ids"]:
            digest.update(f"[{' '.join(map(str, row))}]\n".encode())
        used = sorted({i for row in ids for i in row} | set(tokenizer.all_special_ids))
        summary = {
            "pieces": {i: tokenizer.convert_ids_to_tokens(i) for i in used},
            "real": f"{len(real)} texts, SHA-256 {digest.hexdigest()}",
        }
        (HERE / f"{kind}.json").write_text(json.dumps(summary) + "\n")


if __name__ == "__main__":
    main()
