"""Kokoro's iSTFTNet vocoder in NumPy. It is most of the model's work, and ONNX Runtime runs it slower."""

from typing import NamedTuple

import numpy as np
import onnx
from onnx.numpy_helper import to_array

from convolution import Array, FastConvolution, convolve_transposed

NODE_PREFIX = "/decoder/decoder/generator/"
LAYER_DILATIONS = (1, 3, 5)
NORM_EPSILON = 1e-5
UPSAMPLING_STRIDE = 6
STFT_LENGTH, STFT_HOP = 20, 5


class Context(NamedTuple):
    timbre: Array
    # Each frame's share in the statistics of a normalisation. They sum to 1.
    frame_weights: Array


class Weights:
    """The constant inputs of the vocoder's nodes."""

    def __init__(self, graph: onnx.GraphProto) -> None:
        self.nodes = {node.name: node for node in graph.node}
        self.tensors = {tensor.name: tensor for tensor in graph.initializer}

    def get_constants(self, node_name: str) -> list[Array]:
        inputs = self.nodes[NODE_PREFIX + node_name].input
        return [to_array(self.tensors[name]) for name in inputs if name in self.tensors]

    def get_parameter(self, name: str) -> Array:
        return to_array(self.tensors[f"decoder.decoder.generator.{name}"])


class Layer:
    """Adaptive instance normalisation, a Snake activation and a convolution without its bias."""

    def __init__(self, weights: Weights, block: str, suffix: str, dilation: int) -> None:
        self.style_matrix, self.style_bias = weights.get_constants(f"{block}/adain{suffix}/fc/Gemm")
        self.alpha = weights.get_parameter(f"{block}.alpha{suffix}").ravel()
        kernel, self.bias = weights.get_constants(f"{block}/convs{suffix}/Conv")
        # Snake(x) is (u + sin²u) / alpha, where u = alpha * x. The kernel absorbs the division.
        self.convolution = FastConvolution(kernel / self.alpha[:, None], dilation)

    def apply(self, signal: Array, context: Context) -> Array:
        gain, offset = np.split(self.style_matrix @ context.timbre + self.style_bias, 2)
        mean, squares = context.frame_weights @ signal, np.square(signal)
        variance = context.frame_weights @ squares - mean * mean
        scale = self.alpha * (1 + gain) / np.sqrt(np.maximum(variance, 0) + NORM_EPSILON)
        activations = np.multiply(signal, scale, out=squares)
        activations += self.alpha * offset - mean * scale
        sines = np.sin(activations)
        activations += np.square(sines, out=sines)
        return self.convolution.apply(activations)


class ResidualBlock:
    def __init__(self, weights: Weights, name: str) -> None:
        self.layer_pairs = [
            (Layer(weights, name, f"1.{index}", dilation), Layer(weights, name, f"2.{index}", 1))
            for index, dilation in enumerate(LAYER_DILATIONS)
        ]

    def apply(self, signal: Array, context: Context) -> Array:
        for first, second in self.layer_pairs:
            residual = second.apply(first.apply(signal, context), context)
            signal = np.add(residual, signal, out=residual)
        # Each layer's normalisation cancels a bias in its input, so only the sum of the residuals' matters.
        signal += sum(second.bias for _, second in self.layer_pairs)
        return signal


class Stage:
    """The residual blocks that run at one frame rate."""

    def __init__(self, weights: Weights, index: int) -> None:
        self.source_block = ResidualBlock(weights, f"noise_res.{index}")
        self.blocks = [ResidualBlock(weights, f"resblocks.{3 * index + offset}") for offset in range(3)]

    def apply(self, signal: Array, source: Array, context: Context, negative_slope: float) -> Array:
        signal = signal + self.source_block.apply(source, context)
        first, second, third = (block.apply(signal, context) for block in self.blocks)
        mean = (first + second + third) / np.float32(3)
        return np.maximum(mean, np.float32(negative_slope) * mean)


class Vocoder:
    # The graph's tensors that `generate_samples` takes, in order.
    INPUT_NAMES = tuple(
        f"{NODE_PREFIX}{node}_output_0" for node in ["ups.0/ConvTranspose", "noise_convs.0/Conv", "noise_convs.1/Conv"]
    )

    def __init__(self, graph: onnx.GraphProto) -> None:
        weights = Weights(graph)
        self.stages = [Stage(weights, index) for index in range(2)]
        kernel, self.upsampling_bias = weights.get_constants("ups.1/ConvTranspose")
        self.upsampling_kernel = kernel.transpose(0, 2, 1).copy()
        kernel, self.output_bias = weights.get_constants("conv_post/Conv")
        self.output_convolution = FastConvolution(kernel, 1)
        basis = weights.get_parameter("stft.istft.stft.inverse_basis")
        self.inverse_basis = basis.transpose(0, 2, 1) * np.float32(STFT_LENGTH / STFT_HOP)

    def generate_samples(
        self, features: Array, coarse_source: Array, fine_source: Array, timbre: Array, frame_weights: Array
    ) -> Array:
        """`fine_source` has 6n + 1 frames. The others have n at 800 Hz, with their weights in normalisations."""
        signal = self.stages[0].apply(
            features, coarse_source, Context(timbre, frame_weights / frame_weights.sum()), 0.1
        )
        frame_weights = np.pad(frame_weights.repeat(UPSAMPLING_STRIDE), (0, 1), "edge")
        padding = UPSAMPLING_STRIDE // 2
        signal = convolve_transposed(signal, self.upsampling_kernel, UPSAMPLING_STRIDE)[padding:-padding]
        signal = np.pad(signal + self.upsampling_bias, [(1, 0), (0, 0)], "reflect")
        signal = self.stages[1].apply(signal, fine_source, Context(timbre, frame_weights / frame_weights.sum()), 0.01)
        log_magnitudes, phases = np.split(self.output_convolution.apply(signal) + self.output_bias, 2, 1)
        magnitudes, phases = np.exp(log_magnitudes), np.sin(phases)
        spectra = np.hstack([magnitudes * np.cos(phases), magnitudes * np.sin(phases)])
        return convolve_transposed(spectra, self.inverse_basis, STFT_HOP)[STFT_LENGTH // 2 : -STFT_LENGTH // 2, 0]
