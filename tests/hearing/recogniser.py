"""OpenAI's Whisper on CTranslate2, which is fast on a CPU and does not need PyTorch."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec  # type: ignore[import-untyped]
from faster_whisper import WhisperModel  # type: ignore[import-untyped]
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file

Weights = dict[str, NDArray[np.float32]]


class Recogniser:
    def __init__(self, name: str, cache: Path) -> None:
        directory = cache / name.replace("/", "--")
        if not (directory / "tokenizer.json").exists():
            convert_model(name, directory)
        self.model = WhisperModel(str(directory), device="cpu", compute_type="int8")

    def transcribe(self, recording: Path, language: str) -> str:
        """Returns the transcript of `recording`, with no prompt that could bias it."""
        segments, _ = self.model.transcribe(
            decode_recording(recording),
            language=language,
            temperature=0,
            without_timestamps=True,
            max_new_tokens=100,
        )
        return "".join(segment.text for segment in segments).strip()


def decode_recording(recording: Path) -> NDArray[np.float32]:
    """Returns mono samples at 16 kHz. The decoder of faster-whisper 1.2.1 fails with PyAV 19."""
    command = ["ffmpeg", "-v", "error", "-i", str(recording.resolve()), "-ac", "1", "-ar", "16000", "-f", "f32le", "-"]
    return np.frombuffer(subprocess.check_output(command), np.float32)


def convert_model(name: str, directory: Path) -> None:
    """Converts the Hugging Face model `name` into `directory`. CTranslate2's converter needs PyTorch."""
    config = json.loads(Path(hf_hub_download(name, "config.json")).read_bytes())
    weights = load_file(hf_hub_download(name, "model.safetensors"))
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    for stack, prefix in [(spec.encoder, "model.encoder"), (spec.decoder, "model.decoder")]:
        stack.position_encodings.encodings = weights[f"{prefix}.embed_positions.weight"]
        set_norm(stack.layer_norm, weights, f"{prefix}.layer_norm")
        for index, layer in enumerate(stack.layer):
            set_layer(layer, weights, f"{prefix}.layers.{index}")
    set_linear(spec.encoder.conv1, weights, "model.encoder.conv1")
    set_linear(spec.encoder.conv2, weights, "model.encoder.conv2")
    spec.decoder.embeddings.weight = weights["model.decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = spec.decoder.embeddings.weight

    tokenizer = Path(hf_hub_download(name, "tokenizer.json"))
    tokens = json.loads(tokenizer.read_bytes())
    vocabulary = {token_id: token for token, token_id in tokens["model"]["vocab"].items()}
    vocabulary |= {token["id"]: token["content"] for token in tokens["added_tokens"]}
    spec.register_vocabulary([vocabulary[token_id] for token_id in range(config["vocab_size"])])
    spec.config.suppress_ids = config["suppress_tokens"]
    spec.config.suppress_ids_begin = config["begin_suppress_tokens"]
    spec.validate()
    spec.optimize(quantization="int8")
    directory.mkdir(parents=True, exist_ok=True)
    spec.save(str(directory))
    shutil.copy(tokenizer, directory / "tokenizer.json")


def set_layer(layer: Any, weights: Weights, prefix: str) -> None:
    attention, attention_prefix = layer.self_attention, f"{prefix}.self_attn"
    set_linear(attention.linear[0], weights, *(f"{attention_prefix}.{projection}_proj" for projection in "qkv"))
    set_linear(attention.linear[1], weights, f"{attention_prefix}.out_proj")
    set_norm(attention.layer_norm, weights, f"{attention_prefix}_layer_norm")
    if hasattr(layer, "attention"):
        cross_attention, attention_prefix = layer.attention, f"{prefix}.encoder_attn"
        set_linear(cross_attention.linear[0], weights, f"{attention_prefix}.q_proj")
        set_linear(cross_attention.linear[1], weights, f"{attention_prefix}.k_proj", f"{attention_prefix}.v_proj")
        set_linear(cross_attention.linear[2], weights, f"{attention_prefix}.out_proj")
        set_norm(cross_attention.layer_norm, weights, f"{attention_prefix}_layer_norm")
    set_linear(layer.ffn.linear_0, weights, f"{prefix}.fc1")
    set_linear(layer.ffn.linear_1, weights, f"{prefix}.fc2")
    set_norm(layer.ffn.layer_norm, weights, f"{prefix}.final_layer_norm")


def set_linear(linear: Any, weights: Weights, *names: str) -> None:
    """Concatenates the layers `names` into `linear`. Whisper's key projections have no bias, so use zeros."""
    parts = {name: weights[f"{name}.weight"] for name in names}
    linear.weight = np.concatenate(list(parts.values()))
    linear.bias = np.concatenate(
        [weights.get(f"{name}.bias", np.zeros(len(part), np.float32)) for name, part in parts.items()]
    )


def set_norm(norm: Any, weights: Weights, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
