"""Other programs' encoders. Each returns the mean of a text's last layer, and takes the longest texts first."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import ctranslate2
import nncf
import numpy as np
import openvino
import torch
import transformers
from workload import Contestant, Texts, Vectors, in_batches, padded, timed

HAS_BF16 = "BF16" in openvino.Core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")


def batches(texts: Texts) -> list[Texts]:
    """Fill batches of 512 tokens with texts of like length, so that at most a fifth is padding."""
    return in_batches(
        texts, lambda batch, text: (len(batch) + 1) * len(batch[0]) <= 512 and len(text) >= 0.8 * len(batch[0])
    )


class Embedder(torch.nn.Module):  # type: ignore[misc, unused-ignore]
    """BERT and the pooling, with a mask that can be exported."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.bert = transformers.AutoModel.from_pretrained(name, add_pooling_layer=False)

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        """Return a vector for each text."""
        mask = attention_mask.float()
        bias = (mask[:, None, None, :] - 1) * 1e4
        states = self.bert.encoder(self.bert.embeddings(input_ids), attention_mask=bias).last_hidden_state
        return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


@cache
def embedder(name: str) -> torch.nn.Module:
    """Load a model once."""
    return Embedder(name).eval()


def pytorch(name: str, precision: str, threads: int) -> Contestant:
    """Run in fp32 or bf16."""
    model = embedder(name) if precision == "fp32" else Embedder(name).eval().bfloat16()

    def encode(texts: Texts) -> Vectors:
        torch.set_num_threads(threads)  # CTranslate2 resets it
        with torch.inference_mode(), torch.autocast("cpu", enabled=precision == "bf16"):
            return np.concatenate([model(**padded(batch)).float().numpy() for batch in batches(texts)])

    return timed(encode)


def export_openvino(name: str, folder: Path, calibration: Texts) -> None:
    """Write float.xml, and int8.xml with static scales from NNCF."""
    example, sizes = padded(calibration[:2]), {0: torch.export.Dim.AUTO, 1: torch.export.Dim.AUTO}
    program = torch.export.export(embedder(name), (), example, dynamic_shapes=dict.fromkeys(example, sizes))
    model = openvino.convert_model(program)
    openvino.save_model(model, folder / "float.xml", compress_to_fp16=False)
    samples = nncf.Dataset([{key: x.numpy() for key, x in padded([text]).items()} for text in calibration])
    # Without VNNI, 8-bit weights saturate the sums of products.
    has_vnni = torch.cpu.get_capabilities().get("avx512_vnni") or torch.cpu.get_capabilities().get("avx_vnni")
    fix = nncf.OverflowFix.DISABLE if has_vnni else nncf.OverflowFix.ENABLE
    quantized = nncf.quantize(
        model,
        samples,
        model_type=nncf.ModelType.TRANSFORMER,
        subset_size=len(calibration),
        advanced_parameters=nncf.AdvancedQuantizationParameters(overflow_fix=fix),
    )
    openvino.save_model(quantized, folder / "int8.xml", compress_to_fp16=False)


def intel(name: str, precision: str, threads: int, folder: Path, calibration: Texts) -> Contestant:
    """Run OpenVINO in fp32, bf16 or int8, with a stream for each thread."""
    if not (folder / "int8.xml").exists():
        export_openvino(name, folder, calibration)
    settings = {"INFERENCE_NUM_THREADS": threads, "NUM_STREAMS": threads, "ENABLE_CPU_PINNING": False}
    hint = {} if precision == "int8" else {"INFERENCE_PRECISION_HINT": precision.replace("fp", "f")}
    path = folder / ("int8.xml" if precision == "int8" else "float.xml")
    queue = openvino.AsyncInferQueue(openvino.Core().compile_model(path, "CPU", settings | hint), threads)

    def encode(texts: Texts) -> Vectors:
        done: dict[int, Vectors] = {}
        queue.set_callback(lambda request, i: done.update({i: request.get_output_tensor().data.copy()}))
        for i, batch in enumerate(batches(texts)):
            queue.start_async({key: x.numpy() for key, x in padded(batch).items()}, i)
        queue.wait_all()
        return np.concatenate([done[i] for i in sorted(done)])

    return timed(encode)


def ctranslate(name: str, threads: int, folder: Path) -> Contestant:
    """Run CTranslate2 in int8, with a worker for each thread."""
    path = folder / "ctranslate2"
    if not (path / "model.bin").exists():
        ctranslate2.converters.TransformersConverter(name).convert(os.fspath(path), quantization="int8", force=True)
    encoder = ctranslate2.Encoder(os.fspath(path), compute_type="int8", inter_threads=threads, intra_threads=1)

    def means(batch: Texts) -> list[Vectors]:
        states = np.array(encoder.forward_batch(batch).last_hidden_state)
        return [rows[: len(text)].mean(0) for text, rows in zip(batch, states, strict=True)]

    def encode(texts: Texts) -> Vectors:
        with ThreadPoolExecutor(threads) as pool:
            return np.concatenate(list(pool.map(means, batches(texts))))

    return timed(encode)
