"""Add to each variants*.jsonl the ids that the installed transformers gives, for variants_test.go.

Run it under versions 4 and 5. A variant is a change to the files of a small tokenizer, which come first.
"""

import json
import tempfile
from pathlib import Path
from typing import Any

import transformers

HERE = Path(__file__).parent


def merged(base: Any, change: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(change, dict)):
        return change
    return base | {key: merged(base.get(key), value) for key, value in change.items()}


def encode(text: str, files: dict[str, Any]) -> list[int] | None:
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            if content is not None:
                saved = content if isinstance(content, str) else json.dumps(content)
                Path(folder, name).write_text(saved, encoding="utf-8")
        try:
            return list(transformers.AutoTokenizer.from_pretrained(folder)(text)["input_ids"])
        except BaseException:  # a panic of the Rust library is no Exception
            return None


def complete(path: Path) -> None:
    variants = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    base = variants[0]
    for variant in variants:
        ids = encode(base["text"], merged(base["files"], variant["files"]))
        variant["v" + transformers.__version__.split(".")[0]] = ids
    lines = [json.dumps(variant, ensure_ascii=False) + "\n" for variant in variants]
    path.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    for each in HERE.glob("variants*.jsonl"):
        complete(each)
