"""Kokoro-82M, from phonemes and a style vector to samples."""

import json
from pathlib import Path

import numpy as np
import onnx
import onnxruntime  # type: ignore[import-untyped]
from numpy.lib.stride_tricks import sliding_window_view

from convolution import Array
from vocoder import STFT_HOP, UPSAMPLING_STRIDE, Vocoder

ENERGY_NAME = "/encoder/Squeeze_1_output_0"
# Vocoder frames for each frame of the predicted energy, which has 80 a second.
VOCODER_FRAME_COUNT = 10
# A frame whose predicted log energy is below this is silent.
SILENCE_ENERGY = -1.0
# Silent frames that are kept on each side of the speech.
MARGIN_FRAME_COUNT = 4
# One in this many of the other silent frames is computed.
SILENCE_STRIDE = 8
TIMBRE_LENGTH = 128


class Model:
    def __init__(self, model_path: Path, tokenizer_path: Path) -> None:
        self.token_ids: dict[str, int] = json.loads(tokenizer_path.read_bytes())["model"]["vocab"]
        model = onnx.load(model_path)
        self.vocoder = Vocoder(model.graph)
        self.session = build_session(model, [ENERGY_NAME, *Vocoder.INPUT_NAMES])

    def synthesise_phonemes(self, phonemes: str, style: Array, speed: float, final_factor: float) -> Array:
        """Returns samples at 24 kHz. The vocoder skips the pauses, which are a quarter of a short line.

        `final_factor` scales `speed` for the last phoneme and its punctuation.
        """
        phonemes = "".join(filter(self.token_ids.__contains__, phonemes))
        token_ids = [0, *map(self.token_ids.get, phonemes), 0]
        speeds = np.full(len(token_ids), speed, np.float32)
        speeds[len(phonemes.rstrip(".!?,;:")) : -1] *= final_factor
        energy, *tensors = self.session.run(None, {"input_ids": [token_ids], "style": style[None], "speed": speeds})
        is_near_speech = np.pad(energy[0] > SILENCE_ENERGY, MARGIN_FRAME_COUNT)
        is_speech = sliding_window_view(is_near_speech, 2 * MARGIN_FRAME_COUNT + 1).any(1)
        # The vocoder normalises over the whole utterance, so a weighted sample stands in for the silence.
        weights: Array = np.ones(energy.shape[1], np.float32)
        weights[~is_speech] = SILENCE_STRIDE * (np.arange((~is_speech).sum()) % SILENCE_STRIDE == 0)
        weights = weights.repeat(VOCODER_FRAME_COUNT)
        is_kept = weights > 0
        is_fine_kept = np.append(is_kept.repeat(UPSAMPLING_STRIDE), True)
        features, coarse_source, fine_source = (tensor[0].T for tensor in tensors)
        samples = np.zeros(len(is_kept) * UPSAMPLING_STRIDE * STFT_HOP, np.float32)
        samples[is_fine_kept[:-1].repeat(STFT_HOP)] = self.vocoder.generate_samples(
            features[is_kept],
            coarse_source[is_kept],
            fine_source[is_fine_kept],
            style[:TIMBRE_LENGTH],
            weights[is_kept],
        )
        return samples


def build_session(model: onnx.ModelProto, output_names: list[str]) -> onnxruntime.InferenceSession:
    """Returns a session for the part of `model` that computes `output_names`, with a speed for each token."""
    graph = model.graph
    graph.value_info.extend(
        onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in output_names
    )
    next(value for value in graph.input if value.name == "speed").type.tensor_type.shape.dim[0].dim_param = "tokens"
    model = onnx.utils.Extractor(model).extract_model([value.name for value in graph.input], output_names)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model.SerializeToString(), options)
